/* The headers of `before`, `after`, `result` and `example` blocks. The results of checks are known by now. */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/declare/signatures.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/wording.h"

#include <stdlib.h>
#include <string.h>

static bool is_wanted(const model_rule *rule, int wanted) {
    return rule->tag == RULE_EVENT
               ? (wanted & WANT_EVENT) != 0
               : (wanted & WANT_CHECK) && rule->tag != RULE_SCENARIO && rule->result.tag != TYPE_NOTHING;
}

static const char *wanted_words(int wanted) {
    return wanted == WANT_CHECK ? "check" : wanted == WANT_EVENT ? "event" : "check or event";
}

static void report_no_subject(analysis *an, ast_name name, int wanted) {
    problem_error(an->found, name.where, "there is no %s called \"%s\"", wanted_words(wanted), name.text);
    if (wanted == WANT_EVENT && meanings_of(an, name.id)->fields.count) {
        problem_advice(an->found,
                       "it is a field, which a trigger can watch with \"when\" and a rule can set with \"=\".");
        return;
    }
    if (wanted == WANT_EVENT) {
        problem_advice(an->found, "declare it with a line that begins: event %s", name.text);
    }
    suggestion guess = {.typed = name.text};
    for (size_t i = 0; i < an->rules->rules.count && worth_guessing(an); i++) {
        const model_rule *rule = an->rules->rules.items[i];
        if (rule->family && is_wanted(rule, wanted)) {
            suggest_offer(&guess, rule->name);
        }
    }
    advise_guess(an, &guess);
}

const model_rule *subject_named(analysis *an, ast_name name, const model_kind *owner, int wanted) {
    const model_family *family = meanings_of(an, name.id)->family;
    if (!family || !family->members.count) {
        report_no_subject(an, name, wanted);
        return NULL;
    }
    const model_rule *rule = family_version(family, owner);
    if (!rule) {
        const char *other = family->members.items[0]->owner->name;
        problem_error(an->found, name.where, "\"%s\" is for %s, and this is %s%s", name.text, other,
                      owner ? "for " : "not for any kind of unit", owner ? owner->name : "");
        problem_advice(an->found, "write \"for %s\" in this block's first line.", other);
    } else if (!is_wanted(rule, wanted)) {
        problem_error(an->found, name.where, "\"%s\" is %s, and only %s can go here", name.text,
                      with_article(an, rule->column == NO_COLUMN ? "table of several answers" : rule_words(rule)),
                      with_article(an, wanted_words(wanted)));
        return NULL;
    }
    return rule && !work_of(rule)->broken ? rule : NULL;
}

static void declare_hook(analysis *an, rule_tag tag, const declared *declaration) {
    const model_kind *owner;
    if (!find_owner(an, declaration->ast, &owner)) {
        return;
    }
    const model_rule *subject =
        subject_named(an, declaration->name, owner, tag == RULE_BEFORE ? WANT_CHECK : WANT_CHECK | WANT_EVENT);
    rule_work *work = subject ? new_declared_rule(an, tag, owner, declaration) : NULL;
    if (!work) {
        return;
    }
    work->rule.subject = subject;
    copy_parameters(an, work, subject);
    if (tag == RULE_AFTER && subject->tag != RULE_EVENT) {
        add_outcome(an, work, subject);
    }
    /* A base's blocks run before those of the kinds that take it on, wherever they were written. */
    rule_list *hooks = tag == RULE_BEFORE ? &subject->family->before : &subject->family->after;
    if (hooks->count >= MOST_HOOKS) {
        problem_error(an->found, work->rule.where, "\"%s\" can have at most %d %ss", subject->name, MOST_HOOKS,
                      rule_words(&work->rule));
        return;
    }
    size_t place = 0;
    for (; place < hooks->count; place++) {
        const model_kind *other = hooks->items[place]->owner;
        if (owner && other && other != owner && kind_takes_on(other, owner) &&
            hooks->items[place]->where.file == work->rule.where.file) {
            break;
        }
    }
    if (ARENA_PUSH(an->memory, hooks, &work->rule)) {
        for (size_t i = hooks->count - 1; i > place; i--) {
            hooks->items[i] = hooks->items[i - 1];
        }
        hooks->items[place] = &work->rule;
    }
}

static void add_result(analysis *an, const declared *declaration, const model_kind *owner, const model_rule *check,
                       model_type type, word value) {
    if (an->rules->results.count == MOST_RESULTS) {
        problem_error(an->found, declaration->name.where, "a ruleset can have at most %d results", MOST_RESULTS);
        return;
    }
    rule_work *work = new_declared_rule(an, RULE_RESULT, owner, declaration);
    if (work) {
        work->rule.subject = check;
        work->rule.value_type = type;
        work->rule.value = value;
        if (type.scale && !declaration->ast->label.text) {
            work->rule.label = type.scale->values.items[value].label;
        }
        PUSH(an, &an->rules->results, &work->rule);
    }
}

static word text_outcome(analysis *an, ast_name name) {
    word value = 0;
    an->memory->failed |= store_keep(&an->rules->values, name.text + 1, strlen(name.text) - 2, &value) != VALUE_OK;
    return value;
}

model_type literal_outcome(analysis *an, ast_name name, word *value) {
    if (name_is(an, name, "yes") || name_is(an, name, "no")) {
        *value = name_is(an, name, "yes");
        return plain_type(TYPE_FLAG);
    }
    if (name.text[0] == '\'') {
        *value = text_outcome(an, name);
        return plain_type(TYPE_TEXT);
    }
    char *end;
    *value = strtoll(name.text, &end, 10);
    return plain_type(*end ? TYPE_UNKNOWN : TYPE_NUMBER);
}

/* Words that no check has, perhaps only for their letter case, would otherwise do nothing in silence. */
static model_type result_literal(analysis *an, ast_name name, word *value) {
    size_t known = intern_count(&an->rules->values.kept);
    model_type type = literal_outcome(an, name, value);
    if (intern_count(&an->rules->values.kept) > known && wants_warning(an, name.where)) {
        problem_warning(an->found, name.where, "no chart or check has the words %s", name.text);
        problem_advice(an->found, "write them exactly as the chart does, with the same capitals.");
    }
    return type;
}

static void declare_result_of(analysis *an, const declared *declaration, const model_kind *owner) {
    const model_rule *check = subject_named(an, declaration->ast->of_check, owner, WANT_CHECK);
    model_type type = check ? type_as_outcome(check->result) : plain_type(TYPE_UNKNOWN);
    ast_name name = declaration->name;
    word value = 0;
    type_tag literal = result_literal(an, name, &value).tag;
    if (literal != TYPE_UNKNOWN ? literal == type.tag
                                : type.tag == TYPE_SCALE && scale_position(an, type.scale, name.id, &value)) {
        add_result(an, declaration, owner, check, type, value);
    } else if (type.tag == TYPE_SCALE) {
        report_not_a_value(an, name, type.scale);
    } else if (type.tag != TYPE_UNKNOWN) {
        problem_error(an->found, name.where, "\"%s\" gives %s, so it never gives \"%s\"", check->name,
                      type_words(an, type), name.text);
        problem_advice(an->found, "write \"after %s\", and look at \"outcome\" there.", check->name);
    }
}

/* Whether a check that such a unit could take gives values of this scale. */
static bool is_given(const analysis *an, const model_scale *scale, const model_kind *owner) {
    for (size_t i = 0; i < an->rules->rules.count; i++) {
        const model_rule *rule = an->rules->rules.items[i];
        if (rule_is(rule->tag, SORT_TAKEN) && rule->result.scale == scale &&
            (!owner || !rule->owner || kind_takes_on(owner, rule->owner) || kind_takes_on(rule->owner, owner))) {
            return true;
        }
    }
    return false;
}

void report_no_such_value(analysis *an, ast_name name) {
    problem_error(an->found, name.where, "no scale has a value called \"%s\"", name.text);
    suggestion guess = {.typed = name.text};
    if (worth_guessing(an)) {
        offer_scale_values(an, &guess);
    }
    advise_guess(an, &guess);
}

bool is_meant_value(const analysis *an, const name_meanings *meanings, size_t which, const model_kind *owner) {
    if (meanings->values.count == 1 || is_given(an, meanings->values.items[which].scale, owner)) {
        return true;
    }
    for (size_t i = 0; i < meanings->values.count; i++) {
        if (is_given(an, meanings->values.items[i].scale, owner)) {
            return false;
        }
    }
    return which == 0;
}

static void declare_result(analysis *an, const declared *declaration) {
    const model_kind *owner;
    ast_name name = declaration->name;
    const name_meanings *meanings = meanings_of(an, name.id);
    if (!find_owner(an, declaration->ast, &owner)) {
        return;
    }
    if (declaration->ast->of_check.text) {
        declare_result_of(an, declaration, owner);
        return;
    }
    word value = 0;
    model_type literal = result_literal(an, name, &value);
    if (literal.tag != TYPE_UNKNOWN) {
        add_result(an, declaration, owner, NULL, literal, value);
    } else if (!meanings->values.count) {
        report_no_such_value(an, name);
    } else {
        for (size_t i = 0; i < meanings->values.count; i++) {
            scale_member member = meanings->values.items[i];
            if (is_meant_value(an, meanings, i, owner)) {
                add_result(an, declaration, owner, NULL, (model_type){.tag = TYPE_SCALE, .scale = member.scale},
                           member.position);
            }
        }
    }
}

void declare_hooks(analysis *an) {
    for (size_t i = 0; i < an->declarations.count && !an->memory->failed; i++) {
        const declared *declaration = an->declarations.items[i];
        declaration_kind kind = declaration->ast->kind;
        if (declaration->dropped) {
            continue;
        }
        if (kind == DECLARE_BEFORE || kind == DECLARE_AFTER) {
            declare_hook(an, kind == DECLARE_BEFORE ? RULE_BEFORE : RULE_AFTER, declaration);
        } else if (kind == DECLARE_RESULT) {
            declare_result(an, declaration);
        } else if (kind == DECLARE_EXAMPLE) {
            rule_work *work = new_declared_rule(an, RULE_EXAMPLE, NULL, declaration);
            if (work) {
                PUSH(an, &an->rules->examples, &work->rule);
            }
        }
    }
}
