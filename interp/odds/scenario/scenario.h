/* The odds of a function that changes the world, keeping apart the units that have nothing to do with one another.
 *
 * One path, the spine, runs through all that is certain. Where it meets something uncertain it takes a step: that
 * stretch is solved for each value of what it reads (step.h), and its effects are joined to the clusters that hold
 * those values (cluster.h). The spine then goes on from where the stretch's paths meet again. */
#ifndef MUSTER_ODDS_SCENARIO_H
#define MUSTER_ODDS_SCENARIO_H

#include "interp/odds/weights/distribution.h"

const distribution *scenario_odds(odds_engine *engine, int32_t function_index, const word *arguments);

#endif
