#include "interp/odds/markov/tail.h"

#define NO_LOW INT64_MIN
#define NO_HIGH INT64_MAX

typedef struct {
    word low, high;
} interval;

word tail_at_least(word least) {
    return AT_LEAST_ZERO + (least < -FARTHEST_END  ? -FARTHEST_END
                            : least < FARTHEST_END ? least
                                                   : FARTHEST_END) *
                               TAIL_FORMS;
}

bool fail_too_large(odds_engine *engine) {
    if (engine_ok(engine)) {
        engine_error(engine, "a total here can be too large to work with");
        problem_detail(engine->vm->found, "Whole numbers go up to 9,000,000,000,000,000,000, either side of 0.");
    }
    return false;
}

static interval interval_of(word value) {
    return (interval){is_at_most(value) ? NO_LOW : tail_end(value), is_at_least(value) ? NO_HIGH : tail_end(value)};
}

static result cut_off(odds_engine *engine, cut_kind kind) {
    return (result){.spread = distribution_cut(engine, kind)};
}

static result from_interval(odds_engine *engine, interval values) {
    if (values.low == values.high) {
        return (result){.value = values.low};
    }
    if (values.high == NO_HIGH && values.low > -FARTHEST_END) {
        return (result){.value = tail_at_least(values.low)};
    }
    if (values.low == NO_LOW && values.high <= FARTHEST_END) {
        return (result){.value =
                            AT_MOST_ZERO + (values.high > -FARTHEST_END ? values.high : -FARTHEST_END) * TAIL_FORMS};
    }
    return cut_off(engine, values.low == NO_LOW || values.high == NO_HIGH ? CUT_ALWAYS : CUT_TOO_SOON);
}

static interval negated(interval values) {
    return (interval){values.high == NO_HIGH ? NO_LOW : -values.high, values.low == NO_LOW ? NO_HIGH : -values.low};
}

static result add(odds_engine *engine, interval a, interval b) {
    interval sum = {NO_LOW, NO_HIGH};
    if ((a.low != NO_LOW && b.low != NO_LOW && !number_add(a.low, b.low, &sum.low)) ||
        (a.high != NO_HIGH && b.high != NO_HIGH && !number_add(a.high, b.high, &sum.high))) {
        fail_too_large(engine);
        return (result){0};
    }
    return from_interval(engine, sum);
}

static result multiply(odds_engine *engine, interval a, interval b) {
    if ((a.low == 0 && a.high == 0) || (b.low == 0 && b.high == 0)) {
        return (result){.value = 0};
    }
    bool negative = (a.high < 0) != (b.high < 0);
    a = a.high < 0 ? negated(a) : a;
    b = b.high < 0 ? negated(b) : b;
    interval product = {.high = NO_HIGH};
    if (a.low < 0 || b.low < 0) {
        return cut_off(engine, CUT_TOO_SOON);
    }
    if (!number_multiply(a.low, b.low, &product.low)) {
        fail_too_large(engine);
        return (result){0};
    }
    return from_interval(engine, negative ? negated(product) : product);
}

static result decided(odds_engine *engine, bool yes, bool no, cut_kind otherwise) {
    return yes || no ? (result){.value = yes} : cut_off(engine, otherwise);
}

static word lesser(word a, word b) {
    return a < b ? a : b;
}

static word greater(word a, word b) {
    return a > b ? a : b;
}

result tail_apply(odds_engine *engine, opcode op, word left, word right) {
    interval a = interval_of(left);
    interval b = interval_of(right);
    cut_kind undecided = is_tail(left) && is_tail(right) ? CUT_ALWAYS : CUT_TOO_SOON;
    bool apart = a.high < b.low || b.high < a.low;
    switch (op) {
    case OP_ADD:
        return add(engine, a, b);
    case OP_SUBTRACT:
        return add(engine, a, negated(b));
    case OP_MULTIPLY:
        return multiply(engine, a, b);
    case OP_MIN:
        return from_interval(engine, (interval){lesser(a.low, b.low), lesser(a.high, b.high)});
    case OP_MAX:
        return from_interval(engine, (interval){greater(a.low, b.low), greater(a.high, b.high)});
    case OP_EQUAL:
        return decided(engine, false, apart, undecided);
    case OP_UNEQUAL:
        return decided(engine, apart, false, undecided);
    case OP_LESS:
        return decided(engine, a.high < b.low, a.low >= b.high, undecided);
    case OP_AT_MOST:
        return decided(engine, a.high <= b.low, a.low > b.high, undecided);
    default:
        return cut_off(engine, CUT_ALWAYS);
    }
}

static result look_up(odds_engine *engine, const lookup *table, word tail) {
    const lookup_arm *last = &table->arms[table->count - 1];
    if (table->count == 1 || (is_at_least(tail) && tail_end(tail) >= last->from)) {
        return (result){.value = last->gives};
    }
    if (is_at_most(tail) && tail_end(tail) < table->arms[1].from) {
        return (result){.value = table->arms[0].gives};
    }
    return cut_off(engine, CUT_TOO_SOON);
}

/* A tail leaves any range, so the machine is shown a value that does. */
static result leave_range(odds_engine *engine, const function *body, int32_t at, word *registers) {
    const instruction *step = &body->code[at];
    model_type type = engine->code->ranges.items[step->b].type;
    word tail = registers[step->a];
    registers[step->a] =
        is_at_least(tail) ? greater(tail_end(tail), type.high + 1) : lesser(tail_end(tail), type.low - 1);
    engine_fail(engine, machine_step(engine->vm, body, at, registers));
    registers[step->a] = tail;
    return (result){0};
}

result tail_step(odds_engine *engine, const function *body, int32_t at, word *registers) {
    const instruction *step = &body->code[at];
    const operand_kind *operands = instruction_form_of(step->op)->operands;
    if (step->op == OP_CHECK_RANGE) {
        return leave_range(engine, body, at, registers);
    }
    if (step->op == OP_MOVE) {
        return (result){.value = registers[step->b]};
    }
    if (step->op == OP_LOOKUP) {
        return look_up(engine, &engine->code->lookups.items[step->c], registers[step->b]);
    }
    if (operands[1] != OPERAND_READ || operands[2] != OPERAND_READ) {
        return cut_off(engine, CUT_ALWAYS);
    }
    return tail_apply(engine, step->op, operand_value(engine->code, registers, step->b),
                      operand_value(engine->code, registers, step->c));
}
