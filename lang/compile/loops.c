/* Running over rolls, ranges and units: as a fold where there can be one, and otherwise as a counted loop. */
#include "lang/compile/compiler.h"

static running_loop open_running(compiler *c, int32_t counter, int32_t step) {
    running_loop loop = {.counter = counter, .step = step, .following = ANY_REGISTER};
    loop.next = new_label(c);
    loop.labels = open_counted(c);
    return loop;
}

static void leave_unless(compiler *c, running_loop loop, int32_t test) {
    jump_when(c, test, false, loop.labels.end, loop.labels.end);
}

static running_loop open_rising(compiler *c, int32_t counter, int32_t last) {
    running_loop loop = open_running(c, counter, ONE);
    int32_t top = c->now.top;
    leave_unless(c, loop, operate(c, OP_AT_MOST, ANY_REGISTER, counter, last));
    c->now.top = top;
    return loop;
}

running_loop open_every_unit(compiler *c) {
    int32_t last = load(c, ANY_REGISTER, THE_GAME, GAME_UNIT_COUNT);
    return open_rising(c, copy_of(c, ONE), last);
}

running_loop open_subordinates(compiler *c, int32_t unit) {
    running_loop loop = open_running(c, load(c, ANY_REGISTER, unit, UNIT_FIRST_CHILD), ZERO);
    leave_unless(c, loop, loop.counter);
    return loop;
}

/* The body may assign to the local that a value came from. */
static int32_t steady_value(compiler *c, const model_expr *expr) {
    int32_t top = c->now.top;
    int32_t value = value_of(c, expr);
    return value >= 0 && value < top ? copy_of(c, value) : value;
}

static running_loop open_countdown(compiler *c, int32_t passes) {
    int32_t counter = new_register(c);
    move(c, counter, operate(c, OP_MAX, counter, passes, ZERO));
    running_loop loop = open_running(c, counter, constant(c, -1));
    leave_unless(c, loop, counter);
    return loop;
}

static running_loop open_range(compiler *c, const model_loop *over) {
    int32_t first = value_of(c, over->from);
    if (c->locals.items[over->local].reads) {
        int32_t counter = copy_of(c, first);
        return open_rising(c, counter, steady_value(c, over->to));
    }
    int32_t last = value_of(c, over->to);
    if (first != ONE) {
        last = operate(c, OP_ADD, ANY_REGISTER, operate(c, OP_SUBTRACT, ANY_REGISTER, last, first), ONE);
    }
    return open_countdown(c, last);
}

/* Only the loop reads its copy of the roll, so exact odds can drop each die once it has been read. */
running_loop open_dice(compiler *c, int32_t roll, int32_t each) {
    int32_t dice = copy_of(c, roll);
    running_loop loop = open_running(c, operate(c, OP_SIZE, ANY_REGISTER, dice, ZERO), constant(c, -1));
    leave_unless(c, loop, loop.counter);
    operate(c, OP_NEXT_DIE, each, dice, loop.counter);
    return loop;
}

static running_loop open_roll(compiler *c, const model_loop *over, int32_t *each) {
    int32_t roll = value_by(c, evaluate_as_roll, over->from);
    if (!c->locals.items[over->local].reads) {
        return open_countdown(c, operate(c, OP_SIZE, ANY_REGISTER, roll, ZERO));
    }
    *each = new_register(c);
    return open_dice(c, roll, *each);
}

/* A body that changes the game may move this subordinate, so the next is found first; or add more, which are left out.
 * A scenario may even remove the next, so it looks through every unit instead. */
static running_loop open_command(compiler *c, const model_loop *over, bool may_change) {
    int32_t parent = unit_of(c, over->from);
    if (may_change && c->has_removal && is_playing(c)) {
        parent = copy_of(c, parent);
        running_loop loop = open_every_unit(c);
        int32_t own = load(c, ANY_REGISTER, loop.counter, UNIT_PARENT);
        jump_when(c, operate(c, OP_EQUAL, own, own, parent), false, loop.next, loop.next);
        return loop;
    }
    int32_t last = may_change ? load(c, ANY_REGISTER, THE_GAME, GAME_UNIT_COUNT) : ZERO;
    running_loop loop = open_subordinates(c, parent);
    if (may_change) {
        leave_unless(c, loop, operate(c, OP_AT_MOST, ANY_REGISTER, loop.counter, last));
        loop.following = load(c, ANY_REGISTER, loop.counter, UNIT_NEXT_SIBLING);
    }
    return loop;
}

bool is_over_units(const model_loop *over) {
    return over->over == OVER_SUBORDINATES || over->over == OVER_KIND;
}

/* It ends early once `going` is no. */
running_loop begin_loop(compiler *c, const model_loop *over, int32_t going, bool may_change) {
    int32_t each = ANY_REGISTER;
    running_loop loop = over->over == OVER_RANGE          ? open_range(c, over)
                        : over->over == OVER_KIND         ? open_every_unit(c)
                        : over->over == OVER_SUBORDINATES ? open_command(c, over, may_change)
                                                          : open_roll(c, over, &each);
    c->locals.items[over->local].place = each == ANY_REGISTER ? loop.counter : each;
    if (is_over_units(over)) {
        /* Passing over the rest, rather than leaving, lets exact odds take the units one at a time. */
        jump_when(c, going, false, loop.next, loop.next);
        unit_view who = {.unit = loop.counter, .may_be_removed = over->over == OVER_KIND};
        jump_when(c, by_kind(c, who, answer_takes_on, over->kind), false, loop.next, loop.next);
    } else {
        leave_unless(c, loop, going);
    }
    if (over->filter) {
        branch(c, over->filter, false, loop.next, loop.next);
    }
    return loop;
}

void end_loop(compiler *c, running_loop loop) {
    place_label(c, loop.next);
    if (loop.step != ZERO) {
        operate(c, OP_ADD, loop.counter, loop.counter, loop.step);
    } else if (loop.following != ANY_REGISTER) {
        move(c, loop.counter, loop.following);
    } else {
        load(c, loop.counter, loop.counter, UNIT_NEXT_SIBLING);
    }
    close_loop(c, loop.labels);
}

bool picks_one(expr_tag tag) {
    return tag == EXPR_FIRST || tag == EXPR_WITH_HIGHEST || tag == EXPR_WITH_LOWEST;
}

void find_first(compiler *c, const model_loop *over, int32_t found, int32_t missing, bool may_change) {
    running_loop loop = begin_loop(c, over, missing, may_change);
    move(c, found, c->locals.items[over->local].place);
    move(c, missing, ZERO);
    end_loop(c, loop);
}

static void find_extreme(compiler *c, const model_expr *expr, int32_t found, int32_t missing, bool may_change) {
    bool highest = expr->tag == EXPR_HIGHEST || expr->tag == EXPR_WITH_HIGHEST;
    model_type type = expr->operands[0]->type;
    int32_t best = picks_one(expr->tag) ? copy_of(c, ZERO) : found;
    running_loop loop = begin_loop(c, expr->loop, ONE, may_change);
    int32_t value = value_of(c, expr->operands[0]);
    if (picks_one(expr->tag)) {
        int32_t beats = in_order(c, OP_LESS, type, ANY_REGISTER, highest ? best : value, highest ? value : best);
        jump_when(c, operate(c, OP_MAX, beats, beats, missing), false, loop.next, loop.next);
        move(c, found, c->locals.items[expr->loop->local].place);
        move(c, best, value);
    } else {
        label later = open_if(c, missing, true);
        move(c, best, value);
        place_label(c, later);
        extreme(c, highest, type, best, best, value);
    }
    move(c, missing, ZERO);
    end_loop(c, loop);
}

/* first, highest, with_highest and their like. Of no units, those that pick one give none. */
static int32_t loop_for_one(compiler *c, const model_expr *expr, bool may_change) {
    int32_t found = copy_of(c, ZERO);
    int32_t missing = copy_of(c, ONE);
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
    running_loop loop = begin_loop(c, expr->loop, ONE, may_change);
    int32_t face = expr->count ? value_of(c, expr->operands[0]) : c->locals.items[expr->loop->local].place;
    c->where = expr->where;
    join_rolls(c, roll, roll, operate(c, OP_TO_ROLL, ANY_REGISTER, face, ZERO), keeps_order(c, expr));
    end_loop(c, loop);
    return roll;
}

static int32_t loop_for_flag(compiler *c, const model_expr *expr, int32_t to, bool may_change) {
    bool any = expr->tag == EXPR_ANY;
    int32_t going = copy_of(c, ONE);
    running_loop loop = begin_loop(c, expr->loop, going, may_change);
    int32_t holds = value_of(c, expr->operands[0]);
    move(c, going, any ? operate(c, OP_EQUAL, going, holds, ZERO) : holds);
    end_loop(c, loop);
    return any ? operate(c, OP_EQUAL, to, going, ZERO) : going;
}

static int32_t loop_for_total(compiler *c, const model_expr *expr, bool may_change) {
    int32_t total = copy_of(c, ZERO);
    running_loop loop = begin_loop(c, expr->loop, ONE, may_change);
    int32_t value = expr->tag == EXPR_COUNT ? ONE : value_of(c, expr->operands[0]);
    c->where = expr->where;
    arithmetic(c, EXPR_ADD, expr->type, total, total, value);
    end_loop(c, loop);
    return total;
}

static int32_t evaluate_by_loop(compiler *c, const model_expr *expr, int32_t to, bool may_change) {
    if (expr->tag == EXPR_ANY || expr->tag == EXPR_ALL) {
        move(c, to, loop_for_flag(c, expr, to, may_change));
    } else if (expr->tag == EXPR_COUNT || expr->tag == EXPR_SUM) {
        move(c, to, loop_for_total(c, expr, may_change));
    } else if (expr->tag == EXPR_THOSE || expr->tag == EXPR_ROLL_OF) {
        move(c, to, loop_for_roll(c, expr, may_change));
    } else {
        move(c, to, loop_for_one(c, expr, may_change));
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
        return_value(c, ONE);
    } else if (!filter || !value) {
        return_expr(c, filter ? filter : value);
    } else {
        label turned_away = new_label(c);
        label end = new_label(c);
        branch(c, filter, false, turned_away, end);
        return_expr(c, value);
        place_label(c, turned_away);
        return_value(c, expr->tag == EXPR_ALL ? ONE : ZERO);
        place_label(c, end);
    }
}

static bool can_fold(const compiler *c, const model_expr *expr) {
    bool takes_all = expr->tag == EXPR_HIGHEST || expr->tag == EXPR_LOWEST || expr->tag == EXPR_ROLL_OF;
    return !is_over_units(expr->loop) && !picks_one(expr->tag) && !has_fractions(expr->type) &&
           !(takes_all && expr->loop->filter) && !(expr->tag == EXPR_ROLL_OF && keeps_order(c, expr));
}

static void capture_fold(compiler *c, closure *body, const model_expr *expr) {
    capture(c, body, expr->loop->filter);
    capture(c, body, expr->count ? expr->operands[0] : NULL);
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
    emit_step(c, (instruction){.op = op, .a = to, .b = body.function, .c = pop_list(c, base), .d = fold_of(expr)});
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
    capture(c, &body, asked);
    open_closure(c, &body, 0);
    return_expr(c, asked);
    close_closure(c, &body, chance ? "chance" : "mean");
    c->has_odds = c->facts[c->now.rule->index].has_odds = true;
    c->where = expr->where;
    emit_step(c, (instruction){.op = chance ? OP_CHANCE : OP_MEAN,
                               .a = to,
                               .b = body.function,
                               .c = pop_list(c, base),
                               .d = (asked->type.tag == TYPE_FRACTION ? MEAN_OF_FRACTIONS : 0) |
                                    (expr->tag == EXPR_VARIANCE ? MEAN_VARIANCE : 0)});
    return to;
}
