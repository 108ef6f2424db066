/* Polynomials with whole, unsigned coefficients. The weights of a total, in order, are one; adding totals multiplies.
 */
#ifndef MUSTER_ODDS_WEIGHTS_SERIES_H
#define MUSTER_ODDS_WEIGHTS_SERIES_H

#include "interp/odds/engine.h"

/* A zeroed series is empty. Its owner frees it, whether or not the work succeeded. */
typedef struct {
    LIST(__mpz_struct) terms; /* Those from `length` on are kept for their memory. */
    size_t length;
} series;

static inline mpz_ptr coefficient(const series *terms, size_t position) {
    return &terms->terms.items[position];
}

bool series_resize(odds_engine *engine, series *terms, size_t length); /* New terms are 0. */
void series_reverse(series *terms);
void series_free(series *terms);

/* `out` starts empty. */
bool series_multiply(odds_engine *engine, series *out, const series *a, const series *b);

/* The first `length` terms of the power. The first term of `base` is not 0. */
bool series_power(odds_engine *engine, series *out, const series *base, word exponent, size_t length);

/* A short polynomial by which a long one is multiplied again and again. A fair die's terms are all alike, so it is
 * kept as the two places where they change, and a running sum makes up the difference. */
typedef struct {
    series factors, spare;
    LIST(size_t) shifts; /* Where each factor belongs. None is 0. */
    size_t length;
    bool as_changes;
} multiplier;

bool multiplier_set(odds_engine *engine, multiplier *by, const series *terms);
bool series_scale(odds_engine *engine, series *terms, multiplier *by);
void multiplier_free(multiplier *by);

#endif
