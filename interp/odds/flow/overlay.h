/* A path's world is the question's world and a numbered list of the cells that differ. Overlay 0 has none. */
#ifndef MUSTER_ODDS_FLOW_OVERLAY_H
#define MUSTER_ODDS_FLOW_OVERLAY_H

#include "interp/odds/engine.h"

int32_t overlay_current(odds_engine *engine); /* Of the machine's world as it stands. */
bool overlay_apply(odds_engine *engine, word overlay);

/* Pairs of a cell and its value, in rising order. They move when another overlay is made. */
const word *overlay_pairs(const odds_engine *engine, word overlay, size_t *count);

#endif
