/* Shares trials among threads, as a queue of work. They are cut into blocks, each with dice of its own, so the counts
 * do not depend on which thread takes which. */
#ifndef MUSTER_SIM_THREADS_H
#define MUSTER_SIM_THREADS_H

#include "interp/sim/worker.h"

/* Runs the trials that `done` leaves, and adds them to `counted`. Of several faults, it reports the earliest block's.
 * RUN_CANCELLED leaves the trials that were finished in `counted`. */
run_status threads_run(const sim_request *request, const machine *start, const lowered_program *lowered, uint64_t done,
                       histogram *counted, problems *found);

#endif
