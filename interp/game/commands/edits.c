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
    bool is_new;
    if (field->role == FIELD_OPTION && move->changes_game) {
        problem_error(move->found, NOWHERE, "\"%s\" is an option, which is fixed for the whole game", field->name);
        problem_advice(move->found, "choose it at the start: muster new GAME RULES %s", field->name);
        return STATUS_FAULT;
    }
    if (field->role == FIELD_NAME) {
        PASS(claim_name(move, store_bytes(&now->vm->values, value, NULL), unit, &arguments[1]));
    }
    PASS(note_answered(move, arguments[0], field, &is_new));
    return run_entry(now, entries_of(now, field)->set, arguments);
}

status set_given(play *move, word unit, const given_input *given, size_t count) {
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        any |= given[i].what.field != NULL;
        PASS(given[i].what.field ? set_field(move, unit, given[i].what.field, given[i].value) : STATUS_DONE);
    }
    return any && move->changes_game ? run_entry(move->now, move->now->book->code->entries.look, NULL) : STATUS_DONE;
}

static bool goes_on_naming(const command_word *typed, const saved_form *form) {
    return typed && !strchr(typed->text, '=') && !input_find(&form->inputs, typed->text, strlen(typed->text), "", NULL);
}

static status read_new_name(play *move, const model_kind *kind, given_input *out) {
    const model *rules = move->now->book->rules;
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
    *out = (given_input){.what = {.name = "name", .type = rules->name_field->type, .field = rules->name_field}};
    return claim_name(move, name->text, 0, &out->value);
}

status add_unit(play *move) {
    const command_word *typed = next_word(&move->line);
    const model_kind *kind;
    given_input name;
    given_list given = {0};
    PASS(find_kind(move->now->book->rules, typed ? typed->text : "", move->found, &kind));
    PASS(read_new_name(move, kind, &name));
    PASS(allocated(ARENA_PUSH(&move->memory, &given, name)));
    PASS(read_inputs(move, NULL, kind, &given));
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
    PASS(run_as_status(setup_unit(move->now->vm, kind, given.items, given.count, &unit)));
    word parent = value_in(move->now, unit, UNIT_PARENT);
    buffer_format(&move->remark, "%s (%s) joins %s.\n", unit_name(move->now->vm, unit), kind->name,
                  parent ? unit_name(move->now->vm, parent) : "the game");
    return STATUS_DONE;
}

/* In `set night`, the word is the game's; in `set night in_cover` it may be the start of "Night Patrol". */
static bool starts_with_unit(play *move) {
    const command_word *first = peek_word(&move->line);
    const saved_form *form = form_of(move->now, 0);
    bool alone = move->line.next + 1 == move->line.words.count;
    if (!form || (names_unit(move) && !alone)) {
        return true;
    }
    return !input_find(&form->inputs, first->text, strcspn(first->text, "="), "", NULL) &&
           (!strchr(first->text, '=') || (first->quoted && !alone));
}

static status refuse_missing_unit(play *move) {
    const model *rules = move->now->book->rules;
    const char *typed = peek_word(&move->line)->text;
    const char *name = arena_text(&move->memory, typed, strcspn(typed, "="));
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

status set_fields(play *move) {
    word unit = 0;
    given_list given = {0};
    if (!peek_word(&move->line)) {
        return refuse_usage(move, "set what?");
    }
    bool alone = move->line.next + 1 == move->line.words.count;
    word match;
    size_t matches;
    PASS(units_starting(move->now, peek_word(&move->line)->text, &match, 1, &matches));
    bool for_unit = starts_with_unit(move) && (!alone || matches);
    PASS(for_unit ? read_unit(move, &unit) : refuse_missing_unit(move));
    PASS(read_inputs(move, NULL, kind_of(move->now, unit), &given));
    if (!given.count) {
        return refuse_usage(move, "set which of its fields? \"status UNIT\" lists them");
    }
    begin_change(move);
    return set_given(move, unit, given.items, given.count);
}

status drop_check(play *move) {
    word unit;
    const model_rule *check;
    PASS(read_check(move, &unit, &check));
    PASS(expect_end(move));
    const saved_form *form = form_of(move->now, unit);
    bool was_due = false;
    PASS(allocated(form));
    for (size_t i = form->field_count; i < form->slots.count; i++) {
        if (form->slots.items[i].check == check) {
            was_due |= value_in(move->now, unit, form->slots.items[i].slot) != 0;
            PASS(put_value(move->now, unit, form->slots.items[i].slot, 0));
        }
    }
    const char *name = unit ? unit_name(move->now->vm, unit) : "the game";
    if (!was_due) {
        problem_error(move->found, NOWHERE, "\"%s\" is not due for %s, so there is nothing to drop", check->name, name);
        problem_advice(move->found, "due, which lists the checks that are");
        return STATUS_FAULT;
    }
    begin_change(move);
    buffer_format(&move->remark, "%s is dropped for %s.\n", check->label, name);
    return STATUS_DONE;
}

status remove_unit(play *move) {
    const entry_points *entries = &move->now->book->code->entries;
    word unit;
    PASS(read_unit(move, &unit));
    PASS(expect_end(move));
    begin_change(move);
    buffer_format(&move->remark, "%s leaves the game.\n", unit_name(move->now->vm, unit));
    PASS(run_as_status(unit_remove(move->now->vm, unit)));
    PASS(run_entry(move->now, entries->mark_all_dirty, NULL));
    return run_entry(move->now, entries->look, NULL);
}
