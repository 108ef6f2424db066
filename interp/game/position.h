/* A game as it stands: in a machine to be played, and as records to be saved. Throughout, unit 0 is the game itself. */
#ifndef MUSTER_GAME_POSITION_H
#define MUSTER_GAME_POSITION_H

#include "interp/game/saved/rulebook.h"
#include "interp/odds/odds.h"
#include "interp/vm/setup.h"
#include "lang/base/roll.h"
#include "lang/base/suggest.h"

typedef LIST(word) unit_list;

typedef struct {
    rulebook *book;
    machine *vm;
    odds_engine *odds;
    record_store records;
    bool under_way; /* This battle has begun. */

    interner names;    /* Folded. Names that have gone stay here, so a holder is checked before it is believed. */
    unit_list holders; /* Of each name. */
} position;

status position_new(rulebook *book, problems *found, position **out); /* Its world is all zeros. It shares the book. */
void position_free(position *now);                                    /* Accepts NULL. */
void position_release(position *now);                                 /* Frees all but its machine and its engine. */

static inline word unit_count(const position *now) {
    return now->vm->state.cells.items[GAME_UNIT_COUNT];
}

static inline size_t cell_of(const position *now, word unit, int32_t slot_index) {
    return unit ? world_cell(&now->vm->state, unit, slot_index) : (size_t)slot_index;
}

static inline word unit_of_cell(const position *now, size_t cell) {
    const world *state = &now->vm->state;
    return cell < state->game_size ? 0 : (word)((cell - state->game_size) / state->unit_size) + 1;
}

static inline word value_in(const position *now, word unit, int32_t slot_index) {
    return now->vm->state.cells.items[cell_of(now, unit, slot_index)];
}

static inline status put_value(position *now, word unit, int32_t slot_index, word value) {
    return allocated(world_write(&now->vm->state, cell_of(now, unit, slot_index), value));
}

static inline const model_kind *kind_of(const position *now, word unit) {
    return unit ? unit_kind(now->vm, unit) : NULL;
}

static inline bool is_removed(const position *now, word unit) {
    return unit && !value_in(now, unit, UNIT_KIND);
}

static inline const field_entries *entries_of(const position *now, const model_field *field) {
    return &now->book->code->entries.fields[field->index];
}

static inline word stored_value(const position *now, word unit, const model_field *field) {
    return value_in(now, unit, entries_of(now, field)->slot);
}

static inline const saved_form *form_of(const position *now, word unit) {
    return rulebook_form(now->book, kind_of(now, unit));
}

status run_entry(position *now, int32_t entry, const word *arguments); /* NO_FUNCTION does nothing. */

/* Links subordinates and works out heights from each unit's parent, in one pass. `rising` gets every unit, each before
 * its parent. If parents make a loop, *looped is the first unit on it, and otherwise 0. */
status link_army(position *now, unit_list *rising, word *looped);

/* ---- records.c ---- */

void write_record(const position *now, word unit, buffer *out);
record_name record_of(word unit);

/* What a unit's latest result said. It is the last line of its record. */
typedef struct {
    word battle, turn;
    const char *said;
} unit_orders;

void write_orders(const char *old_record, const unit_orders *latest, buffer *out); /* With NULL, the old ones. */
unit_orders orders_of(arena *memory, const position *now,
                      word unit); /* `said` is NULL if it has none in this battle. */

status position_save(position *now); /* Writes every record afresh. */

/* ---- load.c ---- */

/* Takes the records, whatever happens. `known` is their rules if those are already compiled, or NULL. */
status position_open(record_store *records, rulebook *known, const char *game_name, problems *found, position **out);

/* ---- carry_over.c ---- */

/* Empties the world of `to`, which may have other rules, and carries each stored value into it by name. It is a fault
 * if one would be lost. The game's fields in `given` override. `mid_battle` also carries what is due, what has fired,
 * and timers; otherwise what only waits to be used in the next battle takes the new rules' default. */
status carry_over(const position *from, position *to, const given_input *given, size_t count, bool mid_battle);

/* ---- names.c ---- */

bool index_name(position *now, word unit); /* After it is named. False when memory runs out. */
status unit_called(const position *now, const char *name, word *out); /* 0 if none has just this name. */

/* The units whose names start so, up to `most` of them. One that has just this name is the only match. Failing any, it
 * is a path, each step of which is the start of a name: "A Co/1 Pl". */
status units_starting(const position *now, const char *start, word *matches, size_t most, size_t *count);

const char *own_name(const position *now, word unit); /* "1 Platoon" for "A Company/1 Platoon" under A Company. */

status find_unit(const position *now, const char *start, problems *found, word *out);
suggestion nearest_unit(const position *now, const char *typed);

/* Gives a name with single spaces, or says why it cannot be one. */
status tidy_name(arena *memory, const char *typed, span where, problems *found, const char **out);
void put_typed(buffer *out, const char *name); /* In quotes, if a command would need them. */

#endif
