/* Conditions whose answer is a foregone conclusion, such as d6 >= 7.
 *
 * This is abstract interpretation. The walk carries the set of values that each variable can have, and narrows it
 * inside an `if`: after `let r = d6`, the `else` of `r >= 3` has r in 1..2, so `r >= 5` there can never hold. A
 * variable that a loop or a branch changes goes back to "anything", so a set may be too large and is never too small.
 */
#include "lang/analysis/lint/lint.h"

#include <string.h>

enum { WORK_FOR_ONE_RULE = 200000, WORK_FOR_ALL_RULES = 4000000 };

typedef struct {
    forecaster *f;
    forecast_frame frame;
    bool *holds_throw; /* By local. */
} flow;

static bool visit(void *user, const model_expr *expr);

const model_expr *simple_test(set_space *sets, const model_expr *condition, value_set *passing) {
    const model_expr *bound = tag_compares(condition->tag) ? condition->operands[1] : NULL;
    if (!bound || bound->tag != EXPR_CONSTANT || !type_is_simple(bound->type)) {
        return NULL;
    }
    value_set only = set_between(sets, bound->type.tag == TYPE_FRACTION, bound->value, bound->value);
    *passing = values_that_pass(sets, condition->tag, only);
    return condition->operands[0];
}

/* `state is pinned and state is routed`, or `state is not pinned or state is not routed`. */
static void check_joined(flow *at, const model_expr *joined) {
    set_space *sets = &at->f->sets;
    const model_expr *left = joined->operands[0];
    left = left->tag == joined->tag ? left->operands[1] : left;
    value_set a;
    value_set b;
    const model_expr *first = simple_test(sets, left, &a);
    const model_expr *second = simple_test(sets, joined->operands[1], &b);
    if (!first || !second || !type_same(first->type, second->type) || !same_wording(first->where, second->where) ||
        first_throw(first) || !is_linted(sets->an, joined->where)) {
        return;
    }
    bool both = joined->tag == EXPR_AND;
    bool differs_twice = left->tag == EXPR_NOT_EQUAL && joined->operands[1]->tag == EXPR_NOT_EQUAL &&
                         left->operands[1]->value != joined->operands[1]->operands[1]->value;
    if (both ? !set_common(sets, a, b).parts.count && !sets->memory.failed : differs_twice) {
        span where = span_join(left->where, joined->operands[1]->where);
        problem_warning(sets->an->found, where, "%s %s", excerpt(sets->an, where),
                        both ? "can never hold" : "always holds");
        problem_advice(sets->an->found, "%s",
                       both ? "write \"or\", if either will do." : "write \"and\", if it must be neither.");
    }
}

static const model_expr *without_conversions(const model_expr *expr) {
    while (expr_is(expr->tag, TRAIT_CONVERTS)) {
        expr = expr->operands[0];
    }
    return expr;
}

/* In 10d6 >= 4 the bound is one that a single die can show, so the dice were meant to be counted. */
static bool meant_to_count(flow *at, const model_expr *test) {
    const model_expr *total = test->operands[0];
    if (total->tag != EXPR_TOTAL) {
        return false;
    }
    possible roll = forecast_expr(at->f, &at->frame, total->operands[0]);
    value_set bound = forecast_expr(at->f, &at->frame, test->operands[1]).values;
    return !set_has(&at->f->sets, roll.counts, 1) && set_common(&at->f->sets, roll.faces, bound).parts.count;
}

static bool is_thrown(const flow *at, const model_expr *expr) {
    expr = without_conversions(expr);
    expr = expr_is(expr->tag, TRAIT_OF_ROLL) ? expr->operands[0] : expr;
    return expr->tag == EXPR_LOCAL ? at->holds_throw[expr->local] : first_throw(expr) != NULL;
}

static void check_test(flow *at, const model_expr *test) {
    analysis *an = at->f->sets.an;
    const model_expr *dice = test->operands[!is_thrown(at, test->operands[0])];
    word always;
    if (!is_linted(an, test->where) || !is_thrown(at, dice) || !type_is_simple(dice->type) ||
        !set_single(forecast_expr(at->f, &at->frame, test).values, &always)) {
        return;
    }
    bool counts = meant_to_count(at, test);
    if (always && !counts && !first_throw(test)) {
        return; /* The last of `if r <= 3 { } else if r <= 6 { }` is only being thorough. */
    }
    dice = dice->tag == EXPR_TO_FRACTION ? dice->operands[0] : dice;
    value_set values = forecast_expr(at->f, &at->frame, dice).values;
    const char *text = excerpt(an, dice->where);
    problem_warning(an->found, test->where, "%s %s", excerpt(an, test->where),
                    always ? "always holds" : "can never hold");
    if (dice->type.tag == TYPE_TEXT) {
        problem_detail(an->found, "Two texts are equal only if their spelling and their capitals are the same.");
    } else {
        problem_detail(an->found, "Here, %s%s can only be %s.", counts ? "the total of " : "", text,
                       set_words(&at->f->sets, dice->type, values));
    }
    if (counts && dice->where.end < test->where.end) {
        span rest = {test->where.file, dice->where.end, test->where.end};
        problem_advice(an->found, "to count the dice that pass, write: count(d in %s where d%s)", text,
                       span_text(rest, an->memory));
    }
}

static bool is_quotient(const model_expr *expr) {
    const model_rule *formula = expr->tag == EXPR_FIELD ? expr->field->rule : NULL;
    const model_expr *worked = formula && formula->body.count ? formula->body.items[0]->value : expr;
    return worked && worked->tag == EXPR_DIVIDE && worked->operands[1]->tag != EXPR_CONSTANT;
}

/* `lost / figures >= 50` lacks its percent sign. */
static void check_share_test(flow *at, const model_expr *test) {
    analysis *an = at->f->sets.an;
    const model_expr *bound = test->operands[1];
    if (bound->tag != EXPR_CONSTANT || !is_quotient(test->operands[0]) || !is_linted(an, test->where) ||
        is_thrown(at, test->operands[0])) {
        return;
    }
    const char *number = excerpt(an, bound->where);
    word always;
    if (strlen(number) > 1 && strspn(number, "0123456789") == strlen(number) &&
        set_single(forecast_expr(at->f, &at->frame, test).values, &always)) {
        problem_warning(an->found, test->where, "%s %s", excerpt(an, test->where),
                        always ? "always holds" : "can never hold");
        problem_detail(an->found, "A share runs from 0 to 1, so a half is 50%%, and not 50.");
        advise_line(an->found, bound->where, "%s%%", number);
    }
}

static flow supposing(const flow *at, const model_expr *condition, bool holds) {
    return (flow){at->f, assuming(at->f, &at->frame, condition, holds), at->holds_throw};
}

static void visit_supposing(const flow *at, const model_expr *condition, bool holds, const model_expr *expr) {
    flow inner = supposing(at, condition, holds);
    expr_walk(expr, visit, &inner);
}

static void set_local(flow *at, size_t local, const model_expr *value) {
    at->holds_throw[local] = is_thrown(at, value);
    if (value->type.tag != TYPE_PILE) { /* Dealing changes a pile with no assignment. */
        at->frame.locals[local] = forecast_expr(at->f, &at->frame, value);
    }
}

static void enter_loop(flow *at, const model_loop *loop) {
    expr_walk(loop->from, visit, at);
    expr_walk(loop->to, visit, at);
    if (loop->over == OVER_ROLL) {
        at->holds_throw[loop->local] = true;
        at->frame.locals[loop->local] = (possible){.values = forecast_loop(at->f, &at->frame, loop).faces};
    }
    expr_walk(loop->filter, visit, at);
}

static bool visit(void *user, const model_expr *expr) {
    flow *at = user;
    if (is_exhausted(at->f)) {
        return false;
    }
    if (tag_matches(expr->tag)) {
        check_test(at, expr);
        check_share_test(at, expr);
    } else if (expr->tag == EXPR_AND || expr->tag == EXPR_OR) {
        check_joined(at, expr);
    } else if (expr->tag == EXPR_IF) {
        expr_walk(expr->operands[0], visit, at);
        visit_supposing(at, expr->operands[0], true, expr->operands[1]);
        visit_supposing(at, expr->operands[0], false, expr->operands[2]);
        return false;
    } else if (tag_loops(expr->tag)) {
        enter_loop(at, expr->loop);
        expr_walk(expr->count ? expr->operands[0] : NULL, visit, at);
        return false;
    }
    return true;
}

static void forget_changed(flow *at, const model_block *block) {
    for (size_t i = 0; i < block->count && !is_exhausted(at->f); i++) {
        const model_statement *statement = block->items[i];
        if (statement->tag == STATEMENT_SET_LOCAL) {
            at->f->sets.work++;
            at->frame.locals[statement->local] =
                anything_of(at->f, at->frame.rule->locals.items[statement->local].type);
        }
        forget_changed(at, &statement->body);
        forget_changed(at, &statement->otherwise);
    }
}

static void visit_block(flow *at, const model_block *block) {
    for (size_t i = 0; i < block->count && !is_exhausted(at->f); i++) {
        const model_statement *statement = block->items[i];
        bool branches = statement->tag == STATEMENT_IF;
        if (!branches) {
            forget_changed(at, &statement->body);
        }
        if (statement->loop) {
            enter_loop(at, statement->loop);
        }
        expr_walk(statement->value, visit, at);
        if (is_exhausted(at->f)) {
            return;
        }
        if (statement->tag == STATEMENT_SET_LOCAL) {
            set_local(at, statement->local, statement->value);
        }
        flow body = branches ? supposing(at, statement->value, true) : *at;
        flow otherwise = branches ? supposing(at, statement->value, false) : *at;
        visit_block(&body, &statement->body);
        visit_block(&otherwise, &statement->otherwise);
        if (branches && statement->body.count &&
            statement->body.items[statement->body.count - 1]->tag == STATEMENT_RETURN) {
            *at = otherwise;
        } else {
            forget_changed(at, &statement->body);
            forget_changed(at, &statement->otherwise);
        }
    }
}

void lint_conditions(forecaster *f, const model_rule *rule) {
    size_t count = rule->locals.count + 1;
    flow at = {f,
               {rule, arena_array(&f->sets.memory, count, sizeof(possible))},
               arena_array(&f->sets.memory, count, sizeof(bool))};
    f->most_work = f->sets.work < WORK_FOR_ALL_RULES ? f->sets.work + WORK_FOR_ONE_RULE : 0;
    for (size_t i = 0; !is_exhausted(f) && i < rule->locals.count; i++) {
        at.frame.locals[i] = anything_of(f, rule->locals.items[i].type);
    }
    if (rule_is(rule->tag, SORT_ROWS)) {
        rule_walk(rule, visit, &at);
    } else {
        visit_block(&at, &rule->body);
    }
}
