/* An absorbing Markov chain. Its states are found one pass at a time, and then weight is pushed through them in
 * topological order, with each cycle solved exactly. Weight that can never leave goes missing. */
#ifndef MUSTER_ODDS_MARKOV_CHAIN_H
#define MUSTER_ODDS_MARKOV_CHAIN_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/tally.h"

typedef struct chain_rule chain_rule;

struct chain_rule {
    word where; /* States that are here go round again. */
    plan *map;
    span place;
    bool (*pass)(odds_engine *engine, const chain_rule *rule, const word *state, tally *next);
};

/* Returns `starts` to the engine, and gives the states that leave. */
tally *chain_solve(odds_engine *engine, const chain_rule *rule, tally *starts);

enum { NO_STATE = -1 };

typedef struct {
    int32_t to;
    weight chance; /* Frozen. */
} chain_edge;

typedef struct {
    tally *states; /* With the weight that has reached each. */
    LIST(chain_edge) edges;
    LIST(size_t) first_edge;  /* For each state, and one more. */
    LIST(int32_t) found_from; /* For each state, the one that first led to it, or NO_STATE. */
    arena memory;
} chain;

/* Replaces the weight that enters each of `members`, which can all reach one another, by all that passes through it.
 * `places` gives a member's position among them, and -1 for any other state. */
bool cycle_solve(odds_engine *engine, chain *graph, const int32_t *members, size_t count, const int32_t *places);

#endif
