#include "interp/odds/markov/recursion.h"

#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/chain.h"
#include "interp/odds/tails/tail.h"
#include "lang/base/fraction.h"

#include <string.h>

/* A state of the chain is a call, and what is still to be done with its answer: factor * answer + sum. */
enum { CALL_FUNCTION = STATE_REGISTERS, CALL_FACTOR, CALL_SUM, CALL_ARGUMENTS };

recursion_way recursion_way_of(const odds_engine *engine, const function *body) {
    for (int32_t way = RECUR_AS_CHAIN; (body->effects & EFFECT_RECURS) && way <= RECUR_UNROLLED; way++) {
        const int32_t key[] = {body->cycle, way};
        if (intern_find(&engine->hints, key, sizeof key) != NOT_INTERNED) {
            return (recursion_way)way;
        }
    }
    return RECUR_REMEMBERED;
}

static bool calls_round(const program *code, const function *body, const instruction *step) {
    const instruction_form *about = instruction_form_of(step->op);
    return about->operands[1] == OPERAND_FUNCTION && about->nature != NATURE_ODDS &&
           code->functions.items[step->b].cycle == body->cycle;
}

/* A flag can only be turned round, which is 1 less itself. */
static bool is_linear(const program *code, const instruction *step, bool is_flag) {
    bool by_constant = step->b < 0 || step->c < 0;
    word constant = by_constant ? operand_value(code, NULL, step->b < 0 ? step->b : step->c) : 0;
    if (is_flag) {
        return step->op == OP_EQUAL && step->c < 0 && constant == 0;
    }
    return step->op == OP_ADD || step->op == OP_SUBTRACT || (step->op == OP_MULTIPLY && constant != 0);
}

/* Whether the answer to the call at `at` goes straight to a RETURN, by sums and products that it enters just once. */
static bool returns_linearly(const program *code, plan *map, int32_t at) {
    const model_rule *called = code->functions.items[map->body->code[at].b].rule;
    if (map->body->code[at].op != OP_CALL || !called ||
        (called->result.tag != TYPE_NUMBER && called->result.tag != TYPE_FLAG)) {
        return false;
    }
    int32_t answer = map->body->code[at].a;
    for (cursor now = {map, at + 1, NULL};; now.at++) {
        const instruction *step = instruction_at(&now);
        if (step->op == OP_JUMP) {
            now.at = step->b - 1;
        } else if (map->steps[now.at].role == ROLE_CONTROL || calls_round(code, map->body, step)) {
            return step->op == OP_RETURN && step->a == answer;
        } else if (map->steps[now.at].role != ROLE_SILENT && mentions(&now, answer)) {
            if (!is_last_use(&now, answer) ||
                (step->op != OP_MOVE && !is_linear(code, step, called->result.tag == TYPE_FLAG))) {
                return false;
            }
            answer = step->a;
        } else if (map->steps[now.at].writes == answer) {
            return false;
        }
    }
}

static bool cycle_is_linear(odds_engine *engine, int32_t cycle) {
    const program *code = engine->code;
    bool linear = true;
    for (int32_t i = 0; linear && (size_t)i < code->functions.count; i++) {
        const function *body = &code->functions.items[i];
        plan *map = body->cycle == cycle ? plan_of(engine, i) : NULL;
        for (int32_t at = 0; map && linear && at < body->length; at++) {
            linear = !(body->effects & EFFECT_WRITES) &&
                     (body->code[at].op == OP_TAIL_CALL || !calls_round(code, body, &body->code[at]) ||
                      returns_linearly(code, map, at));
        }
    }
    return linear;
}

bool recursion_has_no_end(odds_engine *engine, const function *body) {
    engine_hint(engine, body->cycle, cycle_is_linear(engine, body->cycle) ? RECUR_AS_CHAIN : RECUR_UNROLLED);
    return engine_fail(engine, RUN_OVER_BUDGET);
}

const distribution *recursion_defer(odds_engine *engine, int32_t function_index, const word *arguments) {
    size_t count = (size_t)engine->code->functions.items[function_index].parameter_count;
    scratch *call = borrow(engine, 1 + count);
    if (!call) {
        return NULL;
    }
    for (size_t i = 0; i <= count; i++) {
        call->words.items[i] = i ? arguments[i - 1] : function_index;
    }
    int32_t number = intern(&engine->deferred, call->words.items, (1 + count) * sizeof(word), NULL);
    give_back(engine, call);
    linear_form answer = form_of_variable(engine, ~(word)number);
    return allocated(engine, number != NOT_INTERNED)
               ? distribution_certain(engine, tail_with_form(engine, ANY_NUMBER, &answer))
               : NULL;
}

static word whole_of(odds_engine *engine, word fraction) {
    word whole = 0;
    return fraction_round(&engine->vm->values, fraction, ROUND_DOWN, &whole) == VALUE_OK ? whole
                                                                                         : fail_too_large(engine);
}

/* Sums and products are never cut off. */
static word times_plus(odds_engine *engine, word factor, word value, word sum) {
    return tail_apply(engine, OP_ADD, tail_apply(engine, OP_MULTIPLY, factor, value).value, sum).value;
}

/* `call` is a function and its arguments. */
static void add_call(odds_engine *engine, tally *next, const word *call, word overlay, word factor, word sum,
                     const weight *share) {
    size_t count = (size_t)engine->code->functions.items[call[0]].parameter_count;
    scratch *row = borrow(engine, CALL_ARGUMENTS + count);
    if (row) {
        const word start[] = {WHERE_TAIL_CALL, overlay, call[0], factor, sum};
        memcpy(row->words.items, start, sizeof start);
        memcpy(row->words.items + CALL_ARGUMENTS, call + 1, count * sizeof *call);
        tally_add_weight(engine, next, row->words.items, CALL_ARGUMENTS + count, share);
        give_back(engine, row);
    }
}

static void add_return(odds_engine *engine, tally *next, const word *state, word value, const weight *share) {
    linear_form rest = form_of(engine, is_tail(value) ? value : ANY_NUMBER, false);
    linear_form deferred = form_take(&rest, INT64_MIN, -1);
    if (deferred.count == 0) {
        const word row[] = {WHERE_RETURNED, state[STATE_OVERLAY],
                            times_plus(engine, state[CALL_FACTOR], value, state[CALL_SUM])};
        tally_add_weight(engine, next, row, COUNT_OF(row), share);
        return;
    }
    rest.kind = deferred.kind;
    rest.constant = deferred.constant;
    word added = rest.kind == FORM_EXACT && !rest.count ? whole_of(engine, rest.constant)
                                                        : tail_with_form(engine, ANY_NUMBER, &rest);
    add_call(engine, next, intern_key(&engine->deferred, (int32_t)~deferred.terms[0].variable), state[STATE_OVERLAY],
             times_plus(engine, state[CALL_FACTOR], whole_of(engine, deferred.terms[0].factor), 0),
             times_plus(engine, state[CALL_FACTOR], added, state[CALL_SUM]), share);
}

static bool pass_call(odds_engine *engine, const chain_rule *rule, const word *state, tally *next) {
    (void)rule;
    int32_t outside = engine->deferring;
    engine->deferring = engine->code->functions.items[state[CALL_FUNCTION]].cycle + 1;
    tally *ends = tally_take(engine);
    if (!ends || !overlay_apply(engine, state[STATE_OVERLAY]) ||
        !flow_function(engine, (int32_t)state[CALL_FUNCTION], state + CALL_ARGUMENTS, ends, NULL)) {
        return false;
    }
    engine->deferring = outside;
    for (size_t i = 0; i < tally_count(ends) && engine_ok(engine); i++) {
        const word *end = tally_row(ends, i);
        if (end[STATE_WHERE] == WHERE_RETURNED) {
            add_return(engine, next, state, end[STATE_REGISTERS], &ends->weights.items[i]);
        } else {
            add_call(engine, next, end + STATE_REGISTERS, state[STATE_OVERLAY], state[CALL_FACTOR], state[CALL_SUM],
                     &ends->weights.items[i]);
        }
    }
    tally_move_endless(engine, next, ends);
    tally_return(engine, ends);
    return engine_ok(engine);
}

tally *recursion_solve(odds_engine *engine, int32_t function_index, const word *arguments, tally *ends) {
    const distribution *answer = recursion_defer(engine, function_index, arguments);
    if (!answer) {
        return NULL;
    }
    const word start[] = {WHERE_TAIL_CALL, overlay_current(engine), function_index, 1, 0};
    add_return(engine, ends, start, answer->cells[0], weight_one());
    const model_rule *called = engine->code->functions.items[function_index].rule;
    chain_rule rule = {.where = WHERE_TAIL_CALL, .place = called ? called->where : engine->place, .pass = pass_call};
    return chain_solve(engine, &rule, ends);
}
