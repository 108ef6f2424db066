/* What a player can set by typing `name=value`: parameters, a unit's fields, the game's fields and options. */
#ifndef MUSTER_VM_INPUTS_H
#define MUSTER_VM_INPUTS_H

#include "lang/base/unicode.h"
#include "lang/bytecode/program.h"

typedef struct input {
    const char *name, *label;
    model_type type;
    const model_field *field; /* In the version that holds for the kind. NULL for a parameter. */
    size_t parameter;
    const struct input *holder; /* Of `foe.skill`, the input `foe`, whose unit has the field. Otherwise NULL. */
} input;

typedef LIST(input) input_list;

typedef struct {
    input what;
    word value;
} given_input;

/* These add to a list in `memory`, and are false when it runs out. The first input of a name hides the others. */
bool inputs_add_parameters(arena *memory, const model_rule *rule, input_list *out);
bool inputs_add_fields(arena *memory, const model *rules, const model_kind *kind, input_list *out); /* NULL: game */

/* The rule's parameters, the fields of `kind` (which may be NULL), and the game's. */
bool inputs_add_own(arena *memory, const model *rules, const model_rule *rule, const model_kind *kind, input_list *out);

/* Adds `foe.skill` and the like, for each input in the list that holds a unit. */
bool inputs_add_held(arena *memory, input_list *out);

/* All that a question about `rule` accepts: its own inputs, and the fields of the units that they hold. */
bool inputs_of_question(arena *memory, const model *rules, const model_rule *rule, const model_kind *kind,
                        input_list *out);

/* Those of them that can change its answer, but for the fields of held units. */
bool inputs_read(arena *memory, const program *code, const model_rule *rule, const model_kind *kind, input_list *out);

/* Those that cannot, but that its `after` and `result` blocks read. */
bool inputs_of_action(arena *memory, const program *code, const model_rule *rule, const model_kind *kind,
                      input_list *out);

/* Finds an input by its name or label, as a player types it. `whose` ends the message `there is no "x" ...`,
 * such as `in the check "morale"`. Without `found` it says nothing. NULL if there is none, or memory ran out. */
const input *input_find(const input_list *offered, const char *typed, size_t length, const char *whose,
                        problems *found);

/* Reads one value of the input's type, within its range. NULL is a bare name, which sets a flag. */
status input_parse(const value_reader *reader, const input *what, const char *typed, word *out);

/* Reads `name=value` or `name`. */
status input_parse_word(const value_reader *reader, const input_list *offered, const char *typed, const char *whose,
                        given_input *out);

#endif
