/* Loops, and a rule that calls itself last, as chains. Whatever takes a tally returns it to the engine, and gives one
 * of the states in which they leave. */
#ifndef MUSTER_ODDS_MARKOV_LOOP_H
#define MUSTER_ODDS_MARKOV_LOOP_H

#include "interp/odds/flow/plan.h"

/* Where the loop ends whose head is at `at`, if it is a chain; otherwise 0. Every `while` loop is one. */
int32_t loop_end(const odds_engine *engine, const plan *map, int32_t at);

/* The instruction has too many rows. If it is in a `for` loop and bounds will do, this fails, so that the question
 * starts again with that loop as a chain. */
bool loop_is_too_wide(odds_engine *engine, const cursor *now);

tally *loop_solve(odds_engine *engine, plan *map, int32_t head, tally *starts);

/* Follows those of `ends` that are tail calls, until all have returned. */
tally *loop_tail_calls(odds_engine *engine, tally *ends);

#endif
