/* Arithmetic on "at least n" and "at most n", which stand for the far end of an exploding die. */
#ifndef MUSTER_ODDS_MARKOV_TAIL_H
#define MUSTER_ODDS_MARKOV_TAIL_H

#include "interp/odds/weights/distribution.h"

word tail_at_least(word least);

/* `op` is arithmetic or a comparison of whole numbers, either of which may be a tail.
 * Where the answer depends on how far the tail goes, the path is cut off. */
result tail_apply(odds_engine *engine, opcode op, word left, word right);

/* Any instruction that does not jump, one of whose operands is a tail. */
result tail_step(odds_engine *engine, const function *body, int32_t at, word *registers);

bool fail_too_large(odds_engine *engine);

#endif
