/* The rules as a Markov decision process, or with two sides a simple stochastic game: a graph of positions, at each of
 * which the dice or one of the players picks the next. What the parts of best play share.
 *
 * Each ending pays from 0 to 1, and never ending pays 0. A position's value is what it pays on average when MAX plays
 * for the most and MIN for the least. (A game with rewards pays otherwise: see rewards.h.)
 *
 * It has the engine's budget, and fails as that does. Its dice are worked out by the inner engine. */
#ifndef MUSTER_ODDS_DECISION_PROCESS_H
#define MUSTER_ODDS_DECISION_PROCESS_H

#include "interp/odds/decision/best.h"
#include "interp/odds/engine.h"
#include "lang/bytecode/liveness.h"

typedef enum { NODE_END, NODE_CHANCE, NODE_REWARD, NODE_MAX, NODE_MIN } node_kind;

/* The first nodes. The first two are endings with no outcome: one for play that never ends, and one for all that was
 * not explored, which may pay anything. */
enum { NODE_NEVER, NODE_UNKNOWN, NODE_START };

typedef struct {
    node_kind kind;
    int32_t about;  /* A place in `endings`, `throws`, `rewards` or `offers`; or -1 for the first two nodes. */
    uint32_t first; /* Its first edge. They go on up to the next node's. */
} node;

typedef struct {
    int32_t position;
    word value;
    mpq_t *pays;
} ending;

/* The ways in which some dice can fall, which are the edges of a chance node. */
typedef struct {
    size_t count, listed; /* If fewer are listed, the last edge leads to `rest`. */
    int32_t rest;
    mpq_t *chances;
    double *shares; /* The chances, rounded down. */
    word *rows;     /* See throws.h. */
} throw_table;

/* The edges of a decision node are the allowed answers, in their order. */
typedef struct {
    word choice, allowed, usual; /* A place in program.choices; a roll; a place in that. */
} offer;

/* A strongly connected component: positions that can all lead to one another. Those that are led to come first. */
typedef struct {
    const int32_t *members;
    size_t count;
    bool cyclic;
} component;

typedef struct {
    mpq_t *items;
    size_t count;
} fractions;

typedef struct {
    double low, high;
} interval;

typedef struct process {
    odds_engine *engine;
    machine *vm;
    const program *code;
    const choice_aim *aims;
    model_type type;    /* Of the outcome. */
    mpq_t *span;        /* The outcome that pays 0, and how much more is that which pays 1. */
    bool reversed;      /* The endings pay for being low, so the choices for the worst are MAX's. */
    bool takes_rewards; /* Totals that decide nothing are taken out of the positions. */

    size_t bytes, charged; /* Besides those of its lists and its arena; and all that the engine has been told of. */
    arena memory;
    LIST(fractions) numbers; /* All that need clearing. */

    interner positions, worlds, offers; /* A position's number is its node's. */
    LIST(node) nodes;                   /* With one more at the end, for its `first`. */
    LIST(int32_t) edges;
    LIST(ending) endings;
    LIST(throw_table) throws;
    LIST(word) rewards;     /* What a node with one edge adds to the outcome. */
    bool incomplete;        /* Something leads to NODE_UNKNOWN. */
    bool is_explored;       /* Every position has been gone on from. */
    span unlimited, costly; /* For messages: dice whose total has no limit, and dice that ran through the budget. */

    LIST(component) components;
    size_t cyclic_count;
    int32_t *component_of;

    /* By node. */
    interval *bounds;
    mpq_t *exact;  /* NULL unless the values are known exactly. */
    int32_t *pick; /* The strategy: which of a decision's edges is taken. */
    bool *marked;
} process;

void process_begin(process *game, odds_engine *engine, model_type type);
void process_free(process *game);                 /* Leaves it zeroed. */
void process_charge(process *game, size_t bytes); /* Tells the engine of these, and of how its lists have grown. */
void process_discharge(process *game);            /* It may then outlast the engine. */
void *process_array(process *game, size_t count, size_t size); /* Zeroed, or NULL after a failure. */
mpq_t *process_fractions(process *game, size_t count);         /* Likewise. */
bool process_find_components(process *game);                   /* Also makes room for `marked`. */

static inline bool process_ok(const process *game) {
    return engine_ok(game->engine);
}

static inline bool process_has(process *game, bool memory) {
    return allocated(game->engine, memory) && process_ok(game);
}

static inline size_t node_count(const process *game) {
    return game->nodes.count - 1;
}

static inline const int32_t *edges_of(const process *game, int32_t at, size_t *count) {
    *count = game->nodes.items[at + 1].first - game->nodes.items[at].first;
    return game->edges.items + game->nodes.items[at].first;
}

static inline bool is_decision(const process *game, int32_t at) {
    return game->nodes.items[at].kind >= NODE_MAX;
}

/* Those that play can follow under the strategy. */
static inline const int32_t *edges_taken(const process *game, int32_t at, size_t *count) {
    const int32_t *edges = edges_of(game, at, count);
    *count = is_decision(game, at) ? 1 : *count;
    return is_decision(game, at) ? edges + game->pick[at] : edges;
}

static inline const throw_table *throw_of(const process *game, int32_t at) {
    return &game->throws.items[game->nodes.items[at].about];
}

/* What the node pays MAX. */
static inline word reward_of(const process *game, int32_t at) {
    const node *about = &game->nodes.items[at];
    return about->kind != NODE_REWARD ? 0 : game->rewards.items[about->about] * (game->reversed ? -1 : 1);
}

static inline const offer *offer_of(const process *game, int32_t at) {
    return intern_key(&game->offers, game->nodes.items[at].about);
}

#endif
