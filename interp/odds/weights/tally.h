/* Weighted rows of words, still being gathered: a hash map from a row to its weight, so equal rows merge. Adding the
 * total of each of the 36 rolls of 2d6 leaves 11 rows. */
#ifndef MUSTER_ODDS_WEIGHTS_TALLY_H
#define MUSTER_ODDS_WEIGHTS_TALLY_H

#include "interp/odds/engine.h"

/* A zeroed tally is empty. */
struct tally {
    interner rows;
    LIST(weight) weights; /* Those beyond the rows are kept for their memory. */
    weight endless;       /* Of paths that are known never to end. Any other weight that is missing was cut off. */
    bool has_endless;     /* Until then, `endless` is not set up. */
    size_t bytes;
    tally *next; /* In a list of spare tallies, or of states that wait at instructions. */
    int32_t at;
};

/* One of the engine's, which are used again and again. */
tally *tally_take(odds_engine *engine);
void tally_return(odds_engine *engine, tally *rows); /* Accepts NULL. */
void tallies_reclaim(odds_engine *engine);
void tallies_free(odds_engine *engine);

void tally_free(odds_engine *engine, tally *rows); /* For one that is not the engine's. Leaves it empty. */

/* Gives the row's number, adding it with no weight if it is new; or NOT_INTERNED. */
int32_t tally_find(odds_engine *engine, tally *rows, const word *row, size_t width);
bool tally_add(odds_engine *engine, tally *rows, const word *row, size_t width, const mpz_t count, int32_t denominator);

/* Adds share * count/denominator to the row. `share` is not one of the tally's own. */
bool tally_add_product(odds_engine *engine, tally *rows, const word *row, size_t width, const weight *share,
                       const mpz_t count, int32_t denominator);

/* Adds share * count/denominator to its `endless`. `share` may be NULL for 1. */
void tally_add_endless(odds_engine *engine, tally *rows, const weight *share, const mpz_t count, int32_t denominator);
void tally_move_endless(odds_engine *engine, tally *into, const tally *from); /* `into` may be NULL, after a failure. */

/* Puts every weight over one denominator, and gives that. */
int32_t tally_level(odds_engine *engine, tally *rows);

void tally_missing(odds_engine *engine, tally *rows, weight *out); /* 1 less its weights, which it makes level. */
bool tally_is_whole(odds_engine *engine, tally *rows);

/* Where bounds will do, rounds down the weights that have grown long, and drops the rows that are left with none. */
void tally_round(odds_engine *engine, tally *rows);
size_t rounding_bits(const odds_engine *engine); /* That many are kept after the point. */

/* Makes the weights, of which there is at least one, add up to 1. What they did add up to is `mass`, over the
 * denominator that is given. */
int32_t tally_normalise(odds_engine *engine, tally *rows, mpz_t mass);
void tally_mass(const tally *rows, mpz_t out);                /* The sum of its weights, once they are level. */
void tally_set_denominator(tally *rows, int32_t denominator); /* It changes no count. */

static inline bool tally_add_weight(odds_engine *engine, tally *rows, const word *row, size_t width,
                                    const weight *share) {
    return tally_add(engine, rows, row, width, share->count, share->denominator);
}

/* For a tally that only numbers rows, and has no weights. Gives 0 on failure. `added` may be NULL. */
static inline int32_t tally_number(odds_engine *engine, tally *rows, const word *row, size_t width, bool *added) {
    int32_t number = intern(&rows->rows, row, width * sizeof *row, added);
    return allocated(engine, number != NOT_INTERNED) ? number : 0;
}

static inline size_t tally_count(const tally *rows) {
    return intern_count(&rows->rows);
}

static inline const word *tally_row(const tally *rows, size_t number) {
    return intern_key(&rows->rows, (int32_t)number);
}

static inline size_t tally_width(const tally *rows, size_t number) {
    return intern_length(&rows->rows, (int32_t)number) / sizeof(word);
}

#endif
