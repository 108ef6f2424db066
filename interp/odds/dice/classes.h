/* A fold over a pool needs to know of each die only which class of faces it is in: those that the fold treats alike.
 * For "count(d in r where d > 2 and d6 > 3)" they are {1, 2} and {3, 4, 5, 6}. */
#ifndef MUSTER_ODDS_DICE_CLASSES_H
#define MUSTER_ODDS_DICE_CLASSES_H

#include "interp/odds/dice/pool.h"
#include "interp/odds/flow/plan.h"

/* The ways in which the roll that a FOLD_ROLL runs over can fall into them. NULL if each part is within one already. */
const distribution *enumerate_fold_classes(odds_engine *engine, const cursor *now, const pool *dice);

bool is_fold_source(const odds_engine *engine, const cursor *now, int32_t reg); /* And nothing else there. */

#endif
