#include "interp/report/problems.h"

#include "interp/report/json.h"
#include "lang/base/unicode.h"

#include <string.h>

enum { MOST_BYTES_BEFORE = 90, MOST_BYTES_AFTER = 120, INDENT = 2 };

static const char *level_name(const problem *found) {
    return found->level == SEVERITY_ERROR ? "error" : "warning";
}

size_t problem_marked_characters(const problem *found) {
    return found->source_line ? unicode_length(found->source_line + found->before, found->marked) : 0;
}

static size_t character_start(const char *line, size_t at) {
    while (at && unicode_continues(line[at])) {
        at--;
    }
    return at;
}

/* Gives the columns that it took. A tab is shown as a space, so that the caret lines up on any terminal. */
static size_t write_source(report *out, const char *text, size_t length) {
    size_t start = out->text.length;
    unicode_put_printable(&out->text, text, length);
    for (size_t at = start; at < out->text.length; at++) {
        if (out->text.bytes[at] == '\t') {
            out->text.bytes[at] = ' ';
        }
    }
    return unicode_width(buffer_text(&out->text) + start, out->text.length - start);
}

/* A very long line is cut down to the part around the caret. */
static void write_excerpt(const problem *found, text_style style, report *out) {
    const char *line = found->source_line;
    size_t length = strlen(line);
    size_t caret = found->before;
    size_t start = caret > MOST_BYTES_BEFORE ? character_start(line, caret - MOST_BYTES_BEFORE / 2) : 0;
    size_t end = length - caret > MOST_BYTES_AFTER ? character_start(line, caret + MOST_BYTES_AFTER) : length;
    end = end < caret ? caret : end;
    size_t mark_end = caret + found->marked < end ? caret + found->marked : end;

    size_t margin = out->text.length;
    buffer_format(&out->text, "  %2d ", found->line);
    margin = out->text.length - margin;
    buffer_put(&out->text, start ? "| ..." : "| ");
    size_t indent = (start ? 3 : 0) + write_source(out, line + start, caret - start);
    size_t marked = write_source(out, line + caret, mark_end - caret);
    write_source(out, line + mark_end, end - mark_end);
    buffer_put(&out->text, end < length ? "..." : "");
    report_end_line(out);

    buffer_repeat(&out->text, ' ', margin);
    buffer_put(&out->text, "| ");
    buffer_repeat(&out->text, ' ', indent);
    report_style(out, style);
    buffer_repeat(&out->text, '^', marked ? marked : 1);
    report_style(out, STYLE_PLAIN);
    report_end_line(out);
}

/* A command is there to be copied, so it stays on one line. */
static void write_advice(const char *advice, report *out) {
    static const char lead[] = "  Try: ";
    static const char command[] = "muster ";
    size_t width = out->width;
    out->width = strncmp(advice, command, strlen(command)) ? width : SIZE_MAX;
    report_styled(out, STYLE_BOLD, lead);
    report_wrapped_from(out, advice, INDENT, strlen(lead));
    out->width = width;
}

static void write_text(const problem *found, report *out) {
    text_style style = found->level == SEVERITY_ERROR ? STYLE_ERROR : STYLE_WARNING;
    size_t column = strlen(level_name(found)) + strlen(": ");
    if (found->file) {
        report_style(out, STYLE_BOLD);
        size_t start = out->text.length;
        report_text(out, found->file);
        buffer_format(&out->text, ":%d:%d: ", found->line, found->column);
        column += unicode_width(buffer_text(&out->text) + start, out->text.length - start);
    }
    report_style(out, style);
    buffer_format(&out->text, "%s: ", level_name(found));
    report_style(out, STYLE_PLAIN);
    report_wrapped_from(out, found->message, INDENT, column);
    if (found->source_line) {
        write_excerpt(found, style, out);
    }
    if (found->detail) {
        report_wrapped(out, found->detail, INDENT);
    }
    if (found->advice) {
        write_advice(found->advice, out);
    }
}

static void write_json(const problem *found, report *out) {
    json_open_object(out, NULL);
    json_text(out, "severity", level_name(found));
    json_text(out, "file", found->file);
    json_whole(out, "line", found->line);
    json_whole(out, "column", found->column);
    json_whole(out, "length", (long long)problem_marked_characters(found));
    json_text(out, "message", found->message);
    json_text(out, "detail", found->detail);
    json_text(out, "advice", found->advice);
    json_close(out);
}

static void write_csv(const problem *found, buffer *text) {
    buffer_format(text, "%s,", level_name(found));
    put_csv(text, found->file ? found->file : "");
    buffer_format(text, ",%d,%d,", found->line, found->column);
    put_csv_line(text, (const char *[]){found->message, found->detail, found->advice}, 3);
}

void report_problems(const problems *list, report *out) {
    if (out->form == MUSTER_JSON) {
        json_begin(out);
        json_open_rows(out, "problems");
    } else if (out->form == MUSTER_CSV) {
        buffer_put(&out->text, "severity,file,line,column,message,detail,advice\n");
    }
    for (size_t i = 0; i < list->found.count && report_flush(out); i++) {
        const problem *found = &list->found.items[i];
        if (out->form == MUSTER_JSON) {
            write_json(found, out);
        } else if (out->form == MUSTER_CSV) {
            write_csv(found, &out->text);
        } else {
            buffer_put(&out->text, i ? "\n" : "");
            write_text(found, out);
        }
    }
    if (out->form == MUSTER_JSON) {
        json_close(out);
        json_whole(out, "left_out", (long long)list->left_out);
        json_end(out);
    } else if (out->form == MUSTER_TEXT && list->left_out) {
        buffer_format(&out->text, "\nThere are %zu more, which are not shown.\n", list->left_out);
    }
}
