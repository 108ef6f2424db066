/* Finds the strategy and its odds: exactly if that fits the budget, and otherwise within bounds. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_SOLVE_H
#define MUSTER_ODDS_DECISION_SOLVE_SOLVE_H

#include "interp/odds/decision/process.h"

double tolerance_of(const process *game); /* The widest that bounds may be. */

/* Sets `pick`, and the odds and the mean in *out. A game with gains uses `chain`, which starts from zero and must last
 * as long as the answer. */
bool solve_game(process *game, process *chain, best_answer *out);

#endif
