/* A loop whose count decides something, as in "+1 from the third turn" or "first to lead by two", may have no last
 * state and no total to cap. Once it has gone very deep and has almost surely ended, its far states are cut off. */
#ifndef MUSTER_ODDS_MARKOV_FADING_H
#define MUSTER_ODDS_MARKOV_FADING_H

#include "interp/odds/markov/chain.h"

typedef LIST(int32_t) state_list;

/* Roughly where the weight is after so many passes. It only chooses where to cut: no answer is made from it.
 * Start from zero, with `where` and `starts`. */
typedef struct {
    word where;
    size_t starts, passes;
    LIST(double) chances;        /* By edge. */
    LIST(double) held, arriving; /* By state. */
    state_list holding, reached;
    double entered;
    size_t needed; /* No state from this one on has held any. */
} fading;

/* Before each pass. True if the chain has been cut short, so that there is no more to explore. */
bool fading_cuts(odds_engine *engine, fading *rough, chain *graph, size_t passes);
void fading_free(fading *rough);

#endif
