#include "interp/report/report.h"

#include "interp/vm/inputs.h"
#include "lang/base/unicode.h"

#include <string.h>

enum { PLENTY = 1 << 15, EIGHTHS = 8 };

static void send(report *out) {
    if (out->text.length && !out->text.failed && !out->refused) {
        out->refused = !out->write(out->user, out->text.bytes, out->text.length);
    }
    out->text.length = 0;
}

bool report_flush(report *out) {
    if (out->text.length >= PLENTY) {
        send(out);
    }
    return !out->text.failed && !out->refused;
}

void report_finish(report *out) {
    send(out);
    bool failed = out->text.failed;
    buffer_free(&out->text);
    out->text.failed = failed;
}

void report_free_arena(report *out, arena *scratch) {
    out->text.failed |= scratch->failed;
    arena_free(scratch);
}

void report_style(report *out, text_style style) {
    static const char *const codes[] = {
        [STYLE_PLAIN] = "\033[0m",    [STYLE_BOLD] = "\033[1m",       [STYLE_DIM] = "\033[2m",
        [STYLE_ERROR] = "\033[1;31m", [STYLE_WARNING] = "\033[1;33m", [STYLE_GOOD] = "\033[32m",
        [STYLE_BAR] = "\033[36m",
    };
    if (out->colour) {
        buffer_put(&out->text, codes[style]);
    }
}

void report_text(report *out, const char *text) {
    unicode_put_printable(&out->text, text, strlen(text));
}

void report_styled(report *out, text_style style, const char *text) {
    if (*text && style != STYLE_PLAIN) {
        report_style(out, style);
        report_text(out, text);
        report_style(out, STYLE_PLAIN);
    } else {
        report_text(out, text);
    }
}

void report_line(report *out, text_style style, const char *format, ...) {
    buffer line = SHORT_BUFFER;
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&line, format, arguments);
    va_end(arguments);
    report_styled(out, style, buffer_text(&line));
    report_end_line(out);
    buffer_free_scratch(&line, &out->text);
}

size_t text_width(const char *text) {
    return unicode_width(text, strlen(text));
}

size_t columns_to_fit(size_t columns, const char *text) {
    size_t width = text_width(text);
    return width > columns ? width : columns;
}

size_t columns_to_fit_within(size_t columns, const char *text, size_t most) {
    return text_width(text) <= most ? columns_to_fit(columns, text) : columns;
}

static void pad(report *out, const char *text, size_t columns) {
    size_t width = text_width(text);
    buffer_repeat(&out->text, ' ', columns > width ? columns - width : 0);
}

void report_left(report *out, const char *text, size_t columns) {
    report_text(out, text);
    pad(out, text, columns);
}

void report_right(report *out, const char *text, size_t columns) {
    pad(out, text, columns);
    report_text(out, text);
}

void report_term(report *out, const char *term, size_t columns) {
    buffer_put(&out->text, "  ");
    report_left(out, term, columns);
    buffer_put(&out->text, "  ");
}

void report_end_line(report *out) {
    while (out->text.length && out->text.bytes[out->text.length - 1] == ' ') {
        out->text.length--;
    }
    buffer_add(&out->text, "\n", 1);
}

void report_wrapped_from(report *out, const char *text, size_t indent, size_t column) {
    while (*text) {
        size_t gap = strspn(text, " ");
        size_t length = strcspn(text + gap, " \n");
        size_t width = unicode_width(text + gap, length);
        if (column > indent && length && column + gap + width > out->width) {
            report_end_line(out);
            column = 0;
            text += gap;
            gap = 0;
        }
        size_t lead = column ? gap : indent + gap;
        buffer_repeat(&out->text, ' ', lead);
        unicode_put_printable(&out->text, text + gap, length);
        column += lead + width;
        text += gap + length;
        if (*text == '\n' && *++text) {
            report_end_line(out);
            column = 0;
        }
    }
    report_end_line(out);
}

void report_wrapped(report *out, const char *text, size_t indent) {
    report_wrapped_from(out, text, indent, 0);
}

void report_definition(report *out, const char *term, size_t columns, const char *text) {
    report_term(out, term, columns);
    report_wrapped_from(out, text, columns + 4, columns + 4);
}

void report_paragraph(report *out, buffer *words, size_t indent) {
    report_wrapped(out, buffer_text(words), indent);
    buffer_free_scratch(words, &out->text);
}

size_t report_bar(report *out, double share, size_t columns) {
    static const char *const parts[EIGHTHS] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t eighths = (size_t)(share * (double)(columns * EIGHTHS) + 0.5);
    if (!eighths) {
        return 0;
    }
    report_style(out, STYLE_BAR);
    for (size_t cell = 0; cell < eighths / EIGHTHS; cell++) {
        buffer_put(&out->text, "█");
    }
    buffer_put(&out->text, parts[eighths % EIGHTHS]);
    report_style(out, STYLE_PLAIN);
    return (eighths + EIGHTHS - 1) / EIGHTHS;
}

bool label_adds_something(const char *name, const char *label) {
    return !same_name(name, label);
}
