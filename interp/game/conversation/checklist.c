/* Which facts can matter to a check, found by dry runs that note each `asked` field that is read. The first run takes
 * the game as it stands. Later ones tick, or untick, every flag found so far, until no more turn up. For
 * `if arm is afv and hull_down` and `if in_cover and dug_in`, infantry get in_cover, then dug_in, and never hull_down.
 */
#include "interp/game/conversation/interview.h"

#include "interp/game/rehearsal.h"
#include "interp/game/saved/rulebook.h"

run_status note_fact(void *user, word unit, const model_field *field) {
    fact_watch *run = user;
    const model_field *own =
        model_find_field(run->vm->code->rules, unit ? unit_kind(run->vm, unit) : NULL, field->name);
    asked_fact fact = {unit, own ? own : field};
    size_t cell = cell_of_fact(run->vm, fact);
    bool is_new = false;
    bool noted = intern(&run->cells, &cell, sizeof cell, &is_new) != NOT_INTERNED &&
                 (!is_new || !fact.field->asked || (run->asking && is_settled(run->asking, fact)) ||
                  ARENA_PUSH(run->memory, run->facts, fact));
    return noted ? RUN_DONE : RUN_NO_MEMORY;
}

/* Sets the first `count` flags that were found to `ticked`. */
static status run_once(fact_watch *run, const model_rule *check, word unit, size_t count, bool ticked) {
    machine *vm = run->vm;
    size_t writes = vm->state.log.count;
    word *arguments = arena_array(run->memory, check->parameter_count + 1, sizeof *arguments);
    bool ready = arguments;
    for (size_t i = 0; ready && i < count; i++) {
        asked_fact fact = run->facts->items[i];
        ready = fact.field->type.tag != TYPE_FLAG || world_write(&vm->state, cell_of_fact(vm, fact), ticked);
    }
    run_status result = ready ? setup_arguments(vm, check, unit, NULL, 0, arguments) : RUN_NO_MEMORY;
    result =
        result == RUN_DONE ? machine_call(vm, vm->code->entries.rules[check->index].call, arguments, NULL) : result;
    world_roll_back(&vm->state, writes);
    return result == RUN_DONE || result == RUN_NO_MEMORY ? run_as_status(result) : STATUS_FAULT;
}

static status run_until_none_is_new(fact_watch *run, const model_rule *check, word unit) {
    PASS(run_once(run, check, unit, 0, false));
    for (size_t known = 0; known < run->facts->count;) {
        known = run->facts->count;
        PASS(allocated(run_once(run, check, unit, known, true) != STATUS_NO_MEMORY));
        PASS(allocated(run_once(run, check, unit, known, false) != STATUS_NO_MEMORY));
    }
    return STATUS_DONE;
}

status list_checklist(arena *memory, machine *vm, const interview *asking, const model_rule *check, word unit,
                      fact_list *out) {
    rehearsal trial;
    fact_watch run = {.memory = memory, .vm = vm, .asking = asking, .facts = out};
    rehearsal_begin(&trial, vm);
    vm->ask = note_fact;
    vm->ask_user = &run;
    status result = check->owner && !unit ? STATUS_FAULT : run_until_none_is_new(&run, check, unit);
    rehearsal_end(&trial);
    intern_free(&run.cells);
    return result;
}
