/* The strategy, as a table for each choice. */
#ifndef MUSTER_ODDS_DECISION_STRATEGY_TABLE_H
#define MUSTER_ODDS_DECISION_STRATEGY_TABLE_H

#include "interp/odds/decision/position.h"

/* Adds the tables to *out. Positions whose bounds are much wider than `tolerance` are left out. */
bool describe_strategy(position_cursor *here, double tolerance, best_answer *out);

#endif
