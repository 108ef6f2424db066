/* Sums of independent rows of whole numbers, column by column: the hits and the pins of many shots at once. */
#ifndef MUSTER_ODDS_DICE_JOINT_H
#define MUSTER_ODDS_DICE_JOINT_H

#include "interp/odds/dice/pool.h"

/* The sum of all the dice of a pool whose faces are rows of `width` numbers. None is drawn. */
const distribution *sum_of_rows(odds_engine *engine, const pool *dice, size_t width);

#endif
