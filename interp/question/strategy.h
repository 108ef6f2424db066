/* Which choices a question wants made for the best, and what the answer says to choose. */
#ifndef MUSTER_QUESTION_STRATEGY_H
#define MUSTER_QUESTION_STRATEGY_H

#include "interp/odds/decision/best.h"
#include "interp/question/sweep.h"

/* Reads `how->best` and `how->worst`. *out is by rule index and in the sweep's memory, or NULL without either. */
status read_aims(sweep *cases, const solving *how, choice_aim **out);

bool cases_add_strategy(case_table *table, const best_answer *answer); /* To its latest case. */

#endif
