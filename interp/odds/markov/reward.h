/* The exact moments of a chain's counters, as a Markov reward process. An edge makes each counter a linear function of
 * what the counters were: x + 1, say. So the weighted sums of x, and of each product xy, flow along the edges just as
 * weight does, in a larger linear system. If a shot hits with chance p, the sum s of the count at the one state has
 * s = (1 - p)(s + visits), and the mean comes out as 1/p. A system that does not converge has an infinite mean. */
#ifndef MUSTER_ODDS_MARKOV_REWARD_H
#define MUSTER_ODDS_MARKOV_REWARD_H

#include "interp/odds/markov/chain.h"

/* As `absorb`, with stand-ins in place of the variables. */
bool reward_exits(chain *loop, tally *exits);

#endif
