/* The parts of a command: a unit, an event or a check, and inputs. */
#include "interp/game/commands/commands.h"

#include "interp/game/army.h"
#include "interp/game/typed.h"

#include <string.h>

status refuse_usage(play *move, const char *what_is_missing) {
    const game_command *named = find_command(&move->line.words.items[0]);
    problem_error(move->found, NOWHERE, "%s", what_is_missing);
    problem_advice(move->found, "%s", named ? named->usage : "UNIT EVENT; \"help\" lists the events");
    return STATUS_FAULT;
}

status expect_end(play *move) {
    const command_word *extra = peek_word(&move->line);
    if (!extra) {
        return STATUS_DONE;
    }
    problem_error(move->found, NOWHERE, "\"%s\" has no use for \"%s\"", move->line.words.items[0].text, extra->text);
    bool meant_dice = strspn(extra->text, "0123456789") || !strncmp(extra->text, "dice", strlen("dice"));
    const game_command *named = find_command(&move->line.words.items[0]);
    problem_advice(move->found, "%s",
                   meant_dice || !named ? "to use your own dice, end the command with: dice 3,5" : named->usage);
    return STATUS_FAULT;
}

/* ---- Units ---- */

bool names_unit(play *move) {
    const command_word *next = peek_word(&move->line);
    word unit = 0;
    move->memory.failed |= next && unit_called(move->now, next->text, &unit) != STATUS_DONE;
    return unit;
}

static bool means_something(const model *rules, const char *typed) {
    bool known = model_find_family(rules, typed) || model_find_field(rules, NULL, typed);
    for (size_t i = 0; !known && i < rules->kinds.count; i++) {
        known = model_find_field(rules, rules->kinds.items[i], typed);
    }
    return known;
}

/* Quotes can be left off a name with spaces, wherever the next word can only be more of it. */
static status name_goes_on(play *move, const char *name, const char **longer) {
    const command_word *next = peek_word(&move->line);
    *longer = NULL;
    if (!next || next->quoted || strchr(next->text, '=')) {
        return STATUS_DONE;
    }
    const char *joined = arena_format(&move->memory, "%s %s", name, next->text);
    word whole;
    word whole_before;
    size_t count;
    PASS(allocated(joined));
    PASS(unit_called(move->now, joined, &whole));
    PASS(unit_called(move->now, name, &whole_before));
    if ((whole && !whole_before) || !means_something(move->now->book->rules, next->text)) {
        PASS(units_starting(move->now, joined, &whole, 1, &count));
        *longer = count ? joined : NULL;
    }
    return STATUS_DONE;
}

static status read_name(play *move, const char *name, bool quoted, word *out) {
    for (const char *longer = name; longer && !quoted;) {
        PASS(name_goes_on(move, name, &longer));
        name = longer ? longer : name;
        move->line.next += longer != NULL;
    }
    return find_unit(move->now, name, move->found, out);
}

status read_unit(play *move, word *out) {
    const command_word *first = next_word(&move->line);
    return first ? read_name(move, first->text, first->quoted, out) : refuse_usage(move, "which unit?");
}

/* ---- Events and checks ---- */

const model_rule *rule_called(const model *rules, const model_kind *kind, const char *name, bool event) {
    const model_family *family = model_find_family(rules, name);
    const model_rule *rule = family ? family_version(family, kind) : NULL;
    bool fits = rule && (event ? rule->tag == RULE_EVENT && !rule->is_private
                               : rule_gives_answer(rule) && rule->tag != RULE_SCENARIO);
    return fits ? rule : NULL;
}

static status refuse_rule(play *move, word unit, bool event, const char *typed) {
    const model *rules = move->now->book->rules;
    const model_kind *kind = kind_of(move->now, unit);
    suggestion guess = {.typed = typed};
    for (size_t i = 0; i < rules->families.count; i++) {
        const model_rule *rule = rule_called(rules, kind, rules->families.items[i]->name, event);
        if (rule && (!event || !unit || rule->owner)) {
            suggest_offer(&guess, rule->name);
        }
    }
    buffer name = {0};
    put_typed(&name, unit ? unit_name(move->now->vm, unit) : "");
    problem_error(move->found, NOWHERE, "%s has no %s called \"%s\"", unit ? buffer_text(&name) : "the game",
                  event ? "event" : "check", typed);
    const char *field = arena_text(&move->memory, typed, strcspn(typed, "="));
    if (event && rule_called(rules, kind, typed, false)) {
        problem_advice(move->found, "take %s %s", buffer_text(&name), typed);
    } else if (event && rule_called(rules, NULL, typed, true)) {
        problem_advice(move->found, "%s with no unit, as it happens to the whole game", typed);
    } else if (event && field && kind && model_find_field(rules, kind, field)) {
        problem_advice(move->found, "set %s %s", buffer_text(&name), typed);
    } else {
        problem_advice(move->found, "%s", guess.best ? guess.best : "help, which lists them");
    }
    buffer_free(&name);
    return STATUS_FAULT;
}

status read_rule(play *move, word unit, bool event, const model_rule **out) {
    const command_word *name = next_word(&move->line);
    if (!name) {
        const char *question = event && unit
                                   ? arena_format(&move->memory, "what happened to %s?", unit_name(move->now->vm, unit))
                               : event ? "what happened?"
                                       : "which check?";
        return question ? refuse_usage(move, question) : STATUS_NO_MEMORY;
    }
    *out = rule_called(move->now->book->rules, kind_of(move->now, unit), name->text, event);
    return *out && (!event || !unit || (*out)->owner) ? STATUS_DONE : refuse_rule(move, unit, event, name->text);
}

/* The one check that is due, or else the one that can ever be. */
static status obvious_check(play *move, word unit, const model_rule **out) {
    const model *rules = move->now->book->rules;
    const model_kind *kind = kind_of(move->now, unit);
    due_list due = {0};
    PASS(list_due_of(&move->memory, move->now, unit, &due));
    *out = due.count == 1 ? due.items[0].check : NULL;
    for (size_t i = 0; !due.count && i < rules->families.count; i++) {
        const model_rule *check = family_version(rules->families.items[i], kind);
        if (check && check->owner && rule_gives_answer(check) && is_for_players(rules, check, kind)) {
            if (*out) {
                return refuse_usage(move, "which check?");
            }
            *out = check;
        }
    }
    return *out ? STATUS_DONE : refuse_usage(move, "which check?");
}

status read_check(play *move, word *unit, const model_rule **check) {
    const model *rules = move->now->book->rules;
    const command_word *next = peek_word(&move->line);
    *unit = 0;
    due_list due = {0};
    PASS(next ? STATUS_DONE : list_due(&move->memory, move->now, &due));
    if (due.count == 1) {
        *unit = due.items[0].unit;
        *check = due.items[0].check;
        return STATUS_DONE;
    }
    if (next && !names_unit(move) && model_find_family(rules, next->text)) {
        *check = rule_called(rules, NULL, next_word(&move->line)->text, false);
        return *check ? STATUS_DONE : refuse_usage(move, "which unit? Its name goes before the check");
    }
    PASS(read_unit(move, unit));
    next = peek_word(&move->line);
    bool is_input = next && (strchr(next->text, '=') ||
                             (!model_find_family(rules, next->text) && means_something(rules, next->text)));
    return next && !is_input ? read_rule(move, *unit, false, check) : obvious_check(move, *unit, check);
}

/* ---- Inputs ---- */

static word find_for_input(void *user, const char *typed, const model_kind *kind, problems *found) {
    play *move = user;
    word unit = 0;
    status result = read_name(move, typed, false, &unit);
    if (result == STATUS_DONE && kind) {
        result = check_kind(unit_name(move->now->vm, unit), kind_of(move->now, unit), kind, found);
    }
    move->memory.failed |= result == STATUS_NO_MEMORY;
    return result == STATUS_DONE ? unit : 0;
}

static bool add_inputs(play *move, const model_kind *kind, input_list *offered) {
    const saved_form *form = rulebook_form(move->now->book, kind);
    bool added = form;
    for (size_t i = 0; added && i < form->inputs.count; i++) {
        added = ARENA_PUSH(&move->memory, offered, form->inputs.items[i]);
    }
    return added;
}

static bool has_main_parameter(const model_rule *rule) {
    const model_local *all = rule->locals.items;
    size_t rivals = 0;
    for (size_t i = 1; i < rule->parameter_count; i++) {
        rivals += all[i].type.tag != TYPE_FLAG && (all[0].initial.exists || !all[i].initial.exists);
    }
    return rule->parameter_count && !rivals;
}

/* In `Alpha hit 3`, the 3 is the event's first parameter if any others are flags, or it alone has no default. */
static bool is_lone_value(const model_rule *rule, const input_list *offered, const char *typed,
                          const given_list *given) {
    for (size_t i = 0; i < given->count; i++) {
        if (given->items[i].what.field || given->items[i].what.parameter == 0) {
            return false;
        }
    }
    if (!has_main_parameter(rule) || strchr(typed, '=') || input_find(offered, typed, strlen(typed), "", NULL)) {
        return false;
    }
    type_tag tag = rule->locals.items[0].type.tag;
    return tag == TYPE_SCALE || tag == TYPE_UNIT || (tag != TYPE_FLAG && strspn(typed, "+-0123456789"));
}

/* The first parameter that a bare number could be meant for, or NULL. */
static const char *numeric_parameter(const model_rule *rule) {
    for (size_t i = 0; rule && rule->parameter_count > 1 && i < rule->parameter_count; i++) {
        type_tag tag = rule->locals.items[i].type.tag;
        if (tag == TYPE_NUMBER || tag == TYPE_FRACTION) {
            return rule->locals.items[i].name;
        }
    }
    return NULL;
}

static status refuse_twice(play *move, const given_list *given, const given_input *next) {
    for (size_t i = 0; i < given->count; i++) {
        const input *earlier = &given->items[i].what;
        if (earlier->field == next->what.field && (earlier->field || earlier->parameter == next->what.parameter)) {
            problem_error(move->found, NOWHERE, "\"%s\" is given twice", earlier->name);
            return STATUS_FAULT;
        }
    }
    return STATUS_DONE;
}

/* `stands 2` for stands=2, and `in melee` for in_melee. */
static void advise_joining(play *move, const input_list *offered, const char *typed) {
    const command_word *next = peek_word(&move->line);
    if (!next || strchr(typed, '=')) {
        return;
    }
    const char *joined = arena_format(&move->memory, "%s_%s", typed, next->text);
    if (joined && input_find(offered, joined, strcspn(joined, "="), "", NULL)) {
        problem_advice(move->found, "%s", joined);
    } else if (!strpbrk(next->text, "= ") && input_find(offered, typed, strlen(typed), "", NULL) &&
               !input_find(offered, next->text, strlen(next->text), "", NULL)) {
        problem_advice(move->found, "%s=%s", typed, next->text);
    }
}

status read_inputs(play *move, const model_rule *rule, const model_kind *kind, given_list *out) {
    input_list offered = {0};
    value_reader reader = {&move->now->vm->values, move->found, find_for_input, move};
    if (!peek_word(&move->line)) {
        return STATUS_DONE;
    }
    const char *whose = rule   ? arena_format(&move->memory, "for \"%s\"", rule->name)
                        : kind ? arena_format(&move->memory, "for a unit of the kind %s", kind->name)
                               : "for the game";
    PASS(allocated(whose && (!rule || inputs_add_parameters(&move->memory, rule, &offered)) &&
                   (!kind || add_inputs(move, kind, &offered)) && add_inputs(move, NULL, &offered)));
    for (const command_word *typed; (typed = next_word(&move->line));) {
        given_input next;
        if (rule && offered.items && is_lone_value(rule, &offered, typed->text, out)) {
            next.what = offered.items[0];
            PASS(input_parse(&reader, &next.what, typed->text, &next.value));
        } else if (rule && numeric_parameter(rule) && !typed->text[strspn(typed->text, "0123456789")]) {
            problem_error(move->found, NOWHERE, "\"%s\" can be told several things, so say what the %s is", rule->name,
                          typed->text);
            problem_advice(move->found, "%s=%s; \"help %s\" lists the others", numeric_parameter(rule), typed->text,
                           rule->name);
            return STATUS_FAULT;
        } else {
            status read = input_parse_word(&reader, &offered, typed->text, whose, &next);
            if (read == STATUS_FAULT) {
                advise_joining(move, &offered, typed->text);
            }
            PASS(read);
        }
        PASS(next.what.field ? check_settable(next.what.field, move->found) : STATUS_DONE);
        PASS(refuse_twice(move, out, &next));
        PASS(allocated(ARENA_PUSH(&move->memory, out, next)));
    }
    return STATUS_DONE;
}
