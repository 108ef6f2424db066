/* What follows from who calls whom: effects, recursion and tail calls. */
#ifndef MUSTER_BYTECODE_EFFECTS_H
#define MUSTER_BYTECODE_EFFECTS_H

#include "lang/bytecode/program.h"

bool find_effects(program *code); /* Also makes tail calls, and finds the slots that are `only_kept`. */

/* The next instruction in order, passing over what only a listener needs unless there is one. */
static inline int32_t next_run(const function *body, int32_t at, bool listening) {
    return !listening && body->code[at].op == OP_JUMP_IF_QUIET ? body->code[at].b : at + 1;
}

static inline bool runs_a_function(const instruction *step) {
    return instruction_form_of(step->op)->operands[1] == OPERAND_FUNCTION;
}

#endif
