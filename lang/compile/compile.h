/* From a model to its program, and what can be learnt from a program. */
#ifndef MUSTER_COMPILE_COMPILE_H
#define MUSTER_COMPILE_COMPILE_H

#include "lang/base/problems.h"
#include "lang/bytecode/program.h"

typedef enum { WITHOUT_EXAMPLES, WITH_EXAMPLES } compile_scope;

/* On STATUS_DONE the caller owns *out. Otherwise memory ran out, and *out is NULL. It adds constants to
 * `rules->values`, so a model is compiled before any machine runs on it. */
status compile(model *rules, compile_scope scope, program **out);
void program_free(program *code); /* Accepts NULL. */

/* Sets read[field->index], for each `first` field that the function or anything that it calls can read. With
 * `listening`, what only `say` reads counts too. False when memory runs out. */
bool program_fields_read(const program *code, int32_t function_index, bool listening, bool *read);

/* The same for reached[rule->index], and each rule that it can run when nobody listens. */
bool program_rules_reached(const program *code, int32_t function_index, bool *reached);

/* `given` may be NO_FUNCTION. False if memory runs out. */
bool program_spare_slots(const program *code, int32_t question, int32_t given, arena *memory, spare_slots *out);

/* False if the program breaks a rule of instructions.h or program.h, which it writes in `why`. */
bool program_verify(const program *code, buffer *why);

void function_disassemble(const program *code, int32_t index, buffer *out);
void program_disassemble(const program *code, buffer *out);

#endif
