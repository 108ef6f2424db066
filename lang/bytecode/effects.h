/* What follows from who calls whom: effects, recursion and tail calls. */
#ifndef MUSTER_BYTECODE_EFFECTS_H
#define MUSTER_BYTECODE_EFFECTS_H

#include "lang/bytecode/program.h"

bool find_effects(program *code); /* Also makes tail calls, and finds the slots that are `only_kept`. */

unsigned effects_of_instruction(const program *code, const instruction *op); /* With those of what it runs. */

/* Puts the operands that it reads when nobody listens in `room`, which holds OPERAND_COUNT; or gives its list. */
const int32_t *operands_read(const program *code, const instruction *op, int32_t *room, int32_t *count);
bool instruction_reads(const program *code, const instruction *op, int32_t reg);

static inline bool instruction_writes(const instruction *op, int32_t reg) {
    return instruction_form_of(op->op)->operands[0] == OPERAND_WRITE && op->a == reg;
}

/* The next instruction in order, passing over what only a listener needs unless there is one. */
static inline int32_t next_run(const function *body, int32_t at, bool listening) {
    return !listening && body->code[at].op == OP_JUMP_IF_QUIET ? body->code[at].b : at + 1;
}

static inline bool runs_a_function(const instruction *step) {
    return instruction_form_of(step->op)->operands[1] == OPERAND_FUNCTION;
}

#endif
