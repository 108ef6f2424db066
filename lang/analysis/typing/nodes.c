/* Making the nodes of expressions, and working out those that are constant. */
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/wording.h"
#include "lang/base/fraction.h"

#include <string.h>

model_expr *new_expr(analysis *an, expr_tag tag, model_type type, span where, size_t count) {
    expr_work *work = ARENA_NEW(an->memory, expr_work);
    model_expr **operands = count ? arena_array(an->memory, count, sizeof *operands) : NULL;
    if (!work || (count && !operands)) {
        an->no_expr = (expr_work){0};
        return &an->no_expr.expr;
    }
    work->expr =
        (model_expr){.tag = tag, .where = where, .type = without_range(type), .operands = operands, .count = count};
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

model_expr *unary_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *a) {
    if (is_constant_expr(a) && (tag == EXPR_TO_FRACTION || tag == EXPR_NEGATE)) {
        value_store *store = &an->rules->values;
        word value = 0;
        value_status result = tag == EXPR_NEGATE ? calculate(store, EXPR_SUBTRACT, type.tag, 0, a->value, &value)
                                                 : fraction_make(store, a->value, 1, &value);
        return worked_out(an, result, type, value, where);
    }
    return node_expr(an, tag, type, where, &a, 1);
}

model_expr *binary_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *a, model_expr *b) {
    if (is_constant_expr(a) && is_constant_expr(b) && expr_is(tag, TRAIT_OPERATOR)) {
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

model_expr *loop_expr(analysis *an, expr_tag tag, model_type type, span where, model_loop loop, model_expr *body) {
    model_loop *kept = arena_copy(an->memory, &loop, sizeof loop);
    model_expr *expr = kept && body ? unary_expr(an, tag, type, where, body) : unknown_expr(an, where);
    if (expr->tag == tag) {
        expr->loop = kept;
    }
    return expr;
}

bool is_inert(const model_expr *value) {
    return value->tag == EXPR_CONSTANT || value->tag == EXPR_SELF || (value->tag == EXPR_LOCAL && !value->type.die);
}

model_expr *hold_value(analysis *an, prelude *first, model_expr *value, const char *name) {
    if (is_inert(value)) {
        return value;
    }
    size_t local = hidden_local(an, name, value->type, value->where);
    PUSH(an, first, (held_value){local, value});
    return local_expr(an->checker, local, value->where);
}

model_expr *after_prelude(analysis *an, const prelude *first, model_expr *body) {
    for (size_t i = first->count; i-- > 0;) {
        body = binary_expr(an, EXPR_LET, body->type, body->where, first->items[i].value, body);
        body->local = first->items[i].local;
    }
    return body;
}
