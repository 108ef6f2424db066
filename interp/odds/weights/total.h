/* A distribution of whole numbers as a polynomial, and back again. */
#ifndef MUSTER_ODDS_WEIGHTS_TOTAL_H
#define MUSTER_ODDS_WEIGHTS_TOTAL_H

#include "interp/odds/weights/distribution.h"
#include "interp/odds/weights/series.h"

#define NO_TAIL INT64_MAX

/* Term i is the weight of low + i * step. A tail counts as its least value, so only values below `tail` are exact. */
typedef struct {
    word low, high, step, tail;
} ruler;

/* False if it is empty, or has a tail that runs downwards or values that are far apart. */
bool ruler_of(const distribution *spread, ruler *out);
bool ruler_suits(ruler along, size_t rows); /* Whether the polynomial would not be mostly gaps. */

static inline size_t ruler_length(ruler along) {
    return (size_t)((along.high - along.low) / along.step) + 1;
}

/* For the sum of `count` draws. False, with an error, if it can overflow. */
bool ruler_times(odds_engine *engine, ruler each, word count, ruler *out);

bool total_to_series(odds_engine *engine, const distribution *spread, ruler along, series *out);

/* What `mass` has beyond the terms below the ruler's tail becomes the tail. Without one, `mass` may be NULL. */
const distribution *total_from_series(odds_engine *engine, const series *terms, ruler along, int32_t over,
                                      const mpz_t mass);

#endif
