/* Runs a lowered program. Each thread has a runner of its own. */
#ifndef MUSTER_SIM_RUNNER_H
#define MUSTER_SIM_RUNNER_H

#include "interp/sim/lowered.h"

typedef struct {
    const quick_op *op;
    int64_t first_step;
} quick_call;

typedef struct {
    const quick_program *quick;
    machine *vm;
    uint64_t random;
    uint64_t steps; /* In all. */

    word *memory;
    word *places; /* Within `memory`: the registers, with the constants below. */
    word *staged; /* Arguments on their way to a function. */
    quick_call *calls;
    int recursion;    /* How many of those were made by functions that recur. */
    LIST(word) saved; /* The registers of functions that recur. */
    LIST(word) kept;  /* The dice that `those` has kept so far. */

    int64_t steps_granted;
    run_status ended;
} quick_runner;

bool runner_begin(quick_runner *run, const quick_program *quick, machine *vm); /* False when memory runs out. */
void runner_free(quick_runner *run);

run_status runner_call(quick_runner *run, int32_t routine, const word *arguments, word *out);

#endif
