/* What happened in a run, in order, as data from which it can be explained. */
#ifndef MUSTER_VM_TRACE_H
#define MUSTER_VM_TRACE_H

#include "lang/bytecode/program.h"

typedef enum {
    TRACE_CALL,   /* `body` begins. What it does is one deeper. A fold's function is not shown as a call. */
    TRACE_RETURN, /* It gave `a`, at the depth of its CALL. A tail call is a CALL within the caller, and both return. */
    TRACE_NOTE,   /* `noted`, about `a` and `b`. */
    TRACE_THROW,  /* `b` dice, called `text` ("2d6"), whose total, or one face, is `a`. */
    TRACE_SAY,    /* `text`. */
    TRACE_REMOVE, /* The rules took unit `a` out of the game. It keeps its name. */
    TRACE_CHOICE  /* The choice `body->rule` gave `a`, which is typed as `text`. `b` is a chosen_by. */
} trace_tag;

/* A list of answers that repeats a run has the text of each choice but those made by force. */
typedef enum { CHOSEN_AS_USUAL, CHOSEN_BY_LIST, CHOSEN_BY_PLAYER, CHOSEN_BY_FORCE /* One was allowed. */ } chosen_by;

typedef struct {
    trace_tag tag;
    int depth;            /* The function that machine_call starts has a CALL at depth 0. */
    const function *body; /* Where it happened: `body->rule` is the rule, or NULL. */
    span where;
    word unit; /* The nearest `self`, or 0. */
    word a, b; /* A text, roll or fraction lasts until the machine's values are cleared. */
    const note *noted;
    const char *text;

    size_t first_face, face_count; /* Of a THROW, in `faces`. There are none if the player gave only the total. */
    const model_scale *scale;      /* If not NULL, the faces are positions on it. */
    model_type face_type;
    const throw_form *form; /* Of a THROW, */
    word faces;             /* with its operand for faces. */
} trace_entry;

enum { MOST_TRACE_ENTRIES = 200000 };

/* A zeroed trace is empty. Once it is full, it takes only faces, what is said or chosen, and notes from NOTE_TAKING on.
 */
typedef struct {
    LIST(trace_entry) entries;
    LIST(word) faces; /* As they fell, so as a player would give them: a d66 is two, an exploding die one or more. */
    bool full;
    arena texts;
} trace;

void trace_free(trace *record); /* Leaves it empty. */

#endif
