/* The order in which to deal. Faces that the terms cannot tell apart make one class, found by partition refinement,
 * and a class is dealt in one round: "count(d >= 5) - count(d = 1)" on d6 has the rounds {5, 6}, {1} and {2, 3, 4}.
 *
 * Dice that simply end up in one of the rolls that are wanted are taken out of its term, and stay hidden in it. */
#ifndef MUSTER_ODDS_DICE_TERMS_SCHEDULE_H
#define MUSTER_ODDS_DICE_TERMS_SCHEDULE_H

#include "interp/odds/dice/pool.h"
#include "interp/odds/dice/terms/rolls.h"
#include "interp/odds/weights/series.h"

enum { NO_ROLL = -1 };

typedef struct {
    size_t source;
    const term_node *count; /* Of its first face, which stands for them all. */
    word first_face, last_face;
    int32_t roll; /* The term in which its dice end up, or NO_ROLL. */
} deal_round;

typedef struct {
    size_t source;
    pool_part dice;           /* Its faces mean nothing if the source has a pile. */
    word *rounds;             /* In which each of its faces is dealt. */
    size_t twin, twin_from;   /* From that round on, an earlier part has just the same faces left. */
    const distribution **cut; /* For schedule_faces. */
} scheduled_part;

typedef struct {
    size_t first_count, first_part, end_part;
    size_t alike_from; /* From this round on, all its dice end up in `last_roll`. */
    int32_t last_roll;
    size_t rolls_until; /* And from this one on, none ends up in a roll. */
    size_t pile_term;   /* Which term its pile is, if it has one. */
} scheduled_source;

typedef struct {
    const source_list *sources;
    arena memory;
    LIST(term) terms; /* Those wanted, and then the piles. */
    LIST(deal_round) rounds;
    LIST(scheduled_part) parts;
    scheduled_source by_source[MOST_SOURCES];
    int32_t *round_of; /* By count: see count_number. */
    series weights;    /* See weight_from. */
} schedule;

/* Start from zero. The owner frees it, whether or not this succeeds. */
bool schedule_make(schedule *order, const source_list *sources, const term *wanted, size_t count);
void schedule_free(schedule *order);

static inline size_t count_number(const schedule *order, const term_node *count) {
    return order->by_source[count_detail(count, COUNT_SOURCE)].first_count + (size_t)count_detail(count, COUNT_PLACE);
}

/* The weight of a part's faces that are dealt in this round; and of those dealt in it or later. */
static inline mpz_ptr weight_in(const schedule *order, size_t part, size_t round) {
    return coefficient(&order->weights, 2 * (part * (order->rounds.count + 1) + round));
}

static inline mpz_ptr weight_from(const schedule *order, size_t part, size_t round) {
    return weight_in(order, part, round) + 1;
}

/* Those faces themselves. */
const distribution *schedule_faces(schedule *order, size_t part, size_t round, bool and_later);

#endif
