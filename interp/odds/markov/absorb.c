#include "interp/odds/markov/absorb.h"

#include "interp/odds/graph/linear.h"

typedef struct {
    chain *loop;
    tally *exits;
    weight *spare;
    linear_system cycle;
} absorption;

bool exit_add(odds_engine *engine, tally *exits, const word *state, size_t width, const weight *share) {
    if (state[STATE_WHERE] == WHERE_NEVER) {
        tally_add_endless(engine, exits, NULL, share->count, share->denominator);
    } else if (mpz_sgn(share->count)) {
        tally_add_weight(engine, exits, state, width, share);
    }
    return engine_ok(engine);
}

static void trap(absorption *work, weight *share) {
    tally_add_endless(work->loop->engine, work->exits, NULL, share->count, share->denominator);
    mpz_set_ui(share->count, 0);
}

/* Replaces the weight that enters each member by all that passes through it, which is that and what the others pass on.
 */
static void solve_cycle(absorption *work, const int32_t *members, size_t count, const int32_t *places) {
    chain *loop = work->loop;
    odds_engine *engine = loop->engine;
    weight *weights = loop->states->weights.items;
    bool leaves = linear_begin(&work->cycle, count);
    for (size_t member = 0; leaves && member < count; member++) {
        edge_range edges = loop->graph.nodes.items[members[member]];
        for (size_t i = edges.first; leaves && i < edges.end; i++) {
            int32_t to = places[loop->graph.targets.items[i]];
            const weight *chance = &loop->chances.items[i];
            leaves = to < 0 || linear_add(&work->cycle, (size_t)to, member, chance->count,
                                          denominator_value(engine, chance->denominator));
        }
        weight_to_fraction(engine, &weights[members[member]], linear_value(&work->cycle, member));
        leaves = leaves && spend_on_fraction(engine, linear_value(&work->cycle, member));
    }
    leaves = leaves && linear_solve(&work->cycle);
    for (size_t i = 0; i < count && engine_ok(engine); i++) {
        if (leaves) {
            mpz_set(weights[members[i]].count, mpq_numref(linear_value(&work->cycle, i)));
            weights[members[i]].denominator = denominator_of(engine, mpq_denref(linear_value(&work->cycle, i)));
        } else {
            trap(work, &weights[members[i]]);
        }
    }
}

/* A state that leads back to itself passes all its weight on in the end, shared among its other ways out. */
static void solve_one(absorption *work, int32_t state) {
    chain *loop = work->loop;
    odds_engine *engine = loop->engine;
    edge_range edges = loop->graph.nodes.items[state];
    weight *chances = loop->chances.items;
    weight *stays = work->spare;
    mpz_set_ui(stays->count, 0);
    for (size_t i = edges.first; i < edges.end; i++) {
        if (loop->graph.targets.items[i] == state) {
            weight_add(engine, stays, chances[i].count, chances[i].denominator);
        }
    }
    if (mpz_sgn(stays->count) == 0) {
        return;
    }
    weight *through = &loop->states->weights.items[state];
    mpz_srcptr all = denominator_value(engine, stays->denominator);
    mpz_sub(stays->count, all, stays->count);
    if (mpz_sgn(stays->count) == 0) {
        trap(work, through);
        return;
    }
    int32_t leaves = denominator_of(engine, stays->count);
    bool alike = true;
    for (size_t i = edges.first; i < edges.end; i++) {
        alike = alike && chances[i].denominator == stays->denominator;
    }
    for (size_t i = edges.first; alike && i < edges.end; i++) {
        chances[i].denominator = leaves;
    }
    if (!alike) {
        weight_multiply(engine, through, through, all, leaves);
    }
}

static void push_component(void *user, const int32_t *members, size_t count, const int32_t *places) {
    absorption *work = user;
    chain *loop = work->loop;
    odds_engine *engine = loop->engine;
    count == 1 ? solve_one(work, members[0]) : solve_cycle(work, members, count, places);
    for (size_t member = 0; member < count; member++) {
        size_t state = (size_t)members[member];
        weight *through = &loop->states->weights.items[state];
        edge_range edges = loop->graph.nodes.items[state];
        for (size_t i = edges.first; i < edges.end && mpz_sgn(through->count) && engine_ok(engine); i++) {
            int32_t to = loop->graph.targets.items[i];
            if (places[to] < 0) {
                const weight *chance = &loop->chances.items[i];
                weight_add_product(engine, &loop->states->weights.items[to], through, chance->count,
                                   chance->denominator);
            }
        }
        if (chain_goes_on(loop, state)) {
            mpz_clear(through->count);
            mpz_init(through->count);
        }
    }
}

bool absorb(chain *loop, tally *exits) {
    odds_engine *engine = loop->engine;
    scratch *space = borrow(engine, 0);
    absorption work = {loop, exits, space ? &space->share : NULL, {.engine = engine}};
    each_component(engine, &loop->graph, push_component, &work);
    linear_free(&work.cycle);
    give_back(engine, space);
    const tally *states = loop->states;
    for (size_t i = 0; i < tally_count(states) && engine_ok(engine); i++) {
        if (!chain_goes_on(loop, i)) {
            exit_add(engine, exits, tally_row(states, i), tally_width(states, i), &states->weights.items[i]);
        }
    }
    return engine_ok(engine);
}
