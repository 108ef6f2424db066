/* The transfer-matrix method, for a `for` loop whose passes depend on a little state, and add to a total that they
 * never look at. States that differ only in the total go the same ways, so they are carried as one, whose weight is a
 * polynomial: 3x^5 is a weight of 3 with a total of 5. Adding 2 to the total multiplies by x^2, and costs no look-up
 * for each state. */
#ifndef MUSTER_ODDS_FLOW_CARRIED_H
#define MUSTER_ODDS_FLOW_CARRIED_H

#include "interp/odds/flow/flow.h"

/* True if the states wait at the head of such a loop, and have been taken through some passes; or that has failed. */
bool carry_through_loop(flow *run, tally *states);

#endif
