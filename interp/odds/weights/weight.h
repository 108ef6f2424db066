/* A weight is a whole number over a denominator. A question has few denominators, so they are numbered, and their
 * products and common multiples are worked out once. Little is put in lowest terms until the end: 3/36 + 5/36 is one
 * addition of whole numbers. */
#ifndef MUSTER_ODDS_WEIGHTS_WEIGHT_H
#define MUSTER_ODDS_WEIGHTS_WEIGHT_H

#include "interp/odds/odds.h"

enum { DENOMINATOR_ONE = 0, RECENT_PAIRS = 256 };

typedef struct {
    mpz_t count;
    int32_t denominator;
} weight;

/* What two denominators make: their product, or their least common multiple and what each is scaled by. */
typedef struct {
    int32_t first, second, made;
    mpz_srcptr first_scale, second_scale;
} denominator_pair;

typedef struct {
    interner numbers, pair_keys;
    LIST(mpz_srcptr) values;
    LIST(denominator_pair) pairs;
    int32_t recent[RECENT_PAIRS]; /* Places in `pairs`, to spare most look-ups. */
} denominators;

void denominators_start(odds_engine *engine);
size_t denominators_memory(const denominators *known);
void denominators_free(denominators *known);

/* On failure these give DENOMINATOR_ONE. */
int32_t denominator_of(odds_engine *engine, const mpz_t value);
int32_t denominator_of_bits(odds_engine *engine, size_t bits); /* 2 to that power. */
int32_t denominator_product(odds_engine *engine, int32_t a, int32_t b);
int32_t denominator_power(odds_engine *engine, int32_t base, word exponent);
int32_t denominator_common(odds_engine *engine, int32_t a, int32_t b);
mpz_srcptr denominator_value(const odds_engine *engine, int32_t denominator);

const weight *weight_one(void);
void weight_set_one(weight *share);
void weight_multiply(odds_engine *engine, weight *out, const weight *share, const mpz_t count, int32_t denominator);
void weight_add(odds_engine *engine, weight *sum, const mpz_t count, int32_t denominator);
/* Adds share * count/denominator. `sum` is neither of those. */
void weight_add_product(odds_engine *engine, weight *sum, const weight *share, const mpz_t count, int32_t denominator);
void weight_reduce_if_small(odds_engine *engine, weight *share);
void weight_raise(odds_engine *engine, weight *share, int32_t denominator); /* To a multiple of its denominator. */
double weight_at_least(odds_engine *engine, const weight *share);           /* As a double, rounded down. */
void weight_to_fraction(odds_engine *engine, const weight *share, mpq_t out);

/* Makes `view` a copy of `value` that lives in `memory`. It is never cleared or written to. */
bool big_freeze(arena *memory, mpz_t view, const mpz_t value);

/* Sizes are in 64-bit words, and costs in operations, on every platform. */
static inline size_t big_size(const mpz_t value) {
    return (mpz_size(value) * sizeof(mp_limb_t) + 7) / 8;
}

/* Weights of up to this many words are cheap to put in lowest terms, and gain nothing by rounding. */
enum { SHORT_WEIGHT = 4 };

static inline bool big_is_short(const mpz_t value) {
    return big_size(value) <= SHORT_WEIGHT;
}

/* The same as weight_at_least for several counts in an array, but one that is below 2^-64 may be given as 0. */
void weights_at_least(odds_engine *engine, mpz_srcptr counts, size_t many, int32_t denominator, double *out);

/* Makes `divisor`, which starts as 0, the greatest that also divides `value`. */
void big_take_divisor(odds_engine *engine, mpz_t divisor, const mpz_t value);

double product_cost(double size, double other_size);
double divisor_cost(double size); /* Of a greatest common divisor. */

#endif
