/* The chance that a chain ends in each way. Weight is pushed through its states in topological order, and each cycle is
 * solved exactly on the way (graph/linear.h). Weight that enters a cycle with no way out never ends. */
#ifndef MUSTER_ODDS_MARKOV_ABSORB_H
#define MUSTER_ODDS_MARKOV_ABSORB_H

#include "interp/odds/markov/chain.h"

bool absorb(chain *loop, tally *exits);

/* Adds a state that has left the chain, or has met a loop within it that never ends. */
bool exit_add(odds_engine *engine, tally *exits, const word *state, size_t width, const weight *share);

#endif
