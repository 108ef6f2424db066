/* Lowers the question, learns its shortcuts from the first trials, and hands the rest to the threads. */
#include "interp/sim/threads.h"

enum {
    WARM_UP_SHARE = 16, /* At most one trial in so many. */
    MOST_WARM_UP_TRIALS = 4096,
    MOST_WARM_UP_STEPS = 10000000,
    MOST_WARM_UP_VALUE_WORDS = 1 << 16
};

typedef struct {
    const sim_request *request;
    problems *found;
    lowered_program lowered;
    machine *start; /* The world in which trials begin, and every value that a shortcut's tables hold. */
    histogram counted;
    uint64_t done;
} simulation;

void sim_counts_free(sim_counts *counts) {
    LIST_FREE(&counts->values);
    LIST_FREE(&counts->counts);
}

/* It stops before the worker would clear its values, because the keys that have been counted may stand for them. */
static run_status count_keys(simulation *job, worker *profiler) {
    uint64_t wanted = job->request->trials / WARM_UP_SHARE + 1;
    wanted = wanted < MOST_WARM_UP_TRIALS ? wanted : MOST_WARM_UP_TRIALS;
    size_t most_words = job->start->values.kept.words.count + MOST_WARM_UP_VALUE_WORDS;
    run_status result = RUN_DONE;
    worker_seed(profiler, 0);
    while (wanted && result == RUN_DONE && profiler->run.steps < MOST_WARM_UP_STEPS &&
           profiler->vm->values.kept.words.count < most_words) {
        result = worker_run(profiler, &wanted, 1);
    }
    job->done = profiler->trials;
    problems_move(job->found, &profiler->found);
    return result == RUN_DONE && !histogram_merge(&job->counted, &profiler->counted) ? RUN_NO_MEMORY : result;
}

static bool build_tables(simulation *job, worker *profiler) {
    lowered_program *lowered = &job->lowered;
    if (profiler->vm->values.kept.words.count > profiler->most_value_words) {
        return true; /* Every thread would have to keep a copy of them all. */
    }
    profiler->engine = profiler->engine ? profiler->engine : odds_engine_new(profiler->vm, NULL);
    if (!profiler->engine || !world_copy(&profiler->vm->state, &job->start->state) ||
        !shortcuts_build(&lowered->memory, lowered->shortcuts.items, lowered->shortcuts.count, profiler->engine,
                         profiler->vm, job->request->trials / job->done)) {
        return false;
    }
    machine *profiled = machine_copy(profiler->vm, job->found);
    machine_free(job->start);
    job->start = profiled;
    return profiled;
}

/* Turns each count into a draw, or into nothing. Gives the number of draws. */
static size_t settle_shortcuts(lowered_program *lowered) {
    lowered_op *ops = lowered->ops.items;
    size_t taken = 0;
    for (size_t i = 0; i < lowered->shortcuts.count; i++) {
        const shortcut *way = &lowered->shortcuts.items[i];
        ops[way->op].code = way->known ? LOW_SHORTCUT : LOW_NOTHING;
        taken += way->known != NULL;
    }
    for (size_t i = 0; i < lowered->ops.count; i++) {
        while (ops[i].code == LOW_REPEAT && ops[ops[i].d].code == LOW_NOTHING) {
            ops[i].d++;
        }
    }
    return taken;
}

/* Profiling: runs the first trials plainly, and from the keys that they met makes the shortcuts' tables. */
static run_status warm_up(simulation *job, sim_counts *out) {
    worker *profiler = worker_new(job->request, job->start, &job->lowered);
    run_status result = profiler ? count_keys(job, profiler) : RUN_NO_MEMORY;
    if (result == RUN_DONE && !build_tables(job, profiler)) {
        result = RUN_NO_MEMORY;
    }
    worker_free(profiler);
    for (size_t i = 0; i < job->lowered.shortcuts.count; i++) {
        shortcut_forget_counts(&job->lowered.shortcuts.items[i]);
    }
    out->shortcuts = settle_shortcuts(&job->lowered);
    return result;
}

static run_status run_all(simulation *job, sim_counts *out) {
    const sim_request *request = job->request;
    if (!job->start ||
        !lower_program(job->start, request->function_index, request->given, !request->plain, &job->lowered)) {
        return RUN_NO_MEMORY;
    }
    run_status result = job->lowered.shortcuts.count ? warm_up(job, out) : RUN_DONE;
    if (result == RUN_DONE && job->done < request->trials) {
        result = threads_run(request, job->start, &job->lowered, job->done, &job->counted, job->found);
    }
    out->stopped = result == RUN_CANCELLED;
    return out->stopped ? RUN_DONE : result;
}

status simulate(machine *vm, const sim_request *request, sim_counts *out) {
    simulation job = {.request = request, .found = vm->found, .counted.type = outcome_type(vm->code, request)};
    job.start = machine_copy(vm, vm->found);
    run_status result = run_all(&job, out);
    if (result == RUN_DONE && !histogram_give(&job.counted, &vm->values, out)) {
        result = RUN_NO_MEMORY;
    }
    histogram_free(&job.counted);
    machine_free(job.start);
    for (size_t i = 0; i < job.lowered.shortcuts.count; i++) {
        shortcut_free(&job.lowered.shortcuts.items[i]);
    }
    arena_free(&job.lowered.memory);
    return run_as_status(result);
}
