/* Each command that changed a game, with the records that it changed: enough to undo it, and to do it again. */
#ifndef MUSTER_GAME_JOURNAL_H
#define MUSTER_GAME_JOURNAL_H

#include "interp/game/record_store.h"

typedef struct {
    uint64_t number;
    const char *command, *dice, *said;
    int64_t battle, turn;
    const record *changes;
    size_t change_count;
} journal_step;

/* A journal in memory. A zeroed one is empty. */
typedef struct {
    uint64_t earlier; /* The steps before its first, which are not known. */
    LIST(journal_step *) steps;
} journal;

bool journal_add(journal *steps, const journal_step *step);     /* Replaces all from its number on. False: no memory. */
journal_step journal_at(const journal *steps, uint64_t number); /* It has no command if there is none. */
void journal_free(journal *steps);

#endif
