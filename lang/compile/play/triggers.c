/* Events, and what makes a check due.
 *
 * Whoever fires a `now` trigger sees to its check. So these functions say, in a register or by what they give,
 * whether they fired one, and an event within a result does not take checks that were already waiting their turn. */
#include "lang/compile/play/triggers.h"
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"
#include "lang/compile/kinds.h"
#include "lang/compile/loops.h"
#include "lang/compile/play/asked.h"
#include "lang/compile/play/taking.h"
#include "lang/compile/play/turns.h"

int32_t new_urgent_flag(compiler *c) {
    return c->has_urgent ? copy_of(c, ZERO) : ZERO;
}

void note_urgent(compiler *c, int32_t urgent, int32_t more) {
    if (c->has_urgent) {
        emit_operation(c, OP_MAX, urgent, urgent, more);
    }
}

void take_urgent_if(compiler *c, int32_t urgent) {
    if (c->has_urgent) {
        label end = open_if(c, urgent, true);
        emit_run(c, FUNCTION_TAKE_URGENT);
        place_label(c, end);
    }
}

void emit_poll(compiler *c, int32_t urgent) {
    if (c->has_when) {
        note_urgent(c, urgent, emit_call(c, function_for(c, FUNCTION_POLL, NULL), 1, (int32_t[]){ONE}));
    }
}

static void fire(compiler *c, const model_trigger *trigger, int32_t unit, int32_t urgent) {
    const trigger_slots *slots = &c->triggers[trigger->index];
    int32_t holder = trigger->owner ? unit : THE_GAME;
    label spent = open_if(c, trigger->once ? emit_load(c, ANY_REGISTER, holder, slots->once) : ZERO, false);
    if (trigger->once) {
        emit_store(c, holder, slots->once, ONE);
    }
    emit_store(c, holder, slots->check->due, ONE);
    emit_store(c, holder, slots->reason, ONE);
    if (trigger->now) {
        emit_store(c, holder, slots->check->urgent, ONE);
        emit_move(c, urgent, ONE);
    }
    place_label(c, spent);
}

/* The event's arguments, if it has any, start at register 1. */
static void fire_if_met(compiler *c, const model_trigger *trigger, unit_view who, int32_t urgent) {
    int32_t top = c->now.top;
    label other_kind = new_label(c);
    c->where = trigger->where;
    if (trigger->owner && !open_for_kinds(c, who, answer_takes_on, trigger->owner, &other_kind)) {
        return;
    }
    label unmet = open_if(c, trigger->condition ? emit_rule_call(c, trigger->condition, who.unit, 1) : ONE, true);
    fire(c, trigger, who.unit, urgent);
    place_label(c, unmet);
    place_label(c, other_kind);
    c->now.top = top;
}

static bool waits_for(const model_trigger *trigger, const model_rule *event) {
    return trigger->tag == TRIGGER_ON_EVENT && trigger->event->family == event->family &&
           !trigger->event->owner == !event->owner;
}

static void run_hook(compiler *c, const model_rule *hook, const model_rule *event, unit_view who) {
    int32_t top = c->now.top;
    label end;
    if (open_for_kinds(c, who, answer_hook_applies, &(hook_of){hook, event}, &end)) {
        emit_rule_call(c, hook, who.unit, 1);
        place_label(c, end);
    }
    c->now.top = top;
}

static void follow_units_event(compiler *c, const model_rule *event, int32_t urgent) {
    unit_view who = {.unit = 0, .base = event->owner, .version = event};
    for (size_t i = 0; i < event->family->after.count; i++) {
        run_hook(c, event->family->after.items[i], event, who);
    }
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        if (waits_for(c->rules->triggers.items[i], event)) {
            fire_if_met(c, c->rules->triggers.items[i], who, urgent);
        }
    }
}

static unit_view each_of(running_loop units) {
    return (unit_view){.unit = units.counter, .may_be_removed = true};
}

/* Blocks that stand together run together for each unit, in roster order. Gives the place of the next block. */
static size_t run_hooks_for_each_unit(compiler *c, const model_rule *event, size_t first) {
    const rule_list *hooks = &event->family->after;
    running_loop units = open_every_unit(c);
    for (; first < hooks->count && hooks->items[first]->owner; first++) {
        run_hook(c, hooks->items[first], event, each_of(units));
    }
    end_loop(c, units);
    return first;
}

static void follow_games_event(compiler *c, const model_rule *event, int32_t urgent) {
    const rule_list *hooks = &event->family->after;
    for (size_t i = 0; i < hooks->count;) {
        const model_rule *hook = hooks->items[i];
        if (hook->owner) {
            i = run_hooks_for_each_unit(c, event, i);
            continue;
        }
        if (hook_applies(hook, event, NULL)) {
            emit_rule_call(c, hook, ZERO, 1);
        }
        i++;
    }
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        const model_trigger *trigger = c->rules->triggers.items[i];
        if (waits_for(trigger, event) && trigger->owner) {
            running_loop units = open_every_unit(c);
            fire_if_met(c, trigger, each_of(units), urgent);
            end_loop(c, units);
        } else if (waits_for(trigger, event)) {
            fire_if_met(c, trigger, (unit_view){.unit = ZERO}, urgent);
        }
    }
}

void compile_raise(compiler *c, const model_rule *event) {
    int32_t acting = begin_acting(c);
    if (event->body.count) {
        emit_rule_call(c, event, 0, 1);
    }
    int32_t urgent = new_urgent_flag(c);
    if (event->owner) {
        follow_units_event(c, event, urgent);
    } else {
        follow_games_event(c, event, urgent);
    }
    end_acting(c, acting);
    emit_poll(c, urgent);
    take_urgent_if(c, urgent);
}

/* (unit, the result that it acted on) */
void compile_report(compiler *c, const model_type *type) {
    int32_t urgent = new_urgent_flag(c);
    int32_t parent = emit_load(c, ANY_REGISTER, 0, UNIT_PARENT);
    label end = open_if(c, parent, true);
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        const model_trigger *trigger = c->rules->triggers.items[i];
        int32_t top = c->now.top;
        label other_kind;
        if (trigger->tag == TRIGGER_ON_SUBORDINATE && type_same(trigger->value_type, *type) &&
            open_for_kinds(c, (unit_view){.unit = 0}, answer_takes_on, trigger->owner->subordinates->type.kind,
                           &other_kind)) {
            label other_value =
                open_if(c, emit_operation(c, OP_EQUAL, ANY_REGISTER, 1, constant(c, trigger->value)), true);
            fire_if_met(c, trigger, (unit_view){.unit = parent}, urgent);
            place_label(c, other_value);
            place_label(c, other_kind);
        }
        c->now.top = top;
    }
    place_label(c, end);
    emit_return(c, urgent);
}

static void poll_condition(compiler *c, const model_trigger *trigger, int32_t firing, int32_t urgent) {
    int32_t top = c->now.top;
    int32_t holder = trigger->owner ? 0 : THE_GAME;
    int32_t at = c->triggers[trigger->index].when;
    set_watching(c, true);
    int32_t holds = emit_rule_call(c, trigger->watched, 0, 0);
    set_watching(c, false);
    int32_t turned = emit_load(c, ANY_REGISTER, holder, at);
    emit_operation(c, OP_LESS, turned, turned, holds);
    emit_store(c, holder, at, holds);
    label end = open_if(c, firing, true);
    emit_jump_when(c, turned, false, end, end);
    if (trigger->condition) {
        emit_jump_when(c, emit_rule_call(c, trigger->condition, 0, 0), false, end, end);
    }
    fire(c, trigger, 0, urgent);
    place_label(c, end);
    c->now.top = top;
}

/* (unit, whether to fire) */
void compile_poll_unit(compiler *c) {
    int32_t urgent = new_urgent_flag(c);
    const model_kind *owner = NULL;
    label end = new_label(c);
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        const model_trigger *trigger = c->rules->triggers.items[i];
        if (trigger->tag != TRIGGER_WHEN || !trigger->owner) {
            continue;
        }
        if (trigger->owner != owner) {
            owner = trigger->owner;
            place_label(c, end);
            open_for_kinds(c, (unit_view){.unit = 0, .may_be_removed = true}, answer_takes_on, owner, &end);
        }
        poll_condition(c, trigger, 1, urgent);
    }
    place_label(c, end);
    emit_return(c, urgent);
}

static label open_if_dirty(compiler *c, int32_t holder, int32_t at) {
    label end = open_if(c, emit_load(c, ANY_REGISTER, holder, at), true);
    emit_store(c, holder, at, ZERO);
    return end;
}

static void poll_units(compiler *c, int32_t urgent) {
    label some = open_if_dirty(c, THE_GAME, c->passing.everyone_dirty);
    running_loop units = open_every_unit(c);
    note_urgent(c, urgent, emit_call(c, function_for(c, FUNCTION_POLL_UNIT, NULL), 2, (int32_t[]){units.counter, 0}));
    end_loop(c, units);
    place_label(c, some);

    int32_t unit = new_register(c);
    loop_labels loop = open_while(c);
    emit_instruction(c, (instruction){.op = OP_NEXT_MARKED, .a = unit, .b = MARK_DIRTY});
    emit_jump_when(c, unit, false, loop.end, loop.end);
    label clean = open_if_dirty(c, unit, c->passing.dirty);
    note_urgent(c, urgent, emit_call(c, function_for(c, FUNCTION_POLL_UNIT, NULL), 2, (int32_t[]){unit, 0}));
    place_label(c, clean);
    close_loop(c, loop);
}

static void poll_game(compiler *c, int32_t urgent) {
    label clean = open_if_dirty(c, THE_GAME, c->passing.game_dirty);
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        const model_trigger *trigger = c->rules->triggers.items[i];
        if (trigger->tag == TRIGGER_WHEN && !trigger->owner) {
            poll_condition(c, trigger, 0, urgent);
        }
    }
    place_label(c, clean);
}

/* (whether to fire) */
void compile_poll(compiler *c) {
    int32_t urgent = new_urgent_flag(c);
    if (c->passing.dirty != NO_SLOT) {
        poll_units(c, urgent);
    }
    if (c->passing.game_dirty != NO_SLOT) {
        poll_game(c, urgent);
    }
    emit_return(c, urgent);
}

void compile_settle(compiler *c) {
    if (c->has_when) {
        emit_call(c, function_for(c, FUNCTION_POLL, NULL), 1, (int32_t[]){ZERO});
    }
}

void compile_after_edit(compiler *c) {
    int32_t urgent = new_urgent_flag(c);
    emit_poll(c, urgent);
    take_urgent_if(c, urgent);
}
