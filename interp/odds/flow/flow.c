#include "interp/odds/flow/flow.h"

#include "interp/odds/flow/carried.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/loop.h"

#include <string.h>

bool state_unpack(odds_engine *engine, plan *map, const word *state, word *registers) {
    register_list live = plan_live(engine, map, (int32_t)state[STATE_WHERE]);
    for (size_t i = 0; i < live.count; i++) {
        registers[live.items[i]] = state[STATE_REGISTERS + i];
    }
    return overlay_apply(engine, state[STATE_OVERLAY]);
}

void state_add_never(odds_engine *engine, tally *ends) {
    if (ends->has_endless) {
        const word never[] = {WHERE_NEVER, 0};
        tally_add_weight(engine, ends, never, COUNT_OF(never), &ends->endless);
    }
}

static bool leave_loop(flow *run, tally *exits) {
    odds_engine *engine = run->engine;
    for (size_t i = 0; i < tally_count(exits) && engine_ok(engine); i++) {
        const word *state = tally_row(exits, i);
        const weight *share = &exits->weights.items[i];
        if (state[STATE_WHERE] < 0) {
            tally_add_weight(engine, run->ends, state, tally_width(exits, i), share);
        } else if (state_unpack(engine, run->now.map, state, run->now.registers)) {
            flow_arrive(run, (int32_t)state[STATE_WHERE], share);
        }
    }
    tally_move_endless(engine, run->ends, exits);
    tally_return(engine, exits);
    return engine_ok(engine);
}

static bool holds_pool(const tally *states) {
    bool holds = false;
    for (size_t i = 0; i < tally_count(states) && !holds; i++) {
        for (size_t j = STATE_REGISTERS; j < tally_width(states, i); j++) {
            holds = holds || is_pool(tally_row(states, i)[j]);
        }
    }
    return holds;
}

/* Gives the states that terms cannot take through the loop. */
static tally *unroll_some(flow *run, tally *states) {
    odds_engine *engine = run->engine;
    tally *others = tally_take(engine);
    for (size_t i = 0; others && i < tally_count(states) && engine_ok(engine); i++) {
        const weight *share = &states->weights.items[i];
        run->now.at = others->at = states->at;
        if (state_unpack(engine, run->now.map, tally_row(states, i), run->now.registers) && !flow_unroll(run, share)) {
            tally_add_weight(engine, others, tally_row(states, i), tally_width(states, i), share);
        }
    }
    tally_return(engine, states);
    return engine_ok(engine) ? others : NULL;
}

bool flow_meets_chain(const flow *run, int32_t at) {
    int32_t end = run->now.map->steps[at].merges && at != run->from ? loop_end(run->engine, run->now.map, at) : 0;
    return end && (end <= run->to || run->now.map->body->code[at].op == OP_WHILE);
}

static bool run_loop(flow *run, tally *states) {
    int32_t at = states->at;
    states = run->now.map->body->code[at].op == OP_WHILE && holds_pool(states) ? unroll_some(run, states) : states;
    if (states && !tally_count(states)) {
        tally_return(run->engine, states);
        return true;
    }
    tally *exits = states ? loop_solve(run->engine, run->now.map, at, states) : NULL;
    return exits && leave_loop(run, exits);
}

static bool move_all(flow *run, tally *states) {
    odds_engine *engine = run->engine;
    int32_t at = states->at;
    if (flow_meets_chain(run, at)) {
        return run_loop(run, states);
    }
    run->crowded = tally_count(states) > 1;
    bool carried = carry_through_loop(run, states);
    for (size_t i = 0; !carried && i < tally_count(states); i++) {
        run->now.at = at;
        if (!state_unpack(engine, run->now.map, tally_row(states, i), run->now.registers) ||
            !flow_walk(run, &states->weights.items[i])) {
            return false;
        }
    }
    tally_return(engine, states);
    return engine_ok(engine);
}

/* The first `given` registers are set. */
static bool run_from(flow *run, const word *registers, size_t given) {
    odds_engine *engine = run->engine;
    size_t count = (size_t)run->now.map->body->register_count;
    scratch *space = borrow(engine, 3 * count + STATE_REGISTERS + 1);
    if (!space || !spend(engine, 6 + count / 2)) {
        return false;
    }
    word *inherited = space->words.items;
    for (size_t i = 0; i < count; i++) {
        inherited[i] = i < given ? registers[i] : 0;
    }
    run->inherited = inherited;
    run->now.registers = memcpy(inherited + count, inherited, count * sizeof(word));
    run->row = inherited + 2 * count;
    run->divided = BEFORE_ALL;
    bool going = flow_walk(run, weight_one());
    while (going && run->waiting) {
        tally *states = flow_take(run);
        going = states && move_all(run, states);
    }
    give_back(engine, space);
    return going;
}

bool flow_run(odds_engine *engine, const cursor *start, int32_t from, int32_t to, tally *ends) {
    flow run = {.engine = engine, .now = *start, .from = from, .to = to, .ends = ends};
    return run_from(&run, start->registers, (size_t)start->map->body->register_count);
}

bool flow_function(odds_engine *engine, int32_t function_index, const word *arguments, tally *ends,
                   const distribution **sole) {
    plan *map = plan_of(engine, function_index);
    if (!map) {
        return false;
    }
    flow run = {
        .engine = engine, .now = {.map = map}, .from = BEFORE_ALL, .to = map->body->length, .ends = ends, .sole = sole};
    return run_from(&run, arguments, (size_t)map->body->parameter_count);
}
