/* Follows the heaviest states of a chain, by the push method that is known from PageRank. Weight waits at each state. A
 * state that holds enough hands it on along its edges, until little is waiting anywhere. Every step rounds down, so the
 * weight that has left by each way is a lower bound on its chance, and what is missing from 1 bounds the error of all.
 * If 0.7 has left by winning and 0.299 by losing, the chance of a win is from 0.7 to 0.701.
 *
 * New states go in order of their distance from the start. In a fight where both sides only lose men, that is a
 * topological order: each state is pushed once, and its edges need not be kept. */
#ifndef MUSTER_ODDS_MARKOV_BOUNDS_PUSH_H
#define MUSTER_ODDS_MARKOV_BOUNDS_PUSH_H

#include "interp/odds/markov/bounds/edges.h"

typedef enum { STAGE_NEW, STAGE_QUEUED, STAGE_PUSHED, STAGE_KEPT, STAGE_TRAPPED, STAGE_LEAVES } push_stage;

typedef struct {
    uint64_t waiting; /* In units of 2^-62. */
    push_stage stage;
    bool whole; /* Its edges are all kept, and none was cut off. */
} push_state;

typedef struct {
    double distance;
    int32_t state;
} queued_state;

/* Start from zero, with the chain. It adds to the chain's states. */
typedef struct {
    chain *loop;
    LIST(push_state) states;
    digraph graph;
    rough_edges edges;
    LIST(int32_t) order;      /* Those that have been pushed. */
    LIST(queued_state) queue; /* A binary heap. */
    LIST(word) origin;        /* The row from which distances are measured. */
    uint64_t least;           /* Less weight than this is left waiting. */
} forward_push;

bool push_follow(forward_push *rough);
bool push_exits(const forward_push *rough, tally *exits);
void push_free(forward_push *rough);

static inline bool push_followed(const forward_push *rough, size_t state) {
    return rough->states.items[state].stage >= STAGE_PUSHED;
}

#endif
