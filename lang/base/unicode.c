#include "lang/base/unicode.h"

#include <string.h>
#include <utf8proc.h>

enum { STRAY_BYTE = -1, MOST_PER_BYTE = 4, LONGEST_PIECE = 256 };

/* Reads one character, or one stray byte, and gives its size. */
static size_t next_character(const char *text, size_t length, utf8proc_int32_t *character) {
    if ((unsigned char)*text < 0x80) {
        *character = (unsigned char)*text;
        return 1;
    }
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, character);
    if (size <= 0) {
        *character = STRAY_BYTE;
        return 1;
    }
    return (size_t)size;
}

#define HIGH_BITS UINT64_C(0x8080808080808080) /* ASCII has none, and is passed over eight bytes at a time. */

bool unicode_valid(const char *text, size_t length) {
    utf8proc_int32_t character = 0;
    for (size_t at = 0; at < length && character != STRAY_BYTE;) {
        uint64_t eight = HIGH_BITS;
        if (length - at >= sizeof eight) {
            memcpy(&eight, text + at, sizeof eight);
        }
        at += eight & HIGH_BITS ? next_character(text + at, length - at, &character) : sizeof eight;
    }
    return character != STRAY_BYTE;
}

size_t unicode_length(const char *text, size_t length) {
    size_t count = 0;
    utf8proc_int32_t character;
    for (size_t at = 0; at < length; count++) {
        at += next_character(text + at, length - at, &character);
    }
    return count;
}

size_t unicode_width(const char *text, size_t length) {
    size_t width = 0;
    utf8proc_int32_t character;
    for (size_t at = 0; at < length;) {
        at += next_character(text + at, length - at, &character);
        width += character < 0xA0 ? 1 : (size_t)utf8proc_charwidth(character);
    }
    return width;
}

size_t unicode_excerpt(const char *text, size_t length, size_t most) {
    size_t kept = 0;
    while (kept < length && text[kept] != '\n' && text[kept] != '\r' &&
           (kept < most || unicode_continues(text[kept]))) {
        kept++;
    }
    return kept;
}

static void fold_piece(buffer *out, const char *text, size_t length) {
    enum { ROOM = LONGEST_PIECE * MOST_PER_BYTE };
    const utf8proc_option_t options = UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE | UTF8PROC_STABLE;
    utf8proc_int32_t characters[ROOM + 1];
    utf8proc_ssize_t size =
        utf8proc_decompose((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, characters, ROOM, options);
    size = size < 0 || size > ROOM ? -1 : utf8proc_reencode(characters, size, options);
    if (size < 0) {
        buffer_add(out, text, length);
    } else {
        buffer_add(out, (const char *)characters, (size_t)size);
    }
}

/* A piece ends before a character, and if it can before an ASCII one, which never joins the one before it. */
static size_t piece_length(const char *text) {
    size_t before_any = LONGEST_PIECE;
    for (size_t at = LONGEST_PIECE / 2; at <= LONGEST_PIECE; at++) {
        if ((unsigned char)text[at] < 0x80) {
            return at;
        }
        before_any = unicode_continues(text[at]) ? before_any : at;
    }
    return before_any;
}

/* In pieces, because utf8proc takes quadratic time to sort a run of accents. */
static void fold_beyond_ascii(buffer *out, const char *text, size_t length) {
    for (size_t at = 0, piece; at < length; at += piece) {
        piece = length - at > LONGEST_PIECE ? piece_length(text + at) : length - at;
        fold_piece(out, text + at, piece);
    }
}

void unicode_fold(buffer *out, const char *text, size_t length) {
    char *room = buffer_room(out, length);
    if (!room) {
        return;
    }
    for (size_t at = 0; at < length; at++) {
        if ((unsigned char)text[at] >= 0x80) {
            fold_beyond_ascii(out, text, length);
            return;
        }
        room[at] = ascii_lower(text[at]);
    }
    out->length += length;
}

void unicode_fold_typed(buffer *out, const char *text, size_t length) {
    size_t at = out->length;
    unicode_fold(out, text, length);
    for (; at < out->length; at++) {
        if (out->bytes[at] == '-' || out->bytes[at] == ' ') {
            out->bytes[at] = '_';
        }
    }
}

static bool steers_terminal(utf8proc_int32_t character) {
    bool control =
        (character < 0x20 && character != '\t' && character != '\n') || (character >= 0x7F && character < 0xA0);
    bool reorders = (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    return control || reorders;
}

void unicode_put_printable(buffer *out, const char *text, size_t length) {
    size_t start = 0;
    utf8proc_int32_t character;
    for (size_t at = 0; at < length;) {
        size_t size = next_character(text + at, length - at, &character);
        if (steers_terminal(character)) {
            buffer_add(out, text + start, at - start);
            buffer_put(out, "\xEF\xBF\xBD");
            start = at + size;
        }
        at += size;
    }
    buffer_add(out, text + start, length - start);
}

static bool same_when_folded(const char *typed, size_t length, const char *name) {
    buffer left = SHORT_BUFFER;
    buffer right = SHORT_BUFFER;
    unicode_fold_typed(&left, typed, length);
    unicode_fold_typed(&right, name, strlen(name));
    bool same = !left.failed && !right.failed && !strcmp(buffer_text(&left), buffer_text(&right));
    buffer_free(&left);
    buffer_free(&right);
    return same;
}

bool typed_same(const char *typed, size_t length, const char *name) {
    for (size_t at = 0;; at++) {
        char ours = (char)(at < length ? typed[at] : '\0');
        if ((unsigned char)(ours | name[at]) > 0x7F) {
            return same_when_folded(typed, length, name);
        }
        if (unicode_fold_typed_ascii(ours) != unicode_fold_typed_ascii(name[at]) || !name[at]) {
            return at == length && !name[at];
        }
    }
}

bool same_name(const char *typed, const char *name) {
    return typed_same(typed, strlen(typed), name);
}

bool name_is_among(const char *typed, const char *const *names) {
    while (*names && !same_name(typed, *names)) {
        names++;
    }
    return *names;
}
