/* Runs a lowered program. Each thread has a runner of its own. */
#ifndef MUSTER_SIM_RUNNER_H
#define MUSTER_SIM_RUNNER_H

#include "interp/sim/lowered.h"

typedef struct {
    const lowered_op *op;
    int64_t first_step;
} lowered_call;

typedef struct {
    const lowered_program *lowered;
    machine *vm;
    uint64_t random;
    uint64_t steps; /* In all. */

    word *memory;
    word *places; /* Within `memory`: the registers, with the constants below. */
    word *staged; /* Arguments on their way to a function. */
    lowered_call *calls;
    int recursion;    /* How many of those were made by functions that recur. */
    LIST(word) saved; /* The registers of functions that recur. */
    LIST(word) kept;  /* The dice that `those` has kept so far. */

    memo_cache *memos;
    uint64_t stale; /* A set of them. */

    int64_t steps_granted;
    run_status ended;
} runner;

bool runner_begin(runner *run, const lowered_program *lowered, machine *vm); /* False when memory runs out. */
void runner_free(runner *run);

run_status runner_call(runner *run, int32_t routine, const word *arguments, word *out);

#endif
