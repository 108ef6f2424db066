/* Keeps a diagram small, without changing what it stands for. It is the reduction of a decision diagram, with weights.
 *
 * Two nodes whose edges onward are in proportion have the same future, and merge. So do two with the same past, and two
 * labels that are always found together. "The first squad fled and the second did not" and the other way round are one
 * node, if nothing later can tell them apart. A layer that is left with one label is independent, and is taken out. */
#ifndef MUSTER_ODDS_SCENARIO_REDUCE_H
#define MUSTER_ODDS_SCENARIO_REDUCE_H

#include "interp/odds/scenario/diagram.h"

/* Starts from the layers that have changed, and goes as far as their changes spread. */
bool diagram_reduce(diagram *odds, layer_range changed);

/* The same, but every layer stays where it is. */
bool diagram_reduce_in_place(diagram *odds, layer_range changed);

#endif
