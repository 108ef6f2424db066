/* Sets of the values that an expression can take or that a key names, as sorted lists of intervals. An interval
 * runs from one cut to another, so "25% to under 50%" needs no flags for its open and closed ends. */
#ifndef MUSTER_ANALYSIS_RANGES_SETS_H
#define MUSTER_ANALYSIS_RANGES_SETS_H

#include "lang/analysis/analysis.h"

/* A place between values. Among whole values it is never CUT_ABOVE, but below the next. */
typedef enum { CUT_LOWEST, CUT_BELOW, CUT_ABOVE, CUT_HIGHEST } cut_side;

typedef struct {
    word value;
    cut_side side;
} cut;

typedef struct {
    cut from, to;
} interval;

/* Once tidied, its intervals are in order and do not touch. */
typedef struct {
    LIST(interval) parts;
    bool fractions;
} value_set;

/* Where sets are made. Running out of memory leaves them short, and is noted in `memory`. */
typedef struct {
    analysis *an;
    value_store *store;
    arena memory;
    size_t work; /* Counts intervals made. */
} set_space;

static inline bool cut_is_finite(cut at) {
    return at.side == CUT_BELOW || at.side == CUT_ABOVE;
}

int cut_compare(const set_space *space, bool fractions, cut a, cut b);
cut cut_above(bool fractions, word value);
word last_value(bool fractions, interval part); /* Of one that has an upper end. */
key_range interval_as_range(bool fractions, interval part);
void sort_intervals(set_space *space, value_set *set); /* By where they start. */

void set_add(set_space *space, value_set *set, interval part); /* Leaves out an empty one. Tidy the set after. */
void set_add_all(set_space *space, value_set *set, value_set other);
void set_tidy(set_space *space, value_set *set);
value_set set_of_interval(set_space *space, bool fractions, interval part);
value_set set_between(set_space *space, bool fractions, word low, word high);
value_set set_of_type(set_space *space, model_type type);
value_set set_union(set_space *space, value_set a, value_set b);
value_set set_common(set_space *space, value_set a, value_set b);
value_set set_without(set_space *space, value_set a, value_set b);
value_set set_within(set_space *space, value_set set, interval part); /* Takes time for the answer only. */
bool set_meets(const set_space *space, value_set set, interval part);
bool set_has(const set_space *space, value_set set, word value);
interval set_hull(value_set set); /* Of one that is not empty. */
bool set_single(value_set set, word *out);
const char *set_words(set_space *space, model_type type, value_set set);

/* set_arithmetic.c. Each gives every value that can come out, and when there are very many, some that cannot. */
value_set set_calculate(set_space *space, expr_tag tag, value_set a, value_set b); /* + - * /, remainder, min, max */
value_set set_as_fractions(set_space *space, value_set set);
value_set set_rounded(set_space *space, expr_tag tag, value_set set);
value_set set_of_sums(set_space *space, value_set each, value_set counts);

#endif
