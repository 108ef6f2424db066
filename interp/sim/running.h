/* The state of one runner_call, and the ops that take more than a line or two. All that can is inlined, so that the
 * state stays in the processor's registers. A function that gives the next op gives NULL once `ended` is set. */
#ifndef MUSTER_SIM_RUNNING_H
#define MUSTER_SIM_RUNNING_H

#include "interp/sim/draws.h"
#include "interp/sim/runner.h"
#include "interp/vm/faults.h"

#define HOT static inline __attribute__((always_inline))
#define USUALLY(condition) __builtin_expect(!!(condition), 1)

typedef struct {
    runner *run;
    const lowered_op *ops;
    word *places;
    uint64_t random;
    int64_t steps_left;
    size_t depth;
} running;

/* slow_path.c */
const lowered_op *runner_stop(runner *run, run_status why);
const lowered_origin *runner_origin(const runner *run, const lowered_op *op);
const lowered_op *runner_by_machine(runner *run, const lowered_op *op); /* Has the machine carry out its origin. */
const lowered_op *runner_note(runner *run, const lowered_op *op);
const lowered_op *runner_ask_odds(runner *run, const lowered_op *op);
const lowered_op *runner_refuse_throw(runner *run, const lowered_op *op, word count, word faces);
int64_t runner_more_steps(runner *run, const lowered_op *op, size_t depth,
                          int64_t left); /* Below 0 if it has stopped. */
bool runner_save(runner *run, const lowered_op *op, const lowered_routine *caller);
void runner_restore(runner *run, const lowered_routine *caller);
bool runner_fold_slowly(runner *run, const lowered_fold *about, word value); /* Any fold but a sum that fits. */
const lowered_op *runner_end_fold(runner *run, const lowered_fold *about, bool empty);

/* Counts steps, and goes on to `next`. */
HOT const lowered_op *spend(running *now, const lowered_op *op, int64_t steps, const lowered_op *next) {
    now->steps_left -= steps;
    if (USUALLY(now->steps_left >= 0)) {
        return next;
    }
    now->steps_left = runner_more_steps(now->run, op, now->depth, now->steps_left);
    return now->steps_left < 0 ? NULL : next;
}

HOT const lowered_op *by_machine(running *now, const lowered_op *op) {
    uint64_t before = now->run->vm->steps;
    const lowered_op *next = op->code == LOW_ODDS ? runner_ask_odds(now->run, op) : runner_by_machine(now->run, op);
    now->steps_left -= (int64_t)(now->run->vm->steps - before);
    return next;
}

HOT bool is_within(word value, word low, word high) {
    return (uint64_t)value - (uint64_t)low <= (uint64_t)high - (uint64_t)low;
}

HOT void copy_list(const running *now, int32_t list, word *to) {
    const int32_t *operands = now->run->lowered->lists.items + list;
    for (int32_t i = 0; i < operands[0]; i++) {
        to[i] = now->places[operands[i + 1]];
    }
}

#endif
