/* Moves the layers of a diagram. A whole cluster moves for nothing. Within one, a layer is swapped with its neighbours
 * one at a time, as in the sifting of a decision diagram. If a count of the routed passes a squad that has nothing to
 * do with it, that squad's nodes are multiplied by the counts so far. */
#ifndef MUSTER_ODDS_SCENARIO_ORDER_H
#define MUSTER_ODDS_SCENARIO_ORDER_H

#include "interp/odds/scenario/diagram.h"

/* Brings the layers of these columns together, moving the later ones to the first. With none, `out` is at the end. */
bool diagram_gather(diagram *odds, const place_column *const *columns, size_t count, layer_range *out);

/* Puts all its layers in this order. */
bool diagram_arrange(diagram *odds, const place_column *const *columns);

/* Moves to the front the clusters whose layers `other` has too. */
bool diagram_lead_with_shared(diagram *odds, diagram *other);

#endif
