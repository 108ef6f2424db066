/* An input as a front end needs it in order to draw a control: its label, what it allows and what it holds. */
#ifndef MUSTER_GAME_INPUT_VIEW_H
#define MUSTER_GAME_INPUT_VIEW_H

#include "interp/vm/setup.h"

typedef struct {
    const char *name, *label; /* As it is typed, and as it is read. */
    word copies;              /* Of a card, how many can come up. Otherwise 0. */
} offered_value;

typedef LIST(offered_value) offered_list;

typedef struct {
    const char *unit; /* Whose it is, in a checklist. NULL for the game's. */
    const char *name, *label;
    type_tag type;
    offered_value value;    /* It has no name if there is none. */
    const char *low, *high; /* NULL without a range. */
    offered_list allowed;   /* A flag's or a scale's values, a pile's cards, or the kinds of unit that will do. */
} input_view;

/* What these make lies in `memory`, whose `failed` says whether it ran out. `value` may be NULL. */
input_view view_input(arena *memory, const machine *vm, const input *what, const word *value);
offered_value view_value(arena *memory, const machine *vm, model_type type, word value);
offered_value view_face(arena *memory, const machine *vm, model_type type, word face);
const char *view_unit(arena *memory, const machine *vm, word unit); /* NULL for 0. */

void put_value_as(const machine *vm, model_type type, word value, value_style style, buffer *out); /* Units by name. */

static inline input input_of_field(const model_field *field) {
    return (input){.name = field->name, .label = field->label, .type = field->type, .field = field};
}

#endif
