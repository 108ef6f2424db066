/* A position is all that the rest of play can depend on: the calls that are under way, their live registers, and the
 * cells in which the world differs from the question's. It is kept as a string of variable-length integers. */
#ifndef MUSTER_ODDS_DECISION_POSITION_H
#define MUSTER_ODDS_DECISION_POSITION_H

#include "interp/odds/decision/process.h"

typedef struct {
    int32_t function_index, at;
    size_t base; /* Its first register. */
} position_frame;

typedef struct {
    liveness live;
    enum { STEERING_UNKNOWN, STEERING_NONE, STEERING_SOME } steering;
    int32_t *factors;              /* See factors.h. */
    int32_t **held;                /* By instruction, doubled, plus one for a caller. See registers_held. */
    const named_register ***names; /* By instruction. See features.c. */
    struct throw_site **sites;     /* By instruction. See throws.c. */
} function_facts;

/* The position in hand. Its world is the machine's. */
typedef struct {
    process *game;
    LIST(position_frame) frames;
    LIST(word) registers;
    function_facts *facts; /* By function. */

    word *start_cells; /* The question's world. */
    size_t start_count;
    int32_t world;               /* The one that was last put in the machine. */
    size_t start_log, world_log; /* The length of the machine's log before that, and after it. */
    LIST(uint8_t) key;
} position_cursor;

bool position_begin(position_cursor *here, process *game);
void position_end(position_cursor *here); /* Puts the machine's world back. */

bool position_call(position_cursor *here, int32_t function_index, const word *arguments);
bool position_load(position_cursor *here, int32_t number);

/* Writes `key`. If there are totals to take out, it is the key of a reward, which leads to the position without them.
 */
bool position_write_key(position_cursor *here);

/* If this node is a reward, gives its amount and writes the key of what it leads to. Otherwise gives 0. */
word position_reward(position_cursor *here, int32_t number);

/* The number of the position with this key, which is added if it is new. NODE_UNKNOWN after a failure. */
int32_t position_number(process *game, const uint8_t *key, size_t length);
int32_t ending_number(position_cursor *here, word outcome); /* The same, for the end of play. */

const function_facts *facts_of(position_cursor *here, int32_t function_index); /* NULL after a failure. */
bool can_steer(position_cursor *here, int32_t function_index); /* Whether it can reach a choice that has an aim. */

/* The registers whose values are part of the position, ending with -1. */
const int32_t *registers_held(position_cursor *here, const position_frame *call);

static inline position_frame *position_top(const position_cursor *here) {
    return &here->frames.items[here->frames.count - 1];
}

static inline const function *body_of(const position_cursor *here, const position_frame *call) {
    return &here->game->code->functions.items[call->function_index];
}

#endif
