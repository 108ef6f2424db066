#include "interp/odds/markov/loop.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/peel.h"

enum { MOST_OPEN_LOOPS = 2000 }; /* Each takes room on the C stack. */

static bool pass_loop(odds_engine *engine, const chain_rule *rule, const word *state, tally *next) {
    scratch *registers = borrow(engine, (size_t)rule->map->body->register_count);
    if (!registers) {
        return false;
    }
    cursor start = {rule->map, (int32_t)state[STATE_WHERE], registers->words.items};
    for (int32_t i = 0; i < rule->map->body->register_count; i++) {
        start.registers[i] = 0;
    }
    bool passed = state_unpack(engine, rule->map, state, start.registers) &&
                  flow_run(engine, &start, (int32_t)rule->where, (int32_t)rule->end, next);
    give_back(engine, registers);
    return passed;
}

int32_t loop_end(const odds_engine *engine, const plan *map, int32_t at) {
    const instruction *code = map->body->code;
    if (code[at].op == OP_WHILE) {
        return code[at].c;
    }
    const int32_t key[] = {map->index, ~at};
    if (engine->aim != AIM_BOUNDS || intern_find(&engine->hints, key, sizeof key) == NOT_INTERNED) {
        return 0;
    }
    int32_t last = at;
    while (code[last].op != OP_REPEAT || code[last].b != at) {
        last++;
    }
    return last + 1;
}

bool loop_is_too_wide(odds_engine *engine, const cursor *now) {
    const function *body = now->map->body;
    const instruction *repeat = instruction_at(now);
    while (repeat < body->code + body->length && (repeat->op != OP_REPEAT || repeat->b > now->at)) {
        repeat++;
    }
    if (repeat == body->code + body->length || loop_end(engine, now->map, repeat->b) || !may_round(engine)) {
        return false;
    }
    return engine_hint(engine, now->map->index, ~repeat->b);
}

tally *loop_solve(odds_engine *engine, plan *map, int32_t head, tally *starts) {
    chain_rule rule = {.where = head,
                       .end = loop_end(engine, map, head),
                       .map = map,
                       .place = map->body->places[head],
                       .pass = pass_loop};
    if (engine->loops == MOST_OPEN_LOOPS) {
        engine->place = rule.place;
        engine_error(engine, "this loop can be within more than %d others, counting those of the rules that call it",
                     MOST_OPEN_LOOPS);
        return NULL;
    }
    engine->loops++;
    tally *ends =
        chain_solve(engine, &rule, map->body->code[head].op == OP_WHILE ? peel_loop(engine, &rule, starts) : starts);
    engine->loops--;
    return ends;
}

static bool pass_call(odds_engine *engine, const chain_rule *rule, const word *state, tally *next) {
    (void)rule;
    return overlay_apply(engine, state[STATE_OVERLAY]) &&
           flow_function(engine, (int32_t)state[STATE_REGISTERS], state + STATE_REGISTERS + 1, next, NULL);
}

tally *loop_tail_calls(odds_engine *engine, tally *ends) {
    for (size_t i = 0; i < tally_count(ends); i++) {
        const word *state = tally_row(ends, i);
        if (state[STATE_WHERE] == WHERE_TAIL_CALL) {
            const model_rule *called = engine->code->functions.items[state[STATE_REGISTERS]].rule;
            chain_rule rule = {
                .where = WHERE_TAIL_CALL, .place = called ? called->where : engine->place, .pass = pass_call};
            return chain_solve(engine, &rule, ends);
        }
    }
    return ends;
}
