/* Questions whose cases are not a plain sweep: two side by side, one input changed at a time, and one for each turn.
 * Each gives *out as sweep_solve does. */
#ifndef MUSTER_QUESTION_SERIES_H
#define MUSTER_QUESTION_SERIES_H

#include "interp/question/sweep.h"

enum { MOST_TURNS_SHOWN = 100 };

/* Both must sweep the same inputs. The table calls each side by the name and label that are given for it. */
status solve_side_by_side(sweep *const sides[2], const named_value names[2], const solving *how, case_table **out);

/* One-at-a-time sensitivity analysis. The first case is the question as it was asked. A swept input is tried at each
 * of its values; otherwise a flag or a scale at all of its own, and a number one step either way. */
status solve_each_change(sweep *cases, const solving *how, case_table **out);

/* The rule of `cases` gives what is wanted at the end of the turn that is in the game's field `turn`, and for the same
 * arguments `length` gives the number of turns that are played. */
status solve_each_turn(sweep *cases, const model_rule *length, const input *turn, const solving *how, case_table **out);

#endif
