/* Forward dynamic programming over one function. Weighted states are pushed through it, wait for one another where
 * paths join, and merge if they are equal. After `if d6 > 4 { hits += 1 }` six paths are two states, as the die is
 * dead.
 *
 * A state is a row: where it is, its overlay, and then the registers that are live there. One that has returned has
 * its value in their place, and one that has made a tail call has the function and its arguments. */
#ifndef MUSTER_ODDS_FLOW_FLOW_H
#define MUSTER_ODDS_FLOW_FLOW_H

#include "interp/odds/flow/group.h"

enum { STATE_WHERE, STATE_OVERLAY, STATE_REGISTERS };
enum { WHERE_RETURNED = -1, WHERE_TAIL_CALL = -2, WHERE_NEVER = -3, BEFORE_ALL = -1 };

typedef struct {
    odds_engine *engine;
    cursor now;
    int32_t from, to;      /* A state ends when it moves to `from` or before, or to `to` or beyond. */
    tally *ends;           /* No register there is a group, unless it held it at the start, or the flow is rough. */
    const word *inherited; /* The registers at the start. */
    word *row;

    tally *waiting;  /* A list, by instruction. */
    bool crowded;    /* Other states set out with the one in hand. */
    int32_t divided; /* The latest instruction at which a group was divided. */
    const distribution **sole;
} flow;

/* Runs from the moment `start`, in the world as it stands, with a weight of 1. */
bool flow_run(odds_engine *engine, const cursor *start, int32_t from, int32_t to, tally *ends);

/* The same for a whole function. If `sole` is not NULL and one path returns a group, that is its distribution, and
 * nothing is added to `ends`. */
bool flow_function(odds_engine *engine, int32_t function_index, const word *arguments, tally *ends,
                   const distribution **sole);

/* Puts a state's registers in place, and its world. */
bool state_unpack(odds_engine *engine, plan *map, const word *state, word *registers);

/* Adds a state at WHERE_NEVER for the weight that never ends, if there is any. */
void state_add_never(odds_engine *engine, tally *ends);

/* ---- Between the files of a flow ---- */

/* Whether it is a pass that is only followed roughly. See markov/bounds/edges.h. */
static inline bool flow_is_rough(const flow *run) {
    return run->ends == run->engine->rough_ends;
}

/* Ends a rough pass part of the way round its loop, where the state in the flow's registers is. */
bool flow_pause(flow *run, const weight *share);

/* The state in the flow's registers has moved to `at`: it waits there, or ends. */
bool flow_arrive(flow *run, int32_t at, const weight *share);
bool flow_divide(flow *run, const distribution *spread, const int32_t *columns, int32_t at, bool moved,
                 const weight *share);

/* Takes the first states that are waiting, made ready to move. */
tally *flow_take(flow *run);

/* Whether states that wait at `at` go round a loop there as a chain. */
bool flow_meets_chain(const flow *run, int32_t at);

/* That state is at a `while` loop. True if terms have taken it through that, as they can if it only reads a pool. */
bool flow_unroll(flow *run, const weight *share);

/* Moves the state in the flow's registers until it waits or ends. */
bool flow_walk(flow *run, const weight *share);

#endif
