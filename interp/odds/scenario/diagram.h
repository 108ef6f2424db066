/* The joint odds of a path's unknown places, as a weighted decision diagram, also known as a tensor train.
 *
 * It is a row of layers, each for a few places of one unit. A route takes one edge of each layer, from the single node
 * at the start to the single node at the end. It stands for the worlds in which each column is as its edge's label
 * says, with the product of the edges' weights. So the nodes between two layers are all that the units before them and
 * the units after them know of one another:
 *
 *   nothing                      one node. A run of layers between two such nodes is a cluster, and is independent
 *   the weather, from a d2       two nodes all along: a mixture of two products
 *   "fewer than ten have fled"   a node for each count so far, so that units are counted and not listed
 *
 * A rule about a few columns is applied by bringing their layers together and replacing just those. */
#ifndef MUSTER_ODDS_SCENARIO_DIAGRAM_H
#define MUSTER_ODDS_SCENARIO_DIAGRAM_H

#include "interp/odds/scenario/layer.h"

typedef struct {
    odds_engine *engine;
    label_store *store;
    LIST(layer *) layers;
    mpq_t factor;                       /* Of every route. */
    LIST(const place_column *) touched; /* Those that have been given new layers. */
    size_t latest;                      /* Where a layer was last found. */
} diagram;

typedef struct {
    size_t first, end;
} layer_range;

void diagram_init(diagram *odds, odds_engine *engine, label_store *store);
bool diagram_copy(diagram *empty, const diagram *from);
void diagram_free(diagram *odds);

size_t diagram_find(diagram *odds, const place_column *column); /* The number of layers, if it has none. */
layer_range diagram_cluster(const diagram *odds, size_t at);

/* Puts a layer in place of some, or of none. It takes the layer even on failure, and NULL is no layer. */
bool diagram_put(diagram *odds, layer_range old, layer *made);

/* A route through some layers is a node, a label for each, and a node. */
typedef bool route_visitor(void *user, const word *route, const weight *share);
bool each_route(diagram *odds, layer_range range, route_visitor *visit, void *user);

/* Replaces some layers by one for each of `columns`, which have these routes. Returns `routes` to the engine. */
bool diagram_replace(diagram *odds, layer_range old, tally *routes, const place_column *const *columns, size_t width);

/* Makes the layers at `at` and `at` + 1 afresh from their routes, keeping one or both. With `kept` as {1, 0} they
 * change places, and with {0} the second is summed out. */
bool diagram_remake_pair(diagram *odds, size_t at, const size_t *kept, size_t width);

/* The weight of all the ways from the start to each node before layer `at`, if `side` is AXIS_FROM; or from each of
 * those nodes to the end, with the factor. Row i is node i. The caller returns the tally. */
tally *diagram_weigh(diagram *odds, size_t at, axis side);

/* Makes `sum` the sum of the two, whose layers have the same places in the same order. Gives what has changed. */
bool diagram_add(diagram *sum, const diagram *other, layer_range *changed);

#endif
