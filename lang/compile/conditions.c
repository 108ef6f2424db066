/* Comparisons, and flags as jumps. */
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/kinds.h"

size_t sides_of(const model_expr *expr) {
    if (tag_compares(expr->tag)) {
        return 2;
    }
    return expr->tag == EXPR_BETWEEN ? 3 : expr->tag == EXPR_ONE_OF;
}

int32_t emit_ordering(compiler *c, opcode op, model_type type, int32_t to, int32_t low, int32_t high) {
    if (type.tag == TYPE_FRACTION) {
        return emit_operation(c, op, to, emit_operation(c, OP_FRACTION_COMPARE, ANY_REGISTER, low, high), ZERO);
    }
    return emit_operation(c, op, to, low, high);
}

static int rising(const void *first, const void *second) {
    word a = *(const word *)first;
    word b = *(const word *)second;
    return ORDER_OF(a, b);
}

/* Equal values are equal words, so the order of words serves for every type. */
static int32_t one_of(compiler *c, const model_expr *expr, int32_t to, int32_t value) {
    size_t count = expr->count - 1;
    word *choices = arena_array(&c->scratch, count, sizeof *choices);
    if (!choices) {
        return ZERO;
    }
    for (size_t i = 0; i < count; i++) {
        is_constant(c, expr->operands[i + 1], &choices[i]);
    }
    qsort(choices, count, sizeof *choices, rising);
    add_arm(c, (lookup_arm){.gives = 0});
    for (size_t i = 0; i < count; i++) {
        add_arm(c, (lookup_arm){.from = choices[i], .gives = 1});
        if (i + 1 == count || choices[i + 1] > choices[i] + 1) {
            add_arm(c, (lookup_arm){.from = choices[i] + 1, .gives = 0});
        }
    }
    return emit_lookup(c, to, value, (lookup){0});
}

static int32_t between(compiler *c, model_type type, int32_t to, const int32_t *sides) {
    if (type.tag != TYPE_FRACTION && sides[1] < 0 && sides[2] < 0) {
        word low = constant_value(c, sides[1]);
        word high = constant_value(c, sides[2]);
        add_arm(c, (lookup_arm){.gives = 0});
        add_arm(c, (lookup_arm){.from = low, .gives = low <= high});
        add_arm(c, (lookup_arm){.from = high + 1, .gives = 0});
        return emit_lookup(c, to, sides[0], (lookup){0});
    }
    int32_t above = emit_ordering(c, OP_AT_MOST, type, ANY_REGISTER, sides[1], sides[0]);
    int32_t below = emit_ordering(c, OP_AT_MOST, type, ANY_REGISTER, sides[0], sides[2]);
    return emit_operation(c, OP_MIN, to, above, below);
}

int32_t compare_sides(compiler *c, const model_expr *expr, int32_t to, const int32_t *sides) {
    model_type type = expr->operands[0]->type;
    c->where = expr->where;
    switch (expr->tag) {
    case EXPR_EQUAL:
    case EXPR_NOT_EQUAL:
        return emit_operation(c, expr->tag == EXPR_EQUAL ? OP_EQUAL : OP_UNEQUAL, to, sides[0], sides[1]);
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
        return emit_ordering(c, expr->tag == EXPR_LESS ? OP_LESS : OP_AT_MOST, type, to, sides[0], sides[1]);
    case EXPR_GREATER:
    case EXPR_GREATER_EQUAL:
        return emit_ordering(c, expr->tag == EXPR_GREATER ? OP_LESS : OP_AT_MOST, type, to, sides[1], sides[0]);
    case EXPR_ONE_OF:
        return one_of(c, expr, to, sides[0]);
    default:
        return between(c, type, to, sides);
    }
}

static int32_t evaluate_and_or(compiler *c, const model_expr *expr, int32_t to) {
    bool deciding = expr->tag == EXPR_OR;
    label decided = new_label(c);
    label end = new_label(c);
    emit_branch(c, expr->operands[0], deciding, decided, end);
    into_by(c, evaluate_expr, expr->operands[1], to);
    emit_jump(c, end);
    place_label(c, decided);
    emit_move(c, to, deciding ? ONE : ZERO);
    place_label(c, end);
    return to;
}

int32_t evaluate_condition(compiler *c, const model_expr *expr, int32_t to) {
    if (expr->tag == EXPR_AND || expr->tag == EXPR_OR) {
        return evaluate_and_or(c, expr, to);
    }
    if (expr->tag == EXPR_IS_KIND) {
        unit_view who = {.unit = value_of(c, expr->operands[0]), .may_be_game = true, .may_be_removed = true};
        return emit_operation(c, OP_UNEQUAL, to, by_kind(c, who, answer_takes_on, expr->kind), ZERO);
    }
    if (expr->tag == EXPR_NOT || expr->tag == EXPR_HAS) {
        return emit_operation(c, expr->tag == EXPR_NOT ? OP_EQUAL : OP_UNEQUAL, to, value_of(c, expr->operands[0]),
                              ZERO);
    }
    int32_t sides[MOST_SIDES] = {0};
    for (size_t i = 0; i < sides_of(expr); i++) {
        sides[i] = value_of(c, expr->operands[i]);
    }
    return compare_sides(c, expr, to, sides);
}

void emit_branch(compiler *c, const model_expr *condition, bool truth, label to, label join) {
    if (condition->tag == EXPR_NOT) {
        emit_branch(c, condition->operands[0], !truth, to, join);
    } else if (condition->tag == (truth ? EXPR_OR : EXPR_AND)) {
        emit_branch(c, condition->operands[0], truth, to, join);
        emit_branch(c, condition->operands[1], truth, to, join);
    } else if (condition->tag == EXPR_OR || condition->tag == EXPR_AND) {
        label past = new_label(c);
        emit_branch(c, condition->operands[0], !truth, past, join);
        emit_branch(c, condition->operands[1], truth, to, join);
        place_label(c, past);
    } else {
        int32_t top = c->now.top;
        emit_jump_when(c, value_of(c, condition), truth, to, join);
        c->now.top = top;
    }
}
