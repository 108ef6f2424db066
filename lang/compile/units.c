/* Making units and the game, naming them, and putting their fields back to their defaults. */
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/fields.h"
#include "lang/compile/kinds.h"
#include "lang/compile/play/dirty.h"
#include "lang/compile/statements.h"

static const field_list *setup_of(const compiler *c, const model_kind *kind) {
    return kind ? &kind->setup : &c->rules->game_setup;
}

static bool is_given(const model_expr *making, const model_field *field) {
    for (size_t i = 0; making && i < making->count; i++) {
        if (making->fields[i]->first == field->first) {
            return true;
        }
    }
    return false;
}

static void work_out_defaults(compiler *c, const model_kind *kind, const model_expr *making, int32_t unit) {
    const field_list *setup = setup_of(c, kind);
    for (size_t i = 0; i < setup->count; i++) {
        if (setup->items[i]->initial.rule && !is_given(making, setup->items[i])) {
            emit_call(c, function_for(c, FUNCTION_RESET_FIELD, setup->items[i]), 1, &unit);
        }
    }
}

int32_t evaluate_new(compiler *c, const model_expr *expr, int32_t to) {
    size_t base = c->operands.count;
    for (size_t i = 0; i < expr->count; i++) {
        push_operand(c, value_of(c, expr->operands[i]));
    }
    c->where = expr->where;
    int32_t unit = emit_call(c, function_for(c, FUNCTION_CREATE, expr->type.kind), 0, NULL);
    for (size_t i = 0; i < expr->count && !c->failed; i++) {
        c->where = expr->operands[i]->where;
        set_field(c, expr->fields[i], unit, c->operands.items[base + i]);
    }
    c->operands.count = base;
    c->where = expr->where;
    work_out_defaults(c, expr->type.kind, expr, unit);
    /* Within an event, other units may have been marked dirty by changes that must still fire their triggers. */
    if (c->has_when && is_playing(c)) {
        emit_run(c, FUNCTION_SETTLE);
    } else if (c->passing.dirty != NO_SLOT) {
        emit_call(c, function_for(c, FUNCTION_POLL_UNIT, NULL), 2, (int32_t[]){unit, ZERO});
    }
    emit_move(c, to, unit);
    return to;
}

void compile_create(compiler *c, const model_kind *kind) {
    int32_t unit = kind ? new_register(c) : THE_GAME;
    if (kind) {
        emit_instruction(c, (instruction){.op = OP_NEW_UNIT, .a = unit, .b = (int32_t)kind->index});
    } else {
        emit_store(c, unit, entries_of(c, c->rules->turn)->slot, ONE);
        emit_store(c, unit, entries_of(c, c->rules->battle)->slot, ONE);
    }
    const field_list *setup = setup_of(c, kind);
    for (size_t i = 0; i < setup->count; i++) {
        const model_field *field = setup->items[i];
        if (!field->initial.rule && field->initial.value) {
            put_field(c, field, unit, constant(c, field->initial.value));
        }
    }
    bool watches = (kind ? c->passing.dirty : c->passing.game_dirty) != NO_SLOT;
    mark_dirty(c, (kind ? c->unit_watchers : 0) | (unsigned)watches << (kind ? WATCHER_SELF : WATCHER_GAME), unit);
    emit_return(c, kind ? unit : ZERO);
}

bool field_resets(const model_field *field, field_reset when) {
    return field->reset == when || field->first->timed;
}

bool trigger_resets(const model_trigger *trigger, const model_kind *kind, field_reset when) {
    return trigger->once && (trigger->each_turn || when == RESET_EACH_BATTLE) &&
           (trigger->owner ? answer_takes_on(trigger->owner, kind) : !kind);
}

/* Goes on to `kept` unless the field goes back now. A timer holds off `each turn`, and the end of a battle ends it. */
static void count_down(compiler *c, const model_field *field, int32_t unit, field_reset when, label kept) {
    int32_t timer = entries_of(c, field)->timer;
    int32_t turns = emit_load(c, ANY_REGISTER, unit, timer);
    emit_jump_when(c, field->reset == when ? ONE : turns, false, kept, kept);
    if (when == RESET_EACH_TURN) {
        emit_store(c, unit, timer, emit_operation(c, OP_SUBTRACT, turns, turns, ONE));
        emit_jump_when(c, emit_operation(c, OP_LESS, turns, ZERO, turns), true, kept, kept);
    }
}

/* It marks nobody dirty: its caller marks everyone at once. */
void compile_reset(compiler *c, const model_kind *kind) {
    field_reset when = (field_reset)c->compiling.variant;
    const field_list *setup = setup_of(c, kind);
    int32_t unit = kind ? 0 : THE_GAME;
    for (size_t i = 0; i < setup->count; i++) {
        const model_field *field = setup->items[i];
        int32_t top = c->now.top;
        if (field_resets(field, when)) {
            label end = new_label(c);
            c->where = field->where;
            if (field->first->timed) {
                count_down(c, field, unit, when, end);
            }
            put_field(c, field, unit, emit_default(c, &field->initial, 0));
            place_label(c, end);
        }
        c->now.top = top;
    }
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        if (trigger_resets(c->rules->triggers.items[i], kind, when)) {
            emit_store(c, unit, c->triggers[i].once, ZERO);
        }
    }
}

/* A unit that was given no name goes by its kind, and by its number too if it is not alone. */
void compile_name(compiler *c) {
    label some = open_if(c, 0, false);
    emit_return(c, text_constant(c, "none"));
    place_label(c, some);
    int32_t name = emit_load(c, ANY_REGISTER, 0, entries_of(c, c->rules->name_field)->slot);
    label unnamed = open_if(c, name, true);
    emit_return(c, name);
    place_label(c, unnamed);

    emit_load(c, name, 0, UNIT_KIND);
    for (size_t i = 0; i < c->rules->kinds.count; i++) {
        word kind_name = constant_value(c, text_constant(c, c->rules->kinds.items[i]->label));
        add_arm(c, (lookup_arm){.from = (word)i + 1, .gives = kind_name});
    }
    int32_t kind = emit_lookup(c, name, name, (lookup){0});
    int32_t alone = emit_load(c, ANY_REGISTER, THE_GAME, GAME_UNIT_COUNT);
    label numbered = open_if(c, emit_operation(c, OP_EQUAL, alone, alone, ONE), true);
    emit_return(c, kind);
    place_label(c, numbered);

    size_t base = c->operands.count;
    push_operand(c, kind);
    push_operand(c, text_constant(c, " "));
    push_operand(c, emit_text(c, alone, 0, (model_type){.tag = TYPE_NUMBER}));
    emit_instruction(c, (instruction){.op = OP_JOIN, .a = name, .b = pop_list(c, base)});
    emit_return(c, name);
}

void compile_begin(compiler *c) {
    emit_run(c, FUNCTION_CREATE);
    work_out_defaults(c, NULL, NULL, ZERO);
    emit_run(c, FUNCTION_SETTLE);
}
