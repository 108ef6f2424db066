/* Interval arithmetic on "at least n" and "at most n", which stand for the far end of what has no last value.
 * "At least 79" less 3 is "at least 76", which is surely over 10. Whether it is over 100 is not known, so that path is
 * cut off. A bound is a whole number, even where the tail is a fraction. */
#ifndef MUSTER_ODDS_TAILS_TAIL_H
#define MUSTER_ODDS_TAILS_TAIL_H

#include "interp/odds/weights/distribution.h"

word tail_at_least(word least);
word tail_at_most(word most);

/* `op` is arithmetic or a comparison of whole numbers, either of which may be a tail. */
result tail_apply(odds_engine *engine, opcode op, word left, word right);

/* The same of one draw from each, pair by pair. It gives NULL if either is NULL. */
const distribution *combine_each(odds_engine *engine, opcode op, const distribution *a, const distribution *b);

/* Any instruction that does not jump, one of whose operands is a tail. */
result tail_step(odds_engine *engine, const function *body, int32_t at, word *registers);

word tail_part(odds_engine *engine, word whole, size_t index); /* Of any value with parts. */

bool fail_too_large(odds_engine *engine);

#endif
