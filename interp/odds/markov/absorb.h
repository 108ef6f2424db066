/* The absorption probabilities of a chain: the chance that it ends in each way. Weight is pushed through its states in
 * topological order. A state that leads back to itself with chance p passes on 1 / (1 - p) times what enters, so "throw
 * ones again" is 1/5 for each other face. A longer cycle is a linear system (graph/linear.h). Weight that enters a
 * cycle with no way out never ends. */
#ifndef MUSTER_ODDS_MARKOV_ABSORB_H
#define MUSTER_ODDS_MARKOV_ABSORB_H

#include "interp/odds/markov/chain.h"

bool absorb(chain *loop, tally *exits);

/* Adds a state that has left the chain, or has met a loop within it that never ends. */
bool exit_add(odds_engine *engine, tally *exits, const word *state, size_t width, const weight *share);

#endif
