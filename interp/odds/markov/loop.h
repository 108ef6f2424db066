/* A `while` loop, and a rule that calls itself last, as chains. Each of these returns its tally to the engine, and
 * gives one of the states in which they leave. */
#ifndef MUSTER_ODDS_MARKOV_LOOP_H
#define MUSTER_ODDS_MARKOV_LOOP_H

#include "interp/odds/flow/plan.h"

tally *loop_while(odds_engine *engine, plan *map, int32_t head, tally *starts);

/* Follows those of `ends` that are tail calls, until all have returned. */
tally *loop_tail_calls(odds_engine *engine, tally *ends);

#endif
