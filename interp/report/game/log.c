/* The journal: each command, and what it did. */
#include "interp/report/game/play.h"

#include "lang/base/unicode.h"

#include <inttypes.h>
#include <string.h>

enum { LOG_INDENT = 8 };

/* The working already shows the choices. */
static void write_facts(const char *answers, report *out) {
    enum { SORT, UNIT, NAME, VALUE, COUNT };
    const char *texts[COUNT];
    const char *unit = NULL;
    arena memory = {0};
    buffer line = {0};
    while (next_tabbed(&memory, &answers, texts, COUNT)) {
        if (!strcmp(texts[SORT], "fact")) {
            bool same_unit = same_text(unit, texts[UNIT]);
            if (!same_unit) {
                buffer_format(&line, "%s %s", unit ? ";" : "Answered:", *texts[UNIT] ? texts[UNIT] : "the game");
            }
            buffer_format(&line, " %s=%s", texts[NAME], texts[VALUE]);
            unit = texts[UNIT];
        }
    }
    if (line.length) {
        report_wrapped(out, buffer_text(&line), LOG_INDENT);
    }
    out->text.failed |= memory.failed;
    buffer_free_scratch(&line, &out->text);
    arena_free(&memory);
}

static void write_step(const muster_step *taken, const muster_step *previous, report *out) {
    if (!previous || previous->battle != taken->battle || previous->turn != taken->turn) {
        report_line(out, STYLE_BOLD, "%sBattle %" PRId64 ", turn %" PRId64, previous ? "\n" : "", taken->battle,
                    taken->turn);
    }
    buffer_format(&out->text, "%4" PRIu64 "  ", taken->number);
    report_line(out, STYLE_BOLD, "%s", taken->command);
    write_facts(taken->answers, out);
    for (const char *line = taken->said; *line;) {
        size_t length = strcspn(line, "\n");
        buffer_repeat(&out->text, ' ', length ? LOG_INDENT : 0);
        unicode_put_printable(&out->text, line, length);
        buffer_put(&out->text, length ? "\n" : "");
        line += length + (line[length] == '\n');
    }
}

static void write_json(const play *move, report *out) {
    json_begin(out);
    json_open_rows(out, "log");
    for (size_t i = 0; i < move->steps.count; i++) {
        const muster_step *taken = &move->steps.items[i];
        json_open_object(out, NULL);
        json_whole(out, "number", (long long)taken->number);
        json_whole(out, "battle", taken->battle);
        json_whole(out, "turn", taken->turn);
        json_text(out, "command", taken->command);
        json_text(out, "dice", taken->dice);
        json_answers(out, taken->answers);
        json_text(out, "text", taken->said);
        json_close(out);
    }
    json_end(out);
}

void report_log(const play *move, report *out) {
    if (out->form == MUSTER_JSON) {
        write_json(move, out);
        return;
    }
    buffer_put(&out->text, move->steps.count ? "" : "Nothing has happened yet.\n");
    for (size_t i = 0; i < move->steps.count && report_flush(out); i++) {
        write_step(&move->steps.items[i], i ? &move->steps.items[i - 1] : NULL, out);
    }
}
