/* After a reroll, k dice are of those that were kept and n - k are new, where k is binomial. That is the same as n
 * dice, each of which is one or the other by itself: one pool of a mixed die, in place of n + 1 pools. */
#ifndef MUSTER_ODDS_DICE_MIXTURE_H
#define MUSTER_ODDS_DICE_MIXTURE_H

#include "interp/odds/dice/pool.h"

/* That one pool, for certain, if these rolls are such a mixture. Otherwise the same rolls. */
const distribution *as_mixture(odds_engine *engine, const distribution *rolls);

#endif
