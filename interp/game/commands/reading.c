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
    const char *field = arena_text(&move->memory, typed, name_length(typed));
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

status read_takers(play *move) {
    const command_word *next = peek_word(&move->line);
    due_list due = {0};
    PASS(next ? STATUS_DONE : list_due(&move->memory, move->now, &due));
    if (due.count == 1) {
        move->unit = due.items[0].unit;
        return allocated(!move->unit || ARENA_PUSH(&move->memory, &move->units, move->unit));
    }
    bool is_rule =
        next && !names_unit(move) && !names_all(move) && model_find_family(move->now->book->rules, next->text);
    return is_rule ? STATUS_DONE : read_units(move);
}

static bool names_check(play *move) {
    const model *rules = move->now->book->rules;
    const command_word *next = peek_word(&move->line);
    return next && !strchr(next->text, '=') &&
           (model_find_family(rules, next->text) || !means_something(rules, next->text));
}

bool has_check(play *move) {
    due_list due = {0};
    if (names_check(move)) {
        return rule_called(move->now->book->rules, kind_of(move->now, move->unit), peek_word(&move->line)->text, false);
    }
    move->memory.failed |= list_due_of(&move->memory, move->now, move->unit, &due) != STATUS_DONE;
    return due.count;
}

status read_check(play *move) {
    if (!names_check(move)) {
        return obvious_check(move, move->unit, &move->rule);
    }
    if (move->unit) {
        return read_rule(move, move->unit, false, &move->rule);
    }
    move->rule = rule_called(move->now->book->rules, NULL, next_word(&move->line)->text, false);
    return move->rule ? STATUS_DONE : refuse_usage(move, "which unit? Its name goes before the check");
}

/* ---- Inputs ---- */

static word find_for_input(void *user, const char *typed, const model_kind *kind, problems *found) {
    play *move = user;
    word unit = 0;
    status result = read_name(move, typed, false, false, &unit);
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

/* In `Alpha hit 3`, the 3 is the event's first parameter. */
static bool is_lone_value(const model_rule *rule, const input_list *offered, const char *typed,
                          const given_list *given) {
    for (size_t i = 0; i < given->count; i++) {
        if (given->items[i].what.field || given->items[i].what.parameter == 0) {
            return false;
        }
    }
    if (!rule->parameter_count || strchr(typed, '=') || input_find(offered, typed, strlen(typed), "", NULL)) {
        return false;
    }
    type_tag tag = rule->locals.items[0].type.tag;
    return tag == TYPE_SCALE || tag == TYPE_UNIT || (tag != TYPE_FLAG && strspn(typed, "+-0123456789"));
}

/* The first parameter that a bare number could be meant for, or NULL. */
static const char *numeric_parameter(const model_rule *rule) {
    for (size_t i = 0; rule && rule->parameter_count > 1 && i < rule->parameter_count; i++) {
        type_tag tag = rule->locals.items[i].type.tag;
        if (tag_is_numeric(tag)) {
            return rule->locals.items[i].name;
        }
    }
    return NULL;
}

/* Where a bare value could have been for another parameter, the answer says which it was taken for. */
static void say_which_was_meant(play *move, const model_rule *rule, const char *typed) {
    const model_local *all = rule->locals.items;
    bool has_rival = false;
    for (size_t i = 1; all[0].initial.exists && i < rule->parameter_count; i++) {
        has_rival |= type_same(all[0].type, all[i].type);
    }
    if (has_rival && !move->game_is_set) {
        buffer_format(&move->remark, "That was taken as %s=%s.\n", all[0].name, typed);
    }
}

static status refuse_twice(play *move, const given_list *given, const given_input *next) {
    for (size_t i = 0; i < given->count; i++) {
        const input *earlier = &given->items[i].what;
        if (earlier->field == next->what.field && earlier->holder == next->what.holder &&
            (earlier->field || earlier->parameter == next->what.parameter)) {
            problem_error(move->found, NOWHERE, "\"%s\" is given twice", earlier->name);
            return STATUS_FAULT;
        }
    }
    return STATUS_DONE;
}

/* `stands 2` for stands=2, `hits + 1` for hits+=1, and `in melee` for in_melee. */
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
        bool is_sign = !strcmp(next->text, "+") || !strcmp(next->text, "-");
        const char *amount = is_sign && move->line.next + 1 < move->line.words.count ? next[1].text : "1";
        if (is_sign || *next->text == '+') {
            problem_advice(move->found, "%s%c=%s", typed, *next->text, is_sign ? amount : next->text + 1);
        } else {
            problem_advice(move->found, "%s=%s", typed, next->text);
        }
    }
}

/* `hand=3 of blue, red` needs no quotes. */
static const char *with_rest_of_pile(play *move, const input_list *offered, const char *typed) {
    const input *what = strchr(typed, '=') ? input_find(offered, typed, name_length(typed), "", NULL) : NULL;
    bool after_of = false;
    for (const command_word *next; typed && what && what->type.tag == TYPE_PILE && (next = peek_word(&move->line));) {
        if (!after_of && !word_is(next, "of") && typed[strlen(typed) - 1] != ',') {
            break;
        }
        after_of = word_is(next, "of");
        typed = arena_format(&move->memory, "%s %s", typed, next_word(&move->line)->text);
    }
    return typed;
}

/* The command ends with `dice` or `choose`, and nothing after it. */
static bool lacks_ending(play *move, const input_list *offered, const command_word *typed) {
    bool is_dice = word_is(typed, "dice");
    if (peek_word(&move->line) || !(is_dice || word_is(typed, "choose")) ||
        input_find(offered, typed->text, strlen(typed->text), "", NULL)) {
        return false;
    }
    problem_error(move->found, NOWHERE, "\"%s\" needs %s after it", typed->text, is_dice ? "the faces" : "the answers");
    problem_advice(move->found, "%s", is_dice ? "dice 3,5" : "choose yes,no");
    return true;
}

static status read_named_input(play *move, const value_reader *reader, const input_list *offered, const char *typed,
                               const char *whose, given_input *out) {
    PASS(allocated((typed = with_rest_of_pile(move, offered, typed))));
    if (adjustment_in(typed)) {
        return read_adjustment(move, offered, typed, whose, out);
    }
    status read = input_parse_word(reader, offered, typed, whose, out);
    if (read == STATUS_FAULT) {
        advise_joining(move, offered, typed);
    }
    if (strstr(typed, "=+") || strstr(typed, "=-")) {
        explain_signed_value(move, typed, input_find(offered, typed, strcspn(typed, "="), "", NULL), read);
    }
    return read;
}

status read_inputs(play *move, const model_rule *rule, const model_kind *kind, given_list *out) {
    input_list offered = {0};
    const value_reader reader = {&move->now->vm->values, move->found, find_for_input, move};
    if (!peek_word(&move->line)) {
        return STATUS_DONE;
    }
    const char *whose = rule   ? arena_format(&move->memory, "for \"%s\"", rule->name)
                        : kind ? arena_format(&move->memory, "for a unit of the kind %s", kind->name)
                               : "for the game";
    PASS(allocated(whose && (!rule || inputs_add_parameters(&move->memory, rule, &offered)) &&
                   (!kind || add_inputs(move, kind, &offered)) && add_inputs(move, NULL, &offered)));
    PASS(allocated(!strchr(move->line.text, '.') || inputs_add_held(&move->memory, &offered)));
    for (const command_word *typed; (typed = next_word(&move->line));) {
        given_input next;
        if (rule && offered.items && is_lone_value(rule, &offered, typed->text, out)) {
            next.what = offered.items[0];
            PASS(input_parse(&reader, &next.what, typed->text, &next.value));
            say_which_was_meant(move, rule, typed->text);
        } else if (rule && numeric_parameter(rule) && !typed->text[strspn(typed->text, "0123456789")]) {
            problem_error(move->found, NOWHERE, "\"%s\" can be told several things, so say what the %s is", rule->name,
                          typed->text);
            problem_advice(move->found, "%s=%s; \"help %s\" lists the others", numeric_parameter(rule), typed->text,
                           rule->name);
            return STATUS_FAULT;
        } else if (lacks_ending(move, &offered, typed)) {
            return STATUS_FAULT;
        } else {
            PASS(read_named_input(move, &reader, &offered, typed->text, whose, &next));
        }
        PASS(next.what.field ? check_settable(next.what.field, move->found) : STATUS_DONE);
        PASS(refuse_twice(move, out, &next));
        PASS(allocated(ARENA_PUSH(&move->memory, out, next)));
    }
    return STATUS_DONE;
}
