/* Paths part at a branch that is too large to solve as one tree, and wait for one another. The one that is furthest
 * behind always runs, so they meet where the branch ends. They then become one again, whose diagram is the
 * sum of theirs. The layers that they still share stay as they are. */
#ifndef MUSTER_ODDS_SCENARIO_MEET_H
#define MUSTER_ODDS_SCENARIO_MEET_H

#include "interp/odds/scenario/path.h"

bool path_is_behind(const scenario_path *path, const scenario_path *other);

/* Takes the path, whether or not this fails. */
bool path_wait(scenario_path *path);

#endif
