/* Rules that call themselves. Each call is remembered, so recursion that ends is dynamic programming. When a call turns
 * out to need itself, or calls go too deep, the question starts again with one of two ways for that cycle of rules.
 *
 * If each call's answer is only scaled and added to, accumulators make it a loop: `1 + shots` becomes "go round again,
 * with 1 more to add at the end", and that is a chain like any other. Otherwise the rules are unrolled to a fixed
 * depth, and cut off there. */
#ifndef MUSTER_ODDS_MARKOV_RECURSION_H
#define MUSTER_ODDS_MARKOV_RECURSION_H

#include "interp/odds/weights/distribution.h"

typedef enum { RECUR_REMEMBERED, RECUR_AS_CHAIN, RECUR_UNROLLED } recursion_way;

recursion_way recursion_way_of(const odds_engine *engine, const function *body);
bool recursion_has_no_end(odds_engine *engine, const function *body); /* Fails, so that the question starts again. */

/* Takes the empty tally `ends`, and gives the states in which the call returns. */
tally *recursion_solve(odds_engine *engine, int32_t function_index, const word *arguments, tally *ends);

/* Within that, a call gives a variable that stands for its answer. */
const distribution *recursion_defer(odds_engine *engine, int32_t function_index, const word *arguments);

#endif
