/* Reading short phrases, such as "4 or less" and "4d6 drop lowest", a word at a time. */
#ifndef MUSTER_IMPORT_PHRASES_H
#define MUSTER_IMPORT_PHRASES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

extern const char *const RAISED_DIGITS[11]; /* From ⁰ to ⁹, and then NULL. */

/* Lower case and ASCII signs, without what guards a cell from a spreadsheet: `'5-6`, `="5-6"`. `out` has room for
 * `length` bytes and a NUL. */
void make_plain(const char *text, size_t length, char *out);

/* Each passes over spaces and then what it is asked for, or else leaves `at` alone. */
bool take(const char **at, const char *words);
bool take_any(const char **at, const char *const *choices);
int take_number(const char **at, int64_t *out); /* Gives how many digits it has. It may have a sign. */

#define TAKE_ANY(at, ...) take_any(at, (const char *const[]){__VA_ARGS__, NULL})

bool is_among(const char *word, const char *words); /* `words` has a space before and after each. */
bool has_sign(const char *text);                    /* It begins with a plus or any kind of minus. */
bool is_dash(const char *text);                     /* It is blank, or only a dash of any kind. */
bool is_footnote(const char *text);                 /* It begins with a mark such as * or ¹. */
bool take_footnote_mark(const char **at);

static inline bool is_letter(char character) {
    return (character | ' ') >= 'a' && (character | ' ') <= 'z';
}

static inline bool is_lower_case(char character) {
    return character >= 'a' && character <= 'z';
}

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

#endif
