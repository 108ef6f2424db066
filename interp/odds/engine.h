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
    KEY_REVERSED
} memo_key;

/* Working space, borrowed and given back like a stack. */
typedef struct {
    LIST(word) words;
    weight share;
    size_t position;
} scratch;

/* Whether paths were dropped, and whether looking further could bring them all back. */
typedef enum { CUT_NONE, CUT_TOO_SOON, CUT_ALWAYS, CUT_ROUNDED } cut_kind;

typedef enum {
    AIM_ODDS,    /* Exact chances, but for a little that may be left over. */
    AIM_BOUNDS,  /* The same, but large weights may be rounded down. */
    AIM_CHANCE,  /* Exact chances, with nothing left over. */
    AIM_MOMENTS, /* The mean and variance. Tails have stand-ins: see form.h. */
} odds_aim;

/* What has been largest in a question, to name if it is refused. */
typedef struct {
    span loop, join, step; /* The last is where a scenario had got to. */
    size_t states, units;
    const model_kind *kind;
} largest_work;

enum { TOO_MANY_WORLDS = -2 };

struct odds_engine {
    machine *vm;
    const program *code;
    odds_options options;
    run_status state;
    int depth;         /* Calls within calls. */
    int loops;         /* Loops within loops, through all of those calls. */
    int needed;        /* With RUN_NEEDS_CELL, the unknown register that was read, or -1 if it was a cell. */
    span place;        /* Of the instruction in hand, for a message. */
    span endless;      /* Of the latest loop that had no way out. */
    span largest_roll; /* Of the roll whose dice are being dealt, for a refusal. */
    largest_work largest;
    size_t most_worlds; /* If not 0, a flow with more fails with RUN_NEEDS_CELL, and TOO_MANY_WORLDS is `needed`. */

    /* Of a pass that is only followed roughly, or NULL. See markov/bounds/edges.h. */
    const tally *rough_ends; /* It may end with new groups, and drop its lightest paths. */
    size_t rough_bits;       /* Those are lighter than 2 to the minus this. */

    /* How far to follow what has no end, and what came of it. See question.h. */
    const struct question *asked;
    odds_aim aim;
    int reach;     /* Dice and chains are followed until their chance is about 2 to the minus this. */
    size_t passes; /* Counters are followed for this many passes of their loop, and recursion this deep. */
    cut_kind cut;
    bool has_tails, counts_passes; /* Something has depended on how far it was followed; on `passes`. */
    bool tails_in_cells;           /* The machine cannot be left to read the world by itself. */
    bool could_round;              /* Bounds would have been less work. */
    bool again;                    /* It has failed only so as to start again, with a new hint. */
    odds_engine *inner, *outer;    /* The one answers the other's chance() and mean(). */

    interner forms;
    word variables; /* How many chains have had some. */
    bool probing;   /* A pass is only being tried: see counter.h. */

    interner hints;    /* A cycle of rules and its recursion_way, or a function and the complement of a loop's head. */
    interner deferred; /* See recursion.h. */
    int32_t deferring; /* The cycle whose calls are being deferred, plus one. */
    int unrolled;

    uint64_t work, work_limit, next_report;
    uint64_t reserve;         /* More work, kept for a try at bounds. */
    size_t bytes, byte_limit; /* Besides `memory`. */

    arena memory; /* All that is remembered. */
    uint64_t generation;
    denominators denominators;
    LIST(const distribution *) distributions;
    LIST(const struct group *) groups;
    interner pools;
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

bool engine_error(odds_engine *engine, const char *format, ...) PRINTF_LIKE(2, 3);
bool engine_review(odds_engine *engine);

/* If the hint is new, notes it and fails, so that the question starts again; and then gives true. */
bool engine_hint(odds_engine *engine, int32_t about, int32_t hint);

static inline bool engine_ok(const odds_engine *engine) {
    return engine->state == RUN_DONE;
}

/* False, unless `why` is RUN_DONE and all is well. */
static inline bool engine_fail(odds_engine *engine, run_status why) {
    if (why != RUN_DONE && engine_ok(engine)) {
        engine->state = why;
    }
    return engine_ok(engine);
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

/* Counts some bytes as in use, on an owner's account. The owner takes them off `engine->bytes` when it frees them. */
static inline void charge(odds_engine *engine, size_t *account, size_t bytes) {
    *account += bytes;
    engine->bytes += bytes;
}

static inline bool allocated(odds_engine *engine, bool succeeded) {
    if (!succeeded) {
        engine_fail(engine, RUN_NO_MEMORY);
    }
    return succeeded;
}

/* For what the value store says. A value that is too large for it counts as over the budget. */
static inline bool value_made(odds_engine *engine, value_status how) {
    return engine_fail(engine, how == VALUE_OK ? RUN_DONE : how == VALUE_NO_MEMORY ? RUN_NO_MEMORY : RUN_OVER_BUDGET);
}

/* To ask where rounding would save work. */
static inline bool may_round(odds_engine *engine) {
    engine->could_round = true;
    return engine->aim == AIM_BOUNDS;
}

/* For work that no rounding would lessen: it may have what was kept for bounds. */
static inline void use_reserve(odds_engine *engine) {
    if (!engine->could_round) {
        engine->work_limit += engine->reserve;
        engine->reserve = 0;
    }
}

void *engine_array(odds_engine *engine, size_t count, size_t size); /* Lasts until engine_forget. */
void engine_cut(odds_engine *engine, cut_kind kind);

scratch *borrow(odds_engine *engine, size_t words);

/* The words that one of these takes in borrowed space. */
#define WORDS_FOR(type) ((sizeof(type) + sizeof(word) - 1) / sizeof(word))

/* Also gives back all that was borrowed after it. Accepts NULL. */
static inline void give_back(odds_engine *engine, const scratch *space) {
    engine->borrowed = space ? space->position : engine->borrowed;
}

/* What is worked out at one depth of unrolling, or only on trial, does not hold elsewhere. This goes in its key. */
static inline word memo_world(const odds_engine *engine, word overlay) {
    return (word)(2 * engine->unrolled + engine->probing) << 32 | overlay;
}

const void *memo_find(const memo *known, const word *key, size_t length);
/* Gives the value, or NULL if that is NULL or it cannot be kept. */
const void *memo_keep(odds_engine *engine, memo *known, const word *key, size_t length, const void *value);

void engine_begin(odds_engine *engine, uint64_t work_limit); /* Starts a question about the world as it stands. */
void engine_allow(odds_engine *engine, uint64_t work_limit);
void engine_new_world(odds_engine *engine); /* The world has changed beneath the engine. */
void engine_recover(odds_engine *engine);   /* After a failure. */
void engine_forget(odds_engine *engine);
void engine_release(odds_engine *engine);

#endif
