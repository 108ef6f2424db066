/* A pool is a roll whose dice have been thrown but not yet looked at: so many that may show these faces, so many that
 * may show those. Looking at it narrows the faces, and only as far as the rule needs.
 *
 * A pool word stands for dice that are still random, so it is never copied: whoever keeps a pool and also hands it on
 * reveals it first. A roll with a tail among its faces stays a pool even then. */
#ifndef MUSTER_ODDS_DICE_POOL_H
#define MUSTER_ODDS_DICE_POOL_H

#include "interp/odds/weights/distribution.h"

typedef struct {
    word faces; /* A distribution's id. */
    word count;
    word drawn; /* They are cards, not put back, and a face's weight is its number of copies. */
    word batch; /* 0 if order cannot matter. Otherwise batches fell in this order, and each is shuffled. */
} pool_part;

typedef struct {
    word keep;                  /* If not 0, only this many of the highest remain; if negative, of the lowest. */
    const distribution *counts; /* If not NULL, there is one part, whose count is drawn from this. */
    size_t count;
    pool_part *parts;
    scratch *space; /* Borrowed. */
} pool;

bool pool_start(odds_engine *engine, pool *out);
bool pool_add_part(odds_engine *engine, pool *dice, pool_part part);
bool pool_add(odds_engine *engine, pool *dice, const distribution *faces, word count); /* Accepts NULL. */
bool pool_open(odds_engine *engine, word roll, pool *out);
void pool_tidy(pool *dice); /* Merges parts that are alike. */

word pool_word(odds_engine *engine, const pool *dice); /* A plain roll, if that is all it is. */
word pool_of_part(odds_engine *engine, pool_part part);
word pool_of_face(odds_engine *engine, word face); /* One die, which shows that. */

/* The dice of both: in no order; all shuffled; or with those of `roll` falling first. */
typedef enum { JOIN_UNORDERED, JOIN_SHUFFLED, JOIN_IN_ORDER } joining;
word pool_join(odds_engine *engine, word roll, word other, joining how);

/* A plain roll in no order, in which each hidden die shows its lowest face. False if that is a tail, or on failure. */
bool pool_lowest_roll(odds_engine *engine, const pool *dice, word *out);

static inline const distribution *faces_of(const odds_engine *engine, pool_part part) {
    return engine->distributions.items[part.faces];
}

word pool_size(const pool *dice);                                 /* Before `keep`. */
bool pool_is_hidden(const odds_engine *engine, const pool *dice); /* Whether the face of any die is. */

#endif
