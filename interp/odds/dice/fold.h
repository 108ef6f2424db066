/* FOLD_ROLL and FOLD_RANGE. Each die or number gives an independent piece, and pieces that are alike make a power. In
 * `count(d in 10d6 where d = 6)` a piece is 1 one time in six, so the count is (5 + x)^10. */
#ifndef MUSTER_ODDS_DICE_FOLD_H
#define MUSTER_ODDS_DICE_FOLD_H

#include "interp/odds/dice/pool.h"
#include "interp/odds/flow/plan.h"

result fold_all(odds_engine *engine, const cursor *now);

/* A FOLD_RANGE whose upper end is drawn from `highs`. NULL if it must be done for each in turn. */
const distribution *fold_some(odds_engine *engine, const cursor *now, const distribution *highs);

#endif
