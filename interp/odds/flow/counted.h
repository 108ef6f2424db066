/* A pass of a `for` loop often only adds to a register, or keeps the least or greatest in it, and never looks at it.
 * Such a register is an accumulator. The pass is then solved once with its accumulators empty, and remembered by the
 * registers that it does look at: "net += worth" is not solved again for each net.
 *
 * If it changes nothing else, every pass is alike, and they are all made at once: as a sum of rows, or by extremes.h.
 */
#ifndef MUSTER_ODDS_FLOW_COUNTED_H
#define MUSTER_ODDS_FLOW_COUNTED_H

#include "interp/odds/flow/flow.h"

/* The state in hand is at the start of a pass. True if it has been moved to the loop's REPEAT, or that has failed. */
bool counted_pass(flow *run, const weight *share);

#endif
