/* What each rule calls and reads, whether it throws dice, and the rules that may not. */
#include "lang/analysis/effects/effects.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/wording.h"

typedef struct {
    analysis *an;
    model_rule *rule;
    size_t *field_visits;
    bool in_chance;
} tracer;

/* Calls `each` on the rule and on every version that may run in its place. */
static bool any_version(const model_rule *rule, bool (*each)(void *user, model_rule *version), void *user) {
    bool found = each(user, (model_rule *)rule);
    for (size_t i = 0; rule->overridden && i < rule->family->members.count; i++) {
        model_rule *other = rule->family->members.items[i];
        if (other != rule && other->owner && kind_takes_on(other->owner, rule->owner)) {
            found |= each(user, other);
        }
    }
    return found;
}

static bool note_call(void *user, model_rule *callee) {
    tracer *t = user;
    rule_work *work = work_of(callee);
    if (work->visit != t->an->visits) {
        work->visit = t->an->visits;
        PUSH(t->an, &t->rule->calls, callee);
    }
    if (!t->in_chance && (!work->callers.count || work->callers.items[work->callers.count - 1] != t->rule)) {
        PUSH(t->an, &work->callers, t->rule);
    }
    t->rule->throws |= callee->throws && !t->in_chance;
    t->rule->chooses |= callee->chooses && !t->in_chance;
    t->rule->changes |= callee->tag == RULE_SCENARIO;
    return false;
}

static bool trace_expr(void *user, const model_expr *expr) {
    tracer *t = user;
    if (expr_is(expr->tag, TRAIT_SUPPOSES) && !t->in_chance) {
        t->in_chance = true;
        expr_walk(expr->operands[0], trace_expr, t);
        t->in_chance = false;
        return false;
    }
    if (expr->tag == EXPR_FIELD && t->field_visits[expr->field->index] != t->an->visits) {
        t->field_visits[expr->field->index] = t->an->visits;
        PUSH(t->an, &t->rule->reads, (model_field *)expr->field);
    }
    if (rule_run_by(expr)) {
        any_version(rule_run_by(expr), note_call, t);
    }
    t->rule->throws |= tag_throws(expr->tag) && !t->in_chance;
    t->rule->changes |= expr->tag == EXPR_NEW;
    return true;
}

/* Whatever sets the game going may lead to a check being taken. */
static bool plays(const void *unused, const model_statement *statement) {
    (void)unused;
    statement_tag tag = statement->tag;
    return tag == STATEMENT_DO || tag == STATEMENT_TAKE || tag == STATEMENT_BECOME || tag == STATEMENT_RESOLVE ||
           tag == STATEMENT_END_TURN || tag == STATEMENT_END_BATTLE;
}

/* A worklist over the call graph, backwards: whoever calls a rule that throws or chooses does so too. */
static void spread_to_callers(analysis *an) {
    rule_list waiting = {0};
    for (size_t i = an->rules_traced; i < an->rules->rules.count; i++) {
        if (an->rules->rules.items[i]->throws || an->rules->rules.items[i]->chooses) {
            PUSH(an, &waiting, an->rules->rules.items[i]);
        }
    }
    while (waiting.count) {
        const model_rule *callee = waiting.items[--waiting.count];
        const rule_list *callers = &work_of(callee)->callers;
        for (size_t i = 0; i < callers->count; i++) {
            model_rule *caller = callers->items[i];
            if (callee->throws > caller->throws || callee->chooses > caller->chooses) {
                caller->throws |= callee->throws;
                caller->chooses |= callee->chooses;
                PUSH(an, &waiting, caller);
            }
        }
    }
}

enum { THROWING = 1, CHOOSING = 2, DEALING = 4 };

typedef struct {
    unsigned sought;
    const model_expr *found;
    unsigned doing; /* What was found does this. */
} effect_search;

static bool note_version(void *doing, model_rule *version) {
    *(unsigned *)doing |= (version->throws ? THROWING : 0) | (version->chooses ? CHOOSING : 0);
    return false;
}

static unsigned effects_of(const model_expr *expr) {
    unsigned doing = (tag_throws(expr->tag) ? THROWING : 0) | (expr->tag == EXPR_DEAL ? DEALING : 0);
    if (expr->tag == EXPR_CALL) {
        any_version(expr->rule, note_version, &doing);
    }
    return doing;
}

bool call_throws(const model_expr *expr) {
    return expr->tag == EXPR_CALL && (effects_of(expr) & THROWING);
}

static bool seek_effect(void *user, const model_expr *expr) {
    effect_search *search = user;
    if (!search->found && (search->doing = effects_of(expr) & search->sought)) {
        search->found = expr;
    }
    return !search->found && !expr_is(expr->tag, TRAIT_SUPPOSES);
}

const model_expr *first_throw(const model_expr *expr) {
    effect_search search = {.sought = THROWING};
    expr_walk(expr, seek_effect, &search);
    return search.found;
}

static void forbid(analysis *an, effect_search search, const char *what, const char *advice) {
    if (search.found) {
        problem_error(an->found, search.found->where, "%s cannot %s, but %s does", what,
                      search.doing & DEALING    ? "deal cards"
                      : search.doing & THROWING ? "throw dice"
                                                : "ask for a choice",
                      excerpt(an, search.found->where));
        problem_advice(an->found, "%s", advice);
    }
}

/* A derived field that only reads another which throws gets no message of its own. */
static void forbid_uncertainty(analysis *an, const model_rule *rule) {
    if (rule->tag == RULE_CHOICE) {
        effect_search search = {.sought = THROWING | CHOOSING | DEALING};
        rule_walk(rule, seek_effect, &search);
        forbid(an, search, "what follows \"among\" or \"usually\"",
               "do that first, and give the choice the result as a parameter.");
    }
    rule_tag tag = rule->family && result_leader(rule)->rule.tag == RULE_DERIVED ? RULE_DERIVED : rule->tag;
    if (!rule_is(tag, SORT_CERTAIN) || (!rule->throws && !rule->chooses)) {
        return;
    }
    effect_search search = {.sought = THROWING | CHOOSING};
    rule_walk(rule, seek_effect, &search);
    if (rule->tag == RULE_CHOICE) {
        problem_error(an->found, rule->where, "\"%s\" overrides a derived field, so it cannot be a choice", rule->name);
    } else if (tag == RULE_DERIVED) {
        forbid(an, search, "a derived field",
               "make it a \"check\" instead, which is worked out afresh each time that it is named.");
    } else if (tag == RULE_DEFAULT) {
        forbid(an, search, "a default",
               search.doing & THROWING ? "throw for it in an event, or in the rule that uses it."
                                       : "ask in an event, or in the rule that uses it.");
    } else if (tag == RULE_REQUIREMENT) {
        forbid(an, search, "a requirement", "keep the result in a field, and require something of that.");
    } else {
        forbid(an, search, "a condition like this",
               tag == RULE_GIVEN         ? "write \"outcome\" for what was rolled."
               : search.doing & THROWING ? "throw in a \"before\" block, and \"cancel\" the check there."
                                         : "ask in a \"before\" block, and \"cancel\" the check there.");
    }
}

void trace_effects(analysis *an) {
    const rule_list *rules = &an->rules->rules;
    tracer t = {.an = an, .field_visits = arena_array(an->memory, an->rules->fields.count, sizeof(size_t))};
    for (size_t i = an->rules_traced; t.field_visits && i < rules->count; i++) {
        t.rule = rules->items[i];
        an->visits++;
        if (!work_of(t.rule)->checker->broken) {
            t.rule->throws = any_statement(&t.rule->body, plays, NULL);
            t.rule->chooses = t.rule->tag == RULE_CHOICE || (t.rule->throws && an->choices.count);
            rule_walk(t.rule, trace_expr, &t);
        }
    }
    spread_to_callers(an);
    for (; an->rules_traced < rules->count; an->rules_traced++) {
        forbid_uncertainty(an, rules->items[an->rules_traced]);
    }
}
