/* One layer of a diagram (diagram.h): edges from the nodes before it to the nodes after it, each with a label for the
 * layer's column and a weight. It is a sparse array with three axes. Layers never change, so paths may share them. */
#ifndef MUSTER_ODDS_SCENARIO_LAYER_H
#define MUSTER_ODDS_SCENARIO_LAYER_H

#include "interp/odds/scenario/label.h"

/* A few places of one unit. A place is a cell, or the complement of a position on a path's stack of registers. */
typedef struct {
    size_t count;
    const word *places; /* In rising order. */
} place_column;

typedef enum { AXIS_FROM, AXIS_LABEL, AXIS_TO, AXES } axis;

typedef struct {
    int32_t at[AXES]; /* Its label is a position in the layer's `labels`. */
    mpz_t weight;
} layer_edge;

typedef struct {
    const place_column *column;
    size_t sizes[AXES];
    size_t count;
    layer_edge *edges; /* In the order of their axes. */
    word *labels;
    int32_t denominator;
    bool reduced[AXES]; /* No more can be merged along that axis: see reduce.h. */
    bool examined;      /* For places that have just one value. */
    size_t holders, bytes;
} layer;

/* An edge of a layer that is being made. */
typedef struct {
    int32_t at[AXES];
    mpz_srcptr weight;
} edge_draft;

/* The edges are distinct, and are over this denominator. It changes them. The layer has one holder. */
layer *layer_make(odds_engine *engine, const place_column *column, edge_draft *edges, size_t count, size_t before,
                  size_t after, int32_t denominator);
/* The same, where each row of `edges` is a node, a label and a node. Returns them to the engine. */
layer *layer_from(odds_engine *engine, tally *edges, const place_column *column, size_t before, size_t after);
void layer_release(odds_engine *engine, layer *old); /* Accepts NULL. */

/* Whether it is independent of all others. */
static inline bool layer_is_alone(const layer *own) {
    return own->sizes[AXIS_FROM] == 1 && own->sizes[AXIS_TO] == 1;
}

/* A slice is all the edges that agree on one axis, such as those out of one node. */
typedef struct {
    scratch *space;
    const word *starts, *order; /* Slice i is the edges order[starts[i]] up to order[starts[i + 1]]. */
} slices;

bool layer_slices(odds_engine *engine, const layer *own, axis along, slices *out); /* Give back its `space`. */

/* Adds each vector that one of its labels has. */
typedef LIST(label_entry) vector_list;
bool layer_vectors(odds_engine *engine, const label_store *store, const layer *own, vector_list *out);

#endif
