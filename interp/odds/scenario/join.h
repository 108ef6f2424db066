/* The apply operation of a decision diagram, with a decision tree as the other operand. The layers that the tree reads
 * are brought together, each route through them is multiplied by what the tree does there (products.h), and new layers
 * take their place. `if squad.routed { fled += 1 }` remakes the layers of that squad and of `fled`, and no others. */
#ifndef MUSTER_ODDS_SCENARIO_JOIN_H
#define MUSTER_ODDS_SCENARIO_JOIN_H

#include "interp/odds/scenario/tree.h"

bool join_tree(decision_tree *tree); /* The path has already moved to where the tree ends. */

/* Keeps only the worlds in which an unknown place holds this value. */
bool join_condition(scenario_path *path, word place, word value);

/* Makes one column of these places, which are of one unit, even where they are known. */
bool join_places(scenario_path *path, const word *places, size_t count);

/* Makes known the places that have one value, in the columns that have been touched, and drops from those the places
 * that are no longer wanted. */
bool path_tidy(scenario_path *path);
bool path_touch(scenario_path *path, layer_range range);

#endif
