/* All that one thread needs to run trials. */
#ifndef MUSTER_SIM_WORKER_H
#define MUSTER_SIM_WORKER_H

#include "interp/sim/histogram.h"
#include "interp/sim/runner.h"

typedef struct {
    const sim_request *request;
    const machine *start; /* Every trial begins in its world. Its values have the same words here. */
    problems found;
    machine *vm;
    odds_engine *engine;
    runner run;
    word *arguments; /* With room for the outcome after them. */
    size_t argument_count;
    bool changes_world;
    size_t most_value_words; /* When the machine holds more, it goes back to those of `start`. */
    histogram counted;
    uint64_t trials;
} worker;

static inline model_type outcome_type(const program *code, const sim_request *request) {
    return type_as_outcome(code->functions.items[request->function_index].rule->result);
}

/* A quiet copy of a machine's world and values, with its own problems. NULL when memory runs out. */
machine *machine_copy(const machine *start, problems *found);

worker *worker_new(const sim_request *request, const machine *start, const lowered_program *lowered); /* Or NULL. */
void worker_free(worker *one); /* Accepts NULL. */

void worker_seed(worker *one, uint64_t stream);

/* Runs trials until it has done `*wanted` or taken `steps`, and takes those that it did from `*wanted`. */
run_status worker_run(worker *one, uint64_t *wanted, uint64_t steps);

run_status too_many_outcomes(problems *found);

#endif
