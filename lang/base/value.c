#include "lang/base/value.h"

#include <string.h>

static word base_count(const value_store *store) {
    return store->base ? (word)intern_count(&store->base->kept) : 0;
}

value_status store_keep(value_store *store, const void *bytes, size_t length, word *out) {
    *out = 0;
    if (!length) {
        return VALUE_OK;
    }
    int32_t number = store->base ? intern_find(&store->base->kept, bytes, length) : NOT_INTERNED;
    if (number != NOT_INTERNED) {
        *out = number + 1;
        return VALUE_OK;
    }
    if (store->kept.words.count * sizeof(word) + length > MOST_VALUE_BYTES) {
        return VALUE_TOO_LARGE;
    }
    number = intern(&store->kept, bytes, length, NULL);
    if (number == NOT_INTERNED) {
        return VALUE_NO_MEMORY;
    }
    *out = base_count(store) + number + 1;
    return VALUE_OK;
}

const void *store_bytes(const value_store *store, word kept, size_t *length) {
    static const word nothing = 0;
    bool own = kept > base_count(store);
    const interner *set = own || !kept ? &store->kept : &store->base->kept;
    int32_t number = (int32_t)(kept - 1 - (own ? base_count(store) : 0));
    if (length) {
        *length = kept ? intern_length(set, number) : 0;
    }
    return kept ? intern_key(set, number) : &nothing;
}

void store_clear(value_store *store) {
    intern_clear(&store->kept);
}

void store_free(value_store *store) {
    intern_free(&store->kept);
}

bool whole_number_read(const char *text, word *out) {
    static const char minus_sign[] = "\u2212";
    bool typeset = !strncmp(text, minus_sign, strlen(minus_sign));
    word sign = typeset || *text == '-' ? -1 : 1;
    text += typeset ? strlen(minus_sign) : *text == '-' || *text == '+';
    word number = 0;
    const char *at = text;
    for (; *at >= '0' && *at <= '9'; at++) {
        if (!number_multiply(number, 10, &number) || !number_add(number, *at - '0', &number)) {
            return false;
        }
    }
    *out = sign * number;
    return at > text && !*at;
}
