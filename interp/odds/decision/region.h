/* The odds of part of a function. Simulation makes its shortcuts from them, and best play its chance nodes. */
#ifndef MUSTER_ODDS_REGION_H
#define MUSTER_ODDS_REGION_H

#include "interp/odds/odds.h"

enum { REGION_RETURNED = -1 };

/* The ways in which it can end. Each row of `ends` is where it ended, which is REGION_RETURNED or an instruction; then
 * the value returned, or else every register, with 0 for those that are dead. Every die in them is known. */
typedef struct {
    size_t count, width;
    const word *ends;
    const mpz_t *weights;
    mpz_srcptr denominator;
    bool whole; /* The weights add up to the denominator. */
    bool cut;   /* If they do not, the rest is unknown, as with d6!. Otherwise it never ends. */
} odds_region;

/* Runs from instruction `from` until it returns, comes back to `from` or before it, or reaches `to` or beyond it. From
 * a WHILE, that is one pass. It must not change the world. After `work` operations of about 10 ns it is over budget,
 * and adds no problem for that. The answer lasts until the next question. */
status odds_of_region(odds_engine *engine, int32_t function_index, int32_t from, int32_t to, const word *registers,
                      uint64_t work, odds_region *out);

#endif
