/* A path's world is the question's world and a numbered list of the cells that differ. Overlay 0 has none. */
#ifndef MUSTER_ODDS_FLOW_OVERLAY_H
#define MUSTER_ODDS_FLOW_OVERLAY_H

#include "interp/odds/engine.h"

int32_t overlay_current(odds_engine *engine); /* Of the machine's world as it stands. */
bool overlay_apply(odds_engine *engine, word overlay);

int32_t overlay_of(odds_engine *engine, const word *pairs, size_t count);
word overlay_base(const odds_engine *engine, size_t cell); /* What it holds in overlay 0. */
const slot *slot_of_cell(const odds_engine *engine, size_t cell);

/* Pairs of a cell and its value, in rising order. They move when another overlay is made. */
const word *overlay_pairs(const odds_engine *engine, word overlay, size_t *count);

#endif
