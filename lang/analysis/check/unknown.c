/* Messages about a name that means nothing where it is used. */
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/names.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

#include <string.h>

static void offer_members(const analysis *an, const model_kind *kind, suggestion *guess) {
    const field_list *fields = kind ? &kind->fields : &an->rules->game_fields;
    for (size_t i = 0; i < fields->count; i++) {
        suggest_offer(guess, fields->items[i]->group ? fields->items[i]->group->name : fields->items[i]->name);
    }
    for (size_t i = 0; i < an->rules->families.count; i++) {
        const model_rule *rule = family_version(an->rules->families.items[i], kind);
        if (rule && rule->tag != RULE_EVENT && !rule->owner == !kind) {
            suggest_offer(guess, rule->name);
        }
    }
}

static void offer_everything(const checker *c, suggestion *guess) {
    const model *rules = c->an->rules;
    for (size_t i = 0; i < c->scope.count; i++) {
        if (variable_in_scope(c, i)) {
            suggest_offer(guess, variable_in_scope(c, i)->name);
        }
    }
    if (c->rule->owner) {
        offer_members(c->an, c->rule->owner, guess);
    }
    offer_members(c->an, NULL, guess);
    offer_scale_values(c->an, guess);
    for (size_t i = 0; i < rules->kinds.count; i++) {
        suggest_offer(guess, rules->kinds.items[i]->name);
    }
    offer_builtins(guess);
}

void report_out_of_reach(checker *c, const model_kind *kind, ast_name name, const model_kind *owner) {
    problems *found = c->an->found;
    if (kind) {
        problem_error(found, name.where, "\"%s\" belongs to %s, and %s does not have it", name.text, owner->name,
                      kind->name);
        problem_advice(found, "move it to a kind that both take on, or write \"unit %s with %s\".", kind->name,
                       owner->name);
        if (kind_takes_on(owner, kind)) {
            problem_advice(found, "declare it for %s, or use a unit of kind %s here.", kind->name, owner->name);
        }
        return;
    }
    if (c->lacks_unit) {
        return;
    }
    c->lacks_unit = !sets_the_scene(c);
    problem_error(found, name.where, "\"%s\" belongs to a unit of kind %s, and nothing here says which", name.text,
                  owner->name);
    if (sets_the_scene(c)) {
        problem_advice(found, "make one and ask it, as in %s().%s", owner->name, name.text);
    } else {
        problem_advice(found, "add \"for %s\" after the name of this rule.", owner->name);
    }
}

/* False if the name is not declared anywhere. */
static bool report_misplaced(checker *c, const model_kind *kind, ast_name name) {
    const name_meanings *meanings = meanings_of(c->an, name.id);
    const model_rule *rule =
        meanings->family && meanings->family->members.count ? meanings->family->members.items[0] : NULL;
    const model_kind *owner = meanings->fields.count   ? meanings->fields.items[0]->owner
                              : meanings->groups.count ? meanings->groups.items[0]->owner
                              : rule                   ? rule->owner
                                                       : NULL;
    if (rule && rule->tag == RULE_EVENT && !meanings->fields.count) {
        problem_error(c->an->found, name.where, "\"%s\" is an event, so it has no value", name.text);
        problem_advice(c->an->found, "%s %s\", or have it set a flag that can be tested.",
                       c->rule->tag == RULE_CONDITION ? "fire the trigger with \"on" : "raise it with \"do", name.text);
    } else if (owner) {
        report_out_of_reach(c, kind, name, owner);
    } else {
        return false;
    }
    return true;
}

static bool report_special(checker *c, ast_name name) {
    analysis *an = c->an;
    const name_meanings *meanings = meanings_of(an, name.id);
    if (meanings->kind) {
        problem_error(an->found, name.where, "\"%s\" is a kind of unit, and one value is needed here", name.text);
        problem_advice(an->found, "%s, or run over them all with u in %s.",
                       c->rule->owner ? "name this unit's own fields alone"
                                      : message_text(an, "make one with %s()", meanings->kind->name),
                       meanings->kind->name);
    } else if (meanings->scale) {
        problem_error(an->found, name.where, "\"%s\" is a scale, and one value is needed here", name.text);
        problem_advice(an->found, "name one of its values, such as %s.", meanings->scale->values.items[0].name);
    } else if (meanings->die || meanings->values.count) {
        problem_error(an->found, name.where, "\"%s\" is not a rule, so it takes no parentheses", name.text);
        if (meanings->die) {
            problem_advice(an->found, "throw two of them with roll(%s, 2).", meanings->die->name);
        }
    } else if (name_is(an, name, "self") || name_is(an, name, "name")) {
        problem_error(an->found, name.where, "there is no unit here for \"%s\" to mean", name.text);
        problem_advice(an->found, "add \"for\" and a kind of unit after the name of this rule.");
    } else if (name_is(an, name, "outcome")) {
        problem_error(an->found, name.where, "\"outcome\" is known only in the \"after\" block of a check");
    } else {
        return false;
    }
    return true;
}

static bool report_out_of_scope(checker *c, ast_name name) {
    for (size_t i = c->rule->parameter_count; i < c->rule->locals.count && !c->an->found->skipping; i++) {
        const model_local *local = &c->rule->locals.items[i];
        if (same_wording(local->where, name.where)) {
            problem_detail(c->an->found, "The one made %s lasts only to the end of its block.",
                           place_words(c->an, local->where, name.where));
            problem_advice(c->an->found,
                           "make it with \"let\" before that block, and change it inside without \"let\".");
            return true;
        }
    }
    return false;
}

/* What to write for a word that other languages, or rulebooks, have. False if it is not one. */
static bool advise_our_way(analysis *an, ast_name name, bool is_called) {
    static const struct {
        const char *theirs, *ours;
        bool is_called;
    } renamed[] = {{"true", "yes", false},     {"false", "no", false},          {"floor", "round_down", true},
                   {"ceil", "round_up", true}, {"ceiling", "round_up", true},   {"mod", "remainder", true},
                   {"average", "mean", true},  {"probability", "chance", true}, {"maximum", "max", true},
                   {"minimum", "min", true}};
    static const char *const ways[][2] = {
        {"random", "throw dice, such as d6."},
        {"half", "multiply by 50%, or divide by 2."},
        {"doubles", "keep the throw with \"let r = 2d6\", and then write r.doubles"},
        {"reroll", "put \"use rerolls\" at the top, which has such rules as reroll_ones."},
        {"sqrt",
         "compare squares instead, or list the answers in a table. Muster's numbers are exact, so it has no roots."},
        {"empty", "count what is there, as in: pack.count = 0"},
        {"pow", "multiply it out, or list the answers in a table."},
    };
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        if (name_is(an, name, renamed[i].theirs) && renamed[i].is_called == is_called) {
            advise_line(an->found, name.where, "%s", renamed[i].ours);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        if (name_is(an, name, ways[i][0])) {
            problem_advice(an->found, "%s", ways[i][1]);
            return true;
        }
    }
    return false;
}

/* A rule says once that it does not know a name, however often it uses it. */
static bool is_repeat(checker *c, ast_name name) {
    for (size_t i = 0; i < c->unknown.count; i++) {
        if (c->unknown.items[i] == name.id) {
            return true;
        }
    }
    if (c->unknown.count < MOST_PROBLEMS) {
        PUSH(c->an, &c->unknown, name.id);
    }
    return false;
}

/* The type of the answers above the cell that is being checked. */
static model_type type_above(const checker *c) {
    for (size_t i = 0; i < c->cells_above->count; i++) {
        if (!is_unknown(*c->cells_above->items[i])) {
            return (*c->cells_above->items[i])->type;
        }
    }
    return plain_type(TYPE_UNKNOWN);
}

/* For `hits`, where `outcome.hits` was meant. */
static bool advise_part(checker *c, ast_name name) {
    for (size_t i = c->scope.count; i-- > 0;) {
        const model_local *whole = variable_in_scope(c, i);
        for (size_t part = 0; whole && whole->type.tag == TYPE_PARTS && part < whole->type.shape->parts.count; part++) {
            if (name_is(c->an, name, whole->type.shape->parts.items[part].name)) {
                advise_line(c->an->found, name.where, "%s.%s", whole->name, name.text);
                return true;
            }
        }
    }
    return false;
}

/* For `nd6`, where `n` is known. */
static bool advise_counted_dice(checker *c, ast_name name) {
    size_t end = strlen(name.text);
    size_t letter = end;
    while (letter && name.text[letter - 1] >= '0' && name.text[letter - 1] <= '9') {
        letter--;
    }
    if (letter == end || letter < 2 || (name.text[--letter] != 'd' && name.text[letter] != 'D')) {
        return false;
    }
    ast_name count = make_name(c->an, message_text(c->an, "%.*s", (int)letter, name.text));
    const name_meanings *meanings = meanings_of(c->an, count.id);
    if (!work_of_name(meanings)->local && !meanings->fields.count) {
        return false;
    }
    advise_line(c->an->found, name.where, "(%s)d%s", count.text, name.text + letter + 1);
    return true;
}

static void advise_declaring(checker *c, ast_name name, name_use use) {
    problems *found = c->an->found;
    model_type above = c->cells_above ? type_above(c) : plain_type(TYPE_NOTHING);
    if (use == NAME_CALLED) {
        problem_advice(found, "declare it, with a line that begins: check %s(n: number) =", name.text);
    } else if (use == NAME_ASSIGNED) {
        problem_advice(found, "declare a field of that name, or make a variable: let %s = ...", name.text);
    } else if (above.scale) {
        advise_new_value(c->an, above.scale, name.text, name.where);
    } else if (above.tag == TYPE_TEXT || above.tag == TYPE_UNKNOWN) {
        problem_advice(found, "declare it as a field or in a scale, or put it in quotes to make it text: \"%s\".",
                       name.text);
    } else if (c->rule->owner) {
        problem_advice(found, "give %s a field such as \"%s: flag\", or for a number \"%s: 0..10\".",
                       c->rule->owner->name, name.text, name.text);
    } else if (rule_is(c->rule->tag, SORT_TAKEN) && c->rule != c->an->rules->expression) {
        problem_advice(found, "make it a parameter, by writing (%s: 0..10) or (%s: flag) after the name of this rule.",
                       name.text, name.text);
    }
}

void report_unknown(checker *c, ast_name name, name_use use) {
    analysis *an = c->an;
    if (work_of_name(meanings_of(an, name.id))->is_broken || is_repeat(c, name) ||
        report_misplaced(c, c->rule->owner, name) || report_special(c, name)) {
        return;
    }
    problem_error(an->found, name.where, "there is nothing called \"%s\"", name.text);
    if (an->found->skipping || report_out_of_scope(c, name) ||
        (use == NAME_READ &&
         (advise_part(c, name) || advise_counted_dice(c, name) || advise_on_dice(an->found, name.where)))) {
        return;
    }
    suggestion guess = {.typed = name.text};
    if (worth_guessing(an)) {
        offer_everything(c, &guess);
    }
    if (guess.best && make_name(an, guess.best).id == name.id) {
        problem_advice(an->found, "follow it with parentheses: %s(...)", guess.best);
    } else if (use == NAME_ASSIGNED || !advise_our_way(an, name, use == NAME_CALLED)) {
        advise_declaring(c, name, use);
        advise_guess(an, &guess);
    }
}

void report_unknown_member(checker *c, const model_kind *kind, ast_name name) {
    if (work_of_name(meanings_of(c->an, name.id))->is_broken || report_misplaced(c, kind, name)) {
        return;
    }
    problem_error(c->an->found, name.where, "%s has nothing called \"%s\"", kind ? kind->name : "the game", name.text);
    if (field_among(meanings_of(c->an, name.id), NULL)) {
        problem_advice(c->an->found, "it belongs to the game, so write just %s.", name.text);
    } else if (worth_guessing(c->an)) {
        suggestion guess = {.typed = name.text};
        offer_members(c->an, kind, &guess);
        advise_guess(c->an, &guess);
    }
}

void report_undecided(checker *c) {
    /* After another mistake, the scale that would have been expected may simply be unknown. */
    for (size_t i = 0; i < c->undecided.count && !has_errors(c->an) && !c->an->memory->failed; i++) {
        const expr_work *work = c->undecided.items[i];
        const name_meanings *meanings = work->undecided ? meanings_of(c->an, work->bare->id) : NULL;
        if (meanings && meanings->values.count > 1) {
            const char *first = meanings->values.items[0].scale->name;
            const char *second = meanings->values.items[1].scale->name;
            const char *name = work->bare->text;
            problem_error(c->an->found, work->expr.where,
                          "\"%s\" is a value of both %s and %s, and nothing here says which", name, first, second);
            problem_advice(c->an->found, "write %s.%s or %s.%s.", first, name, second, name);
        } else if (meanings) {
            report_unknown(c, *work->bare, NAME_READ);
        }
    }
}
