/* Memoisation, with invalidation. In a battle, most of the time goes on rules that only look over the army, such as
 * "the range to the nearest enemy", and are asked again before anything that they read has changed. Each such function
 * has a direct-mapped cache of its answers. A write makes stale the caches of those that can read its slot. */
#ifndef MUSTER_SIM_MEMO_H
#define MUSTER_SIM_MEMO_H

#include "lang/bytecode/program.h"

enum { MOST_MEMOS = 64, MEMO_KEY_WORDS = 4, MEMO_ENTRIES = 256 };

/* Sets of memos have a bit for each. */
typedef struct {
    int32_t functions[MOST_MEMOS];
    int32_t count;
    uint64_t *game_readers, *unit_readers; /* By slot. */
} memo_plan;

bool memo_plan_make(arena *memory, const program *code, int32_t asked, memo_plan *out); /* False: no memory. */
int32_t memo_of(const memo_plan *plan, int32_t function_index);                         /* Or -1. */
uint64_t memos_spoilt_by(const memo_plan *plan, const instruction *op);

typedef struct {
    uint64_t epoch; /* It is empty unless this is its cache's. */
    word key[MEMO_KEY_WORDS], answer;
} memo_entry;

typedef struct {
    uint64_t epoch;
    memo_entry *waiting; /* The one whose answer is being worked out. These functions do not recur. */
    memo_entry entries[MEMO_ENTRIES];
} memo_cache;

/* The entry for these arguments, or NULL: then memo_keep must follow. */
static inline const memo_entry *memo_find(memo_cache *cache, const word *arguments, int32_t count) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < count; i++) {
        hash = hash * 37 + (uint64_t)arguments[i];
    }
    memo_entry *entry = &cache->entries[hash % MEMO_ENTRIES];
    bool found = entry->epoch == cache->epoch;
    for (int32_t i = 0; i < count; i++) {
        found &= entry->key[i] == arguments[i];
        entry->key[i] = arguments[i];
    }
    cache->waiting = entry;
    return found ? entry : NULL;
}

static inline void memo_keep(memo_cache *cache, word answer) {
    cache->waiting->epoch = cache->epoch;
    cache->waiting->answer = answer;
}

#endif
