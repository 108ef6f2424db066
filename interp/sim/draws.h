/* Dice for simulation, several to a random word: batched ranged integers.
 *
 * Multiplying a random fraction by the faces gives one die and leaves a fraction for the next. Together they are one
 * draw below faces^dice, so Lemire's test on what is left at the end makes them exactly fair.
 * With d6, 0.7 gives 4.2: a face of 4 + 1, and then 0.2 gives 1.2, a face of 1 + 1. */
#ifndef MUSTER_SIM_DRAWS_H
#define MUSTER_SIM_DRAWS_H

#include "interp/vm/generator.h"
#include "lang/base/roll.h"

enum { MOST_BATCHED_FACES = 127, FRACTION_BITS = 56, SINGLE_BITS = 32 };

#define FRACTION_MASK ((UINT64_C(1) << FRACTION_BITS) - 1)
#define LARGEST_BATCH (UINT64_C(1) << 44)
#define EACH_BYTE UINT64_C(0x0101010101010101)

static inline bool draw_is_unfair(uint64_t left, uint64_t ways, unsigned bits) {
    return left < ways && left < (UINT64_C(1) << bits) % ways;
}

/* One die of up to MOST_FACES. */
static inline word draw_die(uint64_t *random, word faces) {
    for (;;) {
        uint64_t product = (generator_next(random) >> SINGLE_BITS) * (uint64_t)faces;
        if (!draw_is_unfair((uint32_t)product, (uint64_t)faces, SINGLE_BITS)) {
            return (word)(product >> SINGLE_BITS) + 1;
        }
    }
}

/* The sum over dice of up to MOST_BATCHED_FACES: of their `scores`, or with NULL of their faces. */
static inline word draw_sum(uint64_t *random, word count, word faces, const word *scores) {
    word total = 0;
    while (count) {
        uint64_t left = generator_next(random) & FRACTION_MASK;
        uint64_t ways = 1;
        word sum = 0;
        word thrown = 0;
        for (; thrown < count && ways < LARGEST_BATCH; thrown++) {
            left *= (uint64_t)faces;
            ways *= (uint64_t)faces;
            sum += scores ? scores[left >> FRACTION_BITS] : (word)(left >> FRACTION_BITS) + 1;
            left &= FRACTION_MASK;
        }
        if (!draw_is_unfair(left, ways, FRACTION_BITS)) {
            total += sum;
            count -= thrown;
        }
    }
    return total;
}

/* Puts a face among the packed dice, highest first, without a branch: one subtraction compares it with them all. */
static inline uint64_t insert_face(uint64_t dice, uint64_t face) {
    uint64_t at_least = (((dice | EACH_BYTE << 7) - face * EACH_BYTE) >> 7) & EACH_BYTE;
    uint64_t before = (at_least << PACKED_FACE_BITS) - at_least;
    return (dice & before) | face * (before + 1) | (dice & ~before) << PACKED_FACE_BITS;
}

/* A packed roll: up to PACKED_DICE dice, of up to MOST_BATCHED_FACES. */
static inline word draw_roll(uint64_t *random, word count, word faces) {
    for (;;) {
        uint64_t left = generator_next(random) & FRACTION_MASK;
        uint64_t ways = 1;
        uint64_t dice = 0;
        for (word i = 0; i < count; i++) {
            left *= (uint64_t)faces;
            ways *= (uint64_t)faces;
            dice = insert_face(dice, (left >> FRACTION_BITS) + 1);
            left &= FRACTION_MASK;
        }
        if (!draw_is_unfair(left, ways, FRACTION_BITS)) {
            return (word)dice | count << PACKED_COUNT_AT;
        }
    }
}

#endif
