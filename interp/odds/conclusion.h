/* The last step: a distribution as an answer. */
#ifndef MUSTER_ODDS_CONCLUSION_H
#define MUSTER_ODDS_CONCLUSION_H

#include "interp/odds/weights/distribution.h"

typedef struct conclusion conclusion;

conclusion *conclusion_new(void);
void conclusion_free(conclusion *end);

/* For the question in hand. What tails may hide is left over, and so is what was cut off. */
bool answer_from(odds_engine *engine, const distribution *spread, odds_answer *out);

/* The latest answer, which had nothing left over, with each outcome replaced by the one in its place in `values`. */
bool answer_mapped(odds_engine *engine, const word *values, model_type type, odds_answer *out);

double answer_left_over(const odds_answer *answer); /* Rounded up. */

/* Gives the engine's answer the means and variances of another answer to the same question. */
void answer_take_figures(odds_engine *engine, odds_answer *answer, const odds_answer *from);

#endif
