/* One rule for what has no end, which is iterative deepening. A question is tried with exploding dice, counters and
 * recursion followed only a little way. If that leaves more than the tolerance unknown, it is tried again further.
 * `d6! >= 100` first knows the die only as far as "at least 79", which settles nothing, and then looks twice as far. */
#ifndef MUSTER_ODDS_QUESTION_H
#define MUSTER_ODDS_QUESTION_H

#include "interp/odds/engine.h"

/* For a question about what an event would do to some cells. */
typedef struct {
    const int32_t *after; /* Functions that follow the event. */
    size_t after_count;
    const size_t *cells;
    size_t cell_count;
    interner *worlds; /* For several cells: it numbers each list of their values, and the answer is of those numbers. */
    word *values;     /* Room for one such list. */
    size_t splits;
    bool listing; /* Instead, it sets `changed` for each cell that may not end as it was `before`. */
    LIST(word) before;
    bool *changed;
} cell_watch;

typedef struct question {
    int32_t function_index;
    const word *arguments;
    int32_t given;
    model_type type;
    double tolerance;  /* The most that may be left over. */
    bool within_flow;  /* Its world may have unknown cells, which are another scenario's. */
    cell_watch *watch; /* Or NULL. */
} question;

/* What a question changes in the machine, and puts back when it ends. */
typedef struct {
    bool quiet, logging;
    size_t log_count;
} machine_settings;

uint64_t usual_work(const odds_engine *engine); /* The budget. */

machine_settings question_begin(odds_engine *engine, const question *asked, odds_aim aim, uint64_t work);
run_status question_end(odds_engine *engine, machine_settings saved);

/* With AIM_CHANCE or AIM_MOMENTS, the answer is the best that was found. Otherwise it is within the tolerance. */
run_status question_answer(odds_engine *engine, const question *asked, odds_aim aim, uint64_t work, odds_answer *out);

/* An engine with a memory of its own, so that it can be asked in the midst of a question. NULL on failure. */
odds_engine *inner_engine(odds_engine *engine);

/* What the CHANCE or MEAN at `body->code[at]` gives, which is always exact. */
word ask_within(odds_engine *engine, const function *body, int32_t at, const word *arguments);

#endif
