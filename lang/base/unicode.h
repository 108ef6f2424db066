/* UTF-8 text: its size on screen, and comparing it without regard to letter case. */
#ifndef MUSTER_BASE_UNICODE_H
#define MUSTER_BASE_UNICODE_H

#include "lang/base/buffer.h"

bool unicode_valid(const char *text, size_t length);
size_t unicode_length(const char *text, size_t length); /* In characters. */
size_t unicode_width(const char *text, size_t length);  /* In a terminal's columns. */

/* Whether the byte is the second or a later one of its character. */
static inline bool unicode_continues(char byte) {
    return (byte & 0xC0) == 0x80;
}

/* The bytes to quote in a message: the first line, cut at the end of a character once there are `most`. */
size_t unicode_excerpt(const char *text, size_t length, size_t most);

/* Adds the form in which names are compared: composed, and with case folded. */
void unicode_fold(buffer *out, const char *text, size_t length);

/* The same for what a player types, where a hyphen or a space stands for an underscore. */
void unicode_fold_typed(buffer *out, const char *text, size_t length);

static inline char ascii_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* What unicode_fold_typed makes of one ASCII character. */
static inline char unicode_fold_typed_ascii(char letter) {
    return (char)(letter == '-' || letter == ' ' ? '_' : ascii_lower(letter));
}

/* Adds text that cannot steer a terminal: controls other than tab and newline, and stray bytes, become U+FFFD. */
void unicode_put_printable(buffer *out, const char *text, size_t length);

/* Whether two names are the same as a player types them: in any case, with `-` or a space for `_`. */
bool typed_same(const char *typed, size_t length, const char *name);
bool same_name(const char *typed, const char *name);             /* The same, for a whole string. */
bool name_is_among(const char *typed, const char *const *names); /* They end with NULL. */

#endif
