/* Concolic execution, for a pass that throws one fair die and only compares it with numbers. The machine runs it for
 * the lowest face, and each comparison on the way says how many of the next faces would go the same way. So "a card
 * from those left: an ace, a king or neither?" is three runs, however many cards there are. */
#ifndef MUSTER_ODDS_FLOW_FACE_RANGES_H
#define MUSTER_ODDS_FLOW_FACE_RANGES_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/distribution.h"

/* The odds of the `columns` at `end`, from `start`, whose registers are known. NULL if the instructions are of any
 * other kind, or the paths part more than `most` times. */
const distribution *follow_face_ranges(odds_engine *engine, const cursor *start, int32_t end, register_list columns,
                                       size_t most);

#endif
