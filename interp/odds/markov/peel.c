#include "interp/odds/markov/peel.h"

#include "interp/odds/weights/sum.h"

#include <string.h>

enum { MOST_PASSES = 1 << 14 }; /* A longer one may have no end, which is for the chain to say. */

/* Its place in the state, or 0. */
static size_t find_total(odds_engine *engine, const chain_rule *rule, const word *state) {
    register_list live = plan_live(engine, rule->map, (int32_t)rule->where);
    for (size_t i = 0; i < live.count && spend(engine, 2); i++) {
        if (is_known(state[STATE_REGISTERS + i]) &&
            register_use_in(rule->map, (int32_t)rule->where, (int32_t)rule->end, live.items[i]) == USE_ADDED) {
            return STATE_REGISTERS + i;
        }
    }
    return 0;
}

static bool differ_only_in_total(const tally *ends, size_t width, size_t total) {
    bool alike = true;
    for (size_t i = 0; alike && i < tally_count(ends); i++) {
        const word *end = tally_row(ends, i);
        alike = tally_width(ends, i) == width && is_known(end[total]);
        for (size_t j = 0; alike && j < width; j++) {
            alike = j == total || end[j] == tally_row(ends, 0)[j];
        }
    }
    return alike;
}

/* If the next pass is certain, moves the state on, and gives what it adds. The state's total is 0. */
static const distribution *certain_pass(chain *loop, word *state, size_t width, size_t total) {
    odds_engine *engine = loop->engine;
    tally *ends = chain_pass(loop, state, width, 0);
    if (!ends) {
        return NULL;
    }
    bool certain = tally_count(ends) && tally_row(ends, 0)[STATE_WHERE] == loop->rule->where &&
                   differ_only_in_total(ends, width, total) && tally_is_whole(engine, ends);
    tally *added = certain ? tally_take(engine) : NULL;
    for (size_t i = 0; added && i < tally_count(ends); i++) {
        tally_add_weight(engine, added, tally_row(ends, i) + total, 1, &ends->weights.items[i]);
    }
    if (added) {
        memcpy(state, tally_row(ends, 0), width * sizeof *state);
        state[total] = 0;
    }
    tally_return(engine, ends);
    return added ? distribution_from(engine, added, 1) : NULL;
}

/* Counts in `draws`, by its id, how often each distribution is added. False if that is none, or there is no end. */
static bool follow(chain *loop, word *state, size_t width, size_t total, tally *draws) {
    odds_engine *engine = loop->engine;
    tally *seen = tally_take(engine);
    bool ended = false;
    for (int32_t pass = 0; seen && !ended && pass < MOST_PASSES && tally_find(engine, seen, state, width) == pass;
         pass++) {
        const distribution *each = certain_pass(loop, state, width, total);
        ended = !each || !tally_add_weight(engine, draws, &each->id, 1, weight_one());
    }
    tally_return(engine, seen);
    return ended && tally_count(draws) && engine_ok(engine);
}

tally *peel_loop(odds_engine *engine, const chain_rule *rule, tally *starts) {
    size_t total = tally_count(starts) == 1 ? find_total(engine, rule, tally_row(starts, 0)) : 0;
    size_t width = total ? tally_width(starts, 0) : 0;
    scratch *space = total ? borrow(engine, width) : NULL;
    tally *draws = space ? tally_take(engine) : NULL;
    if (!draws) {
        return starts;
    }
    word *state = memcpy(space->words.items, tally_row(starts, 0), width * sizeof(word));
    const distribution *sum = distribution_certain(engine, state[total]);
    state[total] = 0;
    tally *later =
        follow(&(chain){.engine = engine, .rule = rule}, state, width, total, draws) ? tally_take(engine) : NULL;
    for (size_t i = 0; later && i < tally_count(draws); i++) {
        const distribution *each = engine->distributions.items[tally_row(draws, i)[0]];
        sum = sum_of_two(engine, sum, sum_of_many(engine, each, (word)mpz_get_ui(draws->weights.items[i].count)));
    }
    for (size_t i = 0; later && sum && i < sum->rows; i++) {
        state[total] = sum->cells[i];
        tally_add_product(engine, later, state, width, starts->weights.items, sum->weights[i], sum->denominator);
    }
    if (later) {
        tally_move_endless(engine, later, starts);
        tally_return(engine, starts);
    }
    tally_return(engine, draws);
    give_back(engine, space);
    return later ? later : starts;
}
