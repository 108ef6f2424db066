/* Walker's alias method: one random word picks among any number of choices, with one comparison.
 *
 * The chances are cut and packed into slots of equal size, at most two choices to a slot. With 1/4 for a and 3/4 for
 * b, slot 0 is half a and half b, and slot 1 is all b. A word's top bits pick the slot, and the rest pick within it. */
#ifndef MUSTER_SIM_ALIAS_H
#define MUSTER_SIM_ALIAS_H

#include "lang/base/list.h"
#include "lang/base/value.h"

#include <gmp.h>

/* A table, or the end of a run of draws. The low bits of a table say how far to shift a random word to pick one of its
 * slots, and the rest is its first slot. The low bits of an end are 0, and the rest is the number of an ending. */
typedef uint32_t alias_link;

enum { ALIAS_SHIFT_BITS = 6, ALIAS_SHIFT_MASK = (1 << ALIAS_SHIFT_BITS) - 1 };

typedef struct {
    uint64_t below; /* A random word that is below this picks the first. */
    alias_link pick[2];
} alias_slot;

typedef LIST(alias_slot) alias_slots;

/* A chance, in parts of 2 to the power 63. The masses of a table may fall short of the whole by their rounding. */
uint64_t alias_mass(mpz_srcptr weight, mpz_srcptr denominator);

/* Adds a table to `slots`, which is on the heap. It spoils `masses`, of which there is at least one.
 * False when memory runs out. */
bool alias_build(alias_slots *slots, const alias_link *choices, uint64_t *masses, size_t count, alias_link *out);

static inline bool alias_is_table(alias_link link) {
    return link & ALIAS_SHIFT_MASK;
}

static inline size_t alias_place(alias_link link) {
    return link >> ALIAS_SHIFT_BITS;
}

static inline size_t alias_size(alias_link table) {
    return (size_t)(UINT64_MAX >> (table & ALIAS_SHIFT_MASK)) + 1;
}

/* The choice is made by a mask, because a branch on it could not be foreseen. */
static inline alias_link alias_draw(const alias_slot *slots, alias_link table, uint64_t random) {
    const alias_slot *drawn = &slots[alias_place(table) + (size_t)(random >> (table & ALIAS_SHIFT_MASK))];
    return drawn->pick[1] ^ ((drawn->pick[0] ^ drawn->pick[1]) & -(alias_link)(random < drawn->below));
}

#endif
