/* Solves one cycle of a chain by state elimination. Taking out a state that leads back to itself with chance p sends
 * each way in to each way out, scaled by 1 / (1 - p): "throw ones again" becomes 1/5 for each other face. At worst it
 * is cubic in the size of the cycle. */
#ifndef MUSTER_ODDS_MARKOV_ELIMINATION_H
#define MUSTER_ODDS_MARKOV_ELIMINATION_H

#include "interp/odds/engine.h"

/* Row i says where the weight at state i goes next. Row `count` is the weight that enters from outside. */
typedef struct {
    odds_engine *engine;
    size_t count;
    int32_t *entries; /* By row and column, a place in `chances` plus one. */
    LIST(__mpq_struct) chances;
    size_t bytes;
    mpq_t spare;
} matrix;

bool matrix_start(odds_engine *engine, size_t count, matrix *out); /* Free it even if this fails. */
void matrix_free(matrix *grid);
bool matrix_add(matrix *grid, size_t row, size_t column, const mpq_t chance);
bool matrix_add_weight(matrix *grid, size_t row, size_t column, const weight *chance);

/* False on failure, or if weight goes round for ever. Otherwise row `count` becomes all that passes through each state.
 */
bool matrix_solve(matrix *grid);
mpq_ptr matrix_entry(const matrix *grid, size_t row, size_t column); /* NULL for 0. */

#endif
