/* Finds the regions of a function that might be replaced by one draw: runs of instructions with one way in, which
 * throw dice and change only registers. Liveness says which registers go in (the key) and which come out. In
 * `hits = count(d in (ours)d6 where d = 6)`, the key is `ours`, and `hits` comes out. */
#ifndef MUSTER_SIM_REGIONS_H
#define MUSTER_SIM_REGIONS_H

#include "lang/bytecode/effects.h"
#include "lang/bytecode/liveness.h"

enum { MOST_KEY_WORDS = 8, MOST_CHANGED_WORDS = 16 };

typedef enum { REGION_STRAIGHT, REGION_PASS, REGION_BODY } region_shape; /* Of a loop; of a fold. */

/* It throws dice, and changes nothing but registers. How it ends depends only on those of its key. */
typedef struct {
    int32_t function_index, from, to;
    region_shape shape;
    int32_t key_count, changed_count;
    int32_t key[MOST_KEY_WORDS], changed[MOST_CHANGED_WORDS];
    word most[MOST_KEY_WORDS]; /* Any higher value in the key comes to the same. */
} region;

static inline word region_key(const region *part, const word *registers, int32_t i) {
    word value = registers[part->key[i]];
    return value < part->most[i] ? value : part->most[i];
}

typedef LIST(region) region_list;

/* What must stay simulated: the rule that was asked about, and any rule to which it leaves all its dice. */
typedef struct {
    const program *code;
    bool *asked; /* By function. */
    bool asked_recurs;
    bool world_changes;
} region_rules;

/* These are false when memory runs out. */
bool region_rules_make(arena *memory, const program *code, int32_t asked, region_rules *out);

/* In order of where they begin, and of two that begin together, the longer first. */
bool regions_find(arena *memory, const region_rules *rules, int32_t function_index, const liveness *live,
                  bool is_fold_body, region_list *out);

/* The next instruction from `at` on that does anything when nobody listens. */
int32_t next_quiet(const function *body, int32_t at);

#endif
