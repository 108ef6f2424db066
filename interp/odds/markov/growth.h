/* A loop that keeps a running total which never decides anything has no last state. It is known by this: pass after
 * pass finds new states, but none with a new shape, which is a state apart from such totals; and some path has come
 * back to a shape. The totals then stop at "at least N", and if even that does not end it, the paths that remain are
 * cut off. */
#ifndef MUSTER_ODDS_MARKOV_GROWTH_H
#define MUSTER_ODDS_MARKOV_GROWTH_H

#include "interp/odds/markov/chain.h"

/* Start from zero, with the rule. */
typedef struct {
    const chain_rule *rule;
    bool *totals; /* By position in a state. */
    word *caps;
    size_t width;
    interner shapes;
    LIST(int32_t) shape_of;  /* By state. */
    LIST(int32_t) traced_by; /* By shape, the latest state on whose path it was met. */
    size_t newest;           /* The latest pass that found a new shape. */
    size_t limit;            /* The most that the loop compares a cell such as `turn` with. */
    size_t capped_at;        /* A pass, or 0. */
    bool closed;
} growth;

bool growth_watch(odds_engine *engine, growth *bounds, const chain *graph, size_t passes); /* Before each pass. */

/* Caps the state's totals if it is time to. False if it is to be cut off. */
bool growth_admit(odds_engine *engine, growth *bounds, const tally *states, word *state, size_t width);
void growth_free(growth *bounds);

#endif
