/* Writes a user's text so that no reader of the output takes it for anything else. */
#include "interp/report/report.h"

#include "lang/base/unicode.h"

#include <string.h>

typedef const char *replacement(char byte);

/* No character that is replaced lies within a longer one, so the pieces between them are whole. */
static void put_replaced(buffer *out, const char *text, const char *special, replacement *replace) {
    while (*text) {
        size_t plain = strcspn(text, special);
        unicode_put_printable(out, text, plain);
        text += plain;
        if (*text) {
            buffer_put(out, replace(*text++));
        }
    }
}

static const char *in_json(char byte) {
    return byte == '"' ? "\\\"" : byte == '\\' ? "\\\\" : byte == '\n' ? "\\n" : byte == '\r' ? "\\r" : "\\t";
}

void put_json(buffer *out, const char *text) {
    if (!text) {
        buffer_put(out, "null");
        return;
    }
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~' && text[plain] != '"' && text[plain] != '\\') {
        plain++;
    }
    /* Nearly every text is plain, and then this is the only call that it costs. */
    char *room = buffer_room(out, plain + 2);
    if (room) {
        room[0] = room[plain + 1] = '"';
        memcpy(room + 1, text, plain);
        out->length += plain + 1 + !text[plain];
    }
    if (text[plain]) {
        put_replaced(out, text + plain, "\"\\\n\r\t", in_json);
        buffer_add(out, "\"", 1);
    }
}

static const char *in_csv(char byte) {
    return byte == '"' ? "\"\"" : "\r";
}

/* Looking past apostrophes lets a reader take one off again without loss. */
static bool starts_a_formula(const char *text) {
    bool signed_number = (*text == '-' || *text == '+') && text[1] && !text[1 + strspn(text + 1, "0123456789.")];
    char first = text[strspn(text, "' ")];
    return first && strchr("=+-@\t\r", first) && !signed_number;
}

void put_csv(buffer *out, const char *text) {
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    buffer_put(out, quote);
    buffer_put(out, starts_a_formula(text) ? "'" : "");
    put_replaced(out, text, "\"\r", in_csv);
    buffer_put(out, quote);
}

void put_csv_line(buffer *out, const char *const *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_csv(out, cells[i] ? cells[i] : "");
        buffer_put(out, i + 1 < count ? "," : "\n");
    }
}

static const char *in_markup(char byte) {
    return byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : byte == '"' ? "&quot;" : "&#39;";
}

void put_markup(buffer *out, const char *text) {
    put_replaced(out, text, "&<>\"'", in_markup);
}

void put_markdown(buffer *out, const char *text) {
    while (*text) {
        size_t plain = strcspn(text, "\\`*_[]<>|&~#\n");
        unicode_put_printable(out, text, plain);
        text += plain;
        if (*text == '\n') {
            buffer_put(out, " ");
            text++;
        } else if (*text) {
            buffer_put(out, "\\");
            buffer_add(out, text++, 1);
        }
    }
}
