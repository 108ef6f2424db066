/* A loop as an absorbing Markov chain. Its states are found breadth first, a pass at a time, and then weight is pushed
 * through them (absorb.h). `while d6 < 6 {}` has one state, which leads to itself 5 times in 6, and otherwise out.
 *
 * A chain may have no last state. A count that decides nothing then stops at "at least n" (counter.h). If that does not
 * end it, only the heaviest states are followed (bounds/push.h), and the rest are cut off. */
#ifndef MUSTER_ODDS_MARKOV_CHAIN_H
#define MUSTER_ODDS_MARKOV_CHAIN_H

#include "interp/odds/flow/flow.h"
#include "interp/odds/graph/components.h"
#include "interp/odds/tails/moments.h"

typedef struct chain_rule chain_rule;

struct chain_rule {
    word where; /* States that are here go round again. */
    word end;   /* So do those that have paused after `where` and before this: see bounds/edges.h. */
    plan *map;  /* Of a loop. */
    span place;
    bool (*pass)(odds_engine *engine, const chain_rule *rule, const word *state, tally *next);
};

/* Returns `starts` to the engine, and gives the states that leave. */
tally *chain_solve(odds_engine *engine, const chain_rule *rule, tally *starts);

/* ---- Between the files of a chain ---- */

enum { NO_STATE = -1, MOST_COUNTERS = MOST_MOMENTS };

/* A place in a state is a position in its row, or the complement of a cell in its overlay. */
typedef struct {
    word place, low, high; /* Values beyond these become tails. */
    bool rises, falls;
} counter;

typedef struct {
    odds_engine *engine;
    const chain_rule *rule;
    tally *states; /* With the weight that has reached each. */
    size_t starts;
    digraph graph;
    LIST(weight) chances;     /* By edge. Frozen. */
    LIST(int32_t) found_from; /* By state, the one that first led to it, or NO_STATE. */
    counter counters[MOST_COUNTERS];
    size_t counter_count;
    word first_variable;        /* That of the first counter. */
    LIST(const word *) rewards; /* By edge, for moments: see counters_cap. */
    arena memory;
    size_t bytes;
} chain;

static inline bool is_paused(const chain_rule *rule, word where) {
    return rule->map && where > rule->where && where < rule->end;
}

static inline bool chain_goes_on(const chain *loop, size_t state) {
    word where = tally_row(loop->states, state)[STATE_WHERE];
    return where == loop->rule->where || is_paused(loop->rule, where);
}

/* One pass from a state, which may lie in `loop->states`. The caller returns the tally. Unless `least` is 0,
 * it is for bounds/edges.h: it keeps groups, and where bounds will do it may drop paths that are lighter than that. */
tally *chain_pass(chain *loop, const word *state, size_t width, double least);

#endif
