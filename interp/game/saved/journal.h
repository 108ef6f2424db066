/* Each command that changed a game, with the records that it changed: enough to undo it, and to do it again. */
#ifndef MUSTER_GAME_JOURNAL_H
#define MUSTER_GAME_JOURNAL_H

#include "interp/game/saved/record_store.h"

/* A journal in memory. A zeroed one is empty. */
typedef struct {
    uint64_t earlier; /* The steps before its first, which are not known. */
    LIST(muster_step *) steps;
} journal;

bool journal_add(journal *steps, const muster_step *step);     /* Replaces all from its number on. False: no memory. */
muster_step journal_at(const journal *steps, uint64_t number); /* It has no command if there is none. */
void journal_free(journal *steps);

#endif
