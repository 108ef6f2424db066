/* Simulation: many paths through the bytecode, counted. docs/performance.md explains the method. */
#ifndef MUSTER_SIM_SIM_H
#define MUSTER_SIM_SIM_H

#include "interp/vm/machine.h"

typedef struct {
    int32_t function_index;
    const word *arguments;
    int32_t given; /* As for odds_of. A trial for which it gives no is not counted. */

    uint64_t trials, seed;
    int threads;   /* The counts are the same for any number. */
    bool plain;    /* Throw every die. */
    double budget; /* For chance() and mean(). */

    bool (*progress)(void *user, double done); /* Called on the caller's thread; false stops. May be NULL. */
    void *user;
} sim_request;

typedef struct {
    LIST(word) values; /* Distinct, in no order. Texts and large fractions are in the caller's machine's values. */
    LIST(uint64_t) counts;
    bool stopped;     /* By the progress function. The counts are of the trials that had finished. */
    size_t shortcuts; /* How many regions of the rules became draws. */
} sim_counts;

/* Each trial starts from the world of `vm`, which is left as it is. Problems are added to the machine's.
 * Start *out from zero, and free it however this ends. */
status simulate(machine *vm, const sim_request *request, sim_counts *out);
void sim_counts_free(sim_counts *counts);

#endif
