/* A region of the rules that is replaced by one draw from its exact odds.
 *
 * This is memoisation, guided by a profile. A region that throws `ours` dice and counts the sixes gets one alias table
 * for 10 dice, one for 9, and so on. The first trials run on one thread and only count the keys with which each region
 * is reached. Tables are then made for the common keys, and never change again, so what a trial does cannot depend on
 * which thread runs it. */
#ifndef MUSTER_SIM_SHORTCUT_H
#define MUSTER_SIM_SHORTCUT_H

#include "interp/odds/odds.h"
#include "interp/sim/alias.h"
#include "interp/sim/regions.h"

typedef struct {
    alias_link table; /* 0 for an empty place. */
    const word *key;
} known_key;

typedef struct {
    region part;
    int32_t base;                   /* Of its function's registers. */
    const int32_t *op_at;           /* For each instruction of its function. */
    int32_t op;                     /* Its own. */
    int32_t returning_op, returned; /* An op that returns this register. */

    interner seen;
    LIST(uint64_t) times_seen;
    uint64_t visits;

    known_key *known; /* A hash table that is never full. */
    unsigned shift;
    alias_slots slots;  /* After a pass of a loop, a slot leads straight to the table for the next, if there is one. */
    LIST(word) endings; /* Each is the op at which to go on, and then the value returned or each register changed. */
} shortcut;

static inline size_t ending_size(const shortcut *way) {
    return (size_t)way->part.changed_count + 2;
}

bool shortcut_count(shortcut *way, const word *registers); /* False when memory runs out. */

/* Makes the tables that are worth making, if each visit so far stands for `repeats` still to come. A shortcut that
 * is not worth taking is left with nothing `known`. False when memory runs out. */
bool shortcuts_build(arena *memory, shortcut *ways, size_t count, odds_engine *engine, machine *vm, uint64_t repeats);

void shortcut_forget_counts(shortcut *way);
void shortcut_free(shortcut *way);

/* The place of the key that `registers`, the function's own, hold: an empty place if it is not known. */
static inline known_key *shortcut_place(const shortcut *way, const word *registers) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < way->part.key_count; i++) {
        hash = (hash + (hash >> 29) + (uint64_t)region_key(&way->part, registers, i)) * UINT64_C(0x9e3779b97f4a7c15);
    }
    for (;; hash += UINT64_C(1) << way->shift) {
        known_key *place = &way->known[hash >> way->shift];
        if (!place->table) {
            return place;
        }
        word differs = 0;
        for (int32_t i = 0; i < way->part.key_count; i++) {
            differs |= place->key[i] ^ region_key(&way->part, registers, i);
        }
        if (!differs) {
            return place;
        }
    }
}

#endif
