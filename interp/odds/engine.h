/* What the parts of the odds engine share: its budget, its memory, and what it remembers.
 *
 * Failure is sticky. Once `state` is not RUN_DONE, results mean nothing and nothing more is remembered, and functions
 * give false or NULL as soon as they notice. They need not give back what they borrowed: engine_recover does. */
#ifndef MUSTER_ODDS_ENGINE_H
#define MUSTER_ODDS_ENGINE_H

#include "interp/odds/flow/symbolic.h"
#include "interp/odds/odds.h"
#include "interp/odds/weights/weight.h"

typedef struct distribution distribution;
typedef struct plan plan;
typedef struct tally tally;

typedef struct {
    interner keys;
    LIST(const void *) values;
} memo;

/* The first word of a key in a memo. */
typedef enum {
    KEY_SMALL,
    KEY_DIE,
    KEY_POWER,
    KEY_EXPOSED,
    KEY_VALUE,
    KEY_CALL,
    KEY_GROUP,
    KEY_TRIMMED,
    KEY_BRANCH,
    KEY_CHANGE,
    KEY_DEALT,
    KEY_MIXED,
    KEY_ROUGH
} memo_key;

/* Working space, borrowed and given back like a stack. */
typedef struct {
    LIST(word) words;
    weight share;
    size_t position;
} scratch;

/* Whether paths were dropped at the far end of a total, and whether looking further could bring them back. */
typedef enum { CUT_NONE, CUT_TOO_SOON, CUT_ALWAYS } cut_kind;

struct odds_engine {
    machine *vm;
    const program *code;
    odds_options options;
    run_status state;
    span place;          /* Of the instruction in hand, for a message. */
    span endless;        /* Of the latest loop that had no way out. */
    span largest_roll;   /* Of the roll whose dice are being dealt, for a refusal. */
    bool tails_in_cells; /* The machine cannot be left to read the world by itself. */
    int needed;          /* With RUN_NEEDS_CELL, the unknown register that was read, or -1 if it was a cell. */
    int depth;           /* Calls within calls. */
    int loops;           /* Loops within loops, through all of those calls. */
    int unrolled;        /* Calls within the very same call. */
    int guesses;
    int reach; /* A total without a bound is followed until its chance is about 2 to the minus this. */
    cut_kind cut;

    uint64_t work, work_limit, next_report;
    size_t bytes, byte_limit; /* Besides `memory`. */

    arena memory; /* All that is remembered. */
    uint64_t generation;
    denominators denominators;
    LIST(const distribution *) distributions;
    LIST(const struct group *) groups;
    interner pools;
    struct term_store *terms;
    memo pure_memo, world_memo; /* What holds in any world, and what holds only in this one. */
    plan **plans;               /* By function. */

    interner overlays;
    int32_t overlay;
    size_t log_base, log_seen;

    LIST(scratch *) scratches;
    size_t borrowed;
    LIST(tally *) tallies;
    tally *spare_tallies;
    struct conclusion *conclusion;
};

bool engine_fail(odds_engine *engine, run_status why); /* False, unless `why` is RUN_DONE and all is well. */
bool engine_error(odds_engine *engine, const char *format, ...) PRINTF_LIKE(2, 3);
bool engine_review(odds_engine *engine);

static inline bool engine_ok(const odds_engine *engine) {
    return engine->state == RUN_DONE;
}

/* A figure that only chooses between two right methods. Tests scramble them, so that small rules take every path. */
static inline size_t threshold(const odds_engine *engine, size_t usual) {
    uint64_t drawn = (engine->options.scramble + usual) * UINT64_C(0x9e3779b97f4a7c15) >> 62;
    return engine->options.scramble && drawn < 3 ? (size_t)drawn : usual;
}

/* An operation is about 10 ns. What each caller charges is a rough fit to its work in those units. */
static inline bool spend(odds_engine *engine, uint64_t operations) {
    engine->work += operations;
    return engine->work < engine->next_report ? engine_ok(engine) : engine_review(engine);
}

/* For work that is estimated before it is done: spends the operations, and checks that there is room for the bytes. */
bool afford(odds_engine *engine, double operations, double bytes);

static inline bool allocated(odds_engine *engine, bool succeeded) {
    if (!succeeded) {
        engine_fail(engine, RUN_NO_MEMORY);
    }
    return succeeded;
}

void *engine_array(odds_engine *engine, size_t count, size_t size); /* Lasts until engine_forget. */
void engine_cut(odds_engine *engine, cut_kind kind);

scratch *borrow(odds_engine *engine, size_t words);

/* Also gives back all that was borrowed after it. */
static inline void give_back(odds_engine *engine, const scratch *space) {
    engine->borrowed = space->position;
}

const void *memo_find(const memo *known, const word *key, size_t length);
const void *memo_keep(odds_engine *engine, memo *known, const word *key, size_t length, const void *value);

void engine_begin(odds_engine *engine, uint64_t work_limit); /* Starts a question about the world as it stands. */
void engine_new_world(odds_engine *engine);                  /* The world has changed beneath the engine. */
void engine_recover(odds_engine *engine);                    /* After a failure. */
void engine_forget(odds_engine *engine);
void engine_release(odds_engine *engine);

#endif
