/* Literals, arithmetic, text and `if`, and the way in to every other kind of expression. */
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/typing/parts.h"
#include "lang/analysis/typing/piles.h"
#include "lang/analysis/wording.h"
#include "lang/base/fraction.h"

static model_expr *check_fraction(analysis *an, const ast_expr *ast) {
    model_type type = plain_type(TYPE_FRACTION);
    uint32_t end = ast->where.end;
    while (end > ast->where.start + 1 &&
           (ast->where.file->text[end - 1] == ')' || ast->where.file->text[end - 1] == ' ')) {
        end--;
    }
    type.percent = ast->where.file->text[end - 1] == '%';
    word value = 0;
    value_status result = fraction_make(&an->rules->values, ast->number, ast->denominator, &value);
    return worked_out(an, result, type, value, ast->where);
}

static model_expr *check_template(checker *c, const ast_expr *ast) {
    model_expr **parts = arena_array(c->an->memory, ast->items.count, sizeof *parts);
    if (!parts) {
        return unknown_expr(c->an, ast->where);
    }
    for (size_t i = 0; i < ast->items.count; i++) {
        parts[i] = as_text(c->an, check_expr(c, ast->items.items[i]));
    }
    return node_expr(c->an, EXPR_JOIN, plain_type(TYPE_TEXT), ast->where, parts, ast->items.count);
}

static model_expr *check_arithmetic(checker *c, const ast_expr *ast, expr_tag tag) {
    model_expr *left = check_expr(c, ast->left);
    return arithmetic_expr(c->an, tag, ast->where, left, check_expr(c, ast->right));
}

model_expr *arithmetic_expr(analysis *an, expr_tag tag, span where, model_expr *left, model_expr *right) {
    bool adds = tag == EXPR_ADD || tag == EXPR_SUBTRACT;
    if (adds && left->type.tag == TYPE_PILE) {
        return move_cards(an, tag, where, left, right);
    }
    if (adds && (left->type.shape || right->type.shape)) {
        return add_parts(an, tag, where, left, right);
    }
    if (adds && an->guessing && is_unknown(left) && is_unknown(right)) {
        return unknown_expr(an, where); /* They may yet turn out to have parts. */
    }
    left = as_quantity(an, left);
    right = as_quantity(an, right);
    bool whole = tag != EXPR_DIVIDE && left->type.tag != TYPE_FRACTION && right->type.tag != TYPE_FRACTION;
    model_type type = plain_type(whole ? TYPE_NUMBER : TYPE_FRACTION);
    type.percent = adds && (left->type.percent || right->type.percent);
    return binary_expr(an, tag, type, where, check_fits(an, left, type, "this"), check_fits(an, right, type, "this"));
}

static model_expr *check_sign(checker *c, const ast_expr *ast) {
    model_expr *operand = as_quantity(c->an, check_expr(c, ast->left));
    if (ast->kind == AST_NEGATE) {
        return unary_expr(c->an, EXPR_NEGATE, operand->type, ast->where, operand);
    }
    operand->where = ast->where;
    return operand;
}

static model_expr *check_if(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    model_expr *condition = as_condition(an, check_expr(c, ast->condition));
    model_expr *first = check_expr(c, ast->left);
    model_expr *second = check_expr(c, ast->right);
    model_expr **slots[] = {&first, &second};
    model_type type = common_type(an, slots, 2, plain_type(TYPE_UNKNOWN), "the two answers of an \"if\"", false);
    convert_slots(an, slots, 2, type);
    model_expr *expr = new_expr(an, EXPR_IF, type, ast->where, 3);
    if (expr->count) {
        expr->operands[0] = condition;
        expr->operands[1] = first;
        expr->operands[2] = second;
        work_of_expr(expr)->undecided = work_of_expr(first)->undecided && work_of_expr(second)->undecided;
    }
    return expr;
}

static model_expr *report_key_as_value(analysis *an, const ast_expr *ast) {
    if (ast->kind == AST_BLANK) {
        problem_error(an->found, ast->where, "this cell is empty");
        problem_advice(an->found, "give it an answer, such as 0 or \"\".");
    } else if (ast->kind == AST_RANGE) {
        problem_error(an->found, ast->where, "%s is a range, and a single value is needed here",
                      excerpt(an, ast->where));
        problem_advice(an->found, "test a value against it with \"in\", or throw for one, as in d3 + 1.");
    } else {
        problem_error(an->found, ast->where, "%s can be a row's key, but not an answer", excerpt(an, ast->where));
        problem_advice(an->found, "write one value, or put it in quotes to make it text: \"%s\".",
                       excerpt(an, ast->where));
    }
    return unknown_expr(an, ast->where);
}

model_expr *check_expr(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    switch (ast->kind) {
    case AST_NUMBER:
        return constant_expr(an, plain_type(TYPE_NUMBER), ast->number, ast->where);
    case AST_FLAG:
        return constant_expr(an, plain_type(TYPE_FLAG), ast->number, ast->where);
    case AST_FRACTION:
        return check_fraction(an, ast);
    case AST_TEXT:
        return text_expr(an, ast->text, ast->where);
    case AST_TEMPLATE:
        return check_template(c, ast);
    case AST_NAME:
    case AST_MEMBER:
        return check_reference(c, ast, NULL, ast->where);
    case AST_CALL:
        return check_reference(c, ast->left, &ast->arguments, ast->where);
    case AST_PARTS:
        return check_parts(c, ast);
    case AST_DICE:
        return check_dice(c, ast);
    case AST_IF:
        return check_if(c, ast);
    case AST_BECAUSE:
        return check_because(c, ast);
    case AST_PLUS:
    case AST_NEGATE:
        return check_sign(c, ast);
    case AST_NOT:
        return unary_expr(an, EXPR_NOT, plain_type(TYPE_FLAG), ast->where, as_condition(an, check_expr(c, ast->left)));
    case AST_ADD:
        return check_arithmetic(c, ast, EXPR_ADD);
    case AST_SUBTRACT:
        return check_arithmetic(c, ast, EXPR_SUBTRACT);
    case AST_MULTIPLY:
        return check_arithmetic(c, ast, EXPR_MULTIPLY);
    case AST_DIVIDE:
        return check_arithmetic(c, ast, EXPR_DIVIDE);
    case AST_EQUAL:
    case AST_NOT_EQUAL:
    case AST_LESS:
    case AST_LESS_OR_EQUAL:
    case AST_GREATER:
    case AST_GREATER_OR_EQUAL:
    case AST_IS:
    case AST_IS_NOT:
        return check_comparison(c, ast);
    case AST_IN:
        return check_within(c, ast);
    case AST_CHAIN:
        return check_chain(c, ast);
    case AST_RANGE:
    case AST_AT_LEAST:
    case AST_AT_MOST:
    case AST_UNDER:
    case AST_OVER:
    case AST_RATIO:
    case AST_LIST:
    case AST_NATURAL:
    case AST_BLANK:
        break;
    }
    return report_key_as_value(an, ast);
}

model_expr *check_as(checker *c, const ast_expr *ast, model_type type, const char *role) {
    return check_fits(c->an, check_expr(c, ast), type, "%s", role);
}

bool is_literal(analysis *an, const ast_expr *ast, model_type type) {
    word position;
    switch (ast->kind) {
    case AST_NUMBER:
    case AST_FRACTION:
    case AST_FLAG:
    case AST_TEXT:
        return true;
    case AST_PLUS:
    case AST_NEGATE:
        return is_literal(an, ast->left, plain_type(TYPE_NUMBER));
    case AST_ADD:
    case AST_SUBTRACT:
    case AST_MULTIPLY:
    case AST_DIVIDE:
        return is_literal(an, ast->left, plain_type(TYPE_NUMBER)) &&
               is_literal(an, ast->right, plain_type(TYPE_NUMBER));
    case AST_NAME:
        return type.tag == TYPE_SCALE && scale_position(an, type.scale, ast->name.id, &position);
    case AST_MEMBER:
        return type.tag == TYPE_SCALE && ast->left->kind == AST_NAME &&
               meanings_of(an, ast->left->name.id)->scale == type.scale &&
               scale_position(an, type.scale, ast->name.id, &position);
    default:
        return false;
    }
}

model_expr *check_literal(analysis *an, const ast_expr *ast, model_type type, const char *role) {
    word position;
    if (!is_literal(an, ast, type)) {
        if (type.tag == TYPE_SCALE && ast->kind == AST_NAME) {
            report_not_a_value(an, ast->name, type.scale);
        } else {
            problem_error(an->found, ast->where, "%s must be %s written out, but this is %s", role,
                          type.tag == TYPE_UNKNOWN ? "a number" : type_words(an, type), excerpt(an, ast->where));
        }
        return unknown_expr(an, ast->where);
    }
    if ((ast->kind == AST_NAME || ast->kind == AST_MEMBER) && scale_position(an, type.scale, ast->name.id, &position)) {
        return constant_expr(an, type, position, ast->where);
    }
    checker c = {.an = an};
    return check_as(&c, ast, type, role);
}

bool is_ordered(analysis *an, model_type type, span where) {
    if (!type_is_ordered(type) && type.tag != TYPE_UNKNOWN) {
        problem_error(an->found, where, "only numbers and a scale's values are in an order, and this has %s",
                      type_words(an, type));
        if (type.shape || type.die) {
            problem_advice(an->found, "compare one figure, by adding .%s to each.",
                           type.shape ? type.shape->parts.items[0].name : "count");
        } else {
            problem_advice(an->found, "compare it with = or !=.");
        }
        return false;
    }
    return type.tag != TYPE_UNKNOWN;
}
