/* The odds of some terms, by dynamic programming over faces. Each round asks "of the dice that are left, how many show
 * this face?", and puts the answer into the terms. A state is what is then left of them, and how many dice are left.
 *
 * For the largest set in 50d10, a state is the largest so far and the dice left: a few thousand of them in all, where
 * there are twelve thousand million sorted rolls. */
#ifndef MUSTER_ODDS_DICE_TERMS_DEALER_H
#define MUSTER_ODDS_DICE_TERMS_DEALER_H

#include "interp/odds/dice/terms/rolls.h"
#include "interp/odds/weights/distribution.h"

/* It has a column for each term but the first, which is a fault: see TERM_FAULT. A roll may be given as a pool.
 * NULL, with no failure, if the sources' `work_allowed` runs out. */
const distribution *deal_terms(const source_list *sources, const term *wanted, size_t count);

/* Does the same work, only to see how much that is: nothing is remembered or reported. */
bool deal_pilot(const source_list *sources, const term *wanted, size_t count);

/* The total of a pool that has no `counts`; or else the dice that it keeps. */
const distribution *deal_pool(odds_engine *engine, word roll, bool total);

#endif
