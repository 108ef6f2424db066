/* Taking a check: its reasons, `before`, the roll, `after`, the result's action, and word to the parent.
 * Each function here has the unit, or 0, in register 0, and then the check's parameters. */
#include "lang/compile/play/taking.h"
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"
#include "lang/compile/kinds.h"
#include "lang/compile/play/asked.h"
#include "lang/compile/play/triggers.h"
#include "lang/compile/play/turns.h"

word answer_hook_applies(const void *hook, const model_kind *kind) {
    const hook_of *of = hook;
    return hook_applies(of->rule, of->subject, kind);
}

static unit_view taker_of(const model_rule *check) {
    return (unit_view){.unit = 0, .base = check->owner, .version = check, .may_be_game = !check->owner};
}

static bool can_be_taken(const model_rule *check) {
    return check->family && rule_is(check->tag, SORT_TAKEN);
}

static bool may_follow(const model_rule *result, const model_rule *check) {
    return type_same(result->value_type, type_as_outcome(check->result)) &&
           (!result->subject || result->subject->family == check->family);
}

static bool has_results(const compiler *c, const model_rule *check, bool that_become) {
    for (size_t i = 0; i < c->rules->results.count; i++) {
        const model_rule *result = c->rules->results.items[i];
        if (may_follow(result, check) && (!that_become || c->facts[result->index].becomes)) {
            return true;
        }
    }
    return false;
}

/* The type of this check's outcomes, as the first trigger that watches subordinates for one has it, or NULL. */
static const model_type *reported_as(const compiler *c, const model_rule *check) {
    model_type outcome = type_as_outcome(check->result);
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        const model_trigger *trigger = c->rules->triggers.items[i];
        if (trigger->tag == TRIGGER_ON_SUBORDINATE && type_same(trigger->value_type, outcome)) {
            return &trigger->value_type;
        }
    }
    return NULL;
}

bool is_only_rolled(const compiler *c, const model_rule *check) {
    const model_family *family = check->family;
    return !can_be_taken(check) ||
           !(family->before.count || family->after.count || c->unit_dues[family->index] ||
             c->game_dues[family->index] || has_results(c, check, false) || reported_as(c, check));
}

void set_if_present(compiler *c, int32_t game_slot, int32_t held) {
    if (game_slot != NO_SLOT) {
        emit_store(c, THE_GAME, game_slot, held);
    }
}

/* One check may be taken within another. Gives the first of the registers that hold the outer one's reasons. */
static int32_t save_reasons(compiler *c) {
    int32_t first = c->now.top;
    for (size_t i = 0; i < c->rules->reasons.count; i++) {
        if (c->passing.because[i] != NO_SLOT) {
            emit_load(c, ANY_REGISTER, THE_GAME, c->passing.because[i]);
            emit_store(c, THE_GAME, c->passing.because[i], ZERO);
        }
    }
    return first;
}

static void restore_reasons(compiler *c, int32_t held) {
    for (size_t i = 0; i < c->rules->reasons.count; i++) {
        if (c->passing.because[i] != NO_SLOT) {
            set_if_present(c, c->passing.because[i], held++);
        }
    }
}

static void note_check(compiler *c, note_tag tag, const model_rule *check, int32_t value) {
    c->where = check->where;
    note made = {
        .tag = tag, .label = check->label, .ref = check->ref, .rule = check, .type = type_as_outcome(check->result)};
    emit_note(c, made, 0, value);
}

static void clear_due(compiler *c, const model_rule *check, const due_check *due, int32_t holder) {
    int32_t waiting = new_register(c);
    label heard = open_if_listening(c);
    for (size_t i = 0; i < due->reasons.count; i++) {
        reason_slot reason = due->reasons.items[i];
        label not_this = open_if(c, emit_load(c, waiting, holder, reason.slot), true);
        emit_note(c, (note){.tag = NOTE_REASON, .label = c->rules->reasons.items[reason.reason], .rule = check}, 0,
                  ZERO);
        place_label(c, not_this);
    }
    place_label(c, heard);
    for (size_t i = 0; i < due->reasons.count; i++) {
        emit_store(c, holder, due->reasons.items[i].slot, ZERO);
    }
    emit_store(c, holder, due->due, ZERO);
    if (due->urgent != NO_SLOT) {
        emit_store(c, holder, due->urgent, ZERO);
    }
}

static void use_up_reasons_of(compiler *c, const model_rule *check, const due_check *due) {
    int32_t top = c->now.top;
    int32_t holder = due->of_game ? THE_GAME : 0;
    label end = open_if(c, check->owner ? ONE : 0, !due->of_game);
    for (size_t i = 0; i < due->reasons.count; i++) {
        reason_slot reason = due->reasons.items[i];
        if (c->passing.because[reason.reason] != NO_SLOT) {
            emit_store(c, THE_GAME, c->passing.because[reason.reason], emit_load(c, ANY_REGISTER, holder, reason.slot));
        }
    }
    clear_due(c, check, due, holder);
    place_label(c, end);
    c->now.top = top;
}

static void use_up_reasons(compiler *c, const model_rule *check) {
    if (c->unit_dues[check->family->index]) {
        use_up_reasons_of(c, check, c->unit_dues[check->family->index]);
    }
    if (c->game_dues[check->family->index] && !check->owner) {
        use_up_reasons_of(c, check, c->game_dues[check->family->index]);
    }
}

/* Whether any of these blocks can come to a chance() or a mean(). */
static bool reach_odds(compiler *c, const rule_list *hooks) {
    bool *seen = c->has_odds && hooks->count ? arena_array(&c->scratch, c->rules->rules.count, sizeof *seen) : NULL;
    LIST(const rule_list *) waiting = {0};
    bool found = false;
    if (seen) {
        APPEND(c, &waiting, hooks);
    }
    while (waiting.count && !found) {
        const rule_list *next = waiting.items[--waiting.count];
        for (size_t i = 0; i < next->count; i++) {
            const model_rule *rule = next->items[i];
            found |= c->facts[rule->index].has_odds;
            if (!seen[rule->index]) {
                seen[rule->index] = APPEND(c, &waiting, &rule->calls);
            }
        }
    }
    LIST_FREE(&waiting);
    return found;
}

static void run_after(compiler *c, const model_rule *check, int32_t outcome) {
    const rule_list *hooks = &check->family->after;
    bool held = reach_odds(c, hooks);
    if (held) {
        emit_instruction(c, (instruction){.op = OP_HOLD});
    }
    for (size_t i = 0; i < hooks->count; i++) {
        const model_rule *hook = hooks->items[i];
        label end;
        if (open_for_kinds(c, taker_of(check), answer_hook_applies, &(hook_of){hook, check}, &end)) {
            size_t base = c->operands.count;
            for (size_t argument = !hook->owner; argument <= check->parameter_count; argument++) {
                push_operand(c, (int32_t)argument);
            }
            push_operand(c, outcome);
            emit_call_pushed(c, ANY_REGISTER, function_for(c, FUNCTION_RULE, hook), base);
            place_label(c, end);
        }
    }
    if (held) {
        emit_instruction(c, (instruction){.op = OP_RELEASE});
    }
}

/* Leaves in `outcome` the result that was acted on last. */
static void act_on(compiler *c, const model_rule *check, int32_t outcome) {
    int32_t act = function_for(c, FUNCTION_ACT, check);
    if (has_results(c, check, true)) {
        loop_labels loop = open_while(c);
        int32_t became = emit_call(c, act, 2, (int32_t[]){0, outcome});
        emit_jump_when(c, became, false, loop.end, loop.end);
        emit_operation(c, OP_SUBTRACT, outcome, became, emit_operation(c, OP_LESS, ANY_REGISTER, ZERO, became));
        note_check(c, NOTE_BECOME, check, outcome);
        close_loop(c, loop);
    } else {
        emit_call(c, act, 2, (int32_t[]){0, outcome});
    }
}

static int32_t roll_check(compiler *c, const model_rule *check) {
    emit_checklist(c, check);
    int32_t outcome = emit_rule_call(c, check, 0, 1);
    note_check(c, NOTE_OUTCOME, check, outcome);
    return outcome;
}

static void follow_roll(compiler *c, const model_rule *check, int32_t outcome) {
    run_after(c, check, outcome);
    if (has_results(c, check, false)) {
        act_on(c, check, outcome);
    }
}

void compile_roll(compiler *c, const model_rule *check) {
    if (can_be_taken(check) || !check->changes) {
        note_check(c, NOTE_TAKING, check, ZERO);
    }
    int32_t outcome = roll_check(c, check);
    if (!is_only_rolled(c, check)) {
        emit_store(c, THE_GAME, c->passing.only_rolling, ONE);
        int32_t acting = begin_acting(c);
        follow_roll(c, check, copy_of(c, outcome));
        end_acting(c, acting);
        emit_store(c, THE_GAME, c->passing.only_rolling, ZERO);
    }
    emit_return(c, outcome);
}

static void run_before(compiler *c, const model_rule *check, label cancelled, label join) {
    const rule_list *hooks = &check->family->before;
    for (size_t i = 0; i < hooks->count; i++) {
        int32_t top = c->now.top;
        int32_t applies = by_kind(c, taker_of(check), answer_hook_applies, &(hook_of){hooks->items[i], check});
        if (applies != ZERO) {
            label next = new_label(c);
            emit_jump_when(c, applies, false, next, join);
            emit_jump_when(c, emit_rule_call(c, hooks->items[i], 0, 1), true, cancelled, join);
            place_label(c, next);
        }
        c->now.top = top;
    }
}

static void report_to_parent(compiler *c, const model_rule *check, int32_t outcome, int32_t urgent) {
    const model_type *type = reported_as(c, check);
    if (type) {
        label end = open_if(c, check->owner ? ONE : 0, true);
        note_urgent(c, urgent, emit_call(c, function_for(c, FUNCTION_REPORT, type), 2, (int32_t[]){0, outcome}));
        place_label(c, end);
    }
}

void compile_taking(compiler *c, const model_rule *check) {
    int32_t urgent = new_urgent_flag(c);
    int32_t acting = begin_acting(c);
    int32_t reasons = save_reasons(c);
    note_check(c, NOTE_TAKING, check, ZERO);
    use_up_reasons(c, check);
    if (c->has_odds) { /* It may be taken in another check's `after`, whose throw is nothing to it. */
        emit_instruction(c, (instruction){.op = OP_HOLD, .b = true});
    }

    label cancelled = new_label(c);
    label end = new_label(c);
    run_before(c, check, cancelled, end);
    int32_t outcome = roll_check(c, check);
    follow_roll(c, check, outcome);
    report_to_parent(c, check, outcome, urgent);
    if (check->family->before.count) {
        emit_jump(c, end);
        place_label(c, cancelled);
        note_check(c, NOTE_CANCELLED, check, ZERO);
    }
    place_label(c, end);

    if (c->has_odds) {
        emit_instruction(c, (instruction){.op = OP_RELEASE});
    }
    restore_reasons(c, reasons);
    end_acting(c, acting);
    emit_poll(c, urgent);
    emit_return(c, urgent);
}

void compile_take(compiler *c, const model_rule *check) {
    label end = open_if(c, emit_load(c, ANY_REGISTER, THE_GAME, c->passing.only_rolling), false);
    take_urgent_if(c, emit_call_with_own(c, function_for(c, FUNCTION_TAKING, check)));
    place_label(c, end);
}

/* (unit) */
void compile_take_due(compiler *c, const model_rule *check) {
    size_t base = c->operands.count;
    push_operand(c, 0);
    for (size_t i = 0; i < check->parameter_count; i++) {
        const model_local *parameter = &check->locals.items[i];
        int32_t value = emit_default(c, &parameter->initial, 0);
        c->where = parameter->where;
        emit_range_check(c, value, parameter->type, parameter->name);
        push_operand(c, value);
    }
    emit_return(c, emit_call_pushed(c, ANY_REGISTER, function_for(c, FUNCTION_TAKING, check), base));
}

typedef struct {
    const model *rules;
    const model_rule *check, *result;
} result_of;

static word answer_result_acts(const void *about, const model_kind *kind) {
    const result_of *of = about;
    return model_result_for(of->rules, of->check, kind, of->result->value) == of->result;
}

/* (unit, outcome) */
void compile_act(compiler *c, const model_rule *check) {
    for (size_t i = 0; i < c->rules->results.count; i++) {
        const model_rule *result = c->rules->results.items[i];
        int32_t top = c->now.top;
        label end;
        if (may_follow(result, check) &&
            open_for_kinds(c, taker_of(check), answer_result_acts, &(result_of){c->rules, check, result}, &end)) {
            emit_jump_when(c, emit_operation(c, OP_EQUAL, ANY_REGISTER, 1, constant(c, result->value)), false, end,
                           end);
            emit_return(c, emit_rule_call(c, result, 0, 0));
            place_label(c, end);
        }
        c->now.top = top;
    }
}
