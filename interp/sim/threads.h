/* Shares trials among threads. They are cut into blocks, each with dice of its own, so the counts do not depend on
 * which thread takes which. */
#ifndef MUSTER_SIM_THREADS_H
#define MUSTER_SIM_THREADS_H

#include "interp/sim/worker.h"

/* Runs the trials that `done` leaves, and adds them to `tally`. Of several faults, it reports the earliest block's.
 * RUN_CANCELLED leaves the trials that were finished in `tally`. */
run_status crew_run(const sim_request *request, const machine *start, const quick_program *quick, uint64_t done,
                    outcome_tally *tally, problems *found);

#endif
