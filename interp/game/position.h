/* A game as it stands: in a machine to be played, and as records to be saved. Throughout, unit 0 is the game itself. */
#ifndef MUSTER_GAME_POSITION_H
#define MUSTER_GAME_POSITION_H

#include "interp/game/saved/rulebook.h"
#include "interp/odds/odds.h"
#include "interp/vm/setup.h"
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

static inline word unit_count(const position *now) {
    return now->vm->state.cells.items[GAME_UNIT_COUNT];
}

static inline size_t cell_of(const position *now, word unit, int32_t slot_index) {
    return unit ? world_cell(&now->vm->state, unit, slot_index) : (size_t)slot_index;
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
status position_save(position *now); /* Writes every record afresh. */

/* ---- load.c ---- */

/* Takes the records, whatever happens. `known` is their rules if those are already compiled, or NULL. */
status position_open(record_store *records, rulebook *known, const char *game_name, problems *found, position **out);

/* ---- names.c ---- */

bool index_name(position *now, word unit); /* After it is named. False when memory runs out. */
status unit_called(const position *now, const char *name, word *out); /* 0 if none has just this name. */

/* The units whose names start so, up to `most` of them. One that has just this name is the only match. */
status units_starting(const position *now, const char *start, word *matches, size_t most, size_t *count);

status find_unit(const position *now, const char *start, problems *found, word *out);
suggestion nearest_unit(const position *now, const char *typed);

/* Gives a name with single spaces, or says why it cannot be one. */
status tidy_name(arena *memory, const char *typed, span where, problems *found, const char **out);
void put_typed(buffer *out, const char *name); /* In quotes, if a command would need them. */

#endif
