/* The functions by which a program is entered. Each is a place in program.functions, or NO_FUNCTION.
 * Where one takes a `unit`, that is always its first argument, and is 0 for the game. */
#ifndef MUSTER_BYTECODE_ENTRIES_H
#define MUSTER_BYTECODE_ENTRIES_H

#include <stdint.h>

enum { NO_FUNCTION = -1, NO_SLOT = -1 };

/* The caller picks the version of a rule that the unit has, and keeps its arguments within their ranges. */
typedef struct {
    /* (self if it has an owner, parameters): the rule alone. It never gives a roll, but the roll's total or face.
     * An example sets up the game itself, in a world of zeros. A scenario's caller sets it up. */
    int32_t call;
    int32_t roll;  /* (unit, parameters): `after` and `result` too, but no further check. Gives what was rolled. */
    int32_t take;  /* (unit, parameters): all of it, due or not, and what is then due `now`. Notes give the outcome. */
    int32_t raise; /* (unit, parameters): an event, its `after` blocks and triggers, and what is then due `now`. */
} rule_entries;

typedef struct {
    int32_t slot;  /* The unit's or the game's. Of a derived field, the value that it was given. */
    int32_t given; /* Of a derived field, the slot that says whether it was given one. */
    int32_t timer; /* The slot that counts its turns, if some rule sets it `for` so many. */
    int32_t get;   /* (self if it has an owner), only for a derived field. Any other is read from its slot. */
    int32_t set;   /* (unit, value): checks the range, stores it, and marks its watchers dirty. Then `after_edit`. */
    int32_t reset; /* (unit): sets it to its default. Only where that is a rule, and not a constant. */
} field_entries;

/* To make a unit: `create`; `set` each field that is given; `reset` each other one in kind->setup that has that entry,
 * in order; then `settle`, once for any number of units. The game is the same, with `start` and model.game_setup. */
typedef struct {
    rule_entries *rules;    /* By rule index. */
    field_entries *fields;  /* By field index. Each version of a field has its own `get` and `reset`. */
    int32_t *create;        /* By kind index: gives a new unit, with the defaults that are constants. */
    int32_t start;          /* The game's defaults that are constants, in a world of zeros. */
    int32_t settle;         /* Polls the `when` conditions that are dirty, and fires nothing. */
    int32_t after_edit;     /* After a player's edit: fires `when` triggers, and takes what is then due `now`. */
    int32_t mark_all_dirty; /* For after cells were written directly, as when a unit is removed. Then `after_edit`. */
    int32_t resolve, end_turn, end_battle;
    int32_t finish; /* After each of a player's commands: ends the turn, if an event has asked for that. */
} entry_points;

#endif
