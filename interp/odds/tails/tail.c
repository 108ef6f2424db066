#include "interp/odds/tails/tail.h"

#include "interp/odds/tails/moments.h"
#include "lang/base/fraction.h"
#include "lang/base/parts.h"

#define NO_LOW INT64_MIN
#define NO_HIGH INT64_MAX

typedef struct {
    word low, high;
    linear_form says;
} interval;

static word lesser(word a, word b) {
    return a < b ? a : b;
}

static word greater(word a, word b) {
    return a > b ? a : b;
}

word tail_at_least(word least) {
    return AT_LEAST_ZERO + greater(-FARTHEST_END, lesser(least, FARTHEST_END)) * TAIL_FORMS;
}

word tail_at_most(word most) {
    return most < FARTHEST_END ? AT_MOST_ZERO + greater(most, -FARTHEST_END) * TAIL_FORMS : ANY_NUMBER;
}

bool fail_too_large(odds_engine *engine) {
    if (engine_ok(engine)) {
        engine_error(engine, "a total here can be too large to work with");
        problem_detail(engine->vm->found, "Whole numbers go up to 9,000,000,000,000,000,000, either side of 0.");
    }
    return false;
}

static word rounded(odds_engine *engine, word fraction, rounding way, word otherwise) {
    word whole = 0;
    return fraction_round(&engine->vm->values, fraction, way, &whole) == VALUE_OK ? whole : otherwise;
}

static interval interval_of(odds_engine *engine, word value, bool is_fraction) {
    interval values = {tail_end(value), tail_end(value), form_of(engine, value, is_fraction)};
    if (is_tail(value)) {
        values.low = is_at_most(value) || is_unbounded(value) ? NO_LOW : values.low;
        values.high = is_at_least(value) ? NO_HIGH : values.high;
    } else if (is_fraction) {
        values.low = rounded(engine, value, ROUND_DOWN, NO_LOW);
        values.high = rounded(engine, value, ROUND_UP, NO_HIGH);
    }
    return values;
}

static result cut_off(odds_engine *engine, cut_kind kind) {
    return (result){.spread = distribution_cut(engine, kind)};
}

static result from_interval(odds_engine *engine, interval values) {
    if (values.low != NO_LOW && values.high != NO_HIGH) {
        return values.low == values.high ? (result){.value = values.low} : cut_off(engine, CUT_TOO_SOON);
    }
    word tail = values.high == NO_HIGH ? tail_at_least(values.low) : tail_at_most(values.high);
    return (result){.value = tail_with_form(engine, tail, &values.says)};
}

static word scaled_end(odds_engine *engine, word end, word factor, rounding way, word otherwise) {
    bool fits = number_fits(end) &&
                fraction_multiply(&engine->vm->values, fraction_of_whole(engine, end), factor, &end) == VALUE_OK;
    return fits ? rounded(engine, end, way, otherwise) : otherwise;
}

/* `factor` is a fraction. */
static interval scaled(odds_engine *engine, interval a, word factor) {
    if (factor == 0) {
        return (interval){0};
    }
    bool turns = fraction_compare(&engine->vm->values, factor, 0) < 0;
    return (interval){scaled_end(engine, turns ? a.high : a.low, factor, ROUND_DOWN, NO_LOW),
                      scaled_end(engine, turns ? a.low : a.high, factor, ROUND_UP, NO_HIGH),
                      form_scaled(engine, a.says, factor)};
}

static interval added(odds_engine *engine, interval a, interval b) {
    interval sum = {.says = form_sum(engine, a.says, &b.says)};
    sum.low = number_fits(a.low) && number_fits(b.low) && number_add(a.low, b.low, &sum.low) ? sum.low : NO_LOW;
    sum.high = number_fits(a.high) && number_fits(b.high) && number_add(a.high, b.high, &sum.high) ? sum.high : NO_HIGH;
    return sum;
}

static interval subtracted(odds_engine *engine, interval a, interval b) {
    return added(engine, a, scaled(engine, b, fraction_of_whole(engine, -1)));
}

static interval product_of_tails(interval a, interval b) {
    word least = 0;
    bool rises = a.low >= 0 && b.low >= 0;
    return (interval){.low = !rises                                  ? NO_LOW
                             : number_multiply(a.low, b.low, &least) ? least
                                                                     : FARTHEST_END,
                      .high = NO_HIGH};
}

static bool is_deferred(const linear_form *says) {
    for (word i = 0; i < says->count; i++) {
        if (says->terms[i].variable < 0) {
            return true;
        }
    }
    return false;
}

/* Looking further moves a tail's bound, and so settles a comparison with a known value in the end. */
static result decided(odds_engine *engine, bool yes, bool no, word left, word right) {
    bool lasts = (is_tail(left) && is_tail(right)) || is_unbounded(left) || is_unbounded(right);
    return yes || no ? (result){.value = yes} : cut_off(engine, lasts ? CUT_ALWAYS : CUT_TOO_SOON);
}

static result apply(odds_engine *engine, opcode op, word left, word right, bool fractions) {
    interval a = interval_of(engine, left, fractions);
    interval b = interval_of(engine, right, fractions);
    bool apart = a.high < b.low || b.high < a.low;
    word inverse = 0;
    switch (op) {
    case OP_ADD:
    case OP_FRACTION_ADD:
        return from_interval(engine, added(engine, a, b));
    case OP_SUBTRACT:
    case OP_FRACTION_SUBTRACT:
        return from_interval(engine, subtracted(engine, a, b));
    case OP_MULTIPLY:
    case OP_FRACTION_MULTIPLY:
        return from_interval(engine, !is_tail(left)    ? scaled(engine, b, a.says.constant)
                                     : !is_tail(right) ? scaled(engine, a, b.says.constant)
                                                       : product_of_tails(a, b));
    case OP_FRACTION_DIVIDE:
        return is_tail(right) ||
                       fraction_divide(&engine->vm->values, fraction_of_whole(engine, 1), right, &inverse) != VALUE_OK
                   ? cut_off(engine, CUT_ALWAYS)
                   : from_interval(engine, scaled(engine, a, inverse));
    case OP_MIN:
    case OP_MAX:
        if (a.high <= b.low || b.high <= a.low) {
            return (result){.value = (a.high <= b.low) == (op == OP_MIN) ? left : right};
        }
        return from_interval(engine, (interval){.low = instruction_compare(op, a.low, b.low),
                                                .high = instruction_compare(op, a.high, b.high)});
    case OP_FRACTION_COMPARE:
        return apart ? (result){.value = a.low > b.high ? 1 : -1} : decided(engine, false, false, left, right);
    case OP_EQUAL:
        if (is_deferred(&a.says)) { /* This is `not`: see recursion.c. */
            return from_interval(engine, subtracted(engine, interval_of(engine, 1, false), a));
        }
        return decided(engine, false, apart, left, right);
    case OP_UNEQUAL:
        return decided(engine, apart, false, left, right);
    case OP_LESS:
        return decided(engine, a.high < b.low, a.low >= b.high, left, right);
    case OP_AT_MOST:
        return decided(engine, a.high <= b.low, a.low > b.high, left, right);
    default:
        return cut_off(engine, CUT_ALWAYS);
    }
}

result tail_apply(odds_engine *engine, opcode op, word left, word right) {
    result found = {0};
    if (is_tail(left) || is_tail(right)) {
        return spend(engine, 20) ? apply(engine, op, left, right, false) : found;
    }
    if (instruction_compares(op)) {
        found.value = instruction_compare(op, left, right);
    } else if (!(op == OP_MULTIPLY ? number_multiply : number_add)(left, op == OP_SUBTRACT ? -right : right,
                                                                   &found.value)) {
        found.value = fail_too_large(engine);
    }
    return found;
}

const distribution *combine_each(odds_engine *engine, opcode op, const distribution *a, const distribution *b) {
    tally *rows = a && b ? tally_take(engine) : NULL;
    scratch *both = borrow(engine, 0);
    for (size_t i = 0; rows && both && i < a->rows; i++) {
        weight first = {.count = {*a->weights[i]}, .denominator = a->denominator};
        for (size_t j = 0; j < b->rows; j++) {
            weight_multiply(engine, &both->share, &first, b->weights[j], b->denominator);
            result made = tail_apply(engine, op, a->cells[i], b->cells[j]);
            if (!tally_add_result(engine, rows, made, both->share.count, both->share.denominator)) {
                return NULL;
            }
        }
    }
    give_back(engine, both);
    return tails_gather(engine, distribution_from(engine, rows, 1));
}

static result look_up(odds_engine *engine, const lookup *table, word tail) {
    interval key = interval_of(engine, tail, false);
    const lookup_arm *last = &table->arms[table->count - 1];
    bool above = table->count == 1 || key.low > interval_of(engine, last->from, table->fractions).high;
    bool below = !above && key.high < interval_of(engine, table->arms[1].from, table->fractions).low;
    const lookup_arm *found = above ? last : table->arms;
    return (above || below) && !found->missing ? (result){.value = found->gives}
                                               : decided(engine, false, false, tail, 0);
}

/* A tail with one bound leaves any range, so the machine is shown a value that does. */
static result leave_range(odds_engine *engine, const function *body, int32_t at, word *registers) {
    const instruction *step = &body->code[at];
    model_type type = engine->code->ranges.items[step->b].type;
    word tail = registers[step->a];
    if (engine->probing || is_unbounded(tail) || type.tag != TYPE_NUMBER) {
        return cut_off(engine, CUT_ALWAYS);
    }
    registers[step->a] =
        is_at_least(tail) ? greater(tail_end(tail), type.high + 1) : lesser(tail_end(tail), type.low - 1);
    engine_fail(engine, machine_step(engine->vm, body, at, registers));
    registers[step->a] = tail;
    return (result){0};
}

/* It is a tail if any of its parts is. A variable means nothing outside its own pass, so none may hide among them. */
static result make_parts(odds_engine *engine, int32_t list, const word *registers) {
    int32_t count = 0;
    const int32_t *operands = operand_list(engine->code, list, &count);
    word parts[MOST_VALUE_PARTS] = {0};
    bool known = true;
    for (int32_t i = 0; i < count; i++) {
        word part = operand_value(engine->code, registers, operands[i]);
        known = known && !is_tail(part);
        parts[i] = part - (is_tail(part) && form_of(engine, part, false).count ? tail_form(part) : 0);
    }
    linear_form says = {.kind = FORM_PARTS};
    allocated(engine, parts_make(&engine->vm->values, parts, (size_t)count, &says.constant) == VALUE_OK);
    return (result){.value = known ? says.constant : tail_with_form(engine, ANY_NUMBER, &says)};
}

word tail_part(odds_engine *engine, word whole, size_t index) {
    linear_form says = form_of(engine, whole, true);
    return is_tail(whole) && says.kind != FORM_PARTS ? WORD_UNKNOWN
                                                     : parts_get(&engine->vm->values, says.constant, index);
}

result tail_step(odds_engine *engine, const function *body, int32_t at, word *registers) {
    const instruction *step = &body->code[at];
    const operand_kind *operands = instruction_form_of(step->op)->operands;
    word first = operands[1] == OPERAND_READ ? operand_value(engine->code, registers, step->b) : 0;
    switch (step->op) {
    case OP_CHECK_RANGE:
        return leave_range(engine, body, at, registers);
    case OP_MOVE:
    case OP_TO_FRACTION:
        return (result){.value = first};
    case OP_ROUND:
        return (result){.value = first - tail_form(first)};
    case OP_LOOKUP:
        return look_up(engine, &engine->code->lookups.items[step->c], first);
    case OP_PARTS:
        return make_parts(engine, step->b, registers);
    case OP_PART:
        first = tail_part(engine, first, (size_t)step->c);
        return first == WORD_UNKNOWN ? cut_off(engine, CUT_ALWAYS) : (result){.value = first};
    default:
        break;
    }
    if (operands[1] != OPERAND_READ || operands[2] != OPERAND_READ || !spend(engine, 20)) {
        return cut_off(engine, CUT_ALWAYS);
    }

    return apply(engine, step->op, first, operand_value(engine->code, registers, step->c),
                 instruction_reads_fractions(step->op));
}
