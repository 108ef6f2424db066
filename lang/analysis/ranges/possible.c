/* The values that an expression can take. */
#include "lang/analysis/ranges/possible.h"

#include "lang/base/fraction.h"

enum { MOST_DEPTH = 600, EXPLOSIONS_TOLD_APART = 12, D6 = 6 };

static const stretch from_zero = {{0, CUT_BELOW}, {0, CUT_HIGHEST}};
static const stretch from_one = {{1, CUT_BELOW}, {0, CUT_HIGHEST}};

bool is_exhausted(const forecaster *f) {
    return f->sets.work > f->most_work || f->depth > MOST_DEPTH || f->sets.memory.failed;
}

possible anything_of(forecaster *f, model_type type) {
    possible all = {.values = set_of_type(&f->sets, type)};
    if (type.tag == TYPE_ROLL) {
        all.faces = all.values;
        all.counts = set_of_stretch(&f->sets, false, from_zero);
    }
    return all;
}

possible either_of(forecaster *f, possible a, possible b) {
    return (possible){set_union(&f->sets, a.values, b.values), set_union(&f->sets, a.faces, b.faces),
                      set_union(&f->sets, a.counts, b.counts)};
}

static value_set operand(forecaster *f, forecast_frame *frame, const model_expr *expr, size_t which) {
    return forecast_expr(f, frame, expr->operands[which]).values;
}

static possible roll_of(forecaster *f, value_set faces, value_set counts) {
    counts = set_within(&f->sets, counts, from_zero);
    return (possible){set_of_sums(&f->sets, faces, counts), faces, counts};
}

/* From 0 to the most of `counts`. */
static value_set up_to(forecaster *f, value_set counts) {
    return counts.parts.count ? set_of_stretch(&f->sets, false, (stretch){from_zero.from, set_hull(counts).to})
                              : counts;
}

static value_set plain_faces(forecaster *f, value_set sides, bool explode) {
    set_space *space = &f->sets;
    word only;
    if (!explode) {
        return set_within(space, up_to(f, sides), from_one);
    }
    if (!set_single(sides, &only) || only < 2 || only > MOST_FACES) {
        return set_of_stretch(space, false, from_one);
    }
    /* A total that ends on the top face would have been thrown again. */
    value_set faces = {0};
    for (word round = 0; round <= EXPLOSIONS_TOLD_APART; round++) {
        set_add(space, &faces,
                (stretch){{round * only + 1, CUT_BELOW},
                          round < EXPLOSIONS_TOLD_APART ? (cut){(round + 1) * only, CUT_BELOW} : from_one.to});
    }
    return faces;
}

static value_set listed_faces(forecaster *f, const model_expr *expr) {
    value_set faces = {0};
    for (word tens = 1; expr->tag == EXPR_D66 && tens <= D6; tens++) {
        set_add(&f->sets, &faces, (stretch){{tens * 10 + 1, CUT_BELOW}, cut_above(false, tens * 10 + D6)});
    }
    for (size_t i = 0; expr->tag != EXPR_D66 && i < expr->die->faces.count; i++) {
        word face = expr->die->faces.items[i].value;
        set_add(&f->sets, &faces, (stretch){{face, CUT_BELOW}, cut_above(false, face)});
    }
    set_tidy(&f->sets, &faces);
    return faces;
}

/* Two cards from a deck with one ace cannot both be the ace. */
static possible drawn(forecaster *f, const model_expr *expr, value_set counts) {
    possible roll = roll_of(f, listed_faces(f, expr), counts);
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
        return roll_of(f, plain_faces(f, b.values, expr->explode), a.values);
    case EXPR_D66:
    case EXPR_ROLL:
        return roll_of(f, listed_faces(f, expr), a.values);
    case EXPR_DRAW:
        return drawn(f, expr, a.values);
    case EXPR_KEEP_HIGHEST:
    case EXPR_KEEP_LOWEST:
        return roll_of(f, a.faces, set_calculate(space, EXPR_MIN, a.counts, b.values));
    case EXPR_TOGETHER:
        return (possible){set_calculate(space, EXPR_ADD, a.values, b.values), set_union(space, a.faces, b.faces),
                          set_calculate(space, EXPR_ADD, a.counts, b.counts)};
    case EXPR_DICE_COUNT:
        return (possible){.values = a.counts};
    case EXPR_DOUBLES:
        return anything_of(f, expr->type);
    default:
        return (possible){.values = a.faces};
    }
}

possible forecast_loop(forecaster *f, forecast_frame *frame, const model_loop *loop) {
    set_space *space = &f->sets;
    if (loop->over == OVER_ROLL) {
        return forecast_expr(f, frame, loop->from);
    }
    possible all = anything_of(f, plain_type(TYPE_ROLL));
    if (loop->over == OVER_RANGE) {
        value_set from = forecast_expr(f, frame, loop->from).values;
        value_set to = forecast_expr(f, frame, loop->to).values;
        value_set lengths = set_calculate(space, EXPR_ADD, set_calculate(space, EXPR_SUBTRACT, to, from),
                                          set_between(space, false, 1, 1));
        all.counts = set_calculate(space, EXPR_MAX, lengths, set_between(space, false, 0, 0));
        if (from.parts.count && to.parts.count) {
            all.faces = set_of_stretch(space, false, (stretch){set_hull(from).from, set_hull(to).to});
        }
    }
    return all;
}

static possible forecast_gathering(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    const model_loop *loop = expr->loop;
    possible source = forecast_loop(f, frame, loop);
    frame->locals[loop->local] = (possible){.values = source.faces};
    forecast_frame passing = loop->filter ? assuming(f, frame, loop->filter, true) : *frame;
    value_set counts = loop->filter ? up_to(f, source.counts) : source.counts;
    if (expr->tag == EXPR_COUNT) {
        return (possible){.values = counts};
    }
    if (expr->tag == EXPR_ANY || expr->tag == EXPR_ALL || !passing.locals) {
        return anything_of(f, expr->type);
    }
    if (expr->tag == EXPR_THOSE) {
        return roll_of(f, passing.locals[loop->local].values, counts);
    }
    value_set each = operand(f, &passing, expr, 0);
    each.fractions = expr->type.tag == TYPE_FRACTION;
    return (possible){.values = expr->tag == EXPR_SUM ? set_of_sums(&f->sets, each, counts) : each};
}

static value_set flags(forecaster *f, bool can_fail, bool can_hold) {
    return set_between(&f->sets, false, !can_fail, can_hold);
}

static value_set forecast_test(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    static const expr_tag opposites[] = {EXPR_NOT_EQUAL, EXPR_EQUAL,      EXPR_GREATER_EQUAL,
                                         EXPR_GREATER,   EXPR_LESS_EQUAL, EXPR_LESS};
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
        failing = values_that_pass(space, opposites[expr->tag - EXPR_EQUAL], b);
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

static possible forecast_choice(forecaster *f, forecast_frame *frame, const model_expr *expr) {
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
    return each.parts.count ? set_of_stretch(space, true, set_hull(each)) : each;
}

static possible forecast_field(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    const model_field *field = expr->field;
    if (field->rule) {
        return forecast_call(f, frame, field->rule, expr);
    }
    if (field->role == FIELD_TURN || field->role == FIELD_BATTLE) {
        return (possible){.values = set_of_stretch(&f->sets, false, from_one)};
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

static possible forecast_node(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    switch (expr->tag) {
    case EXPR_CONSTANT:
        if (expr->type.tag == TYPE_ROLL) {
            break;
        }
        return (possible){.values = set_between(&f->sets, expr->type.tag == TYPE_FRACTION, expr->value, expr->value)};
    case EXPR_LOCAL:
        return frame->locals[expr->local];
    case EXPR_FIELD:
        return forecast_field(f, frame, expr);
    case EXPR_CALL:
        return forecast_call(f, frame, expr->rule, expr);
    case EXPR_LET:
        frame->locals[expr->local] = forecast_expr(f, frame, expr->operands[0]);
        return forecast_expr(f, frame, expr->operands[1]);
    case EXPR_KEEP:
        return forecast_natural(f, frame, expr);
    case EXPR_TOTAL:
        return (possible){.values = forecast_expr(f, frame, expr->operands[0]).values};
    case EXPR_FACE:
        return (possible){.values = forecast_expr(f, frame, expr->operands[0]).faces};
    case EXPR_TO_FRACTION:
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
    case EXPR_NEGATE:
    case EXPR_ABS:
    case EXPR_REMAINDER:
    case EXPR_MIN:
    case EXPR_MAX:
    case EXPR_ROUND_DOWN:
    case EXPR_ROUND_UP:
    case EXPR_ROUND:
    case EXPR_STEP:
        return (possible){.values = forecast_arithmetic(f, frame, expr)};
    case EXPR_EQUAL:
    case EXPR_NOT_EQUAL:
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_GREATER:
    case EXPR_GREATER_EQUAL:
    case EXPR_ONE_OF:
    case EXPR_BETWEEN:
        return (possible){.values = forecast_test(f, frame, expr)};
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_NOT:
        return (possible){.values = forecast_logic(f, frame, expr)};
    case EXPR_IF:
        return forecast_choice(f, frame, expr);
    case EXPR_DICE:
    case EXPR_D66:
    case EXPR_ROLL:
    case EXPR_DRAW:
    case EXPR_KEEP_HIGHEST:
    case EXPR_KEEP_LOWEST:
    case EXPR_TOGETHER:
    case EXPR_DICE_COUNT:
    case EXPR_HIGHEST_DIE:
    case EXPR_LOWEST_DIE:
    case EXPR_DOUBLES:
    case EXPR_SORTED:
        return forecast_roll(f, frame, expr);
    case EXPR_COUNT:
    case EXPR_THOSE:
    case EXPR_ANY:
    case EXPR_ALL:
    case EXPR_SUM:
    case EXPR_HIGHEST:
    case EXPR_LOWEST:
        return forecast_gathering(f, frame, expr);
    case EXPR_CHANCE:
    case EXPR_MEAN:
        return (possible){.values = forecast_figure(f, frame, expr)};
    case EXPR_SELF: /* Anything of its type is always a safe forecast. */
    case EXPR_NEW:
    case EXPR_HAS:
    case EXPR_IS_KIND:
    case EXPR_BECAUSE:
    case EXPR_TO_TEXT:
    case EXPR_JOIN:
        break;
    }
    return anything_of(f, expr->type);
}

possible forecast_expr(forecaster *f, forecast_frame *frame, const model_expr *expr) {
    if (expr->type.tag == TYPE_UNKNOWN) {
        return (possible){0}; /* A mistake has been reported, and no gap should be blamed on it. */
    }
    if (is_exhausted(f) || expr->type.tag == TYPE_UNIT) {
        return anything_of(f, expr->type);
    }
    f->depth++;
    f->sets.work++;
    possible result = forecast_node(f, frame, expr);
    f->depth--;
    result.values.fractions = expr->type.tag == TYPE_FRACTION;
    return result;
}
