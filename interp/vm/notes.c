/* NOTE, SAY and ASK: what a listener is told, and the little that the machine itself learns from it. */
#include "interp/vm/faces.h"
#include "interp/vm/setup.h"
#include "interp/vm/workings.h"

void machine_begin_cascade(machine *vm) {
    vm->workings->cascade++;
}

/* NULL when memory runs out. */
static cascade_count *count_of(struct machine_workings *work, word unit) {
    while (work->cascades.count <= (size_t)unit) {
        if (!LIST_PUSH(&work->cascades, (cascade_count){0})) {
            return NULL;
        }
    }
    cascade_count *count = &work->cascades.items[unit];
    *count = count->cascade == work->cascade ? *count : (cascade_count){.cascade = work->cascade};
    return count;
}

static run_status count_becoming(machine *vm, const note *noted, word unit, word value) {
    cascade_count *count = count_of(vm->workings, unit);
    if (!count || ++count->became <= MOST_CASCADE) {
        return enough_memory(count);
    }
    buffer result = SHORT_BUFFER;
    value_write(&vm->values, noted->type, value, &result);
    problem_error(
        vm->found, noted->rule->where,
        "a cascade of results does not end: \"%s\" has changed its result %d times, and is to become %s again",
        noted->rule->name, MOST_CASCADE, buffer_text(&result));
    problem_detail(vm->found, "Its results \"become\" one another in a circle.");
    problem_advice(vm->found, "start at \"result %s\", and take out one \"become\" or put it under a condition.",
                   buffer_text(&result));
    buffer_free(&result);
    return RUN_FAULT;
}

static run_status count_taking(machine *vm, const model_rule *check, word unit) {
    struct machine_workings *work = vm->workings;
    cascade_count *count = count_of(work, unit);
    if (!count) {
        return enough_memory(false);
    }
    count->taken++;
    count->became = 0;
    work->taking = check;
    if (count->taken <= MOST_CASCADE) {
        return RUN_DONE;
    }
    const char *name = unit ? unit_name(vm, unit) : "the game";
    problem_error(vm->found, check->where,
                  "a cascade of checks does not end: %s has taken %d, and is to take \"%s\" again",
                  *name ? name : "one unit", MOST_CASCADE, check->name);
    problem_detail(vm->found, "What follows from the check keeps setting off a trigger that makes it due.");
    problem_advice(vm->found, "mark the trigger \"once\", or give it a condition that the result makes false.");
    return RUN_FAULT;
}

run_status machine_count_note(machine *vm, const note *noted, word unit, word value) {
    return noted->tag == NOTE_TAKING ? count_taking(vm, noted->rule, unit) : count_becoming(vm, noted, unit, value);
}

run_status execute_note(const execution *now) {
    machine *vm = now->vm;
    const note *noted = &vm->code->notes.items[now->op->c];
    if (counts_in_cascade(noted)) {
        TRY(machine_count_note(vm, noted, operand_of(now, now->op->a), operand_of(now, now->op->b)));
    }
    if (noted->tag == NOTE_OUTCOME && vm->dice.ending == DICE_UNTIL_OUTCOME) {
        vm->dice.ending = faces_left(&vm->dice.given) ? DICE_EXACTLY : DICE_THEN_ANY;
    }
    if (!is_tracing(vm)) {
        return RUN_DONE;
    }
    return trace_add(vm, (trace_entry){.tag = TRACE_NOTE,
                                       .body = now->body,
                                       .where = now->body->places[now->at],
                                       .a = operand_of(now, now->op->a),
                                       .b = operand_of(now, now->op->b),
                                       .noted = noted});
}

run_status execute_say(const execution *now) {
    size_t length = 0;
    const char *text = store_bytes(&now->vm->values, operand_of(now, now->op->a), &length);
    now->vm->steps += STEPS_PER_SAY + length;
    return trace_add(
        now->vm, (trace_entry){.tag = TRACE_SAY, .body = now->body, .where = now->body->places[now->at], .text = text});
}

static run_status add_to_checklist(struct machine_workings *work, asked_fact fact) {
    for (size_t i = 0; i < work->checklist.count; i++) {
        if (work->checklist.items[i].unit == fact.unit && work->checklist.items[i].field == fact.field) {
            return RUN_DONE;
        }
    }
    return enough_memory(LIST_PUSH(&work->checklist, fact));
}

run_status execute_ask(const execution *now) {
    machine *vm = now->vm;
    const model *rules = vm->code->rules;
    if (now->op->op == OP_CHECKLIST) {
        size_t count = vm->workings->checklist.count;
        vm->workings->checklist.count = 0;
        return count ? vm->checklist(vm->ask_user, rules->rules.items[now->op->c], vm->workings->checklist.items, count)
                     : RUN_DONE;
    }
    asked_fact fact = {operand_of(now, now->op->a), rules->fields.items[now->op->c]};
    if (now->op->op == OP_ASK_LATER) {
        return vm->checklist ? add_to_checklist(vm->workings, fact) : RUN_DONE;
    }
    return vm->ask ? vm->ask(vm->ask_user, fact.unit, fact.field) : RUN_DONE;
}
