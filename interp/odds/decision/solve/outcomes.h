/* What each ending pays, and the chance of each under a strategy. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_OUTCOMES_H
#define MUSTER_ODDS_DECISION_SOLVE_OUTCOMES_H

#include "interp/odds/decision/process.h"

bool set_payments(process *game);
void outcome_paying(const process *game, mpq_t value); /* Turns what is paid back into the outcome. */

/* The answer, from what exact_outcomes or bound_outcomes has given. It lasts as long as the process. */
bool odds_from_chances(process *game, mpq_t *chances, odds_answer *out);
bool odds_from_masses(process *game, const uint64_t *masses, odds_answer *out);

#endif
