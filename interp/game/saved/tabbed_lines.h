/* Lines of texts between tabs, as records and the journal have them. \t, \n and \\ are escapes. */
#ifndef MUSTER_GAME_TABBED_LINES_H
#define MUSTER_GAME_TABBED_LINES_H

#include "lang/base/buffer.h"

void put_escaped(buffer *out, const char *text);
bool put_unescaped(buffer *out, const char *text, size_t length); /* False if put_escaped did not write it. */

void put_tabbed(buffer *out, const char *const *texts); /* They end with NULL. */

/* Reads the next line into `count` texts, of which any that it lacks are "", and moves *at past it. False at the end,
 * or if *at is NULL. */
bool next_tabbed(arena *memory, const char **at, const char **texts, size_t count);

#endif
