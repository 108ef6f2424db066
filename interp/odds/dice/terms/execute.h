/* Symbolic execution: runs a stretch of rules once, with terms in place of whatever depends on hidden dice. Calls are
 * followed, folds and loops are unrolled, and a branch on a term runs both arms and joins them as "this if the test
 * holds, otherwise that". So it finds what a rule wants of its dice, however that has been written.
 *
 * It stops before whatever changes the world or throws an unknown number of dice, and as soon as the dice have been
 * boiled down to one value. */
#ifndef MUSTER_ODDS_DICE_TERMS_EXECUTE_H
#define MUSTER_ODDS_DICE_TERMS_EXECUTE_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/distribution.h"

enum { STRETCH_RETURNED = -1 };

typedef struct {
    int32_t to; /* An instruction; or STRETCH_RETURNED, and then the one column is the value, for register 0. */
    const distribution *values; /* NULL if not even the first instruction could be done. */
    const int32_t *registers;   /* Whose columns those are. */
    int32_t wanting; /* If it is a register, nothing was done: its group or `counts` must be divided first. */
} stretch;

/* Starts at `now`, which it leaves as it is, and stays between `from` and `to` as a flow does. `space` is borrowed by
 * the caller, and holds the registers' numbers. */
stretch deal_stretch(odds_engine *engine, const cursor *now, int32_t from, int32_t to, scratch *space);

#endif
