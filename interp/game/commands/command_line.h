/* Splits what a player types into words. */
#ifndef MUSTER_GAME_COMMAND_LINE_H
#define MUSTER_GAME_COMMAND_LINE_H

#include "lang/base/problems.h"

typedef struct {
    const char *text; /* Without its quotes. `lost = 3` is one word, `lost=3`. */
    bool quoted;      /* It starts with a quote, and so is never a command's own word. */
} command_word;

typedef struct {
    const char *text; /* The whole command, without a comment. */
    LIST(command_word) words;
    size_t next;
    const char *dice; /* What follows `dice` at its end, or NULL. */
    bool wants_json, wants_csv;
} command_line;

status split_command(arena *memory, const char *typed, problems *found, command_line *out);

/* These give NULL after the last. */
const command_word *peek_word(const command_line *line);
const command_word *next_word(command_line *line);

bool word_is(const command_word *typed, const char *keyword); /* Accepts NULL. */

#endif
