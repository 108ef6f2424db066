/* How far an instruction must look at a pool, and what it then gives. */
#ifndef MUSTER_ODDS_DICE_POOL_REVEAL_H
#define MUSTER_ODDS_DICE_POOL_REVEAL_H

#include "interp/odds/dice/pool.h"
#include "interp/odds/flow/plan.h"

/* Whether, if `reg` held this pool, it would be better dealt a face at a time: no formula serves, and it is not small.
 */
bool pool_wants_terms(odds_engine *engine, const cursor *now, int32_t reg, word roll);

/* The ways in which the pool in `reg` can turn out, if the instruction needs to know more of it; otherwise NULL.
 * Ask again about each, until it needs no more. The instruction's other operands are not groups. */
const distribution *pool_reveal(odds_engine *engine, const cursor *now, int32_t reg);

/* The same, for whoever needs to know all about it, down to its order if it has one. */
const distribution *pool_reveal_all(odds_engine *engine, word roll);

/* Notes, for a refusal, if this look at a roll found very many ways or ran out of budget. `ways` may be NULL. */
void pool_blame(odds_engine *engine, const cursor *now, const distribution *ways);

/* Whether the instruction has a formula for this pool, if that is not wanted again. */
bool pool_has_formula(odds_engine *engine, const cursor *now, int32_t reg, const pool *dice);

/* An instruction on rolls, one of which is a pool that it need not look at any closer. */
result pool_read(odds_engine *engine, const cursor *now);

#endif
