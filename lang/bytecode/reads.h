/* The slots, fields and rules that a function can reach, itself or through what it calls. */
#ifndef MUSTER_BYTECODE_READS_H
#define MUSTER_BYTECODE_READS_H

#include "lang/bytecode/program.h"

/* By function, whether it can be run; and by slot, whether it can be read. */
typedef struct {
    bool *functions, *game, *unit;
} reachable;

bool program_reach(const program *code, int32_t function_index, bool listening, arena *memory, reachable *out);

/* Sets read[field->index], for each `first` field that the function or anything that it calls can read. With
 * `listening`, what only `say` reads counts too. False when memory runs out. */
bool program_fields_read(const program *code, int32_t function_index, bool listening, bool *read);

/* The same for rules[rule->index], and each rule that it can run when nobody listens. */
bool program_rules_reached(const program *code, int32_t function_index, bool *rules);

/* `given` may be NO_FUNCTION. False if memory runs out. */
bool program_spare_slots(const program *code, int32_t question, int32_t given, arena *memory, spare_slots *out);

bool find_only_kept(program *code, arena *memory); /* Marks those slots. False when memory runs out. */

#endif
