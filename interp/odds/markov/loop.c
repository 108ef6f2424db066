#include "interp/odds/markov/loop.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/prefix.h"

enum { MOST_OPEN_LOOPS = 2000 }; /* Each takes room on the C stack. */

static bool pass_loop(odds_engine *engine, const chain_rule *rule, const word *state, bool keeps_groups, tally *next) {
    scratch *registers = borrow(engine, (size_t)rule->map->body->register_count);
    if (!registers) {
        return false;
    }
    cursor head = {rule->map, (int32_t)rule->where, registers->words.items};
    for (int32_t i = 0; i < rule->map->body->register_count; i++) {
        head.registers[i] = 0;
    }
    const plan *outer = engine->apart;
    engine->apart = keeps_groups ? rule->map : NULL;
    bool passed =
        state_unpack(engine, rule->map, state, head.registers) && flow_pass(engine, &head, keeps_groups, next);
    engine->apart = outer;
    give_back(engine, registers);
    return passed;
}

tally *loop_while(odds_engine *engine, plan *map, int32_t head, tally *starts) {
    chain_rule rule = {.where = head, .map = map, .place = map->body->places[head], .pass = pass_loop};
    if (engine->loops == MOST_OPEN_LOOPS) {
        engine->place = rule.place;
        engine_error(engine, "this loop can be within more than %d others, counting those of the rules that call it",
                     MOST_OPEN_LOOPS);
        return NULL;
    }
    engine->loops++;
    tally *ends = chain_solve(engine, &rule, prefix_skip(engine, &rule, starts));
    engine->loops--;
    return ends;
}

static bool pass_call(odds_engine *engine, const chain_rule *rule, const word *state, bool keeps_groups, tally *next) {
    (void)rule;
    (void)keeps_groups;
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
