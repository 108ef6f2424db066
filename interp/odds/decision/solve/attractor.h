/* The shape of the graph of positions. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_ATTRACTOR_H
#define MUSTER_ODDS_DECISION_SOLVE_ATTRACTOR_H

#include "interp/odds/decision/process.h"

bool find_components(process *game); /* Also makes room for `marked`. */

/* Whether a decision's edge is one that its player might take. */
typedef bool edge_test(const process *game, int32_t at, int32_t next);
edge_test any_edge;

/* Whether play may go from here to a marked position in one move. MAX keeps to the strategy. So does MIN, if
 * `open_to_min` is NULL; otherwise each of its edges that passes that test must lead to one. */
bool leads_to_marked(const process *game, int32_t at, edge_test *open_to_min);

/* The attractor: marks each member from which play may come, in that way, to a marked position. */
bool attract(process *game, const component *part, edge_test *open_to_min);

/* Marks just those members from which the strategy may lead out of the component. It spoils the marks of the
 * positions that the component leads to. */
bool mark_leavers(process *game, const component *part);

bool all_marked(const process *game, const component *part);

/* Switches decisions, to edges that are `open`, until all that can be is led to a marked position: with MIN's help, or
 * else whichever of its open edges MIN takes. */
void free_the_stuck(process *game, const component *part, edge_test *open, bool with_help);

/* Does that, with help, for the whole game. Just those positions are left marked from which play may then end. */
bool lead_to_endings(process *game, edge_test *open);

#endif
