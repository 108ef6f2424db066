/* Every value is one word, whose type is known before the rules run. Equal values are equal words.
 *
 *   whole number  itself              flag  0 or 1            scale  its position, from 0
 *   unit          from 1; 0 is none   text  a store's number; 0 is the empty text
 *   fraction, roll, pile, parts       packed in the word when small, and otherwise a store's number
 */
#ifndef MUSTER_BASE_VALUE_H
#define MUSTER_BASE_VALUE_H

#include "lang/base/intern.h"
#include "lang/base/limits.h"

typedef int64_t word;

/* Holds what does not fit in a word. A zeroed store is empty. A run's store is laid over the program's, which is
 * finished by then and may be shared between threads: `(value_store){.base = &program->values}`. */
typedef struct value_store {
    const struct value_store *base;
    interner kept;
} value_store;

typedef enum { VALUE_OK, VALUE_TOO_LARGE, VALUE_DIVIDED_BY_ZERO, VALUE_NO_MEMORY } value_status;

/* Gives 0 for no bytes, and otherwise a number above 0. The bytes must not lie in the store. */
value_status store_keep(value_store *store, const void *bytes, size_t length, word *out);

/* Followed by a NUL, so a text is also a C string. The bytes move when another value is kept. `length` may be NULL. */
const void *store_bytes(const value_store *store, word kept, size_t *length);

void store_clear(value_store *store); /* Forgets its own values, and keeps its memory and its base. */
void store_free(value_store *store);

bool whole_number_read(const char *text, word *out); /* All of the text, which may have a sign. */

static inline bool number_fits(word number) {
    return number >= -LARGEST_NUMBER && number <= LARGEST_NUMBER;
}

static inline word common_divisor(word a, word b) {
    while (b) {
        word rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

/* These are false on overflow. */
static inline bool number_add(word a, word b, word *out) {
    return !__builtin_add_overflow(a, b, out) && number_fits(*out);
}

static inline bool number_multiply(word a, word b, word *out) {
    return !__builtin_mul_overflow(a, b, out) && number_fits(*out);
}

#endif
