/* Looking at a position, without changing it. */
#ifndef MUSTER_GAME_ARMY_H
#define MUSTER_GAME_ARMY_H

#include "interp/game/position.h"

typedef struct {
    word unit, height;
    const model_rule *check;
} due_check;

typedef LIST(due_check) due_list;

status list_due_of(arena *memory, const position *now, word unit, due_list *out);
status list_due(arena *memory, const position *now, due_list *out); /* In the order in which they would be taken. */

/* Each reason for a due check in turn, and then NULL. *place starts at 0. */
const char *next_reason(const position *now, due_check due, size_t *place);

/* Whether a `before` block calls it off whatever happens, so that its triggers serve only to run that block. */
bool is_always_cancelled(const model_rule *check);

/* Whether a unit of `kind` takes this check, and does not only consult it: it has triggers, or results that act. */
bool is_for_players(const model *rules, const model_rule *check, const model_kind *kind);

status try_function(machine *vm, int32_t entry, word unit, word *out); /* Of a unit. It ends as field_now does. */

/* The value of any field but `subordinates`. STATUS_FAULT, with no problem added, if it cannot be worked out. */
status field_now(position *now, word unit, const model_field *field, word *out);

typedef LIST(const char *) text_list;

/* Adds the label of each `require` of the unit, or of the game with 0, that does not hold or cannot be worked out. */
status list_broken(arena *memory, machine *vm, word unit, text_list *out);

/* The label of the value in its field called `side`, or in that of the nearest unit above it; or "". */
const char *side_of(const position *now, word unit);

bool unit_is_under(const machine *vm, word unit, word top); /* At any remove. */

static inline const field_list *fields_of(const position *now, word unit) {
    return unit ? &kind_of(now, unit)->fields : &now->book->rules->game_fields;
}

void put_field_value(const position *now, model_type type, word value, buffer *out); /* As a player would type it. */

/* Walks the army from the top, each unit before its subordinates: start from 0, and 0 is the end. */
word next_in_army(const position *now, word unit, size_t *depth);

#endif
