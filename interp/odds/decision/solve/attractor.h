/* Which positions play can be brought to, or kept from, whatever their values. These work on the process's `marked`.
 *
 * The attractor of some positions is found backwards from them: a throw joins it if some edge leads into it, and an
 * opponent's decision only if every edge does. So a player who may pass for ever is outside that of the endings. */
#ifndef MUSTER_ODDS_DECISION_SOLVE_ATTRACTOR_H
#define MUSTER_ODDS_DECISION_SOLVE_ATTRACTOR_H

#include "interp/odds/decision/process.h"

/* Whether a decision's edge is one that its player might take. */
typedef bool edge_test(const process *game, int32_t at, int32_t next);
edge_test any_edge;

/* Marks each member from which play may come to a marked position. MAX keeps to the strategy. So does MIN, if
 * `open_to_min` is NULL; otherwise each of its edges that passes that test must lead there. */
bool attract(process *game, const component *part, edge_test *open_to_min);

/* Marks just those members from which the strategy may lead out of the component. It spoils the marks of the
 * positions that the component leads to. */
bool mark_leavers(process *game, const component *part);

bool all_marked(const process *game, const component *part);

/* Makes the strategy proper, which is to say that it ends. Switches decisions, to edges that are `open`, until all that
 * can be is led to a marked position: with MIN's help, or else whichever of its open edges MIN takes. */
void make_proper(process *game, const component *part, edge_test *open, bool with_help);

/* Does that, with help, for the whole game. Just those positions are left marked from which play may then end. */
bool lead_to_endings(process *game, edge_test *open);

#endif
