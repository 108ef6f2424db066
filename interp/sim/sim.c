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
    quick_program quick;
    machine *start; /* The world in which trials begin, and every value that a shortcut's tables hold. */
    outcome_tally tally;
    uint64_t done;
} simulation;

void sim_counts_free(sim_counts *counts) {
    LIST_FREE(&counts->values);
    LIST_FREE(&counts->counts);
}

/* It stops before the worker would clear its values, because the keys that have been counted may stand for them. */
static run_status count_keys(simulation *job, worker *teacher) {
    uint64_t wanted = job->request->trials / WARM_UP_SHARE + 1;
    wanted = wanted < MOST_WARM_UP_TRIALS ? wanted : MOST_WARM_UP_TRIALS;
    size_t most_words = job->start->values.kept.words.count + MOST_WARM_UP_VALUE_WORDS;
    run_status result = RUN_DONE;
    worker_seed(teacher, 0);
    while (wanted && result == RUN_DONE && teacher->run.steps < MOST_WARM_UP_STEPS &&
           teacher->vm->values.kept.words.count < most_words) {
        result = worker_run(teacher, &wanted, 1);
    }
    job->done = teacher->trials;
    problems_move(job->found, &teacher->found);
    return result == RUN_DONE && !outcome_tally_merge(&job->tally, &teacher->tally) ? RUN_NO_MEMORY : result;
}

static bool build_tables(simulation *job, worker *teacher) {
    quick_program *quick = &job->quick;
    if (teacher->vm->values.kept.words.count > teacher->most_value_words) {
        return true; /* Every thread would have to keep a copy of them all. */
    }
    teacher->engine = teacher->engine ? teacher->engine : odds_engine_new(teacher->vm, NULL);
    if (!teacher->engine || !world_copy(&teacher->vm->state, &job->start->state) ||
        !shortcuts_build(&quick->memory, quick->shortcuts.items, quick->shortcuts.count, teacher->engine, quick->code,
                         job->request->trials / job->done)) {
        return false;
    }
    machine *taught = machine_copy(teacher->vm, job->found);
    machine_free(job->start);
    job->start = taught;
    return taught;
}

/* Turns each count into a draw, or into nothing. Gives the number of draws. */
static size_t settle_shortcuts(quick_program *quick) {
    quick_op *ops = quick->ops.items;
    size_t taken = 0;
    for (size_t i = 0; i < quick->shortcuts.count; i++) {
        const shortcut *way = &quick->shortcuts.items[i];
        ops[way->op].code = way->known ? QUICK_SHORTCUT : QUICK_NOTHING;
        taken += way->known != NULL;
    }
    for (size_t i = 0; i < quick->ops.count; i++) {
        while (ops[i].code == QUICK_REPEAT && ops[ops[i].d].code == QUICK_NOTHING) {
            ops[i].d++;
        }
    }
    return taken;
}

static run_status warm_up(simulation *job, sim_counts *out) {
    worker *teacher = worker_new(job->request, job->start, &job->quick);
    run_status result = teacher ? count_keys(job, teacher) : RUN_NO_MEMORY;
    if (result == RUN_DONE && !build_tables(job, teacher)) {
        result = RUN_NO_MEMORY;
    }
    worker_free(teacher);
    for (size_t i = 0; i < job->quick.shortcuts.count; i++) {
        shortcut_forget_counts(&job->quick.shortcuts.items[i]);
    }
    out->shortcuts = settle_shortcuts(&job->quick);
    return result;
}

static run_status run_all(simulation *job, sim_counts *out) {
    const sim_request *request = job->request;
    if (!job->start ||
        !quick_lower(job->start, request->function_index, request->given, !request->plain, &job->quick)) {
        return RUN_NO_MEMORY;
    }
    run_status result = job->quick.shortcuts.count ? warm_up(job, out) : RUN_DONE;
    if (result == RUN_DONE && job->done < request->trials) {
        result = crew_run(request, job->start, &job->quick, job->done, &job->tally, job->found);
    }
    out->stopped = result == RUN_CANCELLED;
    return out->stopped ? RUN_DONE : result;
}

status simulate(machine *vm, const sim_request *request, sim_counts *out) {
    simulation job = {.request = request, .found = vm->found, .tally.type = outcome_type(vm->code, request)};
    job.start = machine_copy(vm, vm->found);
    run_status result = run_all(&job, out);
    if (result == RUN_DONE && !outcome_tally_give(&job.tally, &vm->values, out)) {
        result = RUN_NO_MEMORY;
    }
    outcome_tally_free(&job.tally);
    machine_free(job.start);
    for (size_t i = 0; i < job.quick.shortcuts.count; i++) {
        shortcut_free(&job.quick.shortcuts.items[i]);
    }
    arena_free(&job.quick.memory);
    return run_as_status(result);
}
