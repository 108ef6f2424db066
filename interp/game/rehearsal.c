#include "interp/game/rehearsal.h"

void rehearsal_begin(rehearsal *trial, machine *vm) {
    *trial = (rehearsal){.vm = vm, .real = *vm};
    vm->found = &trial->found;
    vm->record = NULL;
    vm->dice = (dice_source){0};
    vm->choices = (choice_source){0};
    vm->ask = NULL;
    vm->checklist = NULL;
    vm->at_table = vm->state.logging = true;
}

void rehearsal_end(rehearsal *trial) {
    machine *vm = trial->vm;
    const machine *real = &trial->real;
    world_roll_back(&vm->state, real->state.log.count);
    vm->found = real->found;
    vm->record = real->record;
    vm->dice = real->dice;
    vm->choices = real->choices;
    vm->ask = real->ask;
    vm->checklist = real->checklist;
    vm->ask_user = real->ask_user;
    vm->at_table = real->at_table;
    vm->state.logging = real->state.logging;
    problems_free(&trial->found);
}

const char *refusal_in(const problems *found) {
    const problem *latest = problem_latest(found);
    return latest && !latest->file && !latest->advice && !latest->detail ? latest->message : NULL;
}
