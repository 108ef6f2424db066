/* Numbers each distinct run of bytes, from 0, in the order in which they are first seen.
 * With a list beside it, this is also the project's hash map. */
#ifndef MUSTER_BASE_INTERN_H
#define MUSTER_BASE_INTERN_H

#include "lang/base/list.h"

#include <stdint.h>

enum { NOT_INTERNED = -1 };

typedef struct {
    size_t offset;
    uint32_t length, hash;
} interned;

/* A zeroed interner is empty. */
typedef struct {
    LIST(interned) entries;
    LIST(int64_t) words; /* Every key, aligned for words and followed by a NUL. */
    uint32_t *slots;     /* An entry's number plus one; and in the bits that this cannot reach, those of its hash. */
    size_t slot_count;
} interner;

/* Gives the key's number, or NOT_INTERNED if memory ran out. `added` may be NULL. The key must not lie in `set`. */
int32_t intern(interner *set, const void *key, size_t length, bool *added);
int32_t intern_find(const interner *set, const void *key, size_t length);
void intern_prefetch(const interner *set, const void *key, size_t length); /* A hint that it will soon be sought. */
size_t intern_memory(const interner *set);
void intern_clear(interner *set); /* Keeps its memory, and takes time in proportion to its entries. */
void intern_free(interner *set);

/* The key moves when another is added. */
static inline const void *intern_key(const interner *set, int32_t number) {
    return set->words.items + set->entries.items[number].offset;
}

static inline size_t intern_length(const interner *set, int32_t number) {
    return set->entries.items[number].length;
}

static inline size_t intern_count(const interner *set) {
    return set->entries.count;
}

#endif
