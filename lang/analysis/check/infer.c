/* Finding the result of every rule, whatever the order in which they are declared and however they recur.
 *
 * This is type inference by fixed-point iteration. A rule that needs the result of one not yet looked at is put aside
 * until that one is done. Rules that lead back to themselves are checked again and again, with their messages withheld,
 * until no result grows: `if n = 0 { 1 } else { half(n - 1) / 2 }` is unknown at first, then a fraction, and stays so.
 */
#include "lang/analysis/check/bodies.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/wording.h"

enum { MOST_ROUNDS = 40 };

typedef struct {
    size_t count, errors, warnings, left_out;
} problem_mark;

static problem_mark mark_problems(const problems *found) {
    return (problem_mark){found->found.count, found->errors, found->warnings, found->left_out};
}

static void withdraw_problems(problems *found, problem_mark mark) {
    found->found.count = mark.count;
    found->errors = mark.errors;
    found->warnings = mark.warnings;
    found->left_out = mark.left_out;
    found->skipping = true;
}

static void depend_on(checker *c, const model_rule *rule) {
    rule_work *work = work_of(rule)->checker;
    if (work->state == RULE_UNCHECKED) {
        PUSH(c->an, &c->awaited, &work->rule);
    }
    c->tentative |= work->state != RULE_CHECKED;
}

model_type result_of(checker *c, const model_rule *rule) {
    if (rule->tag == RULE_EVENT) {
        return rule->result;
    }
    if (rule->column == NO_COLUMN) {
        return whole_row_type(c, rule);
    }
    const rule_work *leader = result_leader(rule);
    const rule_list *members = &rule->family->members;
    for (size_t i = 0; i < members->count; i++) {
        if (result_leader(members->items[i]) == leader) {
            depend_on(c, members->items[i]);
        }
    }
    c->an->guessing |= c->tentative && leader->rule.result.tag == TYPE_UNKNOWN;
    return leader->rule.result;
}

/* True if the result grew. */
static bool join_answers(analysis *an, rule_work *work) {
    model_type *result = &result_leader(&work->rule)->rule.result;
    model_type before = *result;
    model_type start = work->rule.tag == RULE_MODIFIERS && !before.tag ? plain_type(TYPE_NUMBER) : before;
    bool shared = work->leader != work;
    model_type own =
        common_type(an, work->answers.items, work->answers.count,
                    shared || start.scale ? start : plain_type(TYPE_UNKNOWN), "the answers of a rule", true);
    join_types(an, start, own, result);
    return !type_same(before, *result);
}

static void check_once(checker *c) {
    rule_work *work = c->work;
    bool is_lone = c->rule == c->an->rules->expression;
    forget_locals(c);
    if (is_lone) {
        take_inputs(c);
    }
    c->widened = false;
    c->undecided.count = 0;
    work->answers.count = 0;
    for (size_t i = 0; i < c->rule->parameter_count && !is_lone; i++) {
        bind_local(c, work->parameter_names[i], i, c->rule->subject != NULL);
    }
    if (work->formula) {
        check_formula(c);
    } else if (c->rule->table) {
        check_table(c);
    } else if (c->rule->tag == RULE_MODIFIERS) {
        check_modifiers(c);
    } else if (c->rule->tag == RULE_CHOICE) {
        check_choice(c);
    } else if (work->declaration) {
        check_body(c, &work->declaration->ast->body);
    }
    leave_scope(c, 0);
    c->an->guessing = false;
}

static void await_leaders(checker *c, const rule_work *work) {
    const rule_work *leader = result_leader(&work->rule);
    if (leader != work && leader->checker->state == RULE_UNCHECKED) {
        depend_on(c, &leader->rule);
    }
}

/* True if a result grew. */
static bool check_rule(checker *c) {
    analysis *an = c->an;
    model_rule *rule = c->rule;
    size_t errors = an->found->errors;
    if (c->work->broken) {
        return false;
    }
    size_t columns = rule->column == NO_COLUMN ? rule->table->answers.count : 0;
    await_leaders(c, c->work);
    an->checker = c;
    int rounds = 0;
    do {
        check_once(c);
    } while (c->widened && !c->awaited.count && an->found->errors == errors && !an->memory->failed &&
             ++rounds < MOST_ROUNDS);
    if (rounds == MOST_ROUNDS) {
        problem_error(an->found, rule->where,
                      "the variables of \"%s\" pass a value along too many times to tell their types", rule->name);
        problem_advice(an->found, "start those that will hold fractions at 0.0.");
    }
    if (c->awaited.count || an->memory->failed) {
        return false;
    }
    bool grew = !columns && rule_is(rule->tag, SORT_ANSWERS) && join_answers(an, c->work);
    for (size_t i = 0; i < columns; i++) {
        grew |= join_answers(an, work_of(rule->table->answers.items[i]));
    }
    report_undecided(c);
    return grew;
}

static checker checker_for(analysis *an, model_rule *rule) {
    return (checker){.an = an, .work = work_of(rule), .rule = rule};
}

static void check_from(analysis *an, model_rule *first, rule_list *tentative) {
    rule_list stack = {0};
    PUSH(an, &stack, first);
    while (stack.count && !an->memory->failed) {
        checker c = checker_for(an, stack.items[stack.count - 1]);
        if (c.work->state == RULE_TENTATIVE || c.work->state == RULE_CHECKED) {
            stack.count--;
            continue;
        }
        c.work->state = RULE_BEING_CHECKED;
        problem_mark mark = mark_problems(an->found);
        if (an->errors_withdrawn > MOST_PROBLEMS) {
            /* Placing a message takes time, so once many have been wasted, none is placed until the rules are settled.
             */
            an->found->errors += MOST_PROBLEMS;
            c.tentative = true;
        }
        check_rule(&c);
        if (c.tentative) {
            an->errors_withdrawn += an->found->errors > mark.errors;
            withdraw_problems(an->found, mark);
        }
        for (size_t i = c.awaited.count; i-- > 0;) {
            PUSH(an, &stack, c.awaited.items[i]);
        }
        if (!c.awaited.count) {
            c.work->state = c.tentative ? RULE_TENTATIVE : RULE_CHECKED;
        }
        if (c.work->state == RULE_TENTATIVE) {
            PUSH(an, tentative, c.rule);
        }
    }
}

static void settle(analysis *an, rule_list *tentative) {
    problem_mark mark = mark_problems(an->found);
    /* A result may have to travel either way along the list. */
    for (bool grew = true, backwards = false; grew && !an->memory->failed; backwards = !backwards) {
        grew = false;
        withdraw_problems(an->found, mark);
        for (size_t i = 0; i < tentative->count; i++) {
            checker c = checker_for(an, tentative->items[backwards ? tentative->count - 1 - i : i]);
            grew |= check_rule(&c);
        }
    }
    for (size_t i = 0; i < tentative->count; i++) {
        work_of(tentative->items[i])->state = RULE_CHECKED;
    }
    tentative->count = 0;
}

static void finish(analysis *an, model_rule *rule) {
    rule_work *work = work_of(rule);
    rule->result = result_leader(rule)->rule.result;
    if (rule->field && rule->result.shape) {
        problem_error(an->found, rule->where, "the field \"%s\" cannot have parts", rule->name);
        problem_advice(an->found, "make it a \"check\", or give each part a field of its own.");
    }
    if (rule->field) {
        ((model_field *)rule->field)->type = rule->result;
    }
    if (rule->result.tag != TYPE_UNKNOWN) {
        convert_slots(an, work->answers.items, work->answers.count, rule->result);
        if (rule->tag == RULE_CHOICE && !has_errors(an) && work->chosen->tag != EXPR_LOCAL) {
            problem_error(an->found, rule->where, "the choice \"%s\" must give %s, as the other rules of its name do",
                          rule->name, type_words(an, rule->result));
        }
    } else if (!has_errors(an) && !work->answers.count) {
        problem_error(an->found, rule->where, "the %s \"%s\" never gives an answer", rule_words(rule), rule->name);
        problem_advice(an->found, "give it a \"return\".");
    } else if (!has_errors(an)) {
        problem_error(an->found, rule->where,
                      "the %s \"%s\" only ever leads back to itself, so it never gives an answer", rule_words(rule),
                      rule->name);
        problem_advice(an->found, "give it a case that does not need its own answer.");
    }
}

void infer_rules(analysis *an) {
    const rule_list *rules = &an->rules->rules;
    rule_list tentative = {0};
    for (size_t i = an->rules_inferred; i < rules->count; i++) {
        if (work_of(rules->items[i])->state == RULE_UNCHECKED) {
            check_from(an, &work_of(rules->items[i])->checker->rule, &tentative);
            settle(an, &tentative); /* At once, or every later rule that calls these would be tentative too. */
        }
    }
    size_t first = an->rules_inferred;
    for (; an->rules_inferred < rules->count && !an->memory->failed; an->rules_inferred++) {
        model_rule *rule = rules->items[an->rules_inferred];
        checker c = checker_for(an, &work_of(rule)->checker->rule);
        an->checker = &c;
        if (rule->column != NO_COLUMN) {
            finish(an, rule);
        }
    }
    for (size_t i = first; i < rules->count && !an->memory->failed; i++) {
        checker c = checker_for(an, rules->items[i]);
        if (c.rule->column == NO_COLUMN && !c.work->broken) {
            finish_whole_rows(&c);
        }
    }
    an->checker = NULL;
}
