/* Throws and piles, and what is read from them. A throw that is only totalled never becomes a roll. */
#include "lang/compile/dice.h"
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/fields.h"
#include "lang/compile/locals.h"
#include "lang/compile/loops.h"

static throw_form form_of(compiler *c, const model_expr *expr) {
    throw_form form = {.ordered = keeps_order(c, expr)};
    if (expr->tag == EXPR_DICE || expr->tag == EXPR_D66) {
        form.style = expr->tag == EXPR_D66 ? THROW_D66 : expr->explode ? THROW_EXPLODING : THROW_PLAIN;
        return form;
    }
    form.style = expr->tag == EXPR_ROLL ? THROW_CUSTOM : THROW_DRAWN;
    form.die = expr->die;
    form.from_pile = expr->tag == EXPR_PEEK || expr->tag == EXPR_DEAL;
    form.name = form.from_pile ? span_text(expr->operands[1]->where, &c->code->memory) : NULL;
    return form;
}

static int32_t emit_throw(compiler *c, const model_expr *expr, opcode op, int32_t to) {
    int32_t count = value_of(c, expr->operands[0]);
    int32_t faces = expr->count > 1 ? value_of(c, expr->operands[1]) : ZERO;
    int32_t thrown = expr->tag == EXPR_DEAL ? new_register(c) : to;
    APPEND(c, &c->code->throws, form_of(c, expr));
    c->where = expr->where;
    emit_instruction(c, (instruction){op, thrown, count, faces, (int32_t)c->code->throws.count - 1});
    if (expr->tag == EXPR_DEAL) {
        int32_t hand = op == OP_THROW ? thrown : emit_operation(c, OP_TO_ROLL, ANY_REGISTER, thrown, ZERO);
        const model_expr *pile = expr->operands[1];
        int32_t rest = pile->tag == EXPR_LOCAL ? c->locals.items[pile->local].place : new_register(c);
        emit_operation(c, OP_WITHOUT, rest, faces, hand);
        if (pile->tag != EXPR_LOCAL) {
            assign_place(c, pile, rest, ZERO);
        }
        emit_move(c, to, thrown);
    }
    return to;
}

static int32_t emit_for_die(compiler *c, opcode op, int32_t to, int32_t cards, const model_die *die) {
    emit_instruction(c, (instruction){.op = op, .a = to, .b = cards, .c = (int32_t)die->index});
    return to;
}

int32_t evaluate_as_roll(compiler *c, const model_expr *expr, int32_t to) {
    if (expr->type.tag != TYPE_PILE) {
        return evaluate_expr(c, expr, to);
    }
    into_by(c, evaluate_expr, expr, to);
    label heard = keeps_order(c, expr) ? new_label(c) : open_if_listening(c);
    emit_for_die(c, OP_LAY_OUT, to, to, expr->type.die);
    place_label(c, heard);
    return to;
}

int32_t emit_together(compiler *c, int32_t to, int32_t first, int32_t second, bool in_order) {
    emit_instruction(c, (instruction){OP_TOGETHER, to, first, second, in_order});
    return to;
}

static int32_t take_out(compiler *c, const model_expr *expr, int32_t to, int32_t pile, int32_t cards) {
    int32_t missing = emit_operation(c, OP_WITHOUT, ANY_REGISTER, cards, pile);
    label there = open_if(c, emit_operation(c, OP_SIZE, ANY_REGISTER, missing, ZERO), true);
    const char *after = arena_format(&c->code->memory, " is not in \"%s\", so it cannot be taken out",
                                     span_text(expr->operands[0]->where, &c->code->memory));
    int32_t card = emit_operation(c, OP_HIGHEST, missing, missing, ZERO);
    failure absent = {"the card ", after, type_of_face(expr->type.die)};
    emit_failure_with(c, card, absent);
    place_label(c, there);
    return emit_operation(c, OP_WITHOUT, to, pile, cards);
}

/* The cards come first, since they may be dealt from this same pile. */
int32_t evaluate_pile_change(compiler *c, const model_expr *expr, int32_t to) {
    int32_t cards = value_of(c, expr->operands[1]);
    int32_t pile = value_of(c, expr->operands[0]);
    c->where = expr->where;
    if (expr->tag == EXPR_TAKE_OUT) {
        return take_out(c, expr, to, pile, cards);
    }
    return emit_for_die(c, OP_TO_PILE, to, emit_together(c, new_register(c), pile, cards, false), expr->type.die);
}

int32_t evaluate_dice(compiler *c, const model_expr *expr, int32_t to) {
    static const opcode opcodes[] = {
        [EXPR_KEEP_HIGHEST] = OP_KEEP_HIGHEST, [EXPR_KEEP_LOWEST] = OP_KEEP_LOWEST, [EXPR_WITHOUT] = OP_WITHOUT,
        [EXPR_DICE_COUNT] = OP_SIZE,           [EXPR_HIGHEST_DIE] = OP_HIGHEST,     [EXPR_LOWEST_DIE] = OP_LOWEST,
        [EXPR_DOUBLES] = OP_DOUBLES,           [EXPR_SORTED] = OP_SORTED,           [EXPR_TO_ROLL] = OP_TO_ROLL,
    };
    if (tag_throws(expr->tag)) {
        return emit_throw(c, expr, OP_THROW, to);
    }
    int32_t roll = value_by(c, evaluate_as_roll, expr->operands[0]);
    int32_t other = expr->count > 1 ? value_of(c, expr->operands[1]) : ZERO;
    c->where = expr->where;
    if (expr->tag == EXPR_TO_ROLL && expr->operands[0]->type.tag == TYPE_PILE) {
        emit_move(c, to, roll);
        return to;
    }
    return expr->tag == EXPR_TOGETHER ? emit_together(c, to, roll, other, keeps_order(c, expr))
                                      : emit_operation(c, opcodes[expr->tag], to, roll, other);
}

static int32_t total_of_parts(compiler *c, model_type type, int32_t to, int32_t roll) {
    if (has_fractions(type)) {
        int32_t total = copy_of(c, ZERO);
        int32_t each = new_register(c);
        running_loop loop = open_dice(c, roll, each);
        emit_arithmetic(c, EXPR_ADD, type, total, total, each);
        end_loop(c, loop);
        emit_move(c, to, total);
        return to;
    }
    size_t base = c->operands.count;
    closure itself = {0};
    push_operand(c, roll);
    open_closure(c, &itself, 1);
    emit_return(c, 0);
    close_closure(c, &itself, "each");
    emit_instruction(c, (instruction){OP_FOLD_ROLL, to, itself.function, pop_list(c, base), FOLD_PARTS});
    return to;
}

int32_t evaluate_outcome(compiler *c, const model_expr *expr, int32_t to) {
    if (expr->type.tag != TYPE_ROLL || (expr->tag == EXPR_LOCAL && c->locals.items[expr->local].reduced)) {
        return evaluate_expr(c, expr, to);
    }
    model_type outcome = type_as_outcome(expr->type);
    bool totalled = type_adds_up(expr->type);
    word count;
    if (tag_throws(expr->tag) && ((outcome.tag == TYPE_NUMBER && expr->tag != EXPR_DEAL) ||
                                  (is_constant(c, expr->operands[0], &count) && count == 1))) {
        return emit_throw(c, expr, OP_THROW_TOTAL, to);
    }
    if (expr->tag == EXPR_CALL) {
        return evaluate_call(c, expr, to, FUNCTION_OUTCOME);
    }
    if (expr->tag == EXPR_IF) {
        return evaluate_if(c, evaluate_outcome, expr, to);
    }
    if (expr->tag == EXPR_TOGETHER && totalled) {
        int32_t first = value_by(c, evaluate_outcome, expr->operands[0]);
        return emit_arithmetic(c, EXPR_ADD, outcome, to, first, value_by(c, evaluate_outcome, expr->operands[1]));
    }
    int32_t roll = value_of(c, expr);
    c->where = expr->where;
    return totalled && outcome.shape ? total_of_parts(c, outcome, to, roll)
                                     : emit_operation(c, totalled ? OP_TOTAL : OP_FACE, to, roll, ZERO);
}
