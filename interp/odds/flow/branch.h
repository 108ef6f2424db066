/* A branch on one column of a wide group makes two paths, each with its part of the group, and not one for each row.
 * What follows is then remembered for those parts, however many states take the branch. */
#ifndef MUSTER_ODDS_FLOW_BRANCH_H
#define MUSTER_ODDS_FLOW_BRANCH_H

#include "interp/odds/flow/flow.h"

bool branch_suits(const flow *run, const group *joint, const weight *share);
bool branch_divide(flow *run, const group *joint, const weight *share);

#endif
