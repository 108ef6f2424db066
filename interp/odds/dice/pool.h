/* A pool is a roll whose dice have been thrown but not yet looked at: so many that may show these faces, so many that
 * may show those. Looking at it narrows the faces, and only as far as the rule needs.
 *
 * A pool word stands for dice that are still random, so it is never copied: whoever keeps a pool and also hands it on
 * exposes it first. A roll with a tail among its faces stays a pool even then. */
#ifndef MUSTER_ODDS_DICE_POOL_H
#define MUSTER_ODDS_DICE_POOL_H

#include "interp/odds/weights/distribution.h"

typedef struct {
    word faces; /* A distribution's id. */
    word count;
} pool_part;

typedef struct {
    word keep;                  /* If not 0, only this many of the highest remain; if negative, of the lowest. */
    const distribution *counts; /* If not NULL, there is one part, whose count is drawn from this. */
    const model_die *deck;      /* If not NULL, there is one part, drawn from this without putting back. */
    size_t count;
    pool_part *parts;
    scratch *space; /* Borrowed. */
} pool;

bool pool_start(odds_engine *engine, pool *out);
bool pool_add(odds_engine *engine, pool *dice, const distribution *faces, word count);
bool pool_open(odds_engine *engine, word roll, pool *out);
void pool_tidy(pool *dice); /* Merges parts that are alike. */

word pool_word(odds_engine *engine, const pool *dice); /* A plain roll, if that is all it is. */
word pool_together(odds_engine *engine, word roll, word other);

static inline const distribution *faces_of(const odds_engine *engine, pool_part part) {
    return engine->distributions.items[part.faces];
}

word pool_size(const pool *dice); /* Before `keep`. */

/* Whether the `wanted` highest dice, or if it is negative the lowest, are known. */
bool pool_is_exposed(const odds_engine *engine, const pool *dice, word wanted);

/* A plain roll in which each unknown die shows its highest face, or its lowest. It may hold tails, so what is made
 * from it goes through pool_from_stand_in. False, and not a failure, if the order of its dice depends on a tail. */
bool pool_stand_in(odds_engine *engine, const pool *dice, bool highest, word *out);
word pool_from_stand_in(odds_engine *engine, word roll);

#endif
