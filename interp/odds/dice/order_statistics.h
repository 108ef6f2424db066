/* What depends on the order of many draws from one distribution, without listing the ways that they can fall. */
#ifndef MUSTER_ODDS_DICE_ORDER_STATISTICS_H
#define MUSTER_ODDS_DICE_ORDER_STATISTICS_H

#include "interp/odds/weights/distribution.h"

/* Draw number `rank` of `count`, where 1 is the highest. Its values are in true order: no tail overlaps another. */
const distribution *order_statistic(odds_engine *engine, const distribution *each, word count, word rank);

/* The total of the `keep` highest draws, or if it is negative the lowest. Only when rank_can_total says so. */
bool can_total_kept(const distribution *each);
const distribution *total_kept(odds_engine *engine, const distribution *each, word count, word keep);

/* Whether any two draws are alike. `each` has no tail. */
const distribution *any_alike(odds_engine *engine, const distribution *each, word count);

/* A comparison, OP_MIN or OP_MAX of a draw from each, in one pass over both. Neither has a tail. */
const distribution *compare_two(odds_engine *engine, opcode op, const distribution *a, const distribution *b);

#endif
