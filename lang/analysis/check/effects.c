/* What each rule calls and reads, whether it throws dice, and the rules that may not. */
#include "lang/analysis/analysis.h"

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
    t->rule->changes |= callee->tag == RULE_SCENARIO;
    return false;
}

static const model_rule *rule_run_by(const model_expr *expr) {
    return expr->tag == EXPR_CALL ? expr->rule : expr->tag == EXPR_FIELD ? expr->field->rule : NULL;
}

static bool trace_expr(void *user, const model_expr *expr) {
    tracer *t = user;
    if ((expr->tag == EXPR_CHANCE || expr->tag == EXPR_MEAN) && !t->in_chance) {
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
static bool plays(const model_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        const model_statement *statement = block->items[i];
        if ((statement->tag >= STATEMENT_DO && statement->tag <= STATEMENT_END_BATTLE &&
             statement->tag != STATEMENT_CANCEL) ||
            plays(&statement->body) || plays(&statement->otherwise)) {
            return true;
        }
    }
    return false;
}

static void spread_throwing(analysis *an) {
    rule_list throwers = {0};
    for (size_t i = an->rules_traced; i < an->rules->rules.count; i++) {
        if (an->rules->rules.items[i]->throws) {
            PUSH(an, &throwers, an->rules->rules.items[i]);
        }
    }
    while (throwers.count) {
        const rule_list *callers = &work_of(throwers.items[--throwers.count])->callers;
        for (size_t i = 0; i < callers->count; i++) {
            if (!callers->items[i]->throws) {
                callers->items[i]->throws = true;
                PUSH(an, &throwers, callers->items[i]);
            }
        }
    }
}

static bool version_throws(void *user, model_rule *version) {
    (void)user;
    return version->throws;
}

bool call_throws(const model_expr *expr) {
    return expr->tag == EXPR_CALL && any_version(expr->rule, version_throws, NULL);
}

static bool seek_throw(void *user, const model_expr *expr) {
    const model_expr **found = user;
    if (!*found && (tag_throws(expr->tag) || call_throws(expr))) {
        *found = expr;
    }
    return expr->tag != EXPR_CHANCE && expr->tag != EXPR_MEAN;
}

const model_expr *first_throw(const model_expr *expr) {
    const model_expr *found = NULL;
    expr_walk(expr, seek_throw, &found);
    return found;
}

/* A derived field that only reads another which throws gets no message of its own. */
static void forbid_throwing(analysis *an, const model_rule *rule) {
    bool is_field = rule->tag == RULE_DERIVED || (rule->family && result_leader(rule)->rule.tag == RULE_DERIVED);
    if (!rule->throws ||
        !(is_field || rule->tag == RULE_DEFAULT || rule->tag == RULE_CONDITION || rule->tag == RULE_GIVEN)) {
        return;
    }
    const model_expr *found = NULL;
    rule_walk(rule, seek_throw, &found);
    if (!found) {
        return;
    }
    const char *what = is_field ? "a derived field" : rule->tag == RULE_DEFAULT ? "a default" : "a condition like this";
    problem_error(an->found, found->where, "%s cannot throw dice, but %s does", what, excerpt(an, found->where));
    problem_advice(an->found, "%s",
                   is_field                    ? "make it a \"check\" instead, which throws each time that it is named."
                   : rule->tag == RULE_DEFAULT ? "throw for it in an event, or in the rule that uses it."
                   : rule->tag == RULE_GIVEN   ? "write \"outcome\" for what was rolled."
                                               : "throw in a \"before\" block, and \"cancel\" the check there.");
}

void trace_effects(analysis *an) {
    const rule_list *rules = &an->rules->rules;
    tracer t = {.an = an, .field_visits = arena_array(an->memory, an->rules->fields.count, sizeof(size_t))};
    for (size_t i = an->rules_traced; t.field_visits && i < rules->count; i++) {
        t.rule = rules->items[i];
        an->visits++;
        if (!work_of(t.rule)->checker->broken) {
            t.rule->throws = plays(&t.rule->body);
            rule_walk(t.rule, trace_expr, &t);
        }
    }
    spread_throwing(an);
    for (; an->rules_traced < rules->count; an->rules_traced++) {
        forbid_throwing(an, rules->items[an->rules_traced]);
    }
}
