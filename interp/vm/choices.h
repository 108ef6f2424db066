/* Where the answer to a choice comes from: first the list that was given, then the player, then `usually`.
 * A quiet machine always takes the usual answer, and a choice with one allowed answer asks nobody. */
#ifndef MUSTER_VM_CHOICES_H
#define MUSTER_VM_CHOICES_H

#include "lang/base/problems.h"
#include "lang/bytecode/program.h"

typedef struct {
    word value;        /* Of the choice's `result` type. */
    const char *name;  /* As it is typed: "evade", "3", a unit's name. */
    const char *label; /* As it is read. */
} choice_answer;

typedef struct {
    const model_rule *rule;  /* The choice. Its label is the question. */
    const model_rule *check; /* The check that is being taken; NULL if none is. */
    word unit;               /* Whose choice it is, or 0. */
    const word *arguments;   /* One for each of the rule's parameters. */
    const choice_answer *allowed;
    size_t count, usual;   /* There are at least two, and `usual` is a place among them. */
    const char *complaint; /* What was wrong with the last answer, or NULL. */
} choice_request;

/* Gives the line that the player typed, which the machine checks; it asks again until the line is an allowed answer.
 * An empty line takes the usual one. NULL cancels the run. */
typedef const char *choice_asker(void *user, const choice_request *request);

typedef struct {
    const char *text;
    const model_type *type; /* An example gives a type and a value, and its text is only for messages. */
    word value;
} listed_answer;

/* A zeroed source always takes the usual answer. */
typedef struct {
    choice_asker *ask; /* May be NULL. */
    void *user;

    bool fixed;    /* A list has been given. It is an error if that runs out, */
    bool then_any; /* unless this is set after choices_fix: then the asker or `usually` does the rest. */
    arena memory;
    LIST(listed_answer) given;
    size_t used;
    span where; /* Where an example gave them. */
} choice_source;

/* Takes answers as a player types them: yes,evade,"A Company". Each is checked when its choice is reached. */
status choices_fix(choice_source *choices, const char *typed, problems *found);

/* Ends choices_fix, after a run that succeeded. It is a fault if any answer is left. */
status choices_finish(choice_source *choices, problems *found);

void choices_forget(choice_source *choices); /* Ends choices_fix, with no complaint. */

#endif
