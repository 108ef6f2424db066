/* Where a machine's dice come from: first the faces that the player gave, then the player's answers, then the seed. */
#ifndef MUSTER_VM_DICE_H
#define MUSTER_VM_DICE_H

#include "lang/base/problems.h"
#include "lang/bytecode/program.h"

typedef struct {
    const char *dice;        /* What to throw: "2d6", "d10", "2 Average dice". */
    const model_rule *rule;  /* The rule that throws it; may be NULL. */
    const model_rule *check; /* The check that is being taken; NULL if none is. */
    const char *unit;        /* The name of the unit that it is for, or NULL. */
    bool takes_total;        /* One number will do for all of them. */
    const char *complaint;   /* What was wrong with the last answer, or NULL. */

    word unit_number; /* The unit that it is for, or 0. */
    const throw_form *form;
    word count, faces; /* How many to throw now, and their faces unless the form has a die or is a d66. */
    const word *gone;  /* Of cards, for cards_left. Otherwise NULL. */
} dice_request;

/* How many of the die's face number `face` can come up. */
static inline word cards_left(const dice_request *request, size_t face) {
    return request->form->die->faces.items[face].copies - (request->gone ? request->gone[face] : 0);
}

/* Gives the line that the player typed, which the machine copies and checks; it asks again until the line is right.
 * An empty line leaves the throw to the seed. NULL cancels the run. */
typedef const char *dice_asker(void *user, const dice_request *request);

/* What happens when the given faces run out. */
typedef enum {
    DICE_EXACTLY,       /* It is an error. */
    DICE_UNTIL_OUTCOME, /* The same until the first NOTE_OUTCOME. If they end just there, the seed does the rest. */
    DICE_THEN_ANY       /* The asker or the seed does the rest. */
} dice_ending;

typedef struct {
    LIST(const char *) all;
    size_t used;
} typed_faces;

/* A zeroed source throws from the seed 0. */
typedef struct {
    uint64_t generator; /* Set it to the seed; save it and put it back to wind the dice back. */
    dice_asker *ask;    /* May be NULL. */
    void *user;

    bool fixed; /* Faces have been given. */
    dice_ending ending;
    arena memory;
    typed_faces given;
    span where; /* Where an example gave them. */
} dice_source;

/* Takes faces as a player types them, such as "3,5", "00" or "hit miss". Each is checked when its die is thrown. */
status dice_fix(dice_source *dice, const char *typed, dice_ending ending, problems *found);

status dice_fix_example(dice_source *dice, const value_store *values, const model_statement *with_dice);

/* Ends dice_fix, after a run that succeeded. It is a fault if any face is left. */
status dice_finish(dice_source *dice, problems *found);

void dice_forget(dice_source *dice); /* Ends dice_fix, with no complaint. */

#endif
