/* Solves x = Ax + b in fractions, by sparse Gaussian elimination. Row by row, each earlier unknown is replaced by its
 * own row, and the row is freed of its own: x = x/6 + y/2 becomes x = 3y/5. The last row is then a number, and the rest
 * follow from it backwards. It is quick when few rows refer to later ones. */
#ifndef MUSTER_ODDS_GRAPH_LINEAR_H
#define MUSTER_ODDS_GRAPH_LINEAR_H

#include "interp/odds/decision/process.h"

typedef struct {
    size_t column;
    mpq_srcptr factor;
    size_t next; /* The next of its row, from 1; or 0. */
} linear_term;

typedef struct {
    size_t column;
    mpq_t factor;
} reduced_term;

/* Start from zero. One may be used for many systems in turn. */
typedef struct {
    size_t size, room;
    mpq_t *values;        /* b, and then x. */
    mpq_t *row;           /* The one that is being reduced, and one more for a product. */
    size_t *first;        /* By row, its first term, from 1. */
    size_t *reduced_from; /* By row, where its terms begin in `reduced`. */
    LIST(linear_term) terms;
    LIST(reduced_term) reduced;
} linear_system;

bool linear_begin(process *game, linear_system *system, size_t size); /* A and b are 0. */
bool linear_add(process *game, linear_system *system, size_t row, size_t column, mpq_srcptr factor); /* It must last. */
bool linear_solve(process *game, linear_system *system); /* From every unknown, some weight must leak away. */
void linear_free(linear_system *system);

/* sum += a * b. `scratch` is spoilt. */
bool add_product(process *game, mpq_t sum, const mpq_t a, const mpq_t b, mpq_t scratch);

#endif
