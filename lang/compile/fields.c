/* Reading and setting fields. */
#include "lang/compile/fields.h"
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/kinds.h"
#include "lang/compile/play/asked.h"
#include "lang/compile/play/dirty.h"
#include "lang/compile/statements.h"

const field_entries *entries_of(const compiler *c, const model_field *field) {
    return &c->code->entries.fields[field->index];
}

unsigned watchers_of(const compiler *c, const model_field *field) {
    return field->role == FIELD_PARENT ? c->parent_watchers : c->watchers[field->first->index];
}

static int32_t holder_of(compiler *c, const model_expr *field) {
    return field->unit ? unit_of(c, field->unit) : THE_GAME;
}

int32_t evaluate_field(compiler *c, const model_expr *expr, int32_t to) {
    const model_field *field = expr->field;
    int32_t unit = holder_of(c, expr);
    c->where = expr->where;
    if (field->role == FIELD_NAME) {
        return emit_text(c, to, unit, expr->unit->type);
    }
    if (field->role == FIELD_DERIVED) {
        size_t base = c->operands.count;
        if (expr->unit) {
            push_operand(c, unit);
        }
        request wanted = {.what = FUNCTION_RULE, .subject = field->rule};
        return emit_call_pushed(c, to, version_for(c, wanted, expr->unit ? expr->unit->type.kind : NULL), base);
    }
    ask_if_asked(c, expr, unit);
    return emit_load(c, to, unit, entries_of(c, field)->slot);
}

int32_t evaluate_pick(compiler *c, const model_expr *expr, int32_t to) {
    label end;
    label arm = open_switch(c, value_of(c, expr->operands[0]), place_count(expr), &end);
    for (size_t i = 0; i < place_count(expr); i++) {
        open_arm(c, arm, i, end);
        into_by(c, evaluate_expr, place_at(expr, i), to);
    }
    place_label(c, end);
    return to;
}

void return_if_given(compiler *c, const model_field *field) {
    int32_t unit = field->owner ? c->now.self : THE_GAME;
    int32_t given = emit_load(c, ANY_REGISTER, unit, entries_of(c, field)->given);
    label worked_out = open_if(c, given, true);
    emit_return(c, emit_load(c, given, unit, entries_of(c, field)->slot));
    place_label(c, worked_out);
    c->now.top = given;
}

void put_field(compiler *c, const model_field *field, int32_t unit, int32_t value) {
    if (field->first->timed) {
        emit_store(c, unit, entries_of(c, field)->timer, ZERO);
    }
    if (field->role == FIELD_PARENT) {
        emit_instruction(c, (instruction){.op = OP_SET_PARENT, .a = value, .b = unit});
        return;
    }
    if (field->role == FIELD_DERIVED) {
        emit_store(c, unit, entries_of(c, field)->given, ONE);
    } else {
        emit_range_check(c, value, field->type, field->name);
    }
    emit_store(c, unit, entries_of(c, field)->slot, value);
}

void set_field(compiler *c, const model_field *field, int32_t unit, int32_t value) {
    unsigned watchers = watchers_of(c, field);
    int32_t changed = ONE;
    if (field->role == FIELD_PARENT) {
        mark_dirty(c, watchers, unit); /* Those whom it leaves. */
    } else if (field->role != FIELD_DERIVED && (watchers & (1U << WATCHER_EVERYONE | 1U << WATCHER_GAME))) {
        /* To poll them all is dear, so it is only for a real change. */
        changed = emit_load(c, ANY_REGISTER, unit, entries_of(c, field)->slot);
        emit_operation(c, OP_UNEQUAL, changed, changed, value);
    }
    put_field(c, field, unit, value);
    label end = open_if(c, changed, true);
    mark_dirty(c, watchers, unit);
    place_label(c, end);
}

static bool is_same_holder(const model_expr *a, const model_expr *b) {
    return a == b ||
           (a && b && a->tag == b->tag && (a->tag == EXPR_SELF || (a->tag == EXPR_LOCAL && a->local == b->local)));
}

/* Whether it is a `+=` or `-=` that cannot go out of range. */
static bool only_counts(const model_statement *statement) {
    const model_expr *target = statement->target;
    const model_expr *value = statement->value;
    const model_expr *old = value->tag == EXPR_ADD || value->tag == EXPR_SUBTRACT ? value->operands[0] : NULL;
    return old && old->tag == EXPR_FIELD && target->tag == EXPR_FIELD && !old->field->asked &&
           old->field == target->field && is_same_holder(old->unit, target->unit) && old->field->role == FIELD_STORED &&
           !old->field->type.ranged;
}

static int32_t counted_on(compiler *c, const model_expr *sum, int32_t unit) {
    int32_t old = emit_load_to_count(c, unit, entries_of(c, sum->operands[0]->field)->slot);
    int32_t amount = value_of(c, sum->operands[1]);
    c->where = sum->where;
    return emit_arithmetic(c, sum->tag, sum->type, old, old, amount);
}

static void set_for_turns(compiler *c, const model_field *field, int32_t unit, int32_t value, int32_t turns) {
    set_field(c, field, unit, value);
    if (turns != ZERO) {
        emit_store(c, unit, entries_of(c, field)->timer, turns);
    }
    if (is_playing(c) && watchers_of(c, field)) {
        emit_run(c, FUNCTION_AFTER_EDIT);
    }
}

void assign_place(compiler *c, const model_expr *place, int32_t value, int32_t turns) {
    span where = c->where;
    int32_t unit = holder_of(c, place_at(place, 0));
    label end;
    label arm =
        open_switch(c, place->tag == EXPR_PICK ? value_of(c, place->operands[0]) : ZERO, place_count(place), &end);
    for (size_t i = 0; i < place_count(place); i++) {
        int32_t top = c->now.top;
        open_arm(c, arm, i, end);
        c->where = where;
        set_for_turns(c, place_at(place, i)->field, unit, value, turns);
        c->now.top = top;
    }
    place_label(c, end);
}

static int32_t turns_of(compiler *c, const model_expr *expr) {
    int32_t turns = value_of(c, expr);
    label enough = open_if(c, emit_operation(c, OP_LESS, ANY_REGISTER, turns, ONE), true);
    failure few = {"a field cannot be set for ", " turns: the least is 1", expr->type};
    c->where = expr->where;
    emit_failure_with(c, turns, few);
    place_label(c, enough);
    return turns;
}

void assign_field(compiler *c, const model_statement *statement) {
    const model_expr *target = statement->target;
    int32_t unit = target->tag == EXPR_FIELD ? holder_of(c, target) : ZERO;
    int32_t value = only_counts(statement) ? counted_on(c, statement->value, unit) : value_of(c, statement->value);
    int32_t turns = statement->turns ? turns_of(c, statement->turns) : ZERO;
    c->where = statement->where;
    if (target->tag == EXPR_FIELD) {
        set_for_turns(c, target->field, unit, value, turns);
    } else {
        assign_place(c, target, value, turns);
    }
}

static int32_t holder_in_entry(const model_field *field) {
    return field_is_the_games(field) ? THE_GAME : 0;
}

void compile_setter(compiler *c, const model_field *field) {
    set_field(c, field, holder_in_entry(field), 1);
}

void compile_field_reset(compiler *c, const model_field *field) {
    set_field(c, field, holder_in_entry(field), emit_default(c, &field->initial, 0));
}
