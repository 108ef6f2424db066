/* What one instruction that changes nothing gives. */
#ifndef MUSTER_ODDS_FLOW_EVALUATE_H
#define MUSTER_ODDS_FLOW_EVALUATE_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/distribution.h"

/* No operand is a group, or a pool that it must look at more closely. It leaves the registers as they were. */
result evaluate(odds_engine *engine, const cursor *now);

/* Borrows a key for this instruction with these operands, and gives the memo where it belongs. */
scratch *instruction_key(odds_engine *engine, const cursor *now, memo_key tag, memo **where);

#endif
