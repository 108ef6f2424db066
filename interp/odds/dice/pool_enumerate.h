/* The ways in which a pool can turn out when it is looked at, as distributions of rolls. Order never matters. */
#ifndef MUSTER_ODDS_DICE_POOL_ENUMERATE_H
#define MUSTER_ODDS_DICE_POOL_ENUMERATE_H

#include "interp/odds/dice/pool.h"

enum { EXPOSE_ALL = MOST_DICE };

/* Until its `wanted` highest dice, or if that is negative its lowest, are known. It has no `keep` or `counts`. */
const distribution *enumerate_exposed(odds_engine *engine, word roll, word wanted);

const distribution *enumerate_counts(odds_engine *engine, const pool *dice); /* Until its count is known. */
const distribution *enumerate_kept(odds_engine *engine, const pool *dice);   /* The dice that it keeps. */

/* `count` dice, each of which falls in one of the classes: a distribution of the ids of distributions of faces. */
const distribution *enumerate_classes(odds_engine *engine, const distribution *classes, word count);

/* Every hand of a pool that has a deck. If `alike` is not NULL, face number n is dealt as face number alike[n], which
 * is the first of those that the reader cannot tell from it. */
const distribution *enumerate_hands(odds_engine *engine, const pool *dice, const word *alike);

/* One roll from each, together. Accepts NULL, and then gives NULL. */
const distribution *enumerate_together(odds_engine *engine, const distribution *rolls, const distribution *others);

#endif
