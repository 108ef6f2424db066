/* Between the files of execute.h. Functions give false or BLOCKED at anything that terms cannot express. */
#ifndef MUSTER_ODDS_DICE_TERMS_EXECUTOR_H
#define MUSTER_ODDS_DICE_TERMS_EXECUTOR_H

#include "interp/odds/dice/terms/execute.h"
#include "interp/odds/dice/terms/rolls.h"

enum { BLOCKED = -2, PILOT_DICE = 3, PILOT_KINDS = 6 };

typedef struct {
    odds_engine *engine;
    source_list sources;
    int32_t origins[MOST_SOURCES]; /* The register that each pool was in. */
    int32_t from, to;
    int32_t first, last; /* Of the outermost function's instructions that it has tried. */
    bool dice_live; /* Some hidden dice may yet be read. If not, no more are opened and no loop is unrolled blindly. */
    bool is_pilot;  /* Each pool is cut down to a few dice. */
    double scale;   /* The least share of its dice that any has kept. */
    bool repeated;  /* The outermost function has gone round a loop. */
    bool ordered;   /* Some of them have an order. */
    int32_t wanting, counting_down;
    int nesting;
    size_t steps;
    word last_face; /* The latest that was counted by itself. */
    int rising;     /* How much more often the rule has gone up through the faces than down. */
} executor;

/* One function's state. A register that holds a pool, a group or a tail that nothing has read is just that word. */
typedef struct {
    plan *map;
    bool outermost;
    term *registers;
    term returned, value, fault;
} frame;

static inline bool has_returned(const frame *here) {
    return term_same(here->returned, term_of(1));
}

/* The register as it stands, or the roll that its pool has become if any arm of a branch has read it. */
term frame_peek(const executor *run, const frame *here, int32_t reg);

bool frame_read(executor *run, frame *here, int32_t operand, term *out);
void frame_add_fault(executor *run, frame *here, term fault);

/* Makes the pool a new source, whose `origin` is a register or NO_REGISTER. */
bool frame_add_source(executor *run, frame *here, word roll, int32_t origin);

int32_t execute_one(executor *run, frame *here, int32_t at); /* Gives the next instruction. */

bool execute_call(executor *run, int32_t function_index, const term *arguments, term *out, term *fault);

/* RESULT and FAULT of the instruction, as the machine does it. `size`, unless NULL, stands in for its roll. */
bool execute_plainly(executor *run, frame *here, int32_t at, const term *size, term *value, term *fault);

bool execute_roll(executor *run, frame *here, int32_t at, term *out); /* Anything that reads or makes a roll. */
bool execute_fold(executor *run, frame *here, int32_t at, term *out);

#endif
