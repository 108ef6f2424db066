/* The odds of an outcome, given that a condition on it holds. */
#ifndef MUSTER_ODDS_GIVEN_H
#define MUSTER_ODDS_GIVEN_H

#include "interp/odds/weights/distribution.h"

/* The function `given` takes `arguments` and then the outcome. It is an error if it can never give yes. */
const distribution *distribution_given(odds_engine *engine, const distribution *spread, int32_t given,
                                       const word *arguments);

#endif
