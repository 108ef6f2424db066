/* The odds of a function that changes the world, keeping apart the units that have little to do with one another.
 *
 * One path runs through all that is certain, such as making units and the order of play (path.h). Where it meets a
 * throw or an unknown place, it solves that stretch of code for each value of what the stretch reads (tree.h), and
 * applies the result to the diagram that holds their odds (diagram.h, join.h). A stretch that concerns many units is
 * done in pieces: the path goes into its calls, and parts at its branches (meet.h). */
#ifndef MUSTER_ODDS_SCENARIO_H
#define MUSTER_ODDS_SCENARIO_H

#include "interp/odds/weights/distribution.h"

const distribution *scenario_odds(odds_engine *engine); /* Of the question in hand. */

#endif
