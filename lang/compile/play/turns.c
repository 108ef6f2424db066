/* The order in which due checks are taken, and the ends of turns and battles. */
#include "lang/compile/play/turns.h"
#include "lang/compile/emit.h"
#include "lang/compile/fields.h"
#include "lang/compile/kinds.h"
#include "lang/compile/loops.h"
#include "lang/compile/play/dirty.h"
#include "lang/compile/play/taking.h"
#include "lang/compile/play/triggers.h"

static int32_t slot_for(const due_check *check, mark which) {
    return which == MARK_DUE ? check->due : check->urgent;
}

static size_t count_dues(const compiler *c, bool of_game, mark which) {
    size_t count = 0;
    for (size_t i = 0; i < c->dues.count; i++) {
        count += c->dues.items[i]->of_game == of_game && slot_for(c->dues.items[i], which) != NO_SLOT;
    }
    return count;
}

static void take_due(compiler *c, const due_check *check, int32_t unit, mark which) {
    int32_t top = c->now.top;
    const model_family *family = check->family;
    request wanted = {.what = FUNCTION_TAKE_DUE, .subject = family->general};
    if (!check->of_game) {
        wanted.by_kind = family->members.count > 1;
        wanted.subject = family->members.items[0];
    }
    c->where = ((const model_rule *)wanted.subject)->where;
    int32_t urgent = emit_call(c, function_of(c, wanted), 1, &unit);
    if (which == MARK_DUE) {
        take_urgent_if(c, urgent);
    }
    c->now.top = top;
}

static void take_marked_slot(compiler *c, int32_t unit, mark which) {
    bool several = count_dues(c, false, which) > 1;
    int32_t marked = new_register(c);
    int32_t test = new_register(c);
    if (several) {
        emit_instruction(c, (instruction){.op = OP_MARKED_SLOT, .a = marked, .b = unit, .c = (int32_t)which});
    }
    for (size_t i = 0; i < c->dues.count; i++) {
        const due_check *check = c->dues.items[i];
        int32_t at = slot_for(check, which);
        if (!check->of_game && at != NO_SLOT) {
            label next = open_if(c, several ? emit_operation(c, OP_EQUAL, test, marked, constant(c, at)) : ONE, true);
            emit_jump_when(c, emit_load(c, test, unit, at), false, next, next);
            take_due(c, check, unit, which);
            place_label(c, next);
        }
    }
}

static void take_units_checks(compiler *c, mark which) {
    if (!count_dues(c, false, which)) {
        return;
    }
    int32_t unit = new_register(c);
    loop_labels loop = open_while(c);
    emit_instruction(c, (instruction){.op = OP_NEXT_MARKED, .a = unit, .b = (int32_t)which});
    emit_jump_when(c, unit, false, loop.end, loop.end);
    take_marked_slot(c, unit, which);
    close_loop(c, loop);
}

/* Gives whether there was one. */
static int32_t take_one_of_games_checks(compiler *c, mark which) {
    int32_t taken = new_register(c);
    label end = new_label(c);
    for (size_t i = 0; i < c->dues.count; i++) {
        const due_check *check = c->dues.items[i];
        if (check->of_game && slot_for(check, which) != NO_SLOT) {
            label next = new_label(c);
            emit_jump_when(c, emit_load(c, taken, THE_GAME, slot_for(check, which)), false, next, end);
            take_due(c, check, ZERO, which);
            emit_jump(c, end);
            place_label(c, next);
        }
    }
    place_label(c, end);
    return taken;
}

/* The game is above every unit, so each of its own checks waits until no unit has one. */
static void take_all(compiler *c, mark which) {
    if (!count_dues(c, true, which)) {
        take_units_checks(c, which);
        return;
    }
    loop_labels loop = open_while(c);
    take_units_checks(c, which);
    emit_jump_when(c, take_one_of_games_checks(c, which), false, loop.end, loop.end);
    close_loop(c, loop);
}

static void take_all_unless_only_rolling(compiler *c, mark which) {
    label end = open_if(c, emit_load(c, ANY_REGISTER, THE_GAME, c->passing.only_rolling), false);
    take_all(c, which);
    place_label(c, end);
}

void compile_take_urgent(compiler *c) {
    take_all_unless_only_rolling(c, MARK_URGENT);
}

void compile_resolve(compiler *c) {
    take_all_unless_only_rolling(c, MARK_DUE);
}

static word answer_is(const void *wanted, const model_kind *kind) {
    return kind == wanted;
}

static bool kind_resets(const compiler *c, const model_kind *kind, field_reset when) {
    bool resets = false;
    for (size_t i = 0; i < kind->setup.count; i++) {
        resets |= field_resets(kind->setup.items[i], when);
    }
    for (size_t i = 0; !resets && i < c->rules->triggers.count; i++) {
        resets = trigger_resets(c->rules->triggers.items[i], kind, when);
    }
    return resets;
}

static int32_t call_reset(compiler *c, const model_kind *kind, field_reset when, int32_t unit) {
    return emit_call(c, function_of(c, (request){.what = FUNCTION_RESET, .variant = when, .subject = kind}), 1, &unit);
}

static void reset(compiler *c, field_reset when) {
    call_reset(c, NULL, when, ZERO);
    bool any = false;
    for (size_t i = 0; i < c->rules->kinds.count; i++) {
        any |= kind_resets(c, c->rules->kinds.items[i], when);
    }
    if (!any) {
        return;
    }
    running_loop units = open_every_unit(c);
    for (size_t i = 0; i < c->rules->kinds.count; i++) {
        const model_kind *kind = c->rules->kinds.items[i];
        unit_view who = {.unit = units.counter, .may_be_removed = true};
        label end;
        if (kind_resets(c, kind, when) && open_for_kinds(c, who, answer_is, kind, &end)) {
            c->now.top = call_reset(c, kind, when, units.counter);
            place_label(c, end);
        }
    }
    end_loop(c, units);
}

static bool is_reset_watched(const compiler *c, field_reset when) {
    for (size_t i = 0; i < c->rules->fields.count; i++) {
        const model_field *field = c->rules->fields.items[i];
        bool changes = field_resets(field, when) || field->role == FIELD_TURN ||
                       (field->role == FIELD_BATTLE && when == RESET_EACH_BATTLE);
        if (changes && watchers_of(c, field)) {
            return true;
        }
    }
    return false;
}

static void count_on(compiler *c, const model_field *counter) {
    int32_t at = c->code->entries.fields[counter->index].slot;
    int32_t count = emit_load_to_count(c, THE_GAME, at);
    emit_store(c, THE_GAME, at, emit_operation(c, OP_ADD, count, count, ONE));
}

static void poll_after_reset(compiler *c, field_reset when) {
    if (is_reset_watched(c, when)) {
        compile_mark_all_dirty(c);
        compile_after_edit(c);
    }
    set_if_present(c, c->passing.turn_over, ZERO); /* To ask for that while the turn is ending does nothing. */
}

static void raise_built_in(compiler *c, const model_rule *event) {
    emit_call(c, function_for(c, FUNCTION_RAISE, event), 1, (int32_t[]){ZERO});
}

void compile_end_turn(compiler *c) {
    set_if_present(c, c->passing.turn_is_ending, ONE);
    emit_run(c, FUNCTION_RESOLVE);
    raise_built_in(c, c->rules->turn_ends);
    emit_run(c, FUNCTION_RESOLVE);
    reset(c, RESET_EACH_TURN);
    count_on(c, c->rules->turn);
    set_if_present(c, c->passing.turn_is_ending, ZERO);
    poll_after_reset(c, RESET_EACH_TURN);
}

void compile_end_battle(compiler *c) {
    emit_run(c, FUNCTION_END_TURN);
    raise_built_in(c, c->rules->battle_ends);
    reset(c, RESET_EACH_BATTLE);
    emit_store(c, THE_GAME, c->code->entries.fields[c->rules->turn->index].slot, ONE);
    count_on(c, c->rules->battle);
    poll_after_reset(c, RESET_EACH_BATTLE);
}
