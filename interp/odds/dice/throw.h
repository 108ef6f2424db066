/* THROW and THROW_TOTAL: the one place where chance enters. */
#ifndef MUSTER_ODDS_DICE_THROW_H
#define MUSTER_ODDS_DICE_THROW_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/distribution.h"

result throw_dice(odds_engine *engine, const cursor *now);

/* The same when the number of dice is drawn from `counts`. NULL if it must be done count by count. */
const distribution *throw_some(odds_engine *engine, const cursor *now, const distribution *counts);

/* The pool that the throw at `at` makes of these operands. False, and no error, if it makes none or would fail. */
bool throw_if_sound(odds_engine *engine, const plan *map, int32_t at, word count, word sides, word *roll);

#endif
