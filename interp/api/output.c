/* Joins the caller's writer to a report. */
#include "interp/api/api.h"

#include "lang/base/suggest.h"

enum { USUAL_WIDTH = 80, LEAST_WIDTH = 40 };

const char *muster_version(void) {
    return MUSTER_VERSION;
}

/* A program built for a later release may ask for a form that this one does not know. */
static bool find_form(muster_form form, muster_form *out) {
    switch (form) {
    case MUSTER_TEXT:
        *out = MUSTER_TEXT;
        return true;
    case MUSTER_JSON:
        *out = MUSTER_JSON;
        return true;
    case MUSTER_CSV:
        *out = MUSTER_CSV;
        return true;
    case MUSTER_SVG:
        *out = MUSTER_SVG;
        return true;
    case MUSTER_HTML:
        *out = MUSTER_HTML;
        return true;
    case MUSTER_MARKDOWN:
        *out = MUSTER_MARKDOWN;
        return true;
    }
    return false;
}

bool api_report_open(const muster_output *output, unsigned forms, report *out) {
    int width = output->width > 0 ? output->width : USUAL_WIDTH;
    *out = (report){
        .colour = output->colour && output->form == MUSTER_TEXT,
        .width = (size_t)(width < LEAST_WIDTH ? LEAST_WIDTH : width),
        .write = output->write,
        .user = output->user,
    };
    return find_form(output->form, &out->form) && (forms & FORM_BIT(out->form));
}

muster_status api_report_close(report *out) {
    report_finish(out);
    return out->refused ? MUSTER_WRITE_FAILED : out->text.failed ? MUSTER_NO_MEMORY : MUSTER_OK;
}

muster_status muster_write_printable(const char *text, const muster_output *output) {
    report out;
    if (!api_report_open(output, FORM_BIT(MUSTER_TEXT), &out)) {
        return MUSTER_FAULT;
    }
    report_text(&out, text);
    return api_report_close(&out);
}

const char *muster_nearest(const char *typed, const char *const *names, size_t count) {
    suggestion guess = {.typed = typed};
    for (size_t i = 0; i < count; i++) {
        suggest_offer(&guess, names[i]);
    }
    return guess.best;
}
