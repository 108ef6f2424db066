/* The values that an expression can take. */
#include "lang/analysis/ranges/possible.h"
#include "lang/base/fraction.h"

enum { MOST_DEPTH = 600, EXPLOSIONS_TOLD_APART = 12, D6 = 6 };

static const interval from_zero = {{0, CUT_BELOW}, {0, CUT_HIGHEST}};
static const interval from_one = {{1, CUT_BELOW}, {0, CUT_HIGHEST}};

bool is_exhausted(const forecaster *f) {
    return f->sets.work > f->most_work || f->depth > MOST_DEPTH || f->sets.memory.failed;
}

possible anything_of(forecaster *f, model_type type) {
    possible all = {.values = set_of_type(&f->sets, type)};
    if (type.tag == TYPE_ROLL) {
        all.faces = all.values;
        all.counts = set_of_interval(&f->sets, false, from_zero);
    }
    all.parts = new_part_sets(f, type.shape ? type.shape->parts.count : 0);
    for (size_t i = 0; type.shape && i < all.parts.count; i++) {
        all.parts.sets[i] = set_of_type(&f->sets, type.shape->parts.items[i].type);
    }
    return all;
}

possible one_die_of(possible roll) {
    return (possible){.values = roll.faces, .parts = roll.parts};
}

possible either_of(forecaster *f, possible a, possible b) {
    return (possible){set_union(&f->sets, a.values, b.values), set_union(&f->sets, a.faces, b.faces),
                      set_union(&f->sets, a.counts, b.counts), either_parts(f, a.parts, b.parts)};
}

static value_set operand(forecaster *f, forecast_frame *frame, const model_expr *expr, size_t which) {
    return forecast_expr(f, frame, expr->operands[which]).values;
}

static possible roll_of(forecaster *f, possible die, value_set counts) {
    counts = set_within(&f->sets, counts, from_zero);
    return (possible){set_of_sums(&f->sets, die.values, counts), die.values, counts, die.parts};
}

/* From 0 to the most of `counts`. */
static value_set up_to(forecaster *f, value_set counts) {
    return counts.parts.count ? set_of_interval(&f->sets, false, (interval){from_zero.from, set_hull(counts).to})
                              : counts;
}

static value_set plain_faces(forecaster *f, value_set sides, bool explode) {
    set_space *space = &f->sets;
    word only;
    if (!explode) {
        return set_within(space, up_to(f, sides), from_one);
    }
    if (!set_single(sides, &only) || only < 2 || only > MOST_FACES) {
        return set_of_interval(space, false, from_one);
    }
    /* A total that ends on the top face would have been thrown again. */
    value_set faces = {0};
    for (word round = 0; round <= EXPLOSIONS_TOLD_APART; round++) {
        set_add(space, &faces,
                (interval){{round * only + 1, CUT_BELOW},
                           round < EXPLOSIONS_TOLD_APART ? (cut){(round + 1) * only, CUT_BELOW} : from_one.to});
    }
    return faces;
}

/* Without a die, those of d66. */
static possible listed_faces(forecaster *f, const model_die *die) {
    value_set faces = {0};
    for (word tens = 1; !die && tens <= D6; tens++) {
        set_add(&f->sets, &faces, (interval){{tens * 10 + 1, CUT_BELOW}, cut_above(false, tens * 10 + D6)});
    }
    for (size_t i = 0; die && i < die->faces.count; i++) {
        word face = die->faces.items[i].value;
        set_add(&f->sets, &faces, (interval){{face, CUT_BELOW}, cut_above(false, face)});
    }
    set_tidy(&f->sets, &faces);
    return (possible){faces, .parts = die ? parts_of_faces(f, die->shape, die->faces.items, die->faces.count)
                                          : (part_sets){0}};
}

/* Two cards from a deck with one ace cannot both be the ace. */
static possible drawn(forecaster *f, const model_expr *expr, value_set counts) {
    possible roll = roll_of(f, listed_faces(f, expr->die), counts);
    const model_die *die = expr->die;
    word count;
    word ends[2] = {0};
    bool fits = set_single(counts, &count) && count >= 0 && count <= die->sides;
    for (size_t end = 0; fits && end < 2; end++) {
        word left = count;
        for (size_t i = 0; left && fits; i++) {
            model_face face = die->faces.items[end ? die->faces.count - 1 - i : i];
            word taken = face.copies < left ? face.copies : left;
            word part;
            fits = number_multiply(face.value, taken, &part) && number_add(ends[end], part, &ends[end]);
            left -= taken;
        }
    }
    roll.values =
        fits ? set_common(&f->sets, roll.values, set_between(&f->sets, false, ends[0], ends[1])) : roll.values;
    return roll;
}

static possible forecast_roll(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    set_space *space = &f->sets;
    possible a = forecast_expr(f, frame, expr->operands[0]);
    possible b = expr->count > 1 ? forecast_expr(f, frame, expr->operands[1]) : a;
    switch (expr->tag) {
    case EXPR_DICE:
        return roll_of(f, (possible){.values = plain_faces(f, b.values, expr->explode)}, a.values);
    case EXPR_D66:
    case EXPR_ROLL:
    case EXPR_PEEK:
    case EXPR_DEAL:
        return roll_of(f, listed_faces(f, expr->tag == EXPR_D66 ? NULL : expr->die), a.values);
    case EXPR_DRAW:
        return drawn(f, expr, a.values);
    case EXPR_KEEP_HIGHEST:
    case EXPR_KEEP_LOWEST:
        return roll_of(f, one_die_of(a), set_calculate(space, EXPR_MIN, a.counts, b.values));
    case EXPR_TOGETHER:
        return (possible){set_calculate(space, EXPR_ADD, a.values, b.values), set_union(space, a.faces, b.faces),
                          set_calculate(space, EXPR_ADD, a.counts, b.counts), either_parts(f, a.parts, b.parts)};
    case EXPR_WITHOUT:
        return roll_of(f, one_die_of(a), up_to(f, a.counts));
    case EXPR_DICE_COUNT:
        return (possible){.values = a.counts};
    case EXPR_DOUBLES:
        return anything_of(f, expr->type);
    default:
        return one_die_of(a);
    }
}

possible forecast_loop(forecaster *f, forecast_frame *frame, const model_loop *loop) {
    set_space *space = &f->sets;
    if (loop->over == OVER_ROLL) {
        return forecast_expr(f, frame, loop->from);
    }
    possible all = anything_of(f, plain_type(TYPE_ROLL));
    if (loop->over == OVER_PILE) {
        return roll_of(f, listed_faces(f, loop->from->type.die), all.counts);
    }
    if (loop->over == OVER_RANGE) {
        value_set from = forecast_expr(f, frame, loop->from).values;
        value_set to = forecast_expr(f, frame, loop->to).values;
        value_set lengths = set_calculate(space, EXPR_ADD, set_calculate(space, EXPR_SUBTRACT, to, from),
                                          set_between(space, false, 1, 1));
        all.counts = set_calculate(space, EXPR_MAX, lengths, set_between(space, false, 0, 0));
        if (from.parts.count && to.parts.count) {
            all.faces = set_of_interval(space, false, (interval){set_hull(from).from, set_hull(to).to});
        }
    }
    return all;
}

static possible forecast_gathering(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    const model_loop *loop = expr->loop;
    possible source = forecast_loop(f, frame, loop);
    frame->locals[loop->local] = one_die_of(source);
    forecast_frame passing = loop->filter ? assuming(f, frame, loop->filter, true) : *frame;
    value_set counts = loop->filter ? up_to(f, source.counts) : source.counts;
    if (expr->tag == EXPR_COUNT) {
        return (possible){.values = counts};
    }
    if (expr->tag == EXPR_ANY || expr->tag == EXPR_ALL || !passing.locals) {
        return anything_of(f, expr->type);
    }
    if (expr->tag == EXPR_THOSE) {
        return roll_of(f, passing.locals[loop->local], counts);
    }
    if (expr->tag == EXPR_FIRST || expr->tag == EXPR_WITH_HIGHEST || expr->tag == EXPR_WITH_LOWEST) {
        return passing.locals[loop->local];
    }
    possible each = forecast_expr(f, &passing, expr->operands[0]);
    if (expr->tag == EXPR_ROLL_OF) {
        return roll_of(f, each, counts);
    }
    each.values.fractions = expr->type.tag == TYPE_FRACTION;
    return expr->tag == EXPR_SUM
               ? (possible){set_of_sums(&f->sets, each.values, counts), .parts = sums_of_parts(f, each.parts, counts)}
               : each;
}

static value_set flags(forecaster *f, bool can_fail, bool can_hold) {
    return set_between(&f->sets, false, !can_fail, can_hold);
}

static value_set forecast_test(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    set_space *space = &f->sets;
    value_set a = operand(f, frame, expr, 0);
    value_set passing = {.fractions = a.fractions};
    value_set failing = set_of_type(space, expr->operands[0]->type);
    if (expr->tag == EXPR_ONE_OF) {
        for (size_t i = 1; i < expr->count; i++) {
            set_add_all(space, &passing, operand(f, frame, expr, i));
        }
        set_tidy(space, &passing);
        failing = set_without(space, failing, passing);
    } else if (expr->tag == EXPR_BETWEEN) {
        passing = set_common(space, values_that_pass(space, EXPR_GREATER_EQUAL, operand(f, frame, expr, 1)),
                             values_that_pass(space, EXPR_LESS_EQUAL, operand(f, frame, expr, 2)));
    } else {
        value_set b = operand(f, frame, expr, 1);
        passing = values_that_pass(space, expr->tag, b);
        failing = values_that_pass(space, opposite_comparison(expr->tag), b);
    }
    return flags(f, set_common(space, a, failing).parts.count, set_common(space, a, passing).parts.count);
}

static value_set forecast_logic(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    set_space *space = &f->sets;
    value_set a = operand(f, frame, expr, 0);
    if (expr->tag == EXPR_NOT) {
        return set_calculate(space, EXPR_SUBTRACT, set_between(space, false, 1, 1), a);
    }
    return set_calculate(space, expr->tag == EXPR_AND ? EXPR_MIN : EXPR_MAX, a, operand(f, frame, expr, 1));
}

static possible forecast_if(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    possible result = {.values.fractions = expr->type.tag == TYPE_FRACTION};
    value_set condition = operand(f, frame, expr, 0);
    for (word holds = 0; holds <= 1; holds++) {
        forecast_frame branch =
            set_has(&f->sets, condition, holds) ? assuming(f, frame, expr->operands[0], holds) : (forecast_frame){0};
        if (branch.locals) {
            result = either_of(f, result, forecast_expr(f, &branch, expr->operands[2 - holds]));
        }
    }
    return result;
}

static value_set forecast_arithmetic(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    set_space *space = &f->sets;
    value_set a = operand(f, frame, expr, 0);
    value_set zero = set_between(space, a.fractions, 0, 0);
    switch (expr->tag) {
    case EXPR_TO_FRACTION:
        return set_as_fractions(space, a);
    case EXPR_NEGATE:
        return set_calculate(space, EXPR_SUBTRACT, zero, a);
    case EXPR_ABS:
        return set_within(space, set_union(space, a, set_calculate(space, EXPR_SUBTRACT, zero, a)), from_zero);
    case EXPR_ROUND_DOWN:
    case EXPR_ROUND_UP:
    case EXPR_ROUND:
        return set_rounded(space, expr->tag, a);
    case EXPR_STEP: {
        word last = (word)expr->type.scale->values.count - 1;
        value_set moved =
            set_calculate(space, EXPR_MAX, set_calculate(space, EXPR_ADD, a, operand(f, frame, expr, 1)), zero);
        return set_calculate(space, EXPR_MIN, moved, set_between(space, false, last, last));
    }
    default:
        return set_calculate(space, expr->tag, a, operand(f, frame, expr, 1));
    }
}

static value_set forecast_figure(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    set_space *space = &f->sets;
    value_set each = operand(f, frame, expr, 0);
    each = expr->tag == EXPR_CHANCE ? flags(f, true, true) : each;
    each = each.fractions ? each : set_as_fractions(space, each);
    return each.parts.count ? set_of_interval(space, true, set_hull(each)) : each;
}

static possible forecast_field(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    const model_field *field = expr->field;
    if (field->rule) {
        return forecast_call(f, frame, field->rule, expr);
    }
    if (field->role == FIELD_TURN || field->role == FIELD_BATTLE) {
        return (possible){.values = set_of_interval(&f->sets, false, from_one)};
    }
    return anything_of(f, field->type);
}

static possible forecast_natural(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    value_set dice = operand(f, frame, expr, 0);
    if (f->calls) {
        return (possible){.values = dice};
    }
    f->natural_dice = dice;
    return (possible){.values = set_without(&f->sets, dice, f->natural_keys)};
}

static possible forecast_pick(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    possible result = {.values.fractions = expr->type.tag == TYPE_FRACTION};
    value_set index = operand(f, frame, expr, 0);
    for (size_t i = 0; i < place_count(expr); i++) {
        if (set_has(&f->sets, index, (word)i)) {
            result = either_of(f, result, forecast_expr(f, frame, place_at(expr, i)));
        }
    }
    return result;
}

static possible forecast_node(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    if (expr->tag == EXPR_PARTS || (expr->type.shape && expr_is(expr->tag, TRAIT_OPERATOR))) {
        return (possible){.parts = forecast_parts(f, frame, expr)};
    }
    if (expr_is(expr->tag, TRAIT_CALCULATES) || expr->tag == EXPR_TO_FRACTION) {
        return (possible){.values = forecast_arithmetic(f, frame, expr)};
    }
    if (tag_matches(expr->tag)) {
        return (possible){.values = forecast_test(f, frame, expr)};
    }
    if (expr_is(expr->tag, TRAIT_THROWS | TRAIT_OF_ROLL)) {
        return forecast_roll(f, frame, expr);
    }
    if (tag_loops(expr->tag)) {
        return forecast_gathering(f, frame, expr);
    }
    switch (expr->tag) {
    case EXPR_CONSTANT:
        if (expr->type.tag == TYPE_ROLL) {
            return anything_of(f, expr->type);
        }
        return (possible){set_between(&f->sets, expr->type.tag == TYPE_FRACTION, expr->value, expr->value),
                          .parts = parts_of_faces(f, expr->type.shape, &(model_face){expr->value, 1}, 1)};
    case EXPR_LOCAL:
        return frame->locals[expr->local];
    case EXPR_FIELD:
        return forecast_field(f, frame, expr);
    case EXPR_PICK:
        return forecast_pick(f, frame, expr);
    case EXPR_CALL:
        return forecast_call(f, frame, expr->rule, expr);
    case EXPR_LET:
        frame->locals[expr->local] = forecast_expr(f, frame, expr->operands[0]);
        return forecast_expr(f, frame, expr->operands[1]);
    case EXPR_KEEP:
        return forecast_natural(f, frame, expr);
    case EXPR_TOTAL: {
        possible roll = forecast_expr(f, frame, expr->operands[0]);
        return (possible){roll.values, .parts = sums_of_parts(f, roll.parts, roll.counts)};
    }
    case EXPR_FACE:
        return one_die_of(forecast_expr(f, frame, expr->operands[0]));
    case EXPR_TO_ROLL:
        return expr->operands[0]->type.die
                   ? roll_of(f, listed_faces(f, expr->operands[0]->type.die),
                             set_of_interval(&f->sets, false, from_zero))
                   : roll_of(f, forecast_expr(f, frame, expr->operands[0]), set_between(&f->sets, false, 1, 1));
    case EXPR_PART: {
        part_sets parts = forecast_expr(f, frame, expr->operands[0]).parts;
        return expr->part < parts.count ? (possible){.values = parts.sets[expr->part]} : (possible){0};
    }
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_NOT:
        return (possible){.values = forecast_logic(f, frame, expr)};
    case EXPR_IF:
        return forecast_if(f, frame, expr);
    case EXPR_CHANCE:
    case EXPR_MEAN:
        return (possible){.values = forecast_figure(f, frame, expr)};
    case EXPR_VARIANCE:
        return (possible){.values = set_of_interval(&f->sets, true, from_zero)};
    default: /* Anything of its type is always a safe forecast. */
        return anything_of(f, expr->type);
    }
}

possible forecast_expr(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    if (expr->type.tag == TYPE_UNKNOWN) {
        return (possible){0}; /* A mistake has been reported, and no gap should be blamed on it. */
    }
    if (is_exhausted(f) || expr->type.tag == TYPE_UNIT || expr->type.tag == TYPE_PILE) {
        return anything_of(f, expr->type);
    }
    f->depth++;
    f->sets.work++;
    possible result = forecast_node(f, frame, expr);
    f->depth--;
    result.values = expr->type.shape ? set_of_type(&f->sets, expr->type) : result.values;
    result.values.fractions = expr->type.tag == TYPE_FRACTION;
    return result;
}
