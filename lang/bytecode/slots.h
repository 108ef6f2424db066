/* A game is only words: the game's slots, and the same slots for each unit, whatever its kind. */
#ifndef MUSTER_BYTECODE_SLOTS_H
#define MUSTER_BYTECODE_SLOTS_H

#include "lang/model/model.h"

/* The machine keeps these slots, which come first. */
enum { GAME_UNIT_COUNT, GAME_HELD, GAME_BUILT_IN };
enum {
    UNIT_KIND, /* Its index plus one. A unit that has been removed has 0. */
    UNIT_PARENT,
    UNIT_FIRST_CHILD, /* Subordinates are linked in roster order. */
    UNIT_NEXT_SIBLING,
    UNIT_HEIGHT, /* The levels beneath it. */
    UNIT_BUILT_IN
};

/* A unit has a mark while any slot with that mark is not 0, and the machine finds such units without a search:
 * DIRTY in roster order, and the others by height first. An unknown cell counts too, so the bytecode LOADs the slot
 * that MARKED_SLOT names, branches on it, and clears it inside that branch. */
typedef enum {
    MARK_NONE,
    MARK_DUE,
    MARK_URGENT, /* Due `now`. */
    MARK_DIRTY,  /* Something has changed that a `when` of its own reads. */
    MARK_COUNT
} mark;

typedef enum {
    SLOT_BUILT_IN,
    SLOT_FIELD,
    SLOT_GIVEN,       /* Whether a derived field has been given a value. */
    SLOT_GIVEN_VALUE, /* That value. */
    SLOT_DUE,         /* Whether `check` is due. */
    SLOT_REASON,      /* Whether `label` is a reason why. */
    SLOT_ONCE,        /* Whether the trigger has fired in this battle. */
    SLOT_WHEN,        /* The last value of its condition. */
    SLOT_TIMER,       /* The ends of turns until `field` goes back to its default, or 0. */
    SLOT_PASSING      /* 0 between a player's commands, and so never saved. */
} slot_role;

typedef struct {
    slot_role role;
    mark marks;
    const char *key; /* Names the slot in a saved game: made from the rules' own names, so it survives amendment. */
    const model_field *field;
    const model_rule *check;
    const char *label;
    bool only_kept; /* No code reads it but `say`, so exact odds and simulation need not store it. */
} slot;

typedef struct {
    LIST(slot) game, unit;
} world_layout;

/* By slot, the fields that some rule reads but one question cannot. Both are NULL if there are none. */
typedef struct {
    const bool *game, *unit;
} spare_slots;

#endif
