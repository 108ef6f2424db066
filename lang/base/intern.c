#include "lang/base/intern.h"

#include <string.h>

/* The multiplication carries each bit upwards, and the rotation brings the top ones round for the next. */
static uint64_t mix(uint64_t hash, uint64_t piece) {
    return ((hash << 26 | hash >> 38) ^ piece) * UINT64_C(0x9E3779B97F4A7C15);
}

static inline uint32_t hash_bytes(const unsigned char *key, size_t length) {
    uint64_t hash = length;
    uint64_t piece;
    for (; length >= sizeof piece; key += sizeof piece, length -= sizeof piece) {
        memcpy(&piece, key, sizeof piece);
        hash = mix(hash, piece);
    }
    for (piece = 0; length; length--) {
        piece = piece << 8 | key[length - 1];
    }
    return (uint32_t)(mix(hash, piece) >> 32);
}

/* Most keys are a few words, for which this is much quicker than a call of memcmp. */
static inline bool same_bytes(const int64_t *kept, const unsigned char *key, size_t length) {
    for (int64_t piece; length >= sizeof piece; key += sizeof piece, length -= sizeof piece) {
        memcpy(&piece, key, sizeof piece);
        if (piece != *kept++) {
            return false;
        }
    }
    return !length || !memcmp(kept, key, length);
}

static int32_t number_in(const interner *set, uint32_t slot) {
    return (int32_t)(slot & (set->slot_count - 1)) - 1;
}

static uint32_t slot_of(size_t slot_count, size_t number, uint32_t hash) {
    return (hash & ~(uint32_t)(slot_count - 1)) | (uint32_t)(number + 1);
}

/* The slot that holds the key, or the empty one where it belongs. */
__attribute__((always_inline)) static inline uint32_t *slot_for(const interner *set, const void *key, size_t length,
                                                                uint32_t hash) {
    size_t mask = set->slot_count - 1;
    size_t at = hash & mask;
    for (; set->slots[at]; at = (at + 1) & mask) {
        if ((set->slots[at] ^ hash) <= mask) {
            const interned *entry = &set->entries.items[number_in(set, set->slots[at])];
            if (entry->length == length && same_bytes(set->words.items + entry->offset, key, length)) {
                break;
            }
        }
    }
    return &set->slots[at];
}

static bool grow_slots(interner *set) {
    size_t count = set->slot_count ? set->slot_count * 4 : 16;
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots) {
        return false;
    }
    for (size_t i = 0; i < set->entries.count; i++) {
        size_t at = set->entries.items[i].hash & (count - 1);
        while (slots[at]) {
            at = (at + 1) & (count - 1);
        }
        slots[at] = slot_of(count, i, set->entries.items[i].hash);
    }
    free(set->slots);
    set->slots = slots;
    set->slot_count = count;
    return true;
}

int32_t intern_find(const interner *set, const void *key, size_t length) {
    return set->slot_count ? number_in(set, *slot_for(set, key, length, hash_bytes(key, length))) : NOT_INTERNED;
}

void intern_prefetch(const interner *set, const void *key, size_t length) {
    if (set->slot_count) {
        __builtin_prefetch(&set->slots[hash_bytes(key, length) & (set->slot_count - 1)]);
    }
}

__attribute__((always_inline)) static inline int32_t find_or_add(interner *set, const void *key, size_t length,
                                                                 bool *added) {
    if (added) {
        *added = false;
    }
    if (length > INT32_MAX || set->entries.count >= INT32_MAX / 8 ||
        (set->entries.count * 2 >= set->slot_count && !grow_slots(set))) {
        return NOT_INTERNED;
    }
    uint32_t hash = hash_bytes(key, length);
    uint32_t *slot = slot_for(set, key, length, hash);
    if (*slot) {
        return number_in(set, *slot);
    }
    size_t offset = set->words.count;
    size_t end = offset + length / sizeof(int64_t) + 1;
    if (!LIST_RESERVE(&set->words, end) || !LIST_PUSH(&set->entries, (interned){offset, (uint32_t)length, hash})) {
        return NOT_INTERNED;
    }
    set->words.items[end - 1] = 0;
    if (length) {
        memcpy(set->words.items + offset, key, length);
    }
    set->words.count = end;
    *slot = slot_of(set->slot_count, set->entries.count - 1, hash);
    if (added) {
        *added = true;
    }
    return number_in(set, *slot);
}

/* A key of one word is the commonest, and with its length known the compiler leaves no loop or call. */
int32_t intern(interner *set, const void *key, size_t length, bool *added) {
    return length == sizeof(int64_t) ? find_or_add(set, key, sizeof(int64_t), added)
                                     : find_or_add(set, key, length, added);
}

size_t intern_memory(const interner *set) {
    return set->entries.capacity * sizeof(interned) + set->words.capacity * sizeof(int64_t) +
           set->slot_count * sizeof *set->slots;
}

void intern_clear(interner *set) {
    size_t mask = set->slot_count - 1;
    for (size_t i = 0; i < set->entries.count; i++) {
        for (size_t at = set->entries.items[i].hash & mask; set->slots[at]; at = (at + 1) & mask) {
            set->slots[at] = 0;
        }
    }
    set->entries.count = 0;
    set->words.count = 0;
}

void intern_free(interner *set) {
    LIST_FREE(&set->entries);
    LIST_FREE(&set->words);
    free(set->slots);
    *set = (interner){0};
}
