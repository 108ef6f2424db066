/* Reading and setting fields, and making units. */
#include "lang/compile/compiler.h"

static const field_entries *entries_of(const compiler *c, const model_field *field) {
    return &c->code->entries.fields[field->index];
}

static unsigned watchers_of(const compiler *c, const model_field *field) {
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
        return text_of(c, to, unit, expr->unit->type);
    }
    if (field->role == FIELD_DERIVED) {
        size_t base = c->operands.count;
        if (expr->unit) {
            push_operand(c, unit);
        }
        request wanted = {.what = PART_RULE, .subject = field->rule};
        return call_pushed(c, to, version_for(c, wanted, expr->unit ? expr->unit->type.kind : NULL), base);
    }
    ask_if_asked(c, expr, unit);
    return load(c, to, unit, entries_of(c, field)->slot);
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
    int32_t given = load(c, ANY_REGISTER, unit, entries_of(c, field)->given);
    label worked_out = open_if(c, given, true);
    return_value(c, load(c, given, unit, entries_of(c, field)->slot));
    place_label(c, worked_out);
    c->now.top = given;
}

static void put_field(compiler *c, const model_field *field, int32_t unit, int32_t value) {
    if (field->first->timed) {
        store(c, unit, entries_of(c, field)->timer, ZERO);
    }
    if (field->role == FIELD_PARENT) {
        emit_step(c, (instruction){.op = OP_SET_PARENT, .a = value, .b = unit});
        return;
    }
    if (field->role == FIELD_DERIVED) {
        store(c, unit, entries_of(c, field)->given, ONE);
    } else {
        check_range(c, value, field->type, field->name);
    }
    store(c, unit, entries_of(c, field)->slot, value);
}

static void set_field(compiler *c, const model_field *field, int32_t unit, int32_t value) {
    unsigned watchers = watchers_of(c, field);
    int32_t changed = ONE;
    if (field->role == FIELD_PARENT) {
        stir(c, watchers, unit); /* Those whom it leaves. */
    } else if (field->role != FIELD_DERIVED && watchers >= 1U << WATCHER_EVERYONE) {
        /* Such a look is dear, so it is only for a real change. */
        changed = load(c, ANY_REGISTER, unit, entries_of(c, field)->slot);
        operate(c, OP_UNEQUAL, changed, changed, value);
    }
    put_field(c, field, unit, value);
    label end = open_if(c, changed, true);
    stir(c, watchers, unit);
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
    int32_t old = load(c, ANY_REGISTER, unit, entries_of(c, sum->operands[0]->field)->slot);
    if (!c->failed) {
        c->pending.items[c->pending.count - 1].d = ONLY_TO_COUNT;
    }
    int32_t amount = value_of(c, sum->operands[1]);
    c->where = sum->where;
    return arithmetic(c, sum->tag, sum->type, old, old, amount);
}

static void set_for_turns(compiler *c, const model_field *field, int32_t unit, int32_t value, int32_t turns) {
    set_field(c, field, unit, value);
    if (turns != ZERO) {
        store(c, unit, entries_of(c, field)->timer, turns);
    }
    if (is_playing(c) && watchers_of(c, field)) {
        emit_run(c, PART_AFTER_EDIT);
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
    label enough = open_if(c, operate(c, OP_LESS, ANY_REGISTER, turns, ONE), true);
    failure few = {"a field cannot be set for ", " turns: the least is 1", expr->type};
    c->where = expr->where;
    emit_step(c, (instruction){.op = OP_FAIL, .a = turns, .b = add_failure(c, few)});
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
    set_field(c, field, holder_in_entry(field), default_of(c, &field->initial, 0));
}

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
            call_with(c, function_for(c, PART_RESET_FIELD, setup->items[i]), 1, &unit);
        }
    }
}

int32_t evaluate_new(compiler *c, const model_expr *expr, int32_t to) {
    size_t base = c->operands.count;
    for (size_t i = 0; i < expr->count; i++) {
        push_operand(c, value_of(c, expr->operands[i]));
    }
    c->where = expr->where;
    int32_t unit = call_with(c, function_for(c, PART_CREATE, expr->type.kind), 0, NULL);
    for (size_t i = 0; i < expr->count && !c->failed; i++) {
        c->where = expr->operands[i]->where;
        set_field(c, expr->fields[i], unit, c->operands.items[base + i]);
    }
    c->operands.count = base;
    c->where = expr->where;
    work_out_defaults(c, expr->type.kind, expr, unit);
    /* Within an event, other units may have been stirred by changes that must still fire their triggers. */
    if (c->has_when && is_playing(c)) {
        emit_run(c, PART_SETTLE);
    } else if (c->passing.stirred != NO_SLOT) {
        call_with(c, function_for(c, PART_LOOK_AT, NULL), 2, (int32_t[]){unit, ZERO});
    }
    move(c, to, unit);
    return to;
}

void compile_create(compiler *c, const model_kind *kind) {
    int32_t unit = kind ? new_register(c) : THE_GAME;
    if (kind) {
        emit_step(c, (instruction){.op = OP_NEW_UNIT, .a = unit, .b = (int32_t)kind->index});
    } else {
        store(c, unit, entries_of(c, c->rules->turn)->slot, ONE);
        store(c, unit, entries_of(c, c->rules->battle)->slot, ONE);
    }
    const field_list *setup = setup_of(c, kind);
    for (size_t i = 0; i < setup->count; i++) {
        const model_field *field = setup->items[i];
        if (!field->initial.rule && field->initial.value) {
            put_field(c, field, unit, constant(c, field->initial.value));
        }
    }
    bool watches = (kind ? c->passing.stirred : c->passing.game_stirred) != NO_SLOT;
    stir(c, (kind ? c->unit_watchers : 0) | (unsigned)watches << (kind ? WATCHER_SELF : WATCHER_GAME), unit);
    return_value(c, kind ? unit : ZERO);
}

bool field_resets(const model_field *field, field_reset when) {
    return field->reset == when || field->first->timed;
}

bool trigger_resets(const model_trigger *trigger, const model_kind *kind, field_reset when) {
    return trigger->once && (trigger->each_turn || when == RESET_EACH_BATTLE) &&
           (trigger->owner ? answer_takes_on(trigger->owner, kind) : !kind);
}

/* Goes on to `running` unless the field has a timer that runs out now. The end of a battle ends them all. */
static void count_down(compiler *c, int32_t unit, int32_t timer, field_reset when, label running) {
    int32_t turns = load(c, ANY_REGISTER, unit, timer);
    jump_when(c, turns, false, running, running);
    if (when == RESET_EACH_TURN) {
        store(c, unit, timer, operate(c, OP_SUBTRACT, turns, turns, ONE));
        jump_when(c, turns, true, running, running);
    }
}

/* It stirs nobody: its caller stirs everyone at once. */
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
            if (field->reset != when) {
                count_down(c, unit, entries_of(c, field)->timer, when, end);
            }
            put_field(c, field, unit, default_of(c, &field->initial, 0));
            place_label(c, end);
        }
        c->now.top = top;
    }
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        if (trigger_resets(c->rules->triggers.items[i], kind, when)) {
            store(c, unit, c->triggers[i].once, ZERO);
        }
    }
}

/* A unit that was given no name goes by its kind, and by its number too if it is not alone. */
void compile_name(compiler *c) {
    label some = open_if(c, 0, false);
    return_value(c, text_constant(c, "none"));
    place_label(c, some);
    int32_t name = load(c, ANY_REGISTER, 0, entries_of(c, c->rules->name_field)->slot);
    label unnamed = open_if(c, name, true);
    return_value(c, name);
    place_label(c, unnamed);

    load(c, name, 0, UNIT_KIND);
    for (size_t i = 0; i < c->rules->kinds.count; i++) {
        word kind_name = constant_value(c, text_constant(c, c->rules->kinds.items[i]->label));
        add_arm(c, (lookup_arm){.from = (word)i + 1, .gives = kind_name});
    }
    int32_t kind = emit_lookup(c, name, name, (lookup){0});
    int32_t alone = load(c, ANY_REGISTER, THE_GAME, GAME_UNIT_COUNT);
    label numbered = open_if(c, operate(c, OP_EQUAL, alone, alone, ONE), true);
    return_value(c, kind);
    place_label(c, numbered);

    size_t base = c->operands.count;
    push_operand(c, kind);
    push_operand(c, text_constant(c, " "));
    push_operand(c, text_of(c, alone, 0, (model_type){.tag = TYPE_NUMBER}));
    emit_step(c, (instruction){.op = OP_JOIN, .a = name, .b = pop_list(c, base)});
    return_value(c, name);
}

void compile_begin(compiler *c) {
    emit_run(c, PART_CREATE);
    work_out_defaults(c, NULL, NULL, ZERO);
    emit_run(c, PART_SETTLE);
}
