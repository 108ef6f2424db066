/* Joins the caller's writer to a report. */
#include "interp/api/api.h"

#include "lang/base/decode.h"
#include "lang/base/suggest.h"

enum { USUAL_WIDTH = 80, LEAST_WIDTH = 40 };

const char *muster_version(void) {
    return MUSTER_VERSION;
}

bool api_report_open(const muster_output *output, unsigned forms, report *out) {
    int width = output->width > 0 ? output->width : USUAL_WIDTH;
    *out = (report){
        .form = output->form,
        .colour = output->colour && output->form == MUSTER_TEXT,
        .width = (size_t)(width < LEAST_WIDTH ? LEAST_WIDTH : width),
        .write = output->write,
        .user = output->user,
    };
    /* A program built for a later release may ask for a form that this one does not know. */
    return (unsigned)out->form <= MUSTER_MARKDOWN && (forms & FORM_BIT(out->form));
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

muster_status muster_decode(const char *name, const char *bytes, size_t length, const muster_output *output,
                            muster_problems *found) {
    report out;
    if (!api_report_open(output, FORM_BIT(MUSTER_TEXT), &out)) {
        return MUSTER_FAULT;
    }
    arena memory = {0};
    source_file *file;
    muster_status ended = api_status(decode_file(&memory, name, bytes, length, &found->list, &file), found);
    if (ended == MUSTER_OK) {
        buffer_add(&out.text, file->text, file->length);
        ended = api_report_close(&out);
    }
    arena_free(&memory);
    return ended;
}

const char *muster_nearest(const char *typed, const char *const *names, size_t count) {
    suggestion guess = {.typed = typed};
    for (size_t i = 0; i < count; i++) {
        suggest_offer(&guess, names[i]);
    }
    return guess.best;
}
