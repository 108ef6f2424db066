#include "interp/vm/workings.h"

machine *machine_new(const program *code, problems *found) {
    machine *vm = calloc(1, sizeof *vm);
    if (!vm) {
        return NULL;
    }
    vm->code = code;
    vm->found = found;
    vm->values.base = &code->rules->values;
    vm->workings = calloc(1, sizeof *vm->workings);
    if (!vm->workings || !world_begin(&vm->state, code)) {
        machine_free(vm);
        return NULL;
    }
    return vm;
}

static void workings_free(struct machine_workings *work) {
    for (size_t i = 0; i < MOST_NESTED_RUNS && work->stacks[i]; i++) {
        LIST_FREE(&work->stacks[i]->frames);
        LIST_FREE(&work->stacks[i]->registers);
        LIST_FREE(&work->stacks[i]->kept);
        free(work->stacks[i]);
    }
    LIST_FREE(&work->faces);
    LIST_FREE(&work->drawn);
    LIST_FREE(&work->checklist);
    LIST_FREE(&work->answered);
    LIST_FREE(&work->offered);
    LIST_FREE(&work->open_calls);
    LIST_FREE(&work->cascades);
    buffer_free(&work->text);
    free(work);
}

void machine_free(machine *vm) {
    if (!vm) {
        return;
    }
    if (vm->workings) {
        workings_free(vm->workings);
    }
    dice_forget(&vm->dice);
    choices_forget(&vm->choices);
    world_free(&vm->state);
    store_free(&vm->values);
    free(vm);
}

void machine_clear_values(machine *vm) {
    store_clear(&vm->values);
    vm->generation++;
}

status run_as_status(run_status result) {
    switch (result) {
    case RUN_DONE:
        return STATUS_DONE;
    case RUN_OVER_BUDGET:
        return STATUS_OVER_BUDGET;
    case RUN_NO_MEMORY:
        return STATUS_NO_MEMORY;
    case RUN_CANCELLED:
        return STATUS_CANCELLED;
    case RUN_FAULT:
    case RUN_NEEDS_CELL:
        break;
    }
    return STATUS_FAULT;
}

run_status status_as_run(status result) {
    switch (result) {
    case STATUS_DONE:
        return RUN_DONE;
    case STATUS_OVER_BUDGET:
        return RUN_OVER_BUDGET;
    case STATUS_NO_MEMORY:
        return RUN_NO_MEMORY;
    case STATUS_CANCELLED:
        return RUN_CANCELLED;
    case STATUS_FAULT:
        break;
    }
    return RUN_FAULT;
}

run_status machine_ask_odds(machine *vm, const function *body, int32_t at, const word *arguments, word *out) {
    if (!vm->odds) {
        return fault(vm, body, at, "uses chance() or mean(), which cannot be worked out here");
    }
    bool logging = vm->state.logging;
    bool quiet = vm->quiet;
    size_t changes = vm->state.log.count;
    vm->state.logging = true;
    vm->quiet = true;
    run_status result = machine_recall(vm);
    if (result == RUN_DONE) {
        result = vm->odds(vm->odds_user, body, at, arguments, out);
    }
    world_roll_back(&vm->state, changes);
    vm->state.logging = logging;
    vm->quiet = quiet;
    return result;
}
