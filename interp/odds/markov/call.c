#include "interp/odds/markov/call.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/loop.h"
#include "interp/odds/markov/recursion.h"

enum { KEY_HEADER = 3, OPERATIONS_PER_STEP = 6 };

bool call_is_plain(const odds_engine *engine, int32_t function_index) {
    unsigned effects = engine->code->functions.items[function_index].effects;
    bool repeats = (effects & EFFECT_NESTS) && !(effects & EFFECT_WRITES); /* So it pays to remember its calls. */
    return !(effects & (EFFECT_THROWS | EFFECT_ODDS)) && !repeats &&
           !(engine->tails_in_cells && (effects & EFFECT_READS));
}

bool call_is_diceless(const odds_engine *engine, int32_t function_index, const word *arguments) {
    const function *body = &engine->code->functions.items[function_index];
    bool diceless = call_is_plain(engine, function_index);
    for (int32_t i = 0; diceless && i < body->parameter_count; i++) {
        diceless = is_known(arguments[i]);
    }
    return diceless;
}

bool call_machine(odds_engine *engine, int32_t function_index, const word *arguments, word *out) {
    uint64_t before = engine->vm->steps;
    engine->needed = -1;
    if (engine_ok(engine)) {
        engine_fail(engine, machine_call(engine->vm, function_index, arguments, out));
    }
    uint64_t length = (uint64_t)engine->code->functions.items[function_index].length;
    return spend(engine, 3 + (length < 256 ? length : 256) / 4 + (engine->vm->steps - before) * OPERATIONS_PER_STEP);
}

bool call_too_deep(odds_engine *engine, const function *body) {
    if (engine_ok(engine)) {
        engine_error(engine, "\"%s\" can call rules within rules more than %d deep",
                     body->rule && body->rule->name ? body->rule->name : body->name, MOST_CALL_DEPTH);
        problem_advice(engine->vm->found, "give the rule a case in which it stops, or use a while loop.");
    }
    return false;
}

/* Makes the rows of `ends`, which have all returned, into values, with their overlays if `width` is 2. */
static const distribution *returned(odds_engine *engine, tally *ends, size_t width) {
    tally *rows = tally_take(engine);
    tally_round(engine, ends);
    for (size_t i = 0; rows && i < tally_count(ends); i++) {
        const word *end = tally_row(ends, i);
        const word row[] = {end[STATE_REGISTERS], end[STATE_OVERLAY]};
        tally_add_weight(engine, rows, row, width, &ends->weights.items[i]);
    }
    tally_move_endless(engine, rows, ends);
    tally_return(engine, ends);
    return distribution_from(engine, rows, width);
}

static const distribution *solve_afresh(odds_engine *engine, int32_t function_index, const word *arguments,
                                        recursion_way way) {
    const function *body = &engine->code->functions.items[function_index];
    bool changes = body->effects & EFFECT_WRITES;
    if (engine->depth > MOST_CALL_DEPTH) {
        bool may_stop = way == RECUR_REMEMBERED && (body->effects & EFFECT_RECURS) && (body->effects & EFFECT_THROWS);
        (may_stop ? recursion_has_no_end : call_too_deep)(engine, body);
        return NULL;
    }
    engine->depth++;
    const distribution *sole = NULL;
    tally *ends = tally_take(engine);
    if (ends && way == RECUR_AS_CHAIN) {
        ends = recursion_solve(engine, function_index, arguments, ends);
    } else if (ends && flow_function(engine, function_index, arguments, ends, changes ? NULL : &sole)) {
        ends = loop_tail_calls(engine, ends);
    }
    engine->depth--;
    if (!ends || !engine_ok(engine)) {
        return NULL;
    }
    if (sole) {
        tally_return(engine, ends);
        return sole;
    }
    return returned(engine, ends, changes ? 2 : 1);
}

/* Marks, in the memo, a call that is being solved. */
static const distribution in_hand = {0};

static const distribution *solve_once(odds_engine *engine, int32_t function_index, const word *arguments,
                                      recursion_way way) {
    const function *body = &engine->code->functions.items[function_index];
    bool reads_world = body->effects & (EFFECT_READS | EFFECT_WRITES);
    memo *known = reads_world ? &engine->world_memo : &engine->pure_memo;
    size_t length = KEY_HEADER + (size_t)body->parameter_count;
    word overlay = reads_world ? overlay_current(engine) : 0;
    scratch *space = borrow(engine, length);
    if (!space || !spend(engine, 6 + length)) {
        return NULL;
    }
    word *key = space->words.items;
    key[0] = KEY_CALL;
    key[1] = function_index;
    key[2] = memo_world(engine, overlay);
    for (size_t i = KEY_HEADER; i < length; i++) {
        key[i] = arguments[i - KEY_HEADER];
    }
    const distribution *spread = memo_find(known, key, length);
    if (spread == &in_hand) {
        recursion_has_no_end(engine, body);
        return NULL;
    }
    if (!spread && memo_keep(engine, known, key, length, &in_hand)) {
        spread = solve_afresh(engine, function_index, arguments, way);
        known->values.items[intern_find(&known->keys, key, length * sizeof(word))] = spread;
    }
    give_back(engine, space);
    return spread;
}

static const distribution *solve(odds_engine *engine, int32_t function_index, const word *arguments) {
    const function *body = &engine->code->functions.items[function_index];
    recursion_way way = recursion_way_of(engine, body);
    if (way == RECUR_AS_CHAIN && engine->deferring == body->cycle + 1) {
        return recursion_defer(engine, function_index, arguments);
    }
    if (way != RECUR_UNROLLED) {
        return solve_once(engine, function_index, arguments, way);
    }
    engine->has_tails = engine->counts_passes = true;
    if ((size_t)engine->unrolled >= engine->passes || engine->depth >= MOST_CALL_DEPTH * 3 / 4) {
        engine->endless = body->rule ? body->rule->where : engine->endless;
        return distribution_cut(engine, CUT_ALWAYS);
    }
    engine->unrolled++;
    const distribution *spread = solve_once(engine, function_index, arguments, way);
    engine->unrolled--;
    return spread;
}

result call_function(odds_engine *engine, int32_t function_index, const word *arguments) {
    result found = {0};
    if (call_is_diceless(engine, function_index, arguments)) {
        call_machine(engine, function_index, arguments, &found.value);
        return found;
    }
    return result_of(solve(engine, function_index, arguments));
}

const distribution *call_changer(odds_engine *engine, int32_t function_index, const word *arguments) {
    return solve(engine, function_index, arguments);
}

const distribution *call_for_values(odds_engine *engine, int32_t function_index, const word *arguments) {
    if (engine->code->functions.items[function_index].effects & EFFECT_WRITES) {
        const distribution *ways = solve(engine, function_index, arguments);
        return ways ? distribution_project(engine, ways, &(word){0}, 1) : NULL;
    }
    return result_spread(engine, call_function(engine, function_index, arguments));
}
