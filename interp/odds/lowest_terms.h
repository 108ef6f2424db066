/* Puts many weights over one denominator in lowest terms. Dice have few faces, so a denominator is mostly small primes.
 * It is factored once, by trial division, and then only those primes are tried: 6^1000 needs just 2 and 3. */
#ifndef MUSTER_ODDS_LOWEST_TERMS_H
#define MUSTER_ODDS_LOWEST_TERMS_H

#include "interp/odds/weights/weight.h"

enum { MOST_PRIMES = 54 };

typedef struct {
    unsigned long prime, times;
    unsigned long chunk, chunk_times; /* Its largest power that is small. */
} prime_factor;

typedef struct {
    mpz_srcptr denominator;
    bool factored; /* Clear this when the denominator changes. */
    prime_factor odd[MOST_PRIMES];
    size_t odd_count;
    unsigned long twos;
    mpz_t rest, divisor; /* What the small primes leave of the denominator. */
} reducer;

void reducer_init(reducer *by);
void reducer_clear(reducer *by);
void reduce(reducer *by, const mpz_t share, mpq_t out);

#endif
