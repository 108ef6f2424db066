/* The ways in which a pool can turn out when it is looked at, as distributions of rolls. */
#ifndef MUSTER_ODDS_DICE_POOL_ENUMERATE_H
#define MUSTER_ODDS_DICE_POOL_ENUMERATE_H

#include "interp/odds/dice/pool.h"

/* The faces whose number in `classes`, by row, is from `first` to `last`. They keep their weights. */
const distribution *faces_among(odds_engine *engine, const distribution *faces, const word *classes, word first,
                                word last);

/* Turns the number of ways in which `taken` of `left` dice show some faces into that for one more. It is a binomial
 * coefficient times a power of their weight, `faces`; or for cards, of which there are that many, a binomial
 * coefficient. */
void take_one_more(mpz_t ways, mpz_srcptr faces, word left, word taken, bool drawn);

/* Until each die's class of faces is known: see faces_among. If `classes` is NULL, each face is its own. */
const distribution *enumerate_classes(odds_engine *engine, pool_part part, const word *classes, size_t count);

/* Puts together the ways in which `turn_out` says that each part can, which are in no order. */
typedef const distribution *part_ways(void *user, pool_part part);
const distribution *enumerate_parts(odds_engine *engine, const pool *dice, part_ways *turn_out, void *user);

/* One roll from each. Accepts NULL, and then gives NULL. */
const distribution *enumerate_joined(odds_engine *engine, const distribution *rolls, const distribution *others,
                                     joining how);

const distribution *enumerate_counts(odds_engine *engine, const pool *dice); /* Until its count is known. */

/* These are for a roll with no `keep` or `counts`: until its faces are known; and their order too. */
const distribution *enumerate_faces(odds_engine *engine, word roll);
const distribution *enumerate_orders(odds_engine *engine, word roll);

const distribution *enumerate_first(odds_engine *engine,
                                    word roll); /* Rows of the other dice, and the first to fall. */

#endif
