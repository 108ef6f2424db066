/* Splits what a player types into words. */
#ifndef MUSTER_GAME_COMMAND_LINE_H
#define MUSTER_GAME_COMMAND_LINE_H

#include "interp/muster.h"
#include "lang/base/problems.h"

typedef struct {
    const char *text;  /* Without its quotes. `lost = 3` is one word, `lost=3`. */
    bool quoted;       /* It starts with a quote, and so is never a command's own word. */
    const char *start; /* As it was typed. */
    size_t length;
} command_word;

typedef struct {
    const char *text; /* The whole command, without a comment. */
    LIST(command_word) words;
    size_t next;
    const char *dice, *choices; /* What follows `dice` and `choose` at its end, or NULL. */
    muster_form form;           /* As `--json` and the like ask. */
    bool brief;                 /* `--brief` */
} command_line;

status split_command(arena *memory, const char *typed, problems *found, command_line *out);

/* Takes `dice ...` and `choose ...` off its end. Rules may have their own use for the word "choose". */
status split_off_endings(arena *memory, command_line *line, bool choose_is_free);

/* These give NULL after the last. */
const command_word *peek_word(const command_line *line);
const command_word *next_word(command_line *line);

bool word_is(const command_word *typed, const char *keyword); /* Accepts NULL. */

#endif
