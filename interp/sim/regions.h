/* Finds the stretches of a function that might be replaced by one draw. */
#ifndef MUSTER_SIM_REGIONS_H
#define MUSTER_SIM_REGIONS_H

#include "lang/bytecode/liveness.h"

enum { MOST_KEY_WORDS = 8, MOST_CHANGED_WORDS = 16 };

typedef enum { STRETCH_STRAIGHT, STRETCH_PASS, STRETCH_BODY } stretch_shape; /* Of a loop; of a fold. */

/* It throws dice, and changes nothing but registers. How it ends depends only on those of its key. */
typedef struct {
    int32_t function_index, from, to;
    stretch_shape shape;
    int32_t key_count, changed_count;
    int32_t key[MOST_KEY_WORDS], changed[MOST_CHANGED_WORDS];
    word most[MOST_KEY_WORDS]; /* Any higher value in the key comes to the same. */
} stretch;

static inline word stretch_key(const stretch *part, const word *registers, int32_t i) {
    word value = registers[part->key[i]];
    return value < part->most[i] ? value : part->most[i];
}

typedef LIST(stretch) stretch_list;

/* What must stay simulated: the rule that was asked about, and any rule to which it leaves all its dice. */
typedef struct {
    const program *code;
    bool *asked; /* By function. */
    bool asked_recurs;
    bool world_changes;
} stretch_rules;

/* These are false when memory runs out. */
bool stretch_rules_make(arena *memory, const program *code, int32_t asked, stretch_rules *out);

/* In order of where they begin, and of two that begin together, the longer first. */
bool stretches_find(arena *memory, const stretch_rules *rules, int32_t function_index, const liveness *live,
                    bool is_fold_body, stretch_list *out);

/* The next instruction from `at` on that does anything when nobody listens. */
int32_t next_quiet(const function *body, int32_t at);

static inline bool instruction_writes(const instruction *op, int32_t reg) {
    return instruction_form_of(op->op)->operands[0] == OPERAND_WRITE && op->a == reg;
}

#endif
