/* What the engine works out once about a function. */
#ifndef MUSTER_ODDS_FLOW_PLAN_H
#define MUSTER_ODDS_FLOW_PLAN_H

#include "interp/odds/engine.h"
#include "interp/odds/flow/symbolic.h"
#include "lang/bytecode/liveness.h"

enum { NO_REGISTER = -1 };

typedef struct {
    const int32_t *items;
    size_t count;
} register_list;

typedef enum {
    ROLE_PLAIN,   /* The machine can do it, when its operands are known. */
    ROLE_CHANCY,  /* A throw, a fold, or a call that changes nothing. */
    ROLE_WORLD,   /* It reads or writes cells, and its operands must be known. */
    ROLE_CHANGER, /* A call that changes the world. */
    ROLE_CONTROL,
    ROLE_SILENT /* It is only for a listener. */
} instruction_role;

typedef struct {
    instruction_role role;
    int32_t writes;      /* A register, or -1. */
    register_list reads; /* Each mention, in order. */
    register_list live;  /* Found when first wanted. */
    bool merges, in_loop, reads_world;
    bool is_calculation;       /* Neither it nor a function that it runs throws, asks for odds or changes the world. */
    int32_t pass_end;          /* If the body of a counted loop starts here, its REPEAT. */
    struct counted_loop *loop; /* See counted.h. */
    struct stretch_notes *stretch;        /* See dice/terms/stretch.c. */
    bool resists_terms;                   /* It heads a loop that they could not express. */
    bool merges_cards, tells_cards_apart; /* Whichever its first pile showed: see dice/terms/alike.h. */
    uint32_t hits, misses;                /* How often its work on groups had been done before. */
} instruction_plan;

struct plan {
    const function *body;
    int32_t index;
    liveness live;
    instruction_plan *steps; /* And one past the last. */
    int32_t last_chancy;
    bool splits_groups; /* A branch has kept parts of a group, so weights may have factors to lose. */
};

/* An instruction about to be carried out. */
typedef struct {
    plan *map;
    int32_t at;
    word *registers;
} cursor;

plan *plan_of(odds_engine *engine, int32_t function_index);
register_list plan_find_live(odds_engine *engine, plan *map, int32_t at);

static inline register_list plan_live(odds_engine *engine, plan *map, int32_t at) {
    return map->steps[at].live.items ? map->steps[at].live : plan_find_live(engine, map, at);
}

static inline const instruction *instruction_at(const cursor *now) {
    return &now->map->body->code[now->at];
}

static inline word operand_at(const odds_engine *engine, const cursor *now, int32_t operand) {
    return operand_value(engine->code, now->registers, operand);
}

/* Where a jump goes, when its operand is known. */
static inline int32_t branch_target(const program *code, const cursor *now) {
    return jump_target(code, instruction_at(now), now->at, now->registers);
}

/* Whether no register that the instruction reads holds a symbolic word. */
static inline bool operands_known(const cursor *now) {
    register_list reads = now->map->steps[now->at].reads;
    size_t i = 0;
    while (i < reads.count && is_known(now->registers[reads.items[i]])) {
        i++;
    }
    return i == reads.count;
}

/* The register's position in the list, or the list's count if it is not there. */
static inline size_t register_position(register_list list, int32_t reg) {
    size_t i = 0;
    while (i < list.count && list.items[i] != reg) {
        i++;
    }
    return i;
}

/* Names an instruction, among those of all functions. */
static inline word instruction_label(const plan *map, int32_t at) {
    return (word)map->index << 32 | at;
}

/* Whether what a register holds now is still wanted after this instruction. */
static inline bool outlives(const cursor *now, int32_t reg) {
    return reg != now->map->steps[now->at].writes && is_live(&now->map->live, now->at + 1, reg);
}

size_t mentions(const cursor *now, int32_t reg);

/* What the instructions from `first` up to `end` do with a register. The middle three make it an accumulator: they only
 * add to it, or keep the least or the greatest in it, and never look at it. */
typedef enum { USE_NONE, USE_ADDED, USE_LEAST, USE_GREATEST, USE_ANY } register_use;
register_use register_use_in(plan *map, int32_t first, int32_t end, int32_t reg);

static inline bool is_last_use(const cursor *now, int32_t reg) {
    return !outlives(now, reg) && mentions(now, reg) == 1;
}

/* Borrows the values of a LIST operand. */
scratch *arguments_at(odds_engine *engine, const cursor *now, int32_t list);

#endif
