/* Finds the totals that decide nothing: registers that are only ever added into a function's answer. In
 * `return score - 2 * paid`, where nothing else reads `paid`, its factor is -2. Such a total need be no part of a
 * position, since what is best from there on is the same whatever it holds. A count that is kept but never
 * used has the factor 0, and is simply forgotten. */
#ifndef MUSTER_ODDS_DECISION_FACTORS_H
#define MUSTER_ODDS_DECISION_FACTORS_H

#include "lang/bytecode/liveness.h"

/* In place of a factor: the register can steer, or is not added in alike on every path. */
enum { NO_FACTOR = INT32_MIN };

/* `factors` is zeroed, with a row of the registers for each instruction and one more. Each row is set to how many
 * times each register, as it stands before that instruction, is added into the answer. False when memory runs out. */
bool find_factors(const program *code, const function *body, const liveness *live, int32_t *factors);

#endif
