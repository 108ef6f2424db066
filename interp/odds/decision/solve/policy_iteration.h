/* Best play in exact fractions. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_POLICY_ITERATION_H
#define MUSTER_ODDS_DECISION_SOLVE_POLICY_ITERATION_H

#include "interp/odds/decision/process.h"

/* Sets `exact`, and improves `pick` until it is best. */
bool exact_values(process *game);

/* Gives, by node, the chance that the strategy ends at each ending, or at NODE_NEVER. It uses up `exact`, if there is
 * one. */
mpq_t *exact_outcomes(process *game);

#endif
