/* Solves x = Ax + b in fractions, by sparse Gaussian elimination. Row by row, each earlier unknown is replaced by its
 * own row, and the row is freed of its own: x = x/6 + y/2 becomes x = 3y/5. The last row is then a number, and the rest
 * follow from it backwards. It is quick when few rows refer to later ones, and cubic at worst. */
#ifndef MUSTER_ODDS_GRAPH_LINEAR_H
#define MUSTER_ODDS_GRAPH_LINEAR_H

#include "interp/odds/engine.h"

typedef struct {
    size_t column;
    mpz_srcptr numerator, denominator;
    size_t next; /* The next of its row, from 1; or 0. */
} linear_term;

typedef struct {
    size_t column;
    mpq_t factor;
} reduced_term;

typedef struct {
    mpq_t value;         /* b, and then x. */
    mpq_t factor;        /* Its factor in the row that is being reduced. */
    size_t first;        /* Its row's first term, from 1. */
    size_t reduced_from; /* Where its row begins in `reduced`. */
} linear_unknown;

/* Start from zero, with the engine. One may be used for many systems in turn, until something fails. */
typedef struct {
    odds_engine *engine;
    size_t size;
    LIST(linear_unknown) unknowns; /* The one after the last is working space. */
    LIST(linear_term) terms;
    LIST(reduced_term) reduced;
} linear_system;

bool linear_begin(linear_system *system, size_t size); /* A and b are 0. */

static inline mpq_ptr linear_value(const linear_system *system, size_t unknown) {
    return system->unknowns.items[unknown].value;
}

/* Adds to an entry of A. The two numbers must last until it is solved. */
bool linear_add(linear_system *system, size_t row, size_t column, mpz_srcptr numerator, mpz_srcptr denominator);
/* False on failure, or if the sum b + Ab + AAb + ... does not converge, as when weight goes round for ever. */
bool linear_solve(linear_system *system);
void linear_free(linear_system *system);

bool spend_on_fraction(odds_engine *engine, const mpq_t made); /* For one operation that gave this. */
/* sum += a * b. `spare` is spoilt. */
bool fraction_add_product(odds_engine *engine, mpq_t sum, const mpq_t a, const mpq_t b, mpq_t spare);

#endif
