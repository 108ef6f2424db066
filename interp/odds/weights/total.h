/* A distribution of whole numbers as a polynomial, which is its generating function; and back again. 10, 20 or 40, at
 * odds of 1 to 2 to 1, is 1 + 2x + x^3, from 10 in steps of 10. */
#ifndef MUSTER_ODDS_WEIGHTS_TOTAL_H
#define MUSTER_ODDS_WEIGHTS_TOTAL_H

#include "interp/odds/weights/distribution.h"
#include "interp/odds/weights/series.h"

#define NO_TAIL INT64_MAX

enum { GAPS_FOR_EACH_ROW = 64 }; /* With more terms that are 0, a list of rows does better than a polynomial. */

/* The values of a lattice distribution. Term i is the weight of low + i * step. A tail counts as its least value, so
 * only values below `tail` are exact. */
typedef struct {
    word low, high, step, tail;
} lattice;

/* False if it is empty, or has a tail that runs downwards or values that are far apart. */
bool lattice_of(const distribution *spread, lattice *out);
bool lattice_suits(lattice along, size_t rows); /* Whether the polynomial would not be mostly gaps. */

static inline size_t lattice_length(lattice along) {
    return (size_t)((along.high - along.low) / along.step) + 1;
}

/* For the sum of `count` draws. False, with an error, if it can overflow. */
bool lattice_times(odds_engine *engine, lattice each, word count, lattice *out);

bool total_to_series(odds_engine *engine, const distribution *spread, lattice along, series *out);

/* What `mass` has beyond the terms below the lattice's tail becomes the tail. Without one, `mass` may be NULL. */
const distribution *total_from_series(odds_engine *engine, const series *terms, lattice along, int32_t denominator,
                                      const mpz_t mass);

#endif
