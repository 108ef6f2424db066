/* Finds the strategy and its odds: exactly if that fits the budget, and otherwise within bounds. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_SOLVE_H
#define MUSTER_ODDS_DECISION_SOLVE_SOLVE_H

#include "interp/odds/decision/process.h"

/* Sets `pick`, and the odds and the mean in *out. */
bool solve_game(process *game, best_answer *out);

#endif
