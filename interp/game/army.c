#include "interp/game/army.h"

#include "interp/game/conversation/input_view.h"
#include "interp/game/rehearsal.h"

status list_due_of(arena *memory, const position *now, word unit, due_list *out) {
    const saved_form *form = form_of(now, unit);
    PASS(allocated(form));
    for (size_t i = form->field_count; i < form->slots.count; i++) {
        const saved_slot *saved = &form->slots.items[i];
        if (saved->check && !saved->reason && value_in(now, unit, saved->slot)) {
            due_check due = {unit, unit ? value_in(now, unit, UNIT_HEIGHT) : 0, saved->check};
            PASS(allocated(ARENA_PUSH(memory, out, due)));
        }
    }
    return STATUS_DONE;
}

static int compare_turns(const void *first, const void *second) {
    const due_check *a = first;
    const due_check *b = second;
    return a->height != b->height ? ORDER_OF(a->height, b->height) : ORDER_OF(a->unit, b->unit);
}

status list_due(arena *memory, const position *now, due_list *out) {
    const world *state = &now->vm->state;
    size_t count = state->heaps[MARK_DUE].count;
    due_check *waiting = arena_array(memory, count + 1, sizeof *waiting);
    PASS(allocated(waiting));
    for (size_t i = 0; i < count; i++) {
        word unit = state->heaps[MARK_DUE].items[i];
        waiting[i] = (due_check){unit, value_in(now, unit, UNIT_HEIGHT), NULL};
    }
    qsort(waiting, count, sizeof *waiting, compare_turns);
    for (size_t i = 0; i < count; i++) {
        PASS(list_due_of(memory, now, waiting[i].unit, out));
    }
    return list_due_of(memory, now, 0, out);
}

const char *next_reason(const position *now, due_check due, size_t *place) {
    const saved_form *form = form_of(now, due.unit);
    while (*place < form->slots.count) {
        const saved_slot *saved = &form->slots.items[(*place)++];
        if (saved->reason && saved->check == due.check && value_in(now, due.unit, saved->slot)) {
            return saved->reason;
        }
    }
    return NULL;
}

bool is_always_cancelled(const model_rule *check) {
    for (size_t i = 0; i < check->family->before.count; i++) {
        const model_rule *block = check->family->before.items[i];
        bool applies = !block->owner || (check->owner && kind_takes_on(check->owner, block->owner));
        for (size_t at = 0; applies && at < block->body.count; at++) {
            const model_statement *next = block->body.items[at];
            if (next->tag == STATEMENT_CANCEL) {
                return true;
            }
            applies = !next->body.count && !next->otherwise.count; /* A branch or a loop might return first. */
        }
    }
    return false;
}

bool is_for_players(const model *rules, const model_rule *check, const model_kind *kind) {
    if (is_always_cancelled(check)) {
        return false;
    }
    for (size_t i = 0; i < rules->results.count; i++) {
        const model_rule *subject = rules->results.items[i]->subject;
        if (subject && subject->family == check->family) {
            return true;
        }
    }
    for (size_t i = 0; i < rules->triggers.count; i++) {
        const model_trigger *trigger = rules->triggers.items[i];
        if (trigger->check->family == check->family &&
            (kind && trigger->owner ? kind_takes_on(kind, trigger->owner) : !kind && !trigger->owner)) {
            return true;
        }
    }
    return check->family->before.count || check->family->after.count;
}

status try_function(machine *vm, int32_t entry, word unit, word *out) {
    rehearsal trial;
    rehearsal_begin(&trial, vm);
    run_status result = machine_call(vm, entry, &unit, out);
    rehearsal_end(&trial);
    return result == RUN_DONE || result == RUN_NO_MEMORY ? run_as_status(result) : STATUS_FAULT;
}

status field_now(position *now, word unit, const model_field *field, word *out) {
    if (field_is_stored(field)) {
        *out = stored_value(now, unit, field);
        return STATUS_DONE;
    }
    return try_function(now->vm, entries_of(now, field)->get, unit, out);
}

status list_broken(arena *memory, machine *vm, word unit, text_list *out) {
    const rule_list *requirements = &vm->code->rules->requirements;
    for (size_t i = 0; i < requirements->count; i++) {
        const model_rule *rule = requirements->items[i];
        word holds = true;
        if (unit ? rule->owner && kind_takes_on(unit_kind(vm, unit), rule->owner) : !rule->owner) {
            status result = try_function(vm, vm->code->entries.rules[rule->index].call, unit, &holds);
            PASS(allocated(result != STATUS_NO_MEMORY));
            PASS(allocated((result == STATUS_DONE && holds) || ARENA_PUSH(memory, out, rule->label)));
        }
    }
    return STATUS_DONE;
}

const char *side_of(const position *now, word unit) {
    for (; unit && !is_removed(now, unit); unit = value_in(now, unit, UNIT_PARENT)) {
        const saved_form *form = form_of(now, unit);
        if (form && form->side) {
            return form->side->type.scale->values.items[stored_value(now, unit, form->side)].label;
        }
    }
    return "";
}

bool unit_is_under(const machine *vm, word unit, word top) {
    while (unit && (unit = vm->state.cells.items[world_cell(&vm->state, unit, UNIT_PARENT)]) != top) {
    }
    return unit;
}

void put_field_value(const position *now, model_type type, word value, buffer *out) {
    put_value_as(now->vm, type, value, AS_TYPED, out);
}

word next_in_army(const position *now, word unit, size_t *depth) {
    if (unit && value_in(now, unit, UNIT_FIRST_CHILD)) {
        ++*depth;
        return value_in(now, unit, UNIT_FIRST_CHILD);
    }
    for (; unit && value_in(now, unit, UNIT_PARENT); unit = value_in(now, unit, UNIT_PARENT), --*depth) {
        if (value_in(now, unit, UNIT_NEXT_SIBLING)) {
            return value_in(now, unit, UNIT_NEXT_SIBLING);
        }
    }
    while (++unit <= unit_count(now)) {
        if (!is_removed(now, unit) && !value_in(now, unit, UNIT_PARENT)) {
            return unit;
        }
    }
    return 0;
}
