/* Questions whose cases are not a plain sweep: two side by side, one input changed at a time, and one for each turn.
 * Each gives *out as sweep_solve does. */
#ifndef MUSTER_QUESTION_SERIES_H
#define MUSTER_QUESTION_SERIES_H

#include "interp/question/sweep.h"

enum { MOST_TURNS_SHOWN = 100 };

typedef struct {
    sweep *sides[2]; /* Both must sweep the same inputs. */
    named_value names[2];
    const char *label;
    const bool *differs; /* For each input of the first: it is not the second's, so only their names give it. */
} question_pair;

status solve_side_by_side(const question_pair *pair, const solving *how, case_table **out);

/* One-at-a-time sensitivity analysis. The first case is the question as it was asked. A swept input is tried at each
 * of its values; otherwise a flag or a scale at all of its own, and a number one step either way. */
status solve_each_change(sweep *cases, const solving *how, case_table **out);

/* The rule of `cases` gives what is wanted at the end of the turn that is in the game's field `turn`, and for the same
 * arguments `length` gives the number of turns that are played. */
status solve_each_turn(sweep *cases, const model_rule *length, const input *turn, const solving *how, case_table **out);

#endif
