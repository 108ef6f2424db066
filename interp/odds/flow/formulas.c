#include "interp/odds/flow/advance.h"

#include "interp/odds/dice/fold.h"
#include "interp/odds/dice/order_statistics.h"
#include "interp/odds/dice/throw.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/weights/sum.h"

/* With fewer rows, a call that throws nothing is better made for each, since the machine can do that. */
enum { DICELESS_ROWS_WORTH_PASSING = 2048 };

double rows_if_alone(const odds_engine *engine, const cursor *now) {
    register_list reads = now->map->steps[now->at].reads;
    double rows = 1;
    for (size_t i = 0; i < reads.count; i++) {
        word value = now->registers[reads.items[i]];
        const distribution *spread = is_group(value) ? group_of(engine, value)->spread : NULL;
        if ((spread || is_pool(value)) && !is_last_use(now, reads.items[i])) {
            return 0;
        }
        rows *= spread ? (double)(spread->width == 1) * (double)spread->rows : 1;
    }
    return rows;
}

static const distribution *group_operand(const odds_engine *engine, const cursor *now, int32_t operand) {
    word value = operand_at(engine, now, operand);
    return is_group(value) ? group_of(engine, value)->spread : NULL;
}

static const distribution *spread_operand(odds_engine *engine, const cursor *now, int32_t operand) {
    const distribution *spread = group_operand(engine, now, operand);
    return spread ? spread : distribution_certain(engine, operand_at(engine, now, operand));
}

/* Only the ends can be too large, since the values are in order. */
static void apply_to_each(odds_engine *engine, opcode op, const distribution *spread, word number, bool is_left,
                          word *out) {
    const word *values = spread->cells;
    size_t count = spread->rows;
    bool adds = op == OP_ADD || op == OP_SUBTRACT;
    word sign = op == OP_SUBTRACT && !is_left ? -1 : 1;
    word added = op == OP_SUBTRACT && is_left ? -number : number;
    if (adds && !(number_add(sign * values[0], added, out) && number_add(sign * values[count - 1], added, out))) {
        fail_too_large(engine);
    } else if (adds) {
        for (size_t i = 0; i < count; i++) {
            out[i] = sign * values[i] + added;
        }
    } else {
        for (size_t i = 0; i < count; i++) {
            out[i] = is_left ? instruction_compare(op, values[i], number) : instruction_compare(op, number, values[i]);
        }
    }
}

static const distribution *with_number(odds_engine *engine, opcode op, const distribution *spread, word number,
                                       bool is_left) {
    scratch *values = spend(engine, spread->rows / 2) ? borrow(engine, spread->rows) : NULL;
    if (!values) {
        return NULL;
    }
    apply_to_each(engine, op, spread, number, is_left, values->words.items);
    const distribution *made = engine_ok(engine) ? distribution_relabel(engine, spread, values->words.items) : NULL;
    give_back(engine, values);
    return made;
}

static const distribution *of_two(odds_engine *engine, const cursor *now) {
    const instruction *step = instruction_at(now);
    bool is_left = is_group(operand_at(engine, now, step->b));
    const distribution *first = group_operand(engine, now, is_left ? step->b : step->c);
    word other = operand_at(engine, now, is_left ? step->c : step->b);
    if (first && is_known(other) && !distribution_has_tail(first)) {
        return with_number(engine, step->op, first, other, is_left);
    }
    const distribution *left = spread_operand(engine, now, step->b);
    const distribution *right = spread_operand(engine, now, step->c);
    if (!left || !right) {
        return NULL;
    }
    bool has_tail = distribution_has_tail(left) || distribution_has_tail(right);
    if (step->op == OP_ADD || has_tail) {
        return step->op == OP_ADD ? sum_of_two(engine, left, right) : NULL;
    }
    if (step->op == OP_SUBTRACT) {
        return sum_of_two(engine, left, combine_each(engine, OP_SUBTRACT, distribution_certain(engine, 0), right));
    }
    return compare_two(engine, step->op, left, right);
}

/* The rule that is called keeps its arguments apart, just as if it were written out here. */
static const distribution *call_with_groups(odds_engine *engine, const cursor *now, double rows) {
    const instruction *step = instruction_at(now);
    unsigned effects = engine->code->functions.items[step->b].effects;
    if ((effects & EFFECT_RECURS) ||
        (effects & EFFECT_THROWS ? !is_worth_keeping(engine, rows)
                                 : rows < (double)threshold(engine, DICELESS_ROWS_WORTH_PASSING))) {
        return NULL;
    }
    scratch *arguments = arguments_at(engine, now, step->c);
    if (!arguments) {
        return NULL;
    }
    word *values = arguments->words.items;
    for (int32_t i = 0; (size_t)i < arguments->words.count; i++) {
        const group *renamed = is_group(values[i]) ? group_make(engine, group_of(engine, values[i])->spread, &i) : NULL;
        values[i] = renamed ? renamed->name : values[i];
    }
    const distribution *spread =
        engine_ok(engine) ? result_spread(engine, call_function(engine, step->b, values)) : NULL;
    give_back(engine, arguments);
    return spread;
}

const distribution *formula_for(odds_engine *engine, const cursor *now) {
    const instruction *step = instruction_at(now);
    double rows = rows_if_alone(engine, now);
    const distribution *counts = NULL;
    int32_t count = 0;
    if (rows <= 1) {
        return NULL;
    }
    switch (step->op) {
    case OP_MOVE:
        return group_operand(engine, now, step->b);
    case OP_ADD:
    case OP_SUBTRACT:

        return of_two(engine, now);
    case OP_THROW:
    case OP_THROW_TOTAL:
        counts = group_operand(engine, now, step->b);
        return counts ? throw_some(engine, now, counts) : NULL;
    case OP_FOLD_RANGE:
        counts = group_operand(engine, now, operand_list(engine->code, step->c, &count)[1]);
        return counts ? fold_some(engine, now, counts) : NULL;
    case OP_CALL:
        return call_with_groups(engine, now, rows);
    default:
        return instruction_compares(step->op) ? of_two(engine, now) : NULL;
    }
}
