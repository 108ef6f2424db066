/* A state's edges, for a chain that is only followed roughly (push.h). Their chances are doubles, rounded down.
 *
 * The pass leaves independent registers apart, so both sides' losses in a firefight are two short lists. They are
 * multiplied out here, and pairs that are too unlikely to matter are never made.
 *
 * If the sides fire in turn, the second list depends on the first. The pass then pauses between them, and what it has
 * reached are states of the chain too. Their registers are the same as at the head of the loop. */
#ifndef MUSTER_ODDS_MARKOV_BOUNDS_EDGES_H
#define MUSTER_ODDS_MARKOV_BOUNDS_EDGES_H

#include "interp/odds/markov/chain.h"

/* More than makes up for rounding to nearest in a product or two. */
#define SHRINK (1 - 0x1p-51)

/* Start from zero, with the first two. */
typedef struct {
    chain *loop;
    digraph *graph;
    LIST(double) chances; /* By edge. */

    /* A page holds the numbers of states that differ only by a little in one register, to spare a look-up for each. */
    interner pages;
    LIST(int32_t) page_states;
} rough_edges;

/* Adds to the graph's targets and the chain's states, each scaled by `chance`, down to a chance of `least`. True if
 * nothing was left out. */
bool edges_add(rough_edges *edges, size_t state, double least, double chance);
void edges_free(rough_edges *edges);

#endif
