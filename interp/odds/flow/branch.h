/* Conditioning. A branch on one column of a wide group makes two paths, each with the group given that it went that
 * way, and not one for each row. `if total > 10` on 3d6 gives one path the totals up to 10, and the other the rest.
 * What follows is then memoised for those parts, however many states take the branch. */
#ifndef MUSTER_ODDS_FLOW_BRANCH_H
#define MUSTER_ODDS_FLOW_BRANCH_H

#include "interp/odds/flow/flow.h"

bool branch_suits(const flow *run, const group *joint, const weight *share);
bool branch_divide(flow *run, const group *joint, const weight *share);

#endif
