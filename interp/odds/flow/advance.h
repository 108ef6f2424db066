/* Carries out an instruction that changes nothing, on operands that may be groups and pools. Unless it has a formula,
 * their rows are multiplied out: `a * b` on two d6s is done 36 times, and gives a group of 18 rows. */
#ifndef MUSTER_ODDS_FLOW_ADVANCE_H
#define MUSTER_ODDS_FLOW_ADVANCE_H

#include "interp/odds/flow/group.h"

/* Its groups have been trimmed. */
const change *advance(odds_engine *engine, const cursor *now);
const change *advance_afresh(odds_engine *engine, const cursor *now); /* The same, but it is not remembered. */

/* In a loop, paths merge, and light ones may be dropped, before so many rows have all been multiplied out. */
bool advance_is_too_wide(const odds_engine *engine, const cursor *now);

/* Whether remembering this instruction's work has paid so far. If not, its groups are better divided into paths. */
bool advance_pays(const odds_engine *engine, const cursor *now);

static inline bool is_worth_keeping(const odds_engine *engine, double rows) {
    enum { ROWS_WORTH_KEEPING = 12 };
    return rows >= (double)threshold(engine, ROWS_WORTH_KEEPING);
}

/* What the instruction gives, if each group that it reads is one register, used for the last time, and there is a
 * quicker way than row by row. Otherwise NULL. */
const distribution *formula_for(odds_engine *engine, const cursor *now);

/* The rows that the operands make together, or 0 if one is tied to another register or is wanted again. */
double rows_if_alone(const odds_engine *engine, const cursor *now);

#endif
