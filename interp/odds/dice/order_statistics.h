/* What depends on the order of many draws from one distribution, without listing the ways that they can fall. */
#ifndef MUSTER_ODDS_DICE_ORDER_STATISTICS_H
#define MUSTER_ODDS_DICE_ORDER_STATISTICS_H

#include "interp/odds/weights/distribution.h"

/* The same faces, with tails that say no more than their ends, since choosing among tails changes their means.
 * NULL if a tail may be below one of the other faces. */
const distribution *faces_for_ranking(odds_engine *engine, const distribution *each);

/* Draw number `rank` of `count`, where 1 is the highest. `each` is from faces_for_ranking. */
const distribution *order_statistic(odds_engine *engine, const distribution *each, word count, word rank);

/* The total of the `keep` highest draws, or if it is negative the lowest. Only when can_total_kept says so. */
bool can_total_kept(const distribution *each);
const distribution *total_kept(odds_engine *engine, const distribution *each, word count, word keep);

/* A comparison, OP_MIN or OP_MAX of a draw from each, in one pass over both. Neither has a tail. */
const distribution *compare_two(odds_engine *engine, opcode op, const distribution *a, const distribution *b);

#endif
