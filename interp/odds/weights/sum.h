/* Sums of independent whole numbers, by convolution: 2d6 is the square of x + x^2 + ... + x^6, and the term 6x^7 says
 * that 6 rolls make 7. Each of these accepts NULL for a distribution, and then gives NULL. */
#ifndef MUSTER_ODDS_WEIGHTS_SUM_H
#define MUSTER_ODDS_WEIGHTS_SUM_H

#include "interp/odds/tails/tail.h"

const distribution *sum_of_two(odds_engine *engine, const distribution *a, const distribution *b);
const distribution *sum_of_many(odds_engine *engine, const distribution *each, word count);

/* The count is itself drawn, from `counts`, which has no tail and nothing below 0. */
const distribution *sum_of_some(odds_engine *engine, const distribution *each, const distribution *counts);

#endif
