/* A directed graph on the numbers from 0, and its strongly connected components: the sets of nodes that can all reach
 * one another. In a chain those are the cycles. */
#ifndef MUSTER_ODDS_GRAPH_COMPONENTS_H
#define MUSTER_ODDS_GRAPH_COMPONENTS_H

#include "interp/odds/engine.h"

typedef struct {
    size_t first, end;
} edge_range;

/* A zeroed graph is empty. */
typedef struct {
    LIST(edge_range) nodes;
    LIST(int32_t) targets; /* By edge. */
} digraph;

bool digraph_grow(odds_engine *engine, digraph *graph, size_t nodes); /* New nodes have no edges. */
void digraph_free(digraph *graph);

typedef const int32_t *successor_finder(const void *graph, int32_t node, size_t *count);

/* For a graph that is kept in any way. Lists all its nodes in `members`, a component at a time, and numbers the
 * components in that order. Those that are led to come first, and so they do within a component, but for the edges that
 * close a cycle. Sweeps and elimination both gain from that. */
bool find_components(odds_engine *engine, const void *graph, size_t nodes, successor_finder *successors,
                     int32_t *members, int32_t *component_of);

/* `places` gives a member's position among `members`, and -1 for any other node. */
typedef void component_visitor(void *user, const int32_t *members, size_t count, const int32_t *places);

/* Visits them in topological order, so that each comes after all those that lead to it. */
bool each_component(odds_engine *engine, const digraph *graph, component_visitor *visit, void *user);

#endif
