/* What diff and tune both find: the inputs of a case, and the figures that it gives. */
#ifndef MUSTER_DESIGN_FIGURES_H
#define MUSTER_DESIGN_FIGURES_H

#include "interp/question/sweep.h"

typedef struct {
    const char *name, *value;
} setting;

typedef LIST(setting) setting_list;

/* A chance or a mean, and how well it is known. */
typedef struct {
    const char *exact; /* In lowest terms. NULL for bounds, and for what was simulated. */
    double decimal;
    double low, high; /* It lies between these: for certain, or 95 times in 100 if it was simulated. */
} estimate;

/* Their texts lie in `memory`, which is marked if it runs out. */

estimate exact_estimate(arena *memory, const mpq_t value);
estimate mean_estimate(arena *memory, const case_table *table, size_t index); /* The case has a mean. */

/* The chance of some outcomes, when those of them that the case lists add up to `listed`. For numbers, they run from
 * `low` to `high`, which settles how much of what is left over is theirs. */
estimate chance_estimate(arena *memory, const case_table *table, size_t index, const mpq_t listed, double low,
                         double high);

const case_table *find_part(const case_table *table, const char *name); /* Or NULL. */

/* sweep_solve, where each case must have a whole answer: one that fails, or a simulation that is stopped, ends it. */
status solve_whole(sweep *cases, solving how, case_table **out);

#endif
