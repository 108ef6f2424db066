/* Finds the positions, breadth first. From each, the machine runs on to the next throw or choice that has an aim.
 * In Pig, "throw again?" with 20 held is one position, and the d6 that follows is another, with six edges. */
#ifndef MUSTER_ODDS_DECISION_EXPLORE_H
#define MUSTER_ODDS_DECISION_EXPLORE_H

#include "interp/odds/decision/position.h"

/* Makes the nodes and their edges. Once it has done `most_work`, the positions that it has found but not yet gone on
 * from lead to NODE_UNKNOWN. */
bool explore(position_cursor *here, int32_t function_index, const word *arguments, uint64_t most_work);

#endif
