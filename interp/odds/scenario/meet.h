/* Paths part at a branch that is too large to solve as one tree, and merge where it ends. The one that is furthest
 * behind always runs, so each waits there for the others. They then become one again, whose diagram is the sum of
 * theirs. After `if d6 > 4 { every squad is shelled }` that is a third of the shelled diagram and two thirds of the old
 * one, side by side. The layers that they still share stay as they are. */
#ifndef MUSTER_ODDS_SCENARIO_MEET_H
#define MUSTER_ODDS_SCENARIO_MEET_H

#include "interp/odds/scenario/path.h"

bool path_is_behind(const scenario_path *path, const scenario_path *other);

/* Takes the path, whether or not this fails. */
bool path_wait(scenario_path *path);

#endif
