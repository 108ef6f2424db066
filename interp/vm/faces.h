/* Reads the faces of dice as a player types them. */
#ifndef MUSTER_VM_FACES_H
#define MUSTER_VM_FACES_H

#include "interp/vm/dice.h"

enum { D66_FACES = 6, D66_TENS = 10 };

/* One sort of die. */
typedef struct {
    const throw_form *form;
    word faces;  /* Unless the form has its own; or the pile that it is drawn from. */
    word *drawn; /* For each face of a deck, how many fewer are left than its die has; otherwise NULL. */
    const value_store *values;
} die_sort;

static inline bool faces_left(const typed_faces *typed) {
    return typed->used < typed->all.count;
}

bool faces_split(arena *memory, const char *line, typed_faces *out); /* False when memory runs out. */

/* Takes the next die from `typed`, which has a face left; or is false, and says why in `complaint`. */
bool faces_read(typed_faces *typed, const die_sort *die, word *out, buffer *complaint);

void dice_describe(const die_sort *die, word count, buffer *out); /* "2d6", "d10", "2 Average dice" */

#endif
