/* A rule and the inputs that were typed for it, as a run of cases: one for each combination of swept values. */
#ifndef MUSTER_QUESTION_SWEEP_H
#define MUSTER_QUESTION_SWEEP_H

#include "interp/question/cases.h"
#include "interp/vm/setup.h"

typedef struct {
    input what;
    LIST(word) values; /* In the machine's store. */
    bool swept;        /* It was typed as a range, a list or `all`, even if that is one value. */
} sweep_input;

/* Start from zero, with `rule`, `kind` (of the unit that takes it, or NULL) and `given` (or NULL). */
typedef struct {
    const model_rule *rule;
    const model_kind *kind;
    const model_rule *given;
    const char *name, *label, *given_text; /* For the answer's heading. */

    arena memory;
    machine *vm; /* It is quiet. */
    LIST(sweep_input) inputs;
    size_t case_count;
    given_input *chosen; /* One for each input, in the case that is set up. */
    word *arguments;
} sweep;

/* Makes the machine, and reads words such as "night", "stands=1..5" and "quality=all". Close it however this ends. */
status sweep_open(sweep *cases, const program *code, const char *const *words, size_t count, problems *found);
void sweep_close(sweep *cases);

int32_t sweep_function(const sweep *cases); /* To call with `arguments`. */
int32_t sweep_given_function(const sweep *cases);

status sweep_set_case(sweep *cases, size_t index); /* Sets up the world and the arguments. The last input is fastest. */
void sweep_blame_case(const sweep *cases);         /* Adds the swept inputs' values to the latest problem. */

case_table *sweep_new_table(const sweep *cases); /* With its inputs, and no case yet. NULL when memory runs out. */

/* The exact odds of every case. *out is NULL unless it is STATUS_DONE. Progress is through the sweep, if it is one. */
status sweep_odds(sweep *cases, odds_options options, case_table **out);

/* ---- sweep_values.c ---- */

/* Reads what follows "name=" into out->values, and adds their number to *count. More than a sweep may have are counted
 * and not kept. */
status read_sweep_values(sweep *cases, const char *typed, sweep_input *out, double *count);

#endif
