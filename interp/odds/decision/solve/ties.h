/* Of equally good answers the usual one is taken, provided that the game still ends. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_TIES_H
#define MUSTER_ODDS_DECISION_SOLVE_TIES_H

#include "interp/odds/decision/process.h"

/* Changes `pick`, by the exact values if there are any. Otherwise answers are equal unless the bounds part them. */
bool break_ties(process *game);

#endif
