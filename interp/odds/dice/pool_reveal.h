/* How far each instruction must look at a pool, and what it then gives. */
#ifndef MUSTER_ODDS_DICE_POOL_REVEAL_H
#define MUSTER_ODDS_DICE_POOL_REVEAL_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/distribution.h"

/* The ways in which the pool in `reg` can turn out, if the instruction needs to know more of it; otherwise NULL.
 * Ask again about each, until it needs no more. The instruction's other operands are not groups. */
const distribution *pool_reveal(odds_engine *engine, const cursor *now, int32_t reg);

/* An instruction on rolls, one of which is a pool that it need not look at any closer. */
result pool_read(odds_engine *engine, const cursor *now);

#endif
