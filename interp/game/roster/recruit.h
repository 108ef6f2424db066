/* Fills a new game with a whole army at once, in which any unit may name any other. */
#ifndef MUSTER_GAME_RECRUIT_H
#define MUSTER_GAME_RECRUIT_H

#include "interp/game/position.h"

typedef struct {
    const model_field *field; /* The kind's own version. */
    word value;               /* Within its range. */
} field_value;

typedef struct {
    const model_kind *kind; /* NULL holds the place of a unit that was removed. */
    LIST(field_value) given;
} recruit;

/* The game has no units yet, and recruit i becomes unit i + 1. Nothing fires. If parents make a loop it stops there,
 * with *looped a unit on the loop. */
status enlist(position *now, const recruit *recruits, size_t count, word *looped);

/* ---- roster.c ---- */

status read_roster(position *now, const char *name, const char *bytes, size_t length, problems *found);

#endif
