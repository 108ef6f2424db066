/* The dice of one throw, as a word. They are kept highest first, so that throws which differ only in their order are
 * one word. A pile of cards is held in the same way.
 *
 * Up to 7 dice that show 0 to 255 are packed: a byte each from the low end, and their count in the top byte.
 * Any other roll is the negative of its number in a store. The word 0 is no dice.
 *
 * Where order can matter, a roll that did not fall highest first is "ordered": the store has its dice highest first,
 * then again as they fell, and then one odd byte that says so. */
#ifndef MUSTER_BASE_ROLL_H
#define MUSTER_BASE_ROLL_H

#include "lang/base/value.h"

enum { PACKED_DICE = 7, PACKED_FACE_BITS = 8, PACKED_FACE_MOST = 255, PACKED_COUNT_AT = 56 };

value_status roll_make(value_store *store, word *faces, size_t count, word *out); /* Sorts `faces`. */
value_status roll_make_in_order(value_store *store, const word *faces, size_t count, word *out);

void roll_open(const value_store *store, word roll, word *faces); /* Writes them all, as they fell. */
size_t roll_dice_above(const value_store *store, word roll, word face);
word roll_copies(const value_store *store, word roll, word face); /* How many dice show it. */

static inline bool roll_is_ordered(const value_store *store, word roll) {
    size_t length = 0;
    return roll < 0 && store_bytes(store, -roll, &length) && length % sizeof(word);
}

static inline size_t roll_size(const value_store *store, word roll) {
    if (roll >= 0) {
        return (size_t)(roll >> PACKED_COUNT_AT);
    }
    size_t length;
    store_bytes(store, -roll, &length);
    return length / sizeof(word) / (length % sizeof(word) ? 2 : 1);
}

/* Position 0 is the highest. */
static inline word roll_face(const value_store *store, word roll, size_t position) {
    if (roll >= 0) {
        return (roll >> (position * PACKED_FACE_BITS)) & PACKED_FACE_MOST;
    }
    return ((const word *)store_bytes(store, -roll, NULL))[position];
}

/* Position 0 fell first. */
static inline word roll_fallen(const value_store *store, word roll, size_t position) {
    return roll_face(store, roll, roll_is_ordered(store, roll) ? roll_size(store, roll) + position : position);
}

#endif
