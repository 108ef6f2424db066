#include "interp/import/phrases.h"

#include "lang/base/arena.h"
#include "lang/base/unicode.h"

#include <string.h>

enum { MOST_DIGITS = 10, WIDE_BYTES = 3 };

const char *const RAISED_DIGITS[11] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹", NULL};

/* The digit or sign that a full-width one (U+FF0B to U+FF1E) stands for, or 0. */
static char narrowed(const char *text) {
    unsigned char last = (unsigned char)text[2];
    return (char)(text[0] == '\xEF' && text[1] == '\xBC' && last >= 0x8B && last <= 0x9E ? last - 0x8B + '+' : 0);
}

void make_plain(const char *text, size_t length, char *out) {
    static const struct {
        const char *typeset, *plain;
    } signs[] = {{"‐", "-"},
                 {"‑", "-"},
                 {"‒", "-"},
                 {"–", "-"},
                 {"—", "-"},
                 {"−", "-"},
                 {"～", "-"},
                 {"〜", "-"},
                 {"\xE2\x80\x8B", ""},
                 {"\xE2\x80\x8E", ""},
                 {"×", "x"},
                 {"÷", "/"},
                 {"±", "+"},
                 {"≤", "<="},
                 {"≥", ">="},
                 {"…", ".."},
                 {"\xC2\xA0", " "},
                 {"\xE2\x80\x89", " "},
                 {"\xE2\x80\xAF", " "},
                 {"\t", " "},
                 {"\n", " "}};
    bool formula = length > 3 && text[0] == '=' && text[1] == '"' && text[length - 1] == '"';
    size_t at = formula ? 2 : length && *text == '\'';
    for (length -= formula; at < length;) {
        size_t i = (unsigned char)text[at] >= 0x80 || text[at] < ' ' ? 0 : COUNT_OF(signs);
        while (i < COUNT_OF(signs) && strncmp(text + at, signs[i].typeset, strlen(signs[i].typeset)) != 0) {
            i++;
        }
        if (i < COUNT_OF(signs)) {
            memcpy(out, signs[i].plain, strlen(signs[i].plain));
            out += strlen(signs[i].plain);
            at += strlen(signs[i].typeset);
        } else if (length - at >= WIDE_BYTES && narrowed(text + at)) {
            *out++ = narrowed(text + at);
            at += WIDE_BYTES;
        } else {
            *out++ = ascii_lower(text[at]);
            at++;
        }
    }
    *out = 0;
}

bool take(const char **at, const char *words) {
    const char *start = *at + strspn(*at, " ");
    if (strncmp(start, words, strlen(words)) != 0) {
        return false;
    }
    *at = start + strlen(words);
    return true;
}

bool take_any(const char **at, const char *const *choices) {
    for (; *choices; choices++) {
        if (take(at, *choices)) {
            return true;
        }
    }
    return false;
}

int take_number(const char **at, int64_t *out) {
    const char *start = *at + strspn(*at, " ");
    const char *first = start + (*start == '-' || *start == '+');
    size_t digits = strspn(first, DIGITS);
    if (!digits || digits > MOST_DIGITS) {
        return 0;
    }
    *out = 0;
    for (size_t i = 0; i < digits; i++) {
        *out = *out * 10 + (first[i] - '0');
    }
    *out = *start == '-' ? -*out : *out;
    *at = first + digits;
    return (int)digits;
}

bool is_among(const char *word, const char *words) {
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at + 1, word));) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

bool has_sign(const char *text) {
    return TAKE_ANY(&text, "+", "-", "–", "−", "—");
}

bool is_dash(const char *text) {
    while (TAKE_ANY(&text, "-", "–", "—", "−")) {
    }
    return !*text;
}

bool take_footnote_mark(const char **at) {
    return TAKE_ANY(at, "*", "†", "‡") || take_any(at, RAISED_DIGITS);
}

bool is_footnote(const char *text) {
    return take_footnote_mark(&text);
}
