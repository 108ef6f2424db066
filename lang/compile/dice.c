/* Throws, and what is read from them. A throw that is only totalled never becomes a roll. */
#include "lang/compile/compiler.h"

static throw_form form_of(const model_expr *expr) {
    if (expr->tag == EXPR_ROLL || expr->tag == EXPR_DRAW) {
        return (throw_form){.style = expr->tag == EXPR_ROLL ? THROW_CUSTOM : THROW_DRAWN, .die = expr->die};
    }
    return (throw_form){.style = expr->tag == EXPR_D66 ? THROW_D66 : expr->explode ? THROW_EXPLODING : THROW_PLAIN};
}

static int32_t emit_throw(compiler *c, const model_expr *expr, opcode op, int32_t to) {
    int32_t count = value_of(c, expr->operands[0]);
    int32_t faces = expr->tag == EXPR_DICE ? value_of(c, expr->operands[1]) : ZERO;
    KEEP(c, &c->code->throws, form_of(expr));
    c->where = expr->where;
    emit_step(c, (instruction){.op = op, .a = to, .b = count, .c = faces, .d = (int32_t)c->code->throws.count - 1});
    return to;
}

static opcode opcode_of(expr_tag tag) {
    switch (tag) {
    case EXPR_KEEP_HIGHEST:
        return OP_KEEP_HIGHEST;
    case EXPR_KEEP_LOWEST:
        return OP_KEEP_LOWEST;
    case EXPR_TOGETHER:
        return OP_TOGETHER;
    case EXPR_DICE_COUNT:
        return OP_SIZE;
    case EXPR_HIGHEST_DIE:
        return OP_HIGHEST;
    case EXPR_LOWEST_DIE:
        return OP_LOWEST;
    case EXPR_DOUBLES:
        return OP_DOUBLES;
    default:
        return OP_SORTED;
    }
}

int32_t evaluate_dice(compiler *c, const model_expr *expr, int32_t to) {
    if (tag_throws(expr->tag)) {
        return emit_throw(c, expr, OP_THROW, to);
    }
    int32_t roll = value_of(c, expr->operands[0]);
    int32_t other = expr->count > 1 ? value_of(c, expr->operands[1]) : ZERO;
    c->where = expr->where;
    return operate(c, opcode_of(expr->tag), to, roll, other);
}

int32_t evaluate_outcome(compiler *c, const model_expr *expr, int32_t to) {
    bool totalled = !expr->type.scale;
    word count;
    if (expr->type.tag != TYPE_ROLL || (expr->tag == EXPR_LOCAL && c->locals.items[expr->local].reduced)) {
        return evaluate_expr(c, expr, to);
    }
    if (tag_throws(expr->tag) && (totalled || (is_constant(c, expr->operands[0], &count) && count == 1))) {
        return emit_throw(c, expr, OP_THROW_TOTAL, to);
    }
    if (expr->tag == EXPR_CALL) {
        return evaluate_call(c, expr, to, PART_OUTCOME);
    }
    if (expr->tag == EXPR_IF) {
        return evaluate_if(c, evaluate_outcome, expr, to);
    }
    if (expr->tag == EXPR_TOGETHER && totalled) {
        int32_t first = value_by(c, evaluate_outcome, expr->operands[0]);
        return operate(c, OP_ADD, to, first, value_by(c, evaluate_outcome, expr->operands[1]));
    }
    int32_t roll = value_of(c, expr);
    c->where = expr->where;
    return operate(c, totalled ? OP_TOTAL : OP_FACE, to, roll, ZERO);
}
