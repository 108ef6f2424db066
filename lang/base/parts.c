#include "lang/base/parts.h"

#include <string.h>

/* The low bits hold the count of packed parts, or STORED beneath a store's number. */
enum { TAG_BITS = 5, TAG_UNIT = 1 << TAG_BITS, STORED = TAG_UNIT - 1, DIGIT_BITS_IN_ALL = 57 };

bool parts_are_packed(word whole) {
    return (whole & STORED) != STORED;
}

value_status parts_make(value_store *store, const word *parts, size_t count, word *out) {
    word base = (word)1 << (count ? DIGIT_BITS_IN_ALL / count : 0);
    word number = 0;
    for (size_t i = 0; i < count; i++) {
        if (parts[i] < -base / 2 || parts[i] >= base / 2) {
            value_status result = store_keep(store, parts, count * sizeof *parts, &number);
            *out = number * TAG_UNIT + STORED;
            return result;
        }
        number = number * base + parts[i];
    }
    *out = number ? number * TAG_UNIT + (word)count : 0;
    return VALUE_OK;
}

size_t parts_open(const value_store *store, word whole, word *parts) {
    size_t count = (size_t)(whole & STORED);
    word number = whole >> TAG_BITS;
    if (count == STORED) {
        const void *kept = store_bytes(store, number, &count);
        memcpy(parts, kept, count);
        return count / sizeof *parts;
    }
    for (size_t i = count; i--;) {
        size_t bits = DIGIT_BITS_IN_ALL / count;
        word half = (word)1 << (bits - 1);
        parts[i] = ((number + half) & (2 * half - 1)) - half;
        number = (number + half) >> bits;
    }
    return count;
}

word parts_get(const value_store *store, word whole, size_t index) {
    word parts[MOST_VALUE_PARTS];
    return index < parts_open(store, whole, parts) ? parts[index] : 0;
}

value_status parts_add(value_store *store, word a, word b, word *out) {
    word sums[MOST_VALUE_PARTS];
    word more[MOST_VALUE_PARTS];
    size_t count = parts_open(store, a, sums);
    if (!count || parts_open(store, b, more) != count) {
        *out = a | b;
        return VALUE_OK;
    }
    for (size_t i = 0; i < count; i++) {
        if (!number_add(sums[i], more[i], &sums[i])) {
            return VALUE_TOO_LARGE;
        }
    }
    return parts_make(store, sums, count, out);
}
