/* The last step: a distribution as an answer. */
#ifndef MUSTER_ODDS_CONCLUSION_H
#define MUSTER_ODDS_CONCLUSION_H

#include "interp/odds/weights/distribution.h"

typedef struct conclusion conclusion;

conclusion *conclusion_new(void);
void conclusion_free(conclusion *end);

/* What tails may hide is left over, and so is what is missing if anything was cut off. */
bool answer_from(odds_engine *engine, const distribution *spread, model_type type, odds_answer *out);

#endif
