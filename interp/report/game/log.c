/* The journal: each command, and what it did. */
#include "interp/report/game/play.h"

#include "lang/base/unicode.h"

#include <inttypes.h>
#include <string.h>

enum { LOG_INDENT = 8 };

static void write_step(const journal_step *taken, const journal_step *previous, report *out) {
    if (!previous || previous->battle != taken->battle || previous->turn != taken->turn) {
        report_style(out, STYLE_BOLD);
        buffer_format(&out->text, "%sBattle %" PRId64 ", turn %" PRId64, previous ? "\n" : "", taken->battle,
                      taken->turn);
        report_style(out, STYLE_PLAIN);
        report_end_line(out);
    }
    buffer_format(&out->text, "%4" PRIu64 "  ", taken->number);
    report_styled(out, STYLE_BOLD, taken->command);
    report_end_line(out);
    for (const char *line = taken->said; *line;) {
        size_t length = strcspn(line, "\n");
        buffer_repeat(&out->text, ' ', length ? LOG_INDENT : 0);
        unicode_put_printable(&out->text, line, length);
        buffer_put(&out->text, length ? "\n" : "");
        line += length + (line[length] == '\n');
    }
}

static void write_step_json(const journal_step *taken, buffer *out) {
    buffer_format(out, "{\"number\": %" PRIu64 ", \"battle\": %" PRId64 ", \"turn\": %" PRId64 ", \"command\": ",
                  taken->number, taken->battle, taken->turn);
    put_json(out, taken->command);
    put_json_after(out, ", \"dice\": ", taken->dice);
    put_json_after(out, ", \"text\": ", taken->said);
    buffer_put(out, "}");
}

void report_log(const play *move, report *out) {
    bool json = out->form == FORM_JSON;
    buffer_put(&out->text, json ? JSON_OPENING ", \"log\": [" : move->steps.count ? "" : "Nothing has happened yet.\n");
    for (size_t i = 0; i < move->steps.count && report_flush(out); i++) {
        if (json) {
            buffer_put(&out->text, i ? ",\n  " : "\n  ");
            write_step_json(&move->steps.items[i], &out->text);
        } else {
            write_step(&move->steps.items[i], i ? &move->steps.items[i - 1] : NULL, out);
        }
    }
    buffer_put(&out->text, json ? "]}\n" : "");
}
