/* Making the nodes of expressions, and working out those that are constant. */
#include "lang/analysis/check/checker.h"
#include "lang/base/fraction.h"

#include <string.h>

model_expr *new_expr(analysis *an, expr_tag tag, model_type type, span where, size_t count) {
    expr_work *work = ARENA_NEW(an->memory, expr_work);
    model_expr **operands = count ? arena_array(an->memory, count, sizeof *operands) : NULL;
    if (!work || (count && !operands)) {
        an->no_expr = (expr_work){0};
        return &an->no_expr.expr;
    }
    type.ranged = false;
    type.low = type.high = 0;
    work->expr = (model_expr){.tag = tag, .where = where, .type = type, .operands = operands, .count = count};
    return &work->expr;
}

model_expr *unknown_expr(analysis *an, span where) {
    return new_expr(an, EXPR_CONSTANT, plain_type(TYPE_UNKNOWN), where, 0);
}

model_expr *constant_expr(analysis *an, model_type type, word value, span where) {
    model_expr *expr = new_expr(an, EXPR_CONSTANT, type, where, 0);
    expr->value = value;
    return expr;
}

model_expr *node_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *const *operands,
                      size_t count) {
    for (size_t i = 0; i < count && !an->guessing; i++) {
        if (is_unknown(operands[i])) {
            return unknown_expr(an, where);
        }
    }
    model_expr *expr = new_expr(an, tag, type, where, count);
    for (size_t i = 0; expr->operands && i < count; i++) {
        expr->operands[i] = operands[i];
    }
    return expr;
}

model_expr *worked_out(analysis *an, value_status result, model_type type, word value, span where) {
    if (result == VALUE_OK) {
        return constant_expr(an, type, value, where);
    }
    if (result == VALUE_NO_MEMORY) {
        an->memory->failed = true;
    } else if (result == VALUE_DIVIDED_BY_ZERO) {
        problem_error(an->found, where, "%s divides by zero", excerpt(an, where));
    } else {
        problem_error(an->found, where, "%s is too large a number", excerpt(an, where));
    }
    return unknown_expr(an, where);
}

value_status calculate(value_store *store, expr_tag tag, type_tag type, word a, word b, word *out) {
    if (type == TYPE_NUMBER) {
        bool fits = tag == EXPR_MULTIPLY ? number_multiply(a, b, out) : number_add(a, tag == EXPR_ADD ? b : -b, out);
        return fits ? VALUE_OK : VALUE_TOO_LARGE;
    }
    return (tag == EXPR_ADD        ? fraction_add
            : tag == EXPR_SUBTRACT ? fraction_subtract
            : tag == EXPR_MULTIPLY ? fraction_multiply
                                   : fraction_divide)(store, a, b, out);
}

static bool is_constant(const model_expr *expr) {
    return expr->tag == EXPR_CONSTANT && !is_unknown(expr);
}

model_expr *unary_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *a) {
    if (is_constant(a) && (tag == EXPR_TO_FRACTION || tag == EXPR_NEGATE)) {
        value_store *store = &an->rules->values;
        word value = 0;
        value_status result = tag == EXPR_NEGATE ? calculate(store, EXPR_SUBTRACT, type.tag, 0, a->value, &value)
                                                 : fraction_make(store, a->value, 1, &value);
        return worked_out(an, result, type, value, where);
    }
    return node_expr(an, tag, type, where, &a, 1);
}

model_expr *binary_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *a, model_expr *b) {
    if (is_constant(a) && is_constant(b) && tag >= EXPR_ADD && tag <= EXPR_DIVIDE) {
        word value = 0;
        value_status result = calculate(&an->rules->values, tag, type.tag, a->value, b->value, &value);
        return worked_out(an, result, type, value, where);
    }
    return node_expr(an, tag, type, where, (model_expr *[]){a, b}, 2);
}

/* A long list would otherwise make a tree as deep as it is long. */
model_expr *balanced_expr(analysis *an, expr_tag tag, model_expr **items, size_t count) {
    if (count == 1) {
        return items[0];
    }
    size_t half = (count + 1) / 2;
    model_expr *left = balanced_expr(an, tag, items, half);
    model_expr *right = balanced_expr(an, tag, items + half, count - half);
    return binary_expr(an, tag, left->type, span_join(left->where, right->where), left, right);
}

model_expr *text_expr(analysis *an, const char *text, span where) {
    word value = 0;
    value_status result = store_keep(&an->rules->values, text, strlen(text), &value);
    return worked_out(an, result, plain_type(TYPE_TEXT), value, where);
}

model_expr *local_expr(checker *c, size_t local, span where) {
    if (local >= c->rule->locals.count) {
        return unknown_expr(c->an, where);
    }
    model_expr *expr = new_expr(c->an, EXPR_LOCAL, c->rule->locals.items[local].type, where, 0);
    expr->local = local;
    return expr;
}
