/* Kinds, fields and numbers as a player names them, in a command or a roster. */
#ifndef MUSTER_GAME_TYPED_H
#define MUSTER_GAME_TYPED_H

#include "interp/game/saved/rulebook.h"

/* A kind that others of the same rank take on is usually only what they have in common, so help leaves it out. */
bool kind_is_fielded(const model *rules, const model_kind *kind);

status find_kind(const model *rules, const char *typed, problems *found,
                 const model_kind **out); /* "": the only one. */
status check_kind(const char *unit, const model_kind *kind, const model_kind *wanted, problems *found);
status check_settable(const model_field *field, problems *found); /* Options are, here. */

/* Rewrites a number as a spreadsheet shows it, "12,5" or "1 200", as it is typed. "1,200" could be two numbers, so
 * it is read only if one of them is impossible, or if commas also separate the cells and so cannot be decimal. */
status plain_number(arena *memory, const input *what, char separator, problems *found, const char **text);

#endif
