/* Comparisons, `is`, `in`, `because`, and the grouping of `and` and `or`. */
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

#include <string.h>

typedef LIST(model_expr *) expr_list;

static const model_type flag = {.tag = TYPE_FLAG};

static expr_tag comparison_tag(expr_kind kind) {
    switch (kind) {
    case AST_NOT_EQUAL:
    case AST_IS_NOT:
        return EXPR_NOT_EQUAL;
    case AST_LESS:
        return EXPR_LESS;
    case AST_LESS_OR_EQUAL:
        return EXPR_LESS_EQUAL;
    case AST_GREATER:
        return EXPR_GREATER;
    case AST_GREATER_OR_EQUAL:
        return EXPR_GREATER_EQUAL;
    default:
        return EXPR_EQUAL;
    }
}

const model_kind *kind_meant(checker *c, const ast_expr *ast) {
    const model_kind *kind = ast->kind == AST_NAME ? meanings_of(c->an, ast->name.id)->kind : NULL;
    /* A variable called `platoon` is meant by that spelling, and its kind by `Platoon`. */
    return kind && (!is_bound(c, ast->name) || !strcmp(kind->name, ast->name.text)) ? kind : NULL;
}

static model_expr *test_kind(analysis *an, const ast_expr *ast, model_expr *unit, const model_kind *kind) {
    model_expr *test = unary_expr(an, EXPR_IS_KIND, flag, ast->where, unit);
    test->kind = kind;
    return ast->kind == AST_IS_NOT ? unary_expr(an, EXPR_NOT, flag, ast->where, test) : test;
}

/* In `d6 is 1-2`, nobody means one minus two. */
static bool is_dashed_range(analysis *an, const ast_expr *ast) {
    if (ast->kind != AST_SUBTRACT || ast->bracketed || ast->left->kind != AST_NUMBER ||
        ast->right->kind != AST_NUMBER || ast->left->number >= ast->right->number) {
        return false;
    }
    problem_error(an->found, ast->where, "%s looks like a range, but here it would subtract", excerpt(an, ast->where));
    problem_advice(an->found, "test it with \"in %s..%s\", or write (%s) to subtract.", excerpt(an, ast->left->where),
                   excerpt(an, ast->right->where), excerpt(an, ast->where));
    return true;
}

static model_expr *compare_with(checker *c, const ast_expr *ast, model_expr *left) {
    analysis *an = c->an;
    bool may_be_unit = left->type.kind || (is_unknown(left) && !work_of_expr(left)->undecided);
    const model_kind *kind =
        may_be_unit && (ast->kind == AST_IS || ast->kind == AST_IS_NOT) ? kind_meant(c, ast->right) : NULL;
    if (kind) {
        return test_kind(an, ast, left, kind);
    }
    if (left->type.tag == TYPE_SCALE && ast->right->kind == AST_NAME && !is_bound(c, ast->right->name) &&
        !is_literal(an, ast->right, left->type)) {
        report_not_a_value(an, ast->right->name, left->type.scale);
        return unknown_expr(an, ast->where);
    }
    model_expr *sides[] = {left, check_expr(c, ast->right)};
    bool is_equality = comparison_tag(ast->kind) == EXPR_EQUAL || comparison_tag(ast->kind) == EXPR_NOT_EQUAL;
    if (is_equality && left->tag != EXPR_CONSTANT && is_dashed_range(an, ast->right)) {
        return constant_expr(an, flag, 0, ast->where);
    }
    size_t errors = an->found->errors;
    model_type type = make_alike(an, sides, 2, "the two sides of a comparison");
    if (an->found->errors > errors && !is_equality && left->type.tag == TYPE_FLAG) {
        const char *text = excerpt(an, left->where);
        problem_advice(an->found, "leave out the comparison, and write just %s, or not %s.", text, text);
    }
    expr_tag tag = comparison_tag(ast->kind);
    if (!is_equality && !is_unknown(sides[0]) && !is_unknown(sides[1])) {
        is_ordered(an, type, ast->where);
    }
    return is_unknown(sides[0]) || is_unknown(sides[1]) ? constant_expr(an, flag, 0, ast->where)
                                                        : binary_expr(an, tag, flag, ast->where, sides[0], sides[1]);
}

model_expr *check_comparison(checker *c, const ast_expr *ast) {
    return compare_with(c, ast, check_expr(c, ast->left));
}

model_expr *check_within(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    const ast_expr *range = ast->right;
    if (range->kind != AST_RANGE) {
        problem_error(an->found, range->where, "\"in\" tests a value against a range, and %s is not one",
                      excerpt(an, range->where));
        problem_advice(an->found,
                       "write a range such as 2..4; or, to look among dice or cards, any(each in %s where each = %s).",
                       excerpt(an, range->where), excerpt(an, ast->left->where));
        return unknown_expr(an, ast->where);
    }
    model_expr *parts[3];
    parts[0] = check_expr(c, ast->left);
    parts[1] = check_expr(c, range->left);
    parts[2] = check_expr(c, range->right);
    if (!is_ordered(an, make_alike(an, parts, 3, "a value and the ends of its range"), ast->where)) {
        return unknown_expr(an, ast->where);
    }
    return node_expr(an, EXPR_BETWEEN, flag, ast->where, parts, 3);
}

model_expr *check_because(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    if (c->rule->tag != RULE_BEFORE && c->rule->tag != RULE_AFTER && c->rule->tag != RULE_RESULT) {
        problem_error(an->found, ast->where,
                      "\"because\" asks why a check is being taken, so it belongs in a before, after or result block");
        return unknown_expr(an, ast->where);
    }
    int32_t reason = reason_number(an, ast->text, false);
    if (reason < 0) {
        problem_error(an->found, ast->where, "no trigger has the label \"%s\"", ast->text);
        suggestion guess = {.typed = ast->text};
        for (size_t i = 0; i < an->rules->reasons.count && !an->found->skipping; i++) {
            suggest_offer(&guess, an->rules->reasons.items[i]);
        }
        advise_guess(an, &guess);
        return unknown_expr(an, ast->where);
    }
    model_expr *expr = new_expr(an, EXPR_BECAUSE, flag, ast->where, 0);
    expr->value = reason;
    return expr;
}

static const ast_expr *is_within(const ast_expr *item) {
    while (item->kind == AST_NOT && !item->bracketed) {
        item = item->left;
    }
    return (item->kind == AST_IS || item->kind == AST_IS_NOT) && !item->bracketed ? item : NULL;
}

/* A word that names nothing at all is taken as a misspelt value, and is reported as one. */
static bool continues_is(checker *c, const ast_expr *item, model_type type) {
    if (item->after_and || item->bracketed || item->kind == AST_FLAG || type.tag == TYPE_FLAG ||
        type.tag == TYPE_UNIT) {
        return false;
    }
    bool is_word = item->kind == AST_NAME && !is_bound(c, item->name);
    if (type.tag == TYPE_UNKNOWN) {
        return is_word || (item->kind == AST_NAME && meanings_of(c->an, item->name.id)->values.count) ||
               is_literal(c->an, item, type) ||
               (item->kind == AST_MEMBER && item->left->kind == AST_NAME &&
                meanings_of(c->an, item->left->name.id)->scale);
    }
    return is_literal(c->an, item, type) || (is_word && type.tag == TYPE_SCALE);
}

static model_expr *one_of(checker *c, const ast_expr *test, model_expr *left, ast_expr *const *more, size_t count) {
    analysis *an = c->an;
    span where = span_join(test->where, more[count - 1]->where);
    model_expr **operands = arena_array(an->memory, count + 2, sizeof *operands);
    if (!operands || is_unknown(left)) {
        return unknown_expr(an, where);
    }
    model_type type = left->type.tag == TYPE_SCALE ? left->type : plain_type(TYPE_UNKNOWN);
    operands[0] = left;
    for (size_t i = 0; i <= count; i++) {
        const ast_expr *value = i ? more[i - 1] : test->right;
        operands[i + 1] = is_dashed_range(an, value)
                              ? unknown_expr(an, value->where)
                              : check_literal(an, value, type, "each value in a list after \"is\"");
    }
    make_alike(an, operands, count + 2, "the values that \"is\" compares");
    model_expr *expr = node_expr(an, EXPR_ONE_OF, flag, where, operands, count + 2);
    return test->kind == AST_IS_NOT ? unary_expr(an, EXPR_NOT, flag, where, expr) : expr;
}

static const char *sign_for_word(const analysis *an, ast_name name) {
    static const char *const words_and_signs[][2] = {{"more", ">="},  {"higher", ">="}, {"above", ">="},
                                                     {"over", ">="},  {"less", "<="},   {"lower", "<="},
                                                     {"below", "<="}, {"under", "<="},  {"fewer", "<="}};
    for (size_t i = 0; i < COUNT_OF(words_and_signs); i++) {
        if (name_is(an, name, words_and_signs[i][0])) {
            return words_and_signs[i][1];
        }
    }
    return NULL;
}

/* `d6 = 5 or 6` and `2d6 is 7 or more`: what follows the comparison is no condition, and was meant as a part of it. */
static bool is_stray_value(checker *c, const ast_expr *test, const ast_expr *item) {
    analysis *an = c->an;
    bool is_word = item->kind == AST_NAME && !is_bound(c, item->name);
    bool is_value = item->kind == AST_NUMBER || (is_word && meanings_of(an, item->name.id)->values.count);
    const char *sign = is_word && !is_value ? sign_for_word(an, item->name) : NULL;
    bool denies = test->kind == AST_NOT_EQUAL || test->kind == AST_IS_NOT;
    bool lists = is_value && (denies || test->kind == AST_EQUAL || test->kind == AST_IS);
    if (!is_comparison(test) || test->bracketed || (!sign && !lists && item->kind != AST_NUMBER)) {
        return false;
    }
    const char *left = excerpt(an, test->left->where);
    const char *right = excerpt(an, test->right->where);
    problem_error(an->found, item->where, "\"%s %s\" cannot go on from %s", item->after_and ? "and" : "or",
                  excerpt(an, item->where), excerpt(an, test->where));
    span whole = span_join(test->where, item->where);
    if (sign) {
        advise_line(an->found, whole, "%s %s %s", left, sign, right);
    } else {
        advise_line(an->found, whole, "%s is %s%s or %s", left, denies ? "not " : "", right, excerpt(an, item->where));
    }
    return true;
}

/* Checks the item at *at with the values that continue it, and moves past them. */
static model_expr *check_item(checker *c, const ast_exprs *items, size_t *at) {
    const ast_expr *item = items->items[(*at)++];
    const ast_expr *test = is_within(item);
    if (!test) {
        return as_condition(c->an, check_expr(c, item));
    }
    model_expr *left = as_outcome(c->an, check_expr(c, test->left));
    size_t first = *at;
    while (*at < items->count && continues_is(c, items->items[*at], left->type)) {
        ++*at;
    }
    model_expr *expr =
        *at > first ? one_of(c, test, left, items->items + first, *at - first) : compare_with(c, test, left);
    for (const ast_expr *negation = item; negation != test; negation = negation->left) {
        expr = unary_expr(c->an, EXPR_NOT, flag, span_join(item->where, expr->where), expr);
    }
    return expr;
}

model_expr *check_chain(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    expr_list either = {0};
    expr_list both = {0};
    for (size_t at = 0; at < ast->items.count && !an->memory->failed;) {
        if (at && is_stray_value(c, ast->items.items[at - 1], ast->items.items[at])) {
            return constant_expr(an, flag, 0, ast->where);
        }
        model_expr *item = check_item(c, &ast->items, &at);
        PUSH(an, &both, item);
        if (both.count && (at == ast->items.count || !ast->items.items[at]->after_and)) {
            model_expr *group = balanced_expr(an, EXPR_AND, both.items, both.count);
            PUSH(an, &either, group);
            both.count = 0;
        }
    }
    model_expr *expr =
        either.count ? balanced_expr(an, EXPR_OR, either.items, either.count) : unknown_expr(an, ast->where);
    if (is_unknown(expr)) {
        /* A flag all the same, which gives a rule that recurs in a chain its type. */
        return constant_expr(an, flag, 0, ast->where);
    }
    expr->where = ast->where;
    return expr;
}
