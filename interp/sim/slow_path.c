/* What a runner seldom does, kept out of its loop. */
#include "interp/sim/running.h"
#include "lang/base/parts.h"

#include <string.h>

bool runner_begin(runner *run, const lowered_program *lowered, machine *vm) {
    size_t constants = lowered->constants.count;
    run->lowered = lowered;
    run->vm = vm;
    run->memory = calloc(constants + (size_t)lowered->register_count + (size_t)lowered->longest_list + 1, sizeof(word));
    run->calls = calloc(lowered->routines.count + MOST_CALL_DEPTH, sizeof *run->calls);
    run->memos = calloc((size_t)lowered->memos.count + 1, sizeof *run->memos);
    if (!run->memory || !run->calls || !run->memos) {
        return false;
    }
    run->places = run->memory + constants;
    run->staged = run->places + lowered->register_count;
    for (size_t i = 0; i < constants; i++) {
        run->memory[constants - 1 - i] = lowered->constants.items[i];
    }
    return true;
}

void runner_free(runner *run) {
    free(run->memory);
    free(run->calls);
    free(run->memos);
    LIST_FREE(&run->saved);
    LIST_FREE(&run->kept);
}

const lowered_op *runner_stop(runner *run, run_status why) {
    run->ended = why;
    return NULL;
}

const lowered_origin *runner_origin(const runner *run, const lowered_op *op) {
    return &run->lowered->origins.items[op - run->lowered->ops.items];
}

const lowered_op *runner_by_machine(runner *run, const lowered_op *op) {
    const lowered_origin *origin = runner_origin(run, op);
    run_status result = machine_step(run->vm, origin->body, origin->at, run->places + origin->base);
    return result == RUN_DONE ? op + 1 : runner_stop(run, result);
}

const lowered_op *runner_note(runner *run, const lowered_op *op) {
    const note *noted = &run->lowered->code->notes.items[op->d];
    run_status result = machine_count_note(run->vm, noted, run->places[op->b], run->places[op->c]);
    return result == RUN_DONE ? op + 1 : runner_stop(run, result);
}

const lowered_op *runner_ask_odds(runner *run, const lowered_op *op) {
    const lowered_origin *origin = runner_origin(run, op);
    run_status result = machine_ask_odds(run->vm, origin->body, origin->at, run->staged, &run->places[op->a]);
    return result == RUN_DONE ? op + 1 : runner_stop(run, result);
}

const lowered_op *runner_refuse_throw(runner *run, const lowered_op *op, word count, word faces) {
    const lowered_origin *origin = runner_origin(run, op);
    return runner_stop(run, machine_check_throw(run->vm, origin->body, origin->at, count, faces));
}

int64_t runner_more_steps(runner *run, const lowered_op *op, size_t depth, int64_t left) {
    int64_t allowed = (int64_t)steps_allowed(run->vm);
    left += allowed - run->steps_granted;
    run->steps_granted = allowed;
    if (left < 0) {
        const lowered_origin *origin = runner_origin(run, op);
        while (depth && !is_to_blame(origin->body, (uint64_t)(allowed - left - run->calls[depth - 1].first_step))) {
            origin = runner_origin(run, run->calls[--depth].op);
        }
        runner_stop(run, fault_too_long(run->vm, origin->body, origin->at));
    }
    return left;
}

bool runner_save(runner *run, const lowered_op *op, const lowered_routine *caller) {
    size_t size = (size_t)caller->size;
    if (++run->recursion > MOST_CALL_DEPTH) {
        const lowered_origin *origin = runner_origin(run, op);
        return runner_stop(run, fault_too_deep(run->vm, origin->body, origin->at));
    }
    if (!LIST_RESERVE(&run->saved, run->saved.count + size + 1)) {
        return runner_stop(run, RUN_NO_MEMORY);
    }
    memcpy(run->saved.items + run->saved.count, run->places + caller->base, size * sizeof(word));
    run->saved.count += size;
    return true;
}

void runner_restore(runner *run, const lowered_routine *caller) {
    run->recursion--;
    run->saved.count -= (size_t)caller->size;
    memcpy(run->places + caller->base, run->saved.items + run->saved.count, (size_t)caller->size * sizeof(word));
}

bool runner_fold_slowly(runner *run, const lowered_fold *about, word value) {
    word *state = run->places + about->state;
    word before = state[FOLD_SO_FAR];
    switch (about->kind) {
    case FOLD_SUM:
        return runner_stop(run, fault_overflow(run->vm, about->origin.body, about->origin.at, before, '+', value));
    case FOLD_ANY:
    case FOLD_ALL:
        state[FOLD_SO_FAR] = value != 0;
        state[FOLD_LAST] = state[FOLD_SO_FAR] == before ? state[FOLD_LAST] : state[FOLD_NEXT];
        break;
    case FOLD_HIGHEST:
        state[FOLD_SO_FAR] = value > before ? value : before;
        break;
    case FOLD_LOWEST:
        state[FOLD_SO_FAR] = value < before ? value : before;
        break;
    case FOLD_THOSE:
        if (value && !LIST_PUSH(&run->kept, roll_fallen(&run->vm->values, state[FOLD_OF], (size_t)state[FOLD_NEXT]))) {
            return runner_stop(run, RUN_NO_MEMORY);
        }
        state[FOLD_SO_FAR] += value != 0;
        break;
    case FOLD_GATHER:
        state[FOLD_SO_FAR]++;
        return LIST_PUSH(&run->kept, value) || runner_stop(run, RUN_NO_MEMORY);
    case FOLD_PARTS: {
        value_status added = parts_add(&run->vm->values, before, value, &state[FOLD_SO_FAR]);
        return added == VALUE_OK ||
               runner_stop(run, fault_of_value(run->vm, about->origin.body, about->origin.at, added));
    }
    }
    return true;
}

const lowered_op *runner_end_fold(runner *run, const lowered_fold *about, bool empty) {
    word result = run->places[about->state + FOLD_SO_FAR];
    run_status ended = RUN_DONE;
    if (empty && (about->kind == FOLD_HIGHEST || about->kind == FOLD_LOWEST)) {
        ended = fault_empty_fold(run->vm, about->origin.body, about->origin.at);
    } else if ((about->kind == FOLD_THOSE || about->kind == FOLD_GATHER) && result) {
        run->kept.count -= (size_t)result;
        ended = keep_roll(run->vm, about->origin.body, about->origin.at, run->kept.items + run->kept.count,
                          (size_t)result, about->kind == FOLD_THOSE, &result);
    }
    run->places[about->result] = result;
    return ended == RUN_DONE ? run->lowered->ops.items + about->end : runner_stop(run, ended);
}
