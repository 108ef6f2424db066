/* Games in which a total that decides nothing has been taken out of the positions, and is paid along the way. Pig
 * in the fewest turns then has one position for each score, and not one for each score and count of turns. This is
 * the stochastic shortest path problem. Endings pay what they give, and a value is the mean of all that is to come. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_REWARDS_H
#define MUSTER_ODDS_DECISION_SOLVE_REWARDS_H

#include "interp/odds/decision/process.h"

/* Whether the values are the one solution of their equations. They are if play ends however it is played; or if there
 * is one player, who can always end it, and loses without limit by not doing so. */
bool rewards_have_one_value(process *game);

bool rewards_can_repeat(const process *game); /* Then the total has no limit. */

/* Puts the total back, to find the chance of each outcome. Makes `chain`, which has only been begun,
 * the Markov chain of play under the strategy. Its nodes after the first `most` lead to NODE_UNKNOWN. */
bool rewards_unfold(const process *game, size_t most, process *chain);

#endif
