/* The words beyond LARGEST_NUMBER, which exact odds use for what is not one known value. */
#ifndef MUSTER_ODDS_FLOW_SYMBOLIC_H
#define MUSTER_ODDS_FLOW_SYMBOLIC_H

#include "interp/vm/world.h"

/*   at least n, at most n   the far end of a total that has no bound: see tail.h
 *   pool                    a roll whose dice have not all been looked at: see pool.h
 *   group                   a register that is a column of a distribution: see group.h
 *   WORD_UNKNOWN            a place whose values a scenario's diagram holds: see scenario/diagram.h */
#define TAIL_REACH INT64_C(40000000000000000)
#define FARTHEST_END (INT64_C(1) << 35) /* "At least -FARTHEST_END" has no bound at all. */
#define TAIL_FORMS (INT64_C(1) << 20)   /* A tail is its end times this, and the number of its form: see form.h. */
#define AT_LEAST_ZERO (LARGEST_NUMBER + 2 * TAIL_REACH)
#define AT_MOST_ZERO (-AT_LEAST_ZERO)
#define ANY_NUMBER (AT_LEAST_ZERO - FARTHEST_END * TAIL_FORMS)
#define FIRST_POOL (AT_MOST_ZERO - 2 * TAIL_REACH)
#define FIRST_GROUP (FIRST_POOL - TAIL_REACH)

static inline bool is_known(word value) {
    return number_fits(value);
}

static inline bool is_at_least(word value) {
    return value > LARGEST_NUMBER;
}

static inline bool is_at_most(word value) {
    return value < -LARGEST_NUMBER && value > FIRST_POOL;
}

static inline bool is_tail(word value) {
    return is_at_least(value) || is_at_most(value);
}

static inline bool is_pool(word value) {
    return value <= FIRST_POOL && value > FIRST_GROUP;
}

static inline bool is_group(word value) {
    return value <= FIRST_GROUP && value != WORD_UNKNOWN;
}

static inline bool is_unbounded(word value) {
    return value >= ANY_NUMBER && value < ANY_NUMBER + TAIL_FORMS;
}

static inline word tail_form(word tail) {
    return (tail - (is_at_least(tail) ? AT_LEAST_ZERO : AT_MOST_ZERO) + FARTHEST_END * TAIL_FORMS) % TAIL_FORMS;
}

/* Whether a tail says more than its bound. Only tail.h may add such tails up. */
static inline bool has_stand_in(word value) {
    return is_tail(value) && tail_form(value) != 0;
}

/* A number itself, or the end of a tail. */
static inline word tail_end(word value) {
    if (!is_tail(value)) {
        return value;
    }
    return (value - (is_at_least(value) ? AT_LEAST_ZERO : AT_MOST_ZERO) + FARTHEST_END * TAIL_FORMS) / TAIL_FORMS -
           FARTHEST_END;
}

#endif
