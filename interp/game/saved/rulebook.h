/* The rules that a game is played under, and the names by which its state is saved. */
#ifndef MUSTER_GAME_RULEBOOK_H
#define MUSTER_GAME_RULEBOOK_H

#include "interp/game/saved/record_store.h"
#include "interp/game/saved/tabbed_lines.h"
#include "interp/vm/inputs.h"
#include "lang/analysis/analyse.h"

/* Leaves the function unless a piece of work is done. */
#define PASS(work)                                                                                                     \
    do {                                                                                                               \
        status passed = (work);                                                                                        \
        if (passed != STATUS_DONE) {                                                                                   \
            return passed;                                                                                             \
        }                                                                                                              \
    } while (0)

#define NOWHERE ((span){0})

static inline status allocated(bool done) {
    return done ? STATUS_DONE : STATUS_NO_MEMORY;
}

typedef struct {
    const char *key; /* As a record has it. */
    int32_t slot;
    model_type type;
    const model_field *field; /* NULL for what triggers remember. */
    const model_rule *check;  /* The check that is due, or that has this reason. */
    const char *reason;
    bool is_watch;            /* What a `when` last saw. */
    const model_field *timed; /* The field whose timer it is. */
} saved_slot;

/* What is saved of the game, or of one kind of unit. */
typedef struct {
    LIST(saved_slot) slots; /* Fields, and then the rest. */
    size_t field_count;
    interner keys;           /* In the same order. */
    input_list inputs;       /* Its fields, as a player names them. */
    const model_field *side; /* A stored scale that is called so, or NULL. */
} saved_form;

typedef struct {
    arena memory;
    size_t users;
    const model *rules;
    const program *code;
    model *own_rules; /* NULL if they are borrowed. */
    program *own_code;
    saved_form **forms; /* The game's, and then each kind's, each made when first wanted. */
} rulebook;

status rulebook_borrow(const program *code, rulebook **out);
status rulebook_compile(const analysis_request *request, problems *found, rulebook **out);
void rulebook_release(rulebook *book); /* Accepts NULL. */

/* Each file of the rules is a record, bundled ones too, so that no later release can change a game's rules. */
bool rulebook_save(const rulebook *book, record_store *records);
status rulebook_open(const record_store *records, problems *found, rulebook **out);
bool same_rules(const record_store *a, const record_store *b);

/* vet.c: adds, as warnings, all that would be said of the player's own files if they were compiled afresh. */
status rulebook_vet(const rulebook *book, problems *found);

const saved_form *rulebook_form(rulebook *book, const model_kind *kind); /* NULL: the game. NULL without memory. */

#endif
