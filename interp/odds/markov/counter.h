/* A count that a loop keeps but does not act on, such as the shots fired until one hits, gives its chain no last state.
 * This is widening, after Karp and Miller: when a path comes back to where it was but for such counts, it can do so for
 * ever, and so beyond the values seen so far a count is just "at least n". Whether the loop acts on a count is found by
 * trying a pass with a tail in its place. A wrong guess only cuts paths off, and the question then looks further. */
#ifndef MUSTER_ODDS_MARKOV_COUNTER_H
#define MUSTER_ODDS_MARKOV_COUNTER_H

#include "interp/odds/markov/chain.h"

/* Adds to the chain's counters. The states from `newest` on were found last, and those before `halfway` in the first
 * half of the passes. */
bool counters_find(chain *loop, size_t halfway, size_t newest);

/* Puts tails in place of a state's counts where it is time to. For moments, each such tail is its counter's variable,
 * and in a state that leaves, what was worked out from variables becomes one in turn. The edge's reward is then given:
 * for each variable of the state, the value that it stands for, or WORD_UNKNOWN. */
const word *counters_cap(chain *loop, word *state, size_t width);

/* A state's row, followed by the cells and values of its overlay; and back again. The caller gives the space back. */
scratch *state_open(odds_engine *engine, const word *state, size_t width);
void state_close(odds_engine *engine, const scratch *open, word *state, size_t width);

#endif
