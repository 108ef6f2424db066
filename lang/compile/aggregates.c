/* count, sum, first and the like: as a fold where there can be one, and otherwise as a loop. Also chance and mean. */
#include "lang/compile/dice.h"
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/locals.h"
#include "lang/compile/loops.h"

bool picks_one(expr_tag tag) {
    return tag == EXPR_FIRST || tag == EXPR_WITH_HIGHEST || tag == EXPR_WITH_LOWEST;
}

void find_first(compiler *c, const model_loop *over, int32_t found, int32_t missing, bool may_change) {
    running_loop loop = begin_loop(c, over, missing, may_change);
    emit_move(c, found, c->locals.items[over->local].place);
    emit_move(c, missing, ZERO);
    end_loop(c, loop);
}

static void find_extreme(compiler *c, const model_expr *expr, int32_t found, int32_t missing, bool may_change) {
    bool highest = expr->tag == EXPR_HIGHEST || expr->tag == EXPR_WITH_HIGHEST;
    model_type type = expr->operands[0]->type;
    int32_t best = picks_one(expr->tag) ? copy_of(c, ZERO) : found;
    name_register(c, best, highest ? "highest so far" : "lowest so far", type, true);
    running_loop loop = begin_loop(c, expr->loop, ONE, may_change);
    int32_t value = value_of(c, expr->operands[0]);
    if (picks_one(expr->tag)) {
        int32_t beats = emit_ordering(c, OP_LESS, type, ANY_REGISTER, highest ? best : value, highest ? value : best);
        emit_jump_when(c, emit_operation(c, OP_MAX, beats, beats, missing), false, loop.next, loop.next);
        emit_move(c, found, c->locals.items[expr->loop->local].place);
        emit_move(c, best, value);
    } else {
        label later = open_if(c, missing, true);
        emit_move(c, best, value);
        place_label(c, later);
        emit_extreme(c, highest, type, best, best, value);
    }
    emit_move(c, missing, ZERO);
    end_loop(c, loop);
}

/* first, highest, with_highest and their like. Of no units, those that pick one give none. */
static int32_t loop_for_one(compiler *c, const model_expr *expr, bool may_change) {
    int32_t found = copy_of(c, ZERO);
    name_register(c, found, "found so far", expr->type, true);
    int32_t missing = copy_of(c, ONE);
    name_register(c, missing, "none so far", (model_type){.tag = TYPE_FLAG}, false);
    if (expr->tag == EXPR_FIRST) {
        find_first(c, expr->loop, found, missing, may_change);
    } else {
        find_extreme(c, expr, found, missing, may_change);
    }
    if (expr->type.tag != TYPE_UNIT) {
        bool highest = expr->tag == EXPR_HIGHEST || expr->tag == EXPR_WITH_HIGHEST;
        label end = open_if(c, missing, true);
        c->where = expr->where;
        emit_failure(c, expr->tag == EXPR_FIRST ? "there is nothing here to take the first of"
                        : highest               ? "there is nothing here to take the highest of"
                                                : "there is nothing here to take the lowest of");
        place_label(c, end);
    }
    return found;
}

static int32_t loop_for_roll(compiler *c, const model_expr *expr, bool may_change) {
    int32_t roll = copy_of(c, ZERO);
    name_register(c, roll, expr->tag == EXPR_THOSE ? "those kept" : "roll so far", expr->type, false);
    running_loop loop = begin_loop(c, expr->loop, ONE, may_change);
    int32_t face = expr->count ? value_of(c, expr->operands[0]) : c->locals.items[expr->loop->local].place;
    c->where = expr->where;
    emit_together(c, roll, roll, emit_operation(c, OP_TO_ROLL, ANY_REGISTER, face, ZERO), keeps_order(c, expr));
    end_loop(c, loop);
    return roll;
}

static int32_t loop_for_flag(compiler *c, const model_expr *expr, int32_t to, bool may_change) {
    bool any = expr->tag == EXPR_ANY;
    int32_t going = copy_of(c, ONE);
    running_loop loop = begin_loop(c, expr->loop, going, may_change);
    int32_t holds = value_of(c, expr->operands[0]);
    emit_move(c, going, any ? emit_operation(c, OP_EQUAL, going, holds, ZERO) : holds);
    end_loop(c, loop);
    return any ? emit_operation(c, OP_EQUAL, to, going, ZERO) : going;
}

static int32_t loop_for_total(compiler *c, const model_expr *expr, bool may_change) {
    int32_t total = copy_of(c, ZERO);
    name_register(c, total, "total so far", expr->type, true);
    running_loop loop = begin_loop(c, expr->loop, ONE, may_change);
    int32_t value = expr->tag == EXPR_COUNT ? ONE : value_of(c, expr->operands[0]);
    c->where = expr->where;
    emit_arithmetic(c, EXPR_ADD, expr->type, total, total, value);
    end_loop(c, loop);
    return total;
}

static int32_t evaluate_by_loop(compiler *c, const model_expr *expr, int32_t to, bool may_change) {
    if (expr->tag == EXPR_ANY || expr->tag == EXPR_ALL) {
        emit_move(c, to, loop_for_flag(c, expr, to, may_change));
    } else if (expr->tag == EXPR_COUNT || expr->tag == EXPR_SUM) {
        emit_move(c, to, loop_for_total(c, expr, may_change));
    } else if (expr->tag == EXPR_THOSE || expr->tag == EXPR_ROLL_OF) {
        emit_move(c, to, loop_for_roll(c, expr, may_change));
    } else {
        emit_move(c, to, loop_for_one(c, expr, may_change));
    }
    return to;
}

static fold fold_of(const model_expr *expr) {
    expr_tag tag = expr->tag;
    return tag == EXPR_ANY       ? FOLD_ANY
           : tag == EXPR_ALL     ? FOLD_ALL
           : tag == EXPR_HIGHEST ? FOLD_HIGHEST
           : tag == EXPR_LOWEST  ? FOLD_LOWEST
           : tag == EXPR_THOSE   ? FOLD_THOSE
           : tag == EXPR_ROLL_OF ? FOLD_GATHER
           : expr->type.shape    ? FOLD_PARTS
                                 : FOLD_SUM;
}

/* What the filter turns away gives the value that makes no difference. */
static void compile_fold_body(compiler *c, const model_expr *expr) {
    const model_expr *filter = expr->loop->filter;
    const model_expr *value = expr->tag == EXPR_COUNT || expr->tag == EXPR_THOSE ? NULL : expr->operands[0];
    if (!filter && !value) {
        emit_return(c, ONE);
    } else if (!filter || !value) {
        emit_return_of(c, filter ? filter : value);
    } else {
        label turned_away = new_label(c);
        label end = new_label(c);
        emit_branch(c, filter, false, turned_away, end);
        emit_return_of(c, value);
        place_label(c, turned_away);
        emit_return(c, expr->tag == EXPR_ALL ? ONE : ZERO);
        place_label(c, end);
    }
}

static bool can_fold(const compiler *c, const model_expr *expr) {
    bool takes_all = expr->tag == EXPR_HIGHEST || expr->tag == EXPR_LOWEST || expr->tag == EXPR_ROLL_OF;
    return !is_over_units(expr->loop) && !picks_one(expr->tag) && !has_fractions(expr->type) &&
           !(takes_all && expr->loop->filter) && !(expr->tag == EXPR_ROLL_OF && keeps_order(c, expr));
}

static void capture_fold(compiler *c, closure *body, const model_expr *expr) {
    closure_capture(c, body, expr->loop->filter);
    closure_capture(c, body, expr->count ? expr->operands[0] : NULL);
}

opcode push_fold_source(compiler *c, const model_loop *over) {
    push_operand(c, value_by(c, evaluate_as_roll, over->from));
    if (over->over == OVER_RANGE) {
        push_operand(c, value_of(c, over->to));
    }
    return over->over == OVER_RANGE ? OP_FOLD_RANGE : OP_FOLD_ROLL;
}

static int32_t evaluate_by_fold(compiler *c, const model_expr *expr, int32_t to) {
    const model_loop *over = expr->loop;
    size_t base = c->operands.count;
    opcode op = push_fold_source(c, over);
    closure body = {0};
    capture_fold(c, &body, expr);
    open_closure(c, &body, 1);
    c->locals.items[over->local].place = 0;
    compile_fold_body(c, expr);
    close_closure(c, &body, "each");
    c->where = expr->where;
    emit_instruction(c,
                     (instruction){.op = op, .a = to, .b = body.function, .c = pop_list(c, base), .d = fold_of(expr)});
    return to;
}

/* Exact odds would work such a fold out afresh, over every way that the dice can fall, whenever the other value
 * changed. In a loop, the instructions that look at the dice are remembered one by one. */
static bool mixes_dice_and_values(const compiler *c, const model_loop *over, const closure *body) {
    size_t rolls = 0;
    for (size_t i = 0; i < body->locals.count; i++) {
        size_t local = body->locals.items[i].local;
        rolls += c->now.rule->locals.items[local].type.tag == TYPE_ROLL && !c->locals.items[local].reduced;
    }
    return over->over == OVER_RANGE && c->locals.items[over->local].reads && rolls && rolls < body->locals.count;
}

bool loop_has_effects(const model_expr *expr) {
    return has_effects(expr->loop->filter) || (expr->count && has_effects(expr->operands[0]));
}

int32_t evaluate_over_loop(compiler *c, const model_expr *expr, int32_t to) {
    closure trial = {0};
    capture_fold(c, &trial, expr);
    bool mixes = mixes_dice_and_values(c, expr->loop, &trial);
    drop_closure(c, &trial);
    int32_t unplaced = c->locals.items[expr->loop->local].place;
    bool changes = loop_has_effects(expr);
    bool folds = can_fold(c, expr) && !changes && !mixes;
    to = folds ? evaluate_by_fold(c, expr, to) : evaluate_by_loop(c, expr, to, changes);
    c->locals.items[expr->loop->local].place = unplaced;
    return to;
}

int32_t evaluate_chance_or_mean(compiler *c, const model_expr *expr, int32_t to) {
    const model_expr *asked = expr->operands[0];
    bool chance = expr->tag == EXPR_CHANCE;
    size_t base = c->operands.count;
    closure body = {0};
    closure_capture(c, &body, asked);
    open_closure(c, &body, 0);
    emit_return_of(c, asked);
    close_closure(c, &body, chance ? "chance" : "mean");
    c->has_odds = c->facts[c->now.rule->index].has_odds = true;
    c->where = expr->where;
    emit_instruction(c, (instruction){.op = chance ? OP_CHANCE : OP_MEAN,
                                      .a = to,
                                      .b = body.function,
                                      .c = pop_list(c, base),
                                      .d = (asked->type.tag == TYPE_FRACTION ? MEAN_OF_FRACTIONS : 0) |
                                           (expr->tag == EXPR_VARIANCE ? MEAN_VARIANCE : 0)});
    return to;
}
