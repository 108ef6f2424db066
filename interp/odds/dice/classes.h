/* A fold over a pool needs to know of each die only which class of faces it is in: those that the fold treats alike. */
#ifndef MUSTER_ODDS_DICE_CLASSES_H
#define MUSTER_ODDS_DICE_CLASSES_H

#include "interp/odds/dice/pool.h"
#include "interp/odds/flow/plan.h"

/* As look_closer, for the roll in `reg` that a FOLD_ROLL runs over. */
const distribution *classes_closer(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice,
                                   bool last_use);

/* The same for a hand of cards that is not wanted again. Each card is dealt as the first face of its class. */
const distribution *classes_drawn(odds_engine *engine, const cursor *now, const pool *dice);

bool is_fold_source(const odds_engine *engine, const cursor *now, int32_t reg); /* And nothing else there. */

#endif
