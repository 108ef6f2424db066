#include "interp/question/strategy.h"

#include "lang/base/suggest.h"

#include <string.h>

enum { MOST_CHOICES_NAMED = 12 };

static bool is_choice(const model_family *family) {
    return family && family->members.count && family->members.items[0]->tag == RULE_CHOICE;
}

static status refuse_name(const model *rules, const char *name, problems *found) {
    suggestion guess = {.typed = name};
    buffer names = {0};
    for (size_t i = 0, named = 0; i < rules->families.count; i++) {
        const model_family *family = rules->families.items[i];
        if (is_choice(family)) {
            suggest_offer(&guess, family->name);
        }
        if (is_choice(family) && named++ < MOST_CHOICES_NAMED) {
            buffer_format(&names, "%s%s", names.length ? ", " : "", family->name);
        }
    }
    problem_error(found, (span){0}, "\"%s\" is not a choice, so there is no best way to make it", name);
    if (names.length) {
        problem_advice(found, "%s%s", !guess.best && strchr(buffer_text(&names), ',') ? "one of " : "",
                       guess.best ? guess.best : buffer_text(&names));
    } else {
        problem_detail(found, "These rules have no choices. A player's decision is written with the word \"choice\".");
    }
    found->memory.failed |= names.failed;
    buffer_free(&names);
    return STATUS_FAULT;
}

static status aim_choices(sweep *cases, const char *names, choice_aim aim, choice_aim *aims) {
    const model *rules = cases->vm->code->rules;
    for (const char *at = names; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
        at += strspn(at, " ");
        const char *name = arena_text(&cases->memory, at, strcspn(at, ","));
        if (!name) {
            return STATUS_NO_MEMORY;
        }
        const model_family *family = model_find_family(rules, name);
        if (!is_choice(family)) {
            return refuse_name(rules, name, cases->vm->found);
        }
        for (size_t i = 0; i < family->members.count; i++) {
            choice_aim *aimed = &aims[family->members.items[i]->index];
            if (*aimed != CHOOSE_AS_USUAL && *aimed != aim) {
                problem_error(cases->vm->found, (span){0}, "\"%s\" cannot be made for both the best and the worst",
                              name);
                problem_advice(cases->vm->found, "write a choice for each side, and name one for each");
                return STATUS_FAULT;
            }
            *aimed = aim;
        }
    }
    return STATUS_DONE;
}

static void advise_aim(const char *name, model_type type, problems *found) {
    bool is_plain = !strpbrk(name, " (");
    for (size_t i = 0; is_plain && type.tag == TYPE_PARTS && i < type.shape->parts.count; i++) {
        type_tag tag = type.shape->parts.items[i].type.tag;
        if (tag == TYPE_FLAG || tag_is_numeric(tag)) {
            problem_advice(found, "ask about the part that the player is after, as in %s.%s", name,
                           type.shape->parts.items[i].name);
            return;
        }
    }
    if (is_plain && type.tag == TYPE_SCALE) {
        problem_advice(found, "ask about the result that the player is after, as in \"%s is %s\"", name,
                       type.scale->values.items[0].name);
    } else {
        problem_advice(found, "have it return what the player is after, such as whether the battle was won");
    }
}

status read_aims(sweep *cases, const solving *how, choice_aim **out) {
    problems *found = cases->vm->found;
    model_type type = type_as_outcome(cases->rule->result);
    *out = NULL;
    if (!how->best && !how->worst) {
        return STATUS_DONE;
    }
    if (how->trials || cases->given) {
        problem_error(found, (span){0}, "best play cannot be found %s",
                      how->trials ? "by simulation" : "under a condition");
        problem_advice(found, "%s",
                       how->trials ? "ask for the exact odds"
                                   : "leave out the condition, or make it part of the check's answer");
        return STATUS_FAULT;
    }
    if (type.tag != TYPE_FLAG && !tag_is_numeric(type.tag)) {
        problem_error(found, (span){0}, "\"%s\" gives neither yes or no nor a number, so no play is the best",
                      cases->name);
        advise_aim(cases->name, type, found);
        return STATUS_FAULT;
    }
    *out = arena_array(&cases->memory, cases->vm->code->rules->rules.count, sizeof **out);
    status ended = *out ? aim_choices(cases, how->best, CHOOSE_BEST, *out) : STATUS_NO_MEMORY;
    return ended == STATUS_DONE ? aim_choices(cases, how->worst, CHOOSE_WORST, *out) : ended;
}

static const char **copy_texts(case_table *table, const char *const *texts, size_t count) {
    const char **copy = arena_array(&table->memory, count + 1, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = arena_string(&table->memory, texts[i]);
    }
    return copy;
}

static case_strategy copy_strategy(case_table *table, const strategy_table *from) {
    const model_rule *choice = from->choice;
    case_strategy made = {.name = arena_string(&table->memory, choice->name),
                          .label = arena_string(&table->memory, choice->label),
                          .unit = arena_string(&table->memory, choice->owner ? choice->owner->name : NULL),
                          .aim = from->aim,
                          .headings = copy_texts(table, from->headings.items, from->headings.count),
                          .width = from->headings.count,
                          .rows = arena_array(&table->memory, from->rows.count + 1, sizeof *made.rows),
                          .row_count = from->rows.count,
                          .too_large = from->too_large};
    for (size_t i = 0; made.rows && i < from->rows.count; i++) {
        const strategy_row *row = &from->rows.items[i];
        made.rows[i] = (strategy_row){copy_texts(table, row->cells, made.width),
                                      arena_string(&table->memory, row->answer), row->usual};
    }
    return made;
}

bool cases_add_strategy(case_table *table, const best_answer *answer) {
    case_odds *odds = &table->cases.items[table->cases.count - 1];
    odds->sees_cards = answer->sees_cards;
    odds->strategies = arena_array(&table->memory, answer->tables.count + 1, sizeof *odds->strategies);
    for (; odds->strategies && odds->strategy_count < answer->tables.count; odds->strategy_count++) {
        odds->strategies[odds->strategy_count] = copy_strategy(table, &answer->tables.items[odds->strategy_count]);
    }
    return !table->memory.failed &&
           (!answer->has_mean_bounds || cases_bound_mean(table, odds, answer->mean_low, answer->mean_high));
}
