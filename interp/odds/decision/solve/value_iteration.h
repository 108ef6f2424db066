/* Best play in floating point, with every rounding outwards, so that the bounds are guaranteed. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_VALUE_ITERATION_H
#define MUSTER_ODDS_DECISION_SOLVE_VALUE_ITERATION_H

#include "interp/odds/decision/process.h"

#include <math.h>

enum { MASS_BITS = 62 };

/* Precision is absolute for values up to 1, and relative beyond. */
static inline double scale_of(interval value) {
    return fmax(1, fabs(value.high));
}

/* Sets `bounds`, and `pick` to go with them. The smaller `precision` is, the closer they come. */
bool bound_values(process *game, double precision);

/* Only guesses `pick`, from a few sweeps. */
bool guess_strategy(process *game);

/* Sets masses[ending's node] to the least chance that the strategy ends there, in units of 2^-MASS_BITS. */
bool bound_outcomes(process *game, double precision, uint64_t *masses);

#endif
