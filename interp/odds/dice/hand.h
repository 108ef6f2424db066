/* Cards drawn from a deck without putting back, when only their total or an end is wanted. */
#ifndef MUSTER_ODDS_DICE_HAND_H
#define MUSTER_ODDS_DICE_HAND_H

#include "interp/odds/weights/distribution.h"

int32_t hands_in_all(odds_engine *engine, const model_die *deck, word count); /* As a denominator. */

const distribution *hand_total(odds_engine *engine, const model_die *deck, word count);
const distribution *hand_end(odds_engine *engine, const model_die *deck, word count, bool highest);

#endif
