/* The commands by which the umpire changes the game directly: add, set, drop and remove. */
#include "interp/game/commands/commands.h"

#include "interp/game/army.h"
#include "interp/game/typed.h"

#include <string.h>

/* `unit` is the one that is to have the name, or 0 for a new one. */
static status claim_name(play *move, const char *typed, word unit, word *out) {
    const char *name;
    word holder;
    PASS(tidy_name(&move->memory, typed, NOWHERE, move->found, &name));
    PASS(unit_called(move->now, name, &holder));
    if (holder && holder != unit) {
        problem_error(move->found, NOWHERE, "there is already a unit called \"%s\"", unit_name(move->now->vm, holder));
        problem_advice(move->found, "another name; one that has spaces goes in quotes");
        return STATUS_FAULT;
    }
    return allocated(store_keep(&move->now->vm->values, name, strlen(name), out) == VALUE_OK);
}

static status set_field(play *move, word unit, const model_field *field, word value) {
    position *now = move->now;
    word arguments[] = {field_is_the_games(field) ? 0 : unit, value};
    if (field->role == FIELD_OPTION && move->changes_game) {
        problem_error(move->found, NOWHERE, "\"%s\" is an option, which is fixed for the whole game", field->name);
        problem_advice(move->found, "choose it at the start: muster new GAME RULES %s", field->name);
        return STATUS_FAULT;
    }
    if (field->role == FIELD_NAME) {
        PASS(claim_name(move, store_bytes(&now->vm->values, value, NULL), unit, &arguments[1]));
    }
    PASS(field->asked ? settle_fact(&move->asking, arguments[0], field) : STATUS_DONE);
    return run_entry(now, entries_of(now, field)->set, arguments);
}

/* `foe.skill=3`, where `foe` is a field. Where it is a parameter, setup_arguments does this. */
static status set_held_field(play *move, word unit, const given_input *given) {
    const model_field *holder = given->what.holder->field;
    word held = 0;
    PASS(allocated(field_now(move->now, field_is_the_games(holder) ? 0 : unit, holder, &held) != STATUS_NO_MEMORY));
    if (!held) {
        problem_error(move->found, NOWHERE, "\"%s\" cannot be set, because \"%s\" is no unit", given->what.name,
                      holder->name);
        problem_advice(move->found, "%s=NAME before it", holder->name);
        return STATUS_FAULT;
    }
    return set_field(move, held, given->what.field, given->value);
}

/* In a command for several units, the game's own fields are set only once. */
status set_given(play *move, word unit, const given_input *given, size_t count, bool *any) {
    for (size_t i = 0; i < count; i++) {
        const model_field *field = given[i].what.field;
        const input *holder = given[i].what.holder;
        if (holder && holder->field) {
            *any = true;
            PASS(set_held_field(move, unit, &given[i]));
        } else if (field && !holder && !(move->game_is_set && field_is_the_games(field))) {
            *any = true;
            PASS(set_field(move, unit, field, given[i].value));
        }
    }
    move->game_is_set = true;
    return STATUS_DONE;
}

status let_triggers_look(play *move) {
    return run_entry(move->now, move->now->book->code->entries.after_edit, NULL);
}

static bool goes_on_naming(const command_word *typed, const saved_form *form) {
    return typed && !strchr(typed->text, '=') && !input_find(&form->inputs, typed->text, strlen(typed->text), "", NULL);
}

static status read_new_name(play *move, const model_kind *kind, const char **out) {
    const command_word *name = next_word(&move->line);
    if (!name || (!name->quoted && *name->text != '=' && strchr(name->text, '='))) {
        return refuse_usage(move, "a new unit needs a name, after its kind");
    }
    const command_word *after = peek_word(&move->line);
    const saved_form *form = rulebook_form(move->now->book, kind);
    PASS(allocated(form));
    if (!name->quoted && goes_on_naming(after, form) && strchr("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", *after->text)) {
        problem_error(move->found, NOWHERE, "a unit of the kind %s has no field \"%s\"", kind->name, after->text);
        buffer whole = {0};
        buffer_put(&whole, name->text);
        while (goes_on_naming(peek_word(&move->line), form)) {
            buffer_format(&whole, " %s", next_word(&move->line)->text);
        }
        problem_advice(move->found, "if that is more of its name, use quotes: \"%s\"", buffer_text(&whole));
        buffer_free(&whole);
        return STATUS_FAULT;
    }
    return tidy_name(&move->memory, name->text, NOWHERE, move->found, out);
}

/* A name that is taken under another parent is told apart by its own: "B Company/1 Platoon". */
static status claim_new_name(play *move, const char *name, given_list *given) {
    word holder;
    PASS(unit_called(move->now, name, &holder));
    for (size_t i = 0; holder && name && i < given->count; i++) {
        word parent = given->items[i].what.field->role == FIELD_PARENT ? given->items[i].value : 0;
        if (parent && parent != value_in(move->now, holder, UNIT_PARENT)) {
            name = arena_format(&move->memory, "%s/%s", unit_name(move->now->vm, parent), name);
        }
    }
    return name ? claim_name(move, name, 0, &given->items[0].value) : STATUS_NO_MEMORY;
}

status add_unit(play *move) {
    const model *rules = move->now->book->rules;
    const command_word *typed = next_word(&move->line);
    const model_kind *kind;
    const char *name = "";
    given_list given = {0};
    PASS(find_kind(rules, typed ? typed->text : "", move->found, &kind));
    PASS(read_new_name(move, kind, &name));
    PASS(allocated(ARENA_PUSH(&move->memory, &given, (given_input){.what = input_of_field(rules->name_field)})));
    PASS(read_inputs(move, NULL, kind, &given));
    PASS(claim_new_name(move, name, &given));
    for (size_t i = 0; i < given.count; i++) {
        const model_field *field = given.items[i].what.field;
        if (field_is_the_games(field)) {
            problem_error(move->found, NOWHERE, "\"%s\" belongs to the whole game, not to a unit", field->name);
            problem_advice(move->found, "leave it out, and then: set %s", field->name);
            return STATUS_FAULT;
        }
    }
    begin_change(move);
    word unit;
    return run_as_status(setup_unit(move->now->vm, kind, given.items, given.count, &unit));
}

/* In `set night`, the word is the game's; in `set night in_cover` it may be the start of "Night Patrol". */
static bool starts_with_unit(play *move) {
    const command_word *first = peek_word(&move->line);
    const saved_form *form = form_of(move->now, 0);
    bool alone = move->line.next + 1 == move->line.words.count;
    if (!form || ((names_unit(move) || names_all(move)) && !alone)) {
        return true;
    }
    return !input_find(&form->inputs, first->text, name_length(first->text), "", NULL) &&
           (!strchr(first->text, '=') || (first->quoted && !alone));
}

static status refuse_missing_unit(play *move) {
    const model *rules = move->now->book->rules;
    const char *typed = peek_word(&move->line)->text;
    const char *name = arena_text(&move->memory, typed, name_length(typed));
    PASS(allocated(name));
    for (size_t i = 0; !model_find_field(rules, NULL, name) && i < rules->kinds.count; i++) {
        if (model_find_field(rules, rules->kinds.items[i], name)) {
            problem_error(move->found, NOWHERE, "\"%s\" belongs to a unit, whose name goes first", name);
            problem_advice(move->found, "set UNIT %s", typed);
            return STATUS_FAULT;
        }
    }
    return STATUS_DONE;
}

static bool has_fields(play *move) {
    const saved_form *form = form_of(move->now, move->unit);
    const saved_form *games = form_of(move->now, 0);
    bool has = form && games;
    for (size_t i = move->line.next; has && i < move->line.words.count; i++) {
        const char *typed = move->line.words.items[i].text;
        const char *name = arena_text(&move->memory, typed, name_length(typed));
        const input *own = input_find(&form->inputs, typed, name_length(typed), "", NULL);
        has = name && (own ? field_is_stored(own->field)
                           : input_find(&games->inputs, name, strlen(name), "", NULL) ||
                                 (i > move->line.next && !means_something(move->now->book->rules, name)));
    }
    return has;
}

static status set_for_one(play *move) {
    given_list given = {0};
    bool any = false;
    PASS(read_inputs(move, NULL, kind_of(move->now, move->unit), &given));
    if (!given.count) {
        return refuse_usage(move, "set which of its fields? \"status UNIT\" lists them");
    }
    return set_given(move, move->unit, given.items, given.count, &any);
}

status set_fields(play *move) {
    if (!peek_word(&move->line)) {
        return refuse_usage(move, "set what?");
    }
    bool alone = move->line.next + 1 == move->line.words.count;
    word match;
    size_t matches;
    PASS(units_starting(move->now, peek_word(&move->line)->text, &match, 1, &matches));
    bool for_unit = starts_with_unit(move) && (!alone || matches);
    PASS(for_unit ? read_units(move) : refuse_missing_unit(move));
    begin_change(move);
    PASS(for_each_unit(move, set_for_one, has_fields));
    return let_triggers_look(move);
}

static bool is_due(play *move) {
    const command_word *name = peek_word(&move->line);
    due_list due = {0};
    bool waits = false;
    move->memory.failed |= list_due_of(&move->memory, move->now, move->unit, &due) != STATUS_DONE;
    for (size_t i = 0; i < due.count; i++) {
        waits |= !name || same_name(name->text, due.items[i].check->name);
    }
    return waits;
}

status cancel_check(position *now, word unit, const model_rule *check, bool *was_due) {
    const saved_form *form = form_of(now, unit);
    *was_due = false;
    PASS(allocated(form));
    for (size_t i = form->field_count; i < form->slots.count; i++) {
        if (form->slots.items[i].check == check) {
            *was_due |= value_in(now, unit, form->slots.items[i].slot) != 0;
            PASS(put_value(now, unit, form->slots.items[i].slot, 0));
        }
    }
    return STATUS_DONE;
}

static status drop_for_one(play *move) {
    word unit = move->unit;
    bool was_due;
    PASS(read_check(move));
    PASS(expect_end(move));
    const model_rule *check = move->rule;
    PASS(cancel_check(move->now, unit, check, &was_due));
    const char *name = unit ? unit_name(move->now->vm, unit) : "the game";
    if (!was_due) {
        problem_error(move->found, NOWHERE, "\"%s\" is not due for %s, so there is nothing to drop", check->name, name);
        problem_advice(move->found, "due, which lists the checks that are");
        return STATUS_FAULT;
    }
    buffer_format(&move->remark, "%s is dropped for %s.\n", check->label, name);
    return STATUS_DONE;
}

status drop_check(play *move) {
    PASS(read_takers(move));
    begin_change(move);
    return for_each_unit(move, drop_for_one, is_due);
}

static status remove_one(play *move) {
    buffer_format(&move->remark, "%s leaves the game.\n", unit_name(move->now->vm, move->unit));
    move->now->vm->record = NULL;
    status result = run_as_status(unit_remove(move->now->vm, move->unit));
    move->now->vm->record = &move->record;
    return result;
}

status remove_unit(play *move) {
    PASS(read_units(move));
    PASS(expect_end(move));
    begin_change(move);
    PASS(for_each_unit(move, remove_one, NULL));
    PASS(run_entry(move->now, move->now->book->code->entries.mark_all_dirty, NULL));
    return let_triggers_look(move);
}
