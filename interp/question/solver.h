/* Fills a table one case at a time, exactly or by simulation, within one budget and with one measure of progress. */
#ifndef MUSTER_QUESTION_SOLVER_H
#define MUSTER_QUESTION_SOLVER_H

#include "interp/question/sweep.h"

enum { MOST_SIDES = 2 }; /* Questions in one table. */

typedef struct {
    const solving *how;
    sweep *sides[MOST_SIDES];
    odds_engine *engines[MOST_SIDES];
    choice_aim *aims[MOST_SIDES]; /* NULL when every choice is the usual one. */
    case_table *table;
    size_t count;    /* The cases that it will have. */
    size_t failures; /* Among those so far. */
    double spent;    /* On them, in budgets. */
} solver;

/* Makes the table, with the inputs of `cases`. `other` may be NULL. Close it however this ends. */
status solver_open(solver *run, const solving *how, sweep *cases, sweep *other);

/* Adds the case that one side has chosen. After a simulation has been stopped, it does nothing. */
status solver_add(solver *run, size_t side);

/* Adds the input that stands for the table's series, which changes fastest. Then name each of its values. */
bool solver_add_series(solver *run, case_series series, const char *name, const char *label);
bool solver_name_case(solver *run, const char *name, const char *label);

status solver_close(solver *run, status ended, case_table **out); /* *out is NULL unless it gives STATUS_DONE. */

#endif
