#include "interp/odds/markov/chain.h"

#include "interp/odds/markov/absorb.h"
#include "interp/odds/markov/bounds/push.h"
#include "interp/odds/markov/counter.h"
#include "interp/odds/markov/reward.h"

#include <math.h>
#include <string.h>

enum {
    /* A chain with fewer states or passes than these is followed to its end. */
    FEWEST_STATES = 20000,
    FEWEST_PASSES = 256,
    EDGES_WORTH_ROUNDING = 4096,
    PASSES_WITHOUT_EXIT = 10000,
};

tally *chain_pass(chain *loop, const word *state, size_t width, double least) {
    odds_engine *engine = loop->engine;
    scratch *copy = borrow(engine, width);
    tally *next = tally_take(engine);
    const tally *outer_ends = engine->rough_ends;
    size_t outer_bits = engine->rough_bits;
    engine->rough_ends = least > 0 ? next : NULL;
    engine->rough_bits = least > 0 && least < 1 ? (size_t)-ilogb(least) : 0;
    if (!copy || !next ||
        !loop->rule->pass(engine, loop->rule, memcpy(copy->words.items, state, width * sizeof *state), next)) {
        return NULL;
    }
    engine->rough_ends = outer_ends;
    engine->rough_bits = outer_bits;
    give_back(engine, copy);
    state_add_never(engine, next);
    return engine_ok(engine) ? next : NULL;
}

static bool note_origin(chain *loop, int32_t origin) {
    size_t count = tally_count(loop->states);
    bool room = digraph_grow(loop->engine, &loop->graph, count) &&
                allocated(loop->engine, LIST_RESERVE(&loop->found_from, count));
    while (room && loop->found_from.count < count) {
        loop->found_from.items[loop->found_from.count++] = origin;
    }
    return room;
}

static bool add_edge(chain *loop, word *state, size_t width, weight *chance) {
    odds_engine *engine = loop->engine;
    const word *reward = loop->counter_count ? counters_cap(loop, state, width) : NULL;
    if (loop->rule->map && loop->rule->map->splits_groups) {
        weight_reduce_if_small(engine, chance);
    }
    weight frozen = {.denominator = chance->denominator};
    int32_t target = tally_find(engine, loop->states, state, width);
    charge(loop->engine, &loop->bytes, 2 * (sizeof frozen + sizeof target) + big_size(chance->count) * sizeof(word));
    return engine_ok(engine) &&
           allocated(engine, big_freeze(&loop->memory, frozen.count, chance->count) &&
                                 LIST_PUSH(&loop->chances, frozen) && LIST_PUSH(&loop->graph.targets, target) &&
                                 (engine->aim != AIM_MOMENTS || LIST_PUSH(&loop->rewards, reward)));
}

static bool expand(chain *loop, size_t state) {
    tally *next = chain_pass(loop, tally_row(loop->states, state), tally_width(loop->states, state), 0);
    size_t first = loop->chances.count;
    for (size_t i = 0; next && i < tally_count(next); i++) {
        if (!add_edge(loop, (word *)tally_row(next, i), tally_width(next, i), &next->weights.items[i])) {
            return false;
        }
    }
    if (!next || !note_origin(loop, (int32_t)state)) {
        return false;
    }
    loop->graph.nodes.items[state] = (edge_range){first, loop->chances.count};
    tally_return(loop->engine, next);
    return true;
}

static bool is_too_large(chain *loop, size_t passes) {
    odds_engine *engine = loop->engine;
    return (loop->chances.count >= threshold(engine, EDGES_WORTH_ROUNDING) && may_round(engine)) ||
           (tally_count(loop->states) > FEWEST_STATES && passes > FEWEST_PASSES && passes > 2 * engine->passes);
}

static void report_no_exit(chain *loop, size_t passes) {
    odds_engine *engine = loop->engine;
    size_t state = 0;
    while (state < tally_count(loop->states) && chain_goes_on(loop, state)) {
        state++;
    }
    bool is_counted = loop->rule->map && loop->rule->map->body->code[loop->rule->where].op != OP_WHILE;
    if (!is_counted && state == tally_count(loop->states) && passes > PASSES_WITHOUT_EXIT) {
        engine->state = RUN_DONE;
        engine->place = loop->rule->place;
        engine_error(engine, "this seems never to end: it went round %zu times with no way out", passes);
    } else if (tally_count(loop->states) > engine->largest.states) {
        engine->largest.loop = loop->rule->place;
        engine->largest.states = tally_count(loop->states);
    }
}

/* Breadth first. Gives how many states it has expanded: all of them, unless the chain is too large. */
static size_t explore(chain *loop, size_t *passes) {
    size_t state = 0;
    size_t halfway = 0; /* The states that half as many passes had found. */
    for (size_t review = loop->engine->passes; state < tally_count(loop->states); ++*passes) {
        size_t end = tally_count(loop->states);
        if (*passes == review) {
            counters_find(loop, halfway, state);
            review *= 2;
        }
        halfway = *passes == review / 2 ? end : halfway;
        for (; state < end; state++) {
            if (chain_goes_on(loop, state) && (is_too_large(loop, *passes) || !expand(loop, state))) {
                return state;
            }
        }
    }
    return state;
}

/* Leaves edges only to the states that `rough` has followed, unless there turned out to be no others. */
static bool truncate(chain *loop, const forward_push *rough, size_t expanded) {
    size_t known = tally_count(loop->states);
    bool complete = true;
    for (size_t state = expanded; state < known; state++) {
        complete = complete && (!chain_goes_on(loop, state) || push_followed(rough, state));
    }
    bool going = note_origin(loop, NO_STATE);
    for (size_t state = 0; going && state < (complete ? tally_count(loop->states) : known); state++) {
        if (chain_goes_on(loop, state) && !complete && !push_followed(rough, state)) {
            loop->graph.nodes.items[state] = (edge_range){0};
            engine_cut(loop->engine, CUT_ALWAYS);
        } else if (chain_goes_on(loop, state) && state >= expanded) {
            going = expand(loop, state);
        }
    }
    return going;
}

static bool solve(chain *loop, tally *exits) {
    odds_engine *engine = loop->engine;
    size_t passes = 0;
    size_t expanded = note_origin(loop, NO_STATE) ? explore(loop, &passes) : 0;
    bool rounds = expanded < tally_count(loop->states) && engine->aim == AIM_BOUNDS;
    if (expanded < tally_count(loop->states) && engine_ok(engine)) {
        forward_push rough = {.loop = loop};
        if (push_follow(&rough)) {
            rounds ? push_exits(&rough, exits) : truncate(loop, &rough, expanded);
        }
        passes += passes > FEWEST_PASSES ? rough.order.count : 0; /* In a wide chain, a state is not a pass. */
        push_free(&rough);
    }
    if (engine_ok(engine) && !rounds) {
        (engine->aim == AIM_MOMENTS && loop->counter_count ? reward_exits : absorb)(loop, exits);
    }
    if (engine->state == RUN_OVER_BUDGET && !engine->again) {
        report_no_exit(loop, passes);
    }
    return engine_ok(engine);
}

tally *chain_solve(odds_engine *engine, const chain_rule *rule, tally *starts) {
    chain loop = {.engine = engine, .rule = rule, .states = starts, .starts = tally_count(starts)};
    tally *exits = tally_take(engine);
    tally_move_endless(engine, exits, starts);
    if (exits && solve(&loop, exits) && tally_count(exits) == 0) {
        engine->endless = rule->place;
    }
    tally_return(engine, starts);
    digraph_free(&loop.graph);
    LIST_FREE(&loop.chances);
    LIST_FREE(&loop.found_from);
    LIST_FREE(&loop.rewards);
    arena_free(&loop.memory);
    engine->bytes -= loop.bytes;
    return engine_ok(engine) ? exits : NULL;
}
