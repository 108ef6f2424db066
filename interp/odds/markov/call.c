#include "interp/odds/markov/call.h"

#include "interp/odds/flow/flow.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/loop.h"
#include "interp/odds/markov/tail.h"

enum { KEY_WORLD = 2, KEY_HEADER = 3, MOST_UNROLLED = 256, OPERATIONS_PER_STEP = 6 };

bool call_is_plain(const odds_engine *engine, int32_t function_index) {
    unsigned effects = engine->code->functions.items[function_index].effects;
    return !(effects & (EFFECT_THROWS | EFFECT_ODDS)) && !(engine->tails_in_cells && (effects & EFFECT_READS));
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
    for (size_t i = 0; rows && i < tally_count(ends); i++) {
        const word *end = tally_row(ends, i);
        const word row[] = {end[STATE_REGISTERS], end[STATE_OVERLAY]};
        tally_add(engine, rows, row, width, ends->weights.items[i].count, ends->weights.items[i].denominator);
    }
    tally_return(engine, ends);
    return rows && engine_ok(engine) ? distribution_from(engine, rows, width) : NULL;
}

static const distribution *solve_afresh(odds_engine *engine, int32_t function_index, const word *arguments) {
    const function *body = &engine->code->functions.items[function_index];
    bool changes = body->effects & EFFECT_WRITES;
    if (engine->depth >= MOST_CALL_DEPTH) {
        call_too_deep(engine, body);
        return NULL;
    }
    engine->depth++;
    const distribution *sole = NULL;
    tally *ends = tally_take(engine);
    if (ends && flow_function(engine, function_index, arguments, ends, changes ? NULL : &sole)) {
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

typedef struct {
    int32_t function_index;
    const word *arguments;
    memo *known;
    word *key;
    size_t length;
} calling;

/* What is remembered at one depth of unrolling is too coarse for another. */
static void stamp(const odds_engine *engine, calling *call) {
    call->key[KEY_WORLD] = (word)engine->unrolled << 32 | (call->key[KEY_WORLD] & INT32_MAX);
}

/* Solves the call, with `inner` standing for the very same call wherever it is made again. */
static const distribution *solve_around(odds_engine *engine, calling *call, const distribution *inner) {
    stamp(engine, call);
    if (!memo_keep(engine, call->known, call->key, call->length, inner)) {
        return NULL;
    }
    const distribution *spread = solve_afresh(engine, call->function_index, call->arguments);
    call->known->values.items[intern_find(&call->known->keys, call->key, call->length * sizeof(word))] = spread;
    return spread;
}

/* What follows from a guess is remembered at a depth of its own, where nothing else will find it. */
static const distribution *suppose(odds_engine *engine, calling *call, const distribution *inner) {
    int depth = engine->unrolled;
    engine->unrolled = MOST_UNROLLED + 1 + ++engine->guesses;
    const distribution *spread = solve_around(engine, call, inner);
    engine->unrolled = depth;
    return spread;
}

/* Where unrolling stops. If the call gives at least n whenever the one inside it does, then it gives at least n. */
static const distribution *solve_last(odds_engine *engine, calling *call) {
    const function *body = &engine->code->functions.items[call->function_index];
    bool is_number = body->rule && body->rule->result.tag == TYPE_NUMBER && !(body->effects & EFFECT_WRITES) &&
                     engine->code->entries.rules[body->rule->index].call == call->function_index;
    cut_kind before = engine->cut;
    const distribution *spread = suppose(engine, call, distribution_cut(engine, CUT_ALWAYS));
    if (!spread || !is_number || spread->rows == 0 || !is_known(spread->cells[0]) || spread->cells[0] < -TAIL_REACH) {
        return spread;
    }
    word least = spread->cells[0];
    const distribution *bounded = suppose(engine, call, distribution_certain(engine, tail_at_least(least)));
    bool holds = bounded && bounded->whole && distribution_has_tail(bounded);
    for (size_t i = 0; holds && i < bounded->rows; i++) {
        holds = !is_at_most(bounded->cells[i]) && tail_end(bounded->cells[i]) >= least;
    }
    engine->cut = holds ? before : engine->cut;
    return holds ? bounded : spread;
}

/* A call within the very same call has no end, so it is followed only so far. */
static const distribution *solve_again(odds_engine *engine, calling *call) {
    if (engine->unrolled > MOST_UNROLLED) {
        return distribution_cut(engine, CUT_ALWAYS);
    }
    int outside = engine->unrolled++;
    bool further = outside < engine->reach / 2 && outside < MOST_UNROLLED && engine->depth < MOST_CALL_DEPTH * 3 / 4;
    engine->unrolled = further ? engine->unrolled : MOST_UNROLLED + 1;
    stamp(engine, call);
    const distribution *spread = memo_find(call->known, call->key, call->length);
    if (!spread) {
        spread = further ? solve_around(engine, call, &in_hand) : solve_last(engine, call);
        stamp(engine, call);
        spread = spread ? memo_keep(engine, call->known, call->key, call->length, spread) : NULL;
    }
    engine->unrolled = outside;
    return spread;
}

static const distribution *solve(odds_engine *engine, int32_t function_index, const word *arguments) {
    const function *body = &engine->code->functions.items[function_index];
    bool reads_world = body->effects & (EFFECT_READS | EFFECT_WRITES);
    calling call = {function_index, arguments, reads_world ? &engine->world_memo : &engine->pure_memo, NULL,
                    KEY_HEADER + (size_t)body->parameter_count};
    word overlay = reads_world ? overlay_current(engine) : 0;
    scratch *key = borrow(engine, call.length);
    if (!key || !spend(engine, 6 + call.length)) {
        return NULL;
    }
    call.key = key->words.items;
    call.key[0] = KEY_CALL;
    call.key[1] = function_index;
    call.key[KEY_WORLD] = overlay;
    stamp(engine, &call);
    for (size_t i = KEY_HEADER; i < call.length; i++) {
        call.key[i] = arguments[i - KEY_HEADER];
    }
    const distribution *spread = memo_find(call.known, call.key, call.length);
    if (spread == &in_hand) {
        spread = solve_again(engine, &call);
    } else if (!spread) {
        spread = solve_around(engine, &call, &in_hand);
    }
    give_back(engine, key);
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
