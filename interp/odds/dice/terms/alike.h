/* Lumping. Cards that are turned up one at a time need only be told apart as far as the rule tells them apart. "Deal
 * until an ace" knows two kinds of card, so its states are how many have gone, and not which.
 *
 * Cards are alike if, wherever the function may yet turn one up, they take the same branches and leave the same values
 * behind. That is found from the bytecode alone, so it holds in every state. */
#ifndef MUSTER_ODDS_DICE_TERMS_ALIKE_H
#define MUSTER_ODDS_DICE_TERMS_ALIKE_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/distribution.h"

/* The `cards` that the throw at `now` draws from, with one standing for all that are alike. Its weight is theirs. */
const distribution *merge_alike_cards(odds_engine *engine, const cursor *now, const distribution *cards);

#endif
