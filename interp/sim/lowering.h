/* What the parts of lower_program share. Once memory has run out, all of it goes on doing nothing. */
#ifndef MUSTER_SIM_LOWERING_H
#define MUSTER_SIM_LOWERING_H

#include "interp/sim/lowered.h"

enum { NO_FOLD = -1 };

typedef struct {
    machine *vm;
    const program *code;
    lowered_program *out;
    arena *memory;
    bool shortcuts;
    region_rules rules;
    int32_t *routine_of; /* By function: its routine plus one, or 0. */
    int32_t routine;     /* The one that is being lowered. */
} lowering;

/* One copy of a function: a routine, or the body of a fold within one. */
typedef struct {
    lowering *all;
    int32_t function_index;
    const function *body;
    int32_t base;
    int32_t fold, depth; /* The fold that takes what it returns, and how many it lies within. */
    liveness live;
    bool *is_target; /* By instruction. One that is cannot be fused with the one before it. */
    int32_t *op_at;
    LIST(int32_t) jumps; /* Ops whose `d` is still an instruction. */
    int32_t at;
} instance;

/* lower.c */
void add_op(instance *within, lowered_code code, int32_t a, int32_t b, int32_t c, int32_t d);
int32_t next_op(const lowering *all);
int32_t new_registers(lowering *all, int32_t count);
int32_t constant_place(lowering *all, word value); /* Each new constant is one place lower than the last. */
int32_t operand_place(instance *within, int32_t operand);
int32_t list_of_operands(instance *within, const int32_t *operands, int32_t count);
int32_t routine_for(lowering *all, int32_t function_index, bool is_fold_body);
void lower_body(instance *within, bool is_fold_body);
void add_return(instance *within, int32_t value);

/* The instruction after the present one, if the two may be fused; otherwise NULL. */
const instruction *fusable_next(const instance *within, int32_t *at);

/* lower_instruction.c. It may move `at` on, over an instruction that it fuses. */
void lower_instruction(instance *within);

/* lower_fold.c. `thrown` is the THROW whose dice only this fold reads, or NULL. */
void lower_fold(instance *within, int32_t fold_at, const instruction *thrown);

#endif
