/* Writing instructions, registers, constants and labels. */
#ifndef MUSTER_COMPILE_EMIT_H
#define MUSTER_COMPILE_EMIT_H

#include "lang/compile/compiler.h"

function_state open_function(compiler *c, const model_rule *rule,
                             size_t parameter_count); /* Gives the one outside it. */
void close_function(compiler *c, int32_t index, const char *name, function_state outside);
void emit_instruction(compiler *c, instruction made);
int32_t new_register(compiler *c);
bool names_registers(const compiler *c);
void name_register(compiler *c, int32_t reg, const char *name, model_type type, bool is_variable);
int32_t constant(compiler *c, word value);
word constant_value(const compiler *c, int32_t operand);
int32_t text_constant(compiler *c, const char *text);
void emit_move(compiler *c, int32_t to, int32_t from);
int32_t copy_of(compiler *c, int32_t from);
int32_t emit_operation(compiler *c, opcode op, int32_t to, int32_t left,
                       int32_t right);                                /* May give a constant instead. */
int32_t emit_load(compiler *c, int32_t to, int32_t unit, int32_t at); /* `unit` may be THE_GAME. */
int32_t emit_load_to_count(compiler *c, int32_t unit,
                           int32_t at); /* What it gives is only added to, and stored back. */
void emit_store(compiler *c, int32_t unit, int32_t at, int32_t value);
void emit_return(compiler *c, int32_t value);
int32_t add_note(compiler *c, note made);
void emit_note(compiler *c, note made, int32_t first, int32_t second);
int32_t add_failure(compiler *c, failure made);
void emit_failure_with(compiler *c, int32_t value, failure made); /* Its message shows the value. */
void emit_failure(compiler *c, const char *message);

label new_label(compiler *c);
void place_label(compiler *c, label here);
void emit_jump(compiler *c, label to);
void emit_jump_when(compiler *c, int32_t test, bool truth, label to, label join);
label open_if(compiler *c, int32_t test, bool truth); /* Place the label where the branch ends. */
label open_if_listening(compiler *c);                 /* The same, for what is done only when someone listens. */
label open_switch(compiler *c, int32_t test, size_t count, label *join); /* Gives the first of `count` labels. */
void open_arm(compiler *c, label first, size_t arm, label join);         /* Ends the one before. */

typedef struct {
    label head, end;
} loop_labels;

loop_labels open_while(compiler *c);
loop_labels open_counted(compiler *c);
void close_loop(compiler *c, loop_labels loop);

void push_operand(compiler *c, int32_t operand);
int32_t pop_list(compiler *c, size_t base); /* The operands pushed since there were `base`. */
int32_t emit_call_pushed(compiler *c, int32_t to, int32_t callee, size_t base);
int32_t emit_call(compiler *c, int32_t callee, size_t count, const int32_t *arguments);
void emit_run(compiler *c, function_sort what); /* Calls one that has no subject and no parameters. */

void add_arm(compiler *c, lookup_arm arm);
int32_t emit_lookup(compiler *c, int32_t to, int32_t key, lookup form); /* With the arms added since the last. */

#endif
