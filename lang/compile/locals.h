/* A rule's locals, and the closures that they are passed to. */
#ifndef MUSTER_COMPILE_LOCALS_H
#define MUSTER_COMPILE_LOCALS_H

#include "lang/compile/compiler.h"

/* Whether it changes the game or a pile, or makes a choice: itself, or for the second, with all that is beneath it. */
bool is_effect(const model_expr *expr);
bool has_effects(const model_expr *expr);

void place_locals(compiler *c);

typedef struct {
    size_t local;
    int32_t place; /* The one that it had outside. */
    bool passed;   /* Otherwise a LET within the closure sets it. */
} captured_local;

/* A closure is a function that is passed the locals that it reads, which are left on the operand stack. */
typedef struct {
    int32_t function;
    function_state outside;
    LIST(captured_local) locals;
    size_t passed;
    bool uses_self;
} closure;

void closure_capture(compiler *c, closure *made, const model_expr *expr);
void closure_capture_block(compiler *c, closure *made, const model_block *block);
void open_closure(compiler *c, closure *made, size_t own_parameters);
void close_closure(compiler *c, closure *made, const char *name);
void drop_closure(compiler *c, closure *made);

#endif
