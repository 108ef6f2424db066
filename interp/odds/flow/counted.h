/* A pass of a `for` loop often only adds to a register, or keeps the least or greatest in it, and never looks at it.
 * Such a register is an accumulator. The pass is then solved once with its accumulators empty, and remembered by the
 * registers that it does look at: "net += worth" is not solved again for each net.
 *
 * If it changes nothing else, every pass is alike, and they are all made at once: as a sum of rows, or by extremes.h.
 */
#ifndef MUSTER_ODDS_FLOW_COUNTED_H
#define MUSTER_ODDS_FLOW_COUNTED_H

#include "interp/odds/flow/flow.h"

/* Until a loop has had this many states, or if a pass can end in more ways, the flow does better by itself: it keeps
 * independent registers apart, and merges states in the middle of a pass. */
enum { FEW_ENDS = 32 };

typedef enum { PASSES_DIFFER, PASSES_ADD, PASSES_KEEP_EXTREMES } pass_kind;

struct counted_loop {
    register_use *uses; /* By register. */
    int32_t *columns;   /* Those that are written, and live after the pass. The counter comes last. */
    size_t width;
    int32_t counter; /* Of the passes to go, if nothing but the loop itself reads it. */
    int32_t roll;    /* That it goes through, on the same condition. */
    pass_kind passes;
    bool reads_world, branches, unsuitable;
    bool resists_carrying; /* See carried.h. */
    bool needs_flow;       /* See face_ranges.h. */
    size_t visits;
};

struct counted_loop *counted_loop_at(odds_engine *engine, const cursor *start); /* Whose pass starts there. */

/* The state in hand is at the start of a pass. Gives the ways in which it can end, as rows of the loop's columns with
 * the accumulators empty; or NULL if the flow must find them. */
const distribution *counted_ways(flow *run, struct counted_loop *loop);

/* Sets the loop's columns by one such row, from what they were `before`. */
void counted_apply(odds_engine *engine, const struct counted_loop *loop, const word *before, const word *row,
                   word *registers);

/* The state in hand is at the start of a pass. True if it has been moved to the loop's REPEAT, or that has failed. */
bool counted_pass(flow *run, const weight *share);

#endif
