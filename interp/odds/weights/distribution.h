/* Weighted rows that are finished, over one denominator. They never change, and last until the engine forgets. */
#ifndef MUSTER_ODDS_WEIGHTS_DISTRIBUTION_H
#define MUSTER_ODDS_WEIGHTS_DISTRIBUTION_H

#include "interp/odds/weights/tally.h"

struct distribution {
    word id; /* Small distributions that are equal are the same one. */
    size_t rows, width;
    word *cells; /* With one column, in rising order. */
    mpz_t *weights;
    int32_t denominator;
    bool whole;            /* Otherwise some of the chance is missing: paths never end, or were cut off. */
    const weight *endless; /* NULL, or as much of that as is known never to end. */

    /* If not NULL, this is the sum of `exponent` draws from it. */
    const distribution *base;
    word exponent;
};

/* What an instruction gives: one value for certain, or with `spread` any of several. */
typedef struct {
    const distribution *spread;
    word value;
} result;

int by_first_word(const void *a, const void *b); /* For qsort, of items that begin with a word, */
int by_two_words(const void *a, const void *b);  /* or with two. */

/* Returns `rows` to the engine. Gives NULL if that is NULL, or after any failure. */
const distribution *distribution_from(odds_engine *engine, tally *rows, size_t width);

/* To make one by hand: start it, set each row's cells and weight in order, and finish it. */
distribution *distribution_start(odds_engine *engine, size_t rows, size_t width, int32_t denominator);
bool distribution_set_weight(odds_engine *engine, distribution *made, size_t row, const mpz_t count);
const distribution *distribution_finish(odds_engine *engine, distribution *made);

const distribution *distribution_certain(odds_engine *engine, word value);
const distribution *distribution_cut(odds_engine *engine, cut_kind kind); /* It has no rows. */
void distribution_mass(const distribution *spread, mpz_t out);            /* The sum of its weights. */

/* Keeps only these columns, which are in rising order. */
const distribution *distribution_project(odds_engine *engine, const distribution *spread, const word *columns,
                                         size_t width);

/* Gives each row of a whole distribution of one column a new value, and shares its weights. NULL, with no failure,
 * if the values both rise and fall. It may change `values`. */
const distribution *distribution_relabel(odds_engine *engine, const distribution *spread, word *values);

static inline bool distribution_is_certain(const distribution *spread) {
    return spread->rows == 1 && spread->whole;
}

static inline bool distribution_has_tail(const distribution *spread) {
    return spread->rows && (!is_known(spread->cells[0]) || !is_known(spread->cells[spread->rows - 1]));
}

static inline result result_of(const distribution *spread) {
    if (spread && distribution_is_certain(spread) && spread->width == 1) {
        return (result){.value = spread->cells[0]};
    }
    return (result){.spread = spread};
}

static inline const distribution *result_spread(odds_engine *engine, result given) {
    return given.spread ? given.spread : distribution_certain(engine, given.value);
}

/* For whoever hands on the rows of `spread`, which may be NULL, with a weight of `share`. */
static inline void tally_carry_endless(odds_engine *engine, tally *rows, const weight *share,
                                       const distribution *spread) {
    if (rows && spread && spread->endless) {
        tally_add_endless(engine, rows, share, spread->endless->count, spread->endless->denominator);
    }
}

/* Adds each value of `given` to `rows`, with its chance times count/over. */
bool tally_add_result(odds_engine *engine, tally *rows, result given, const mpz_t count, int32_t denominator);

#endif
