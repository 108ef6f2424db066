/* Game files by their paths. What fails has said why. */
#ifndef MUSTER_CLI_STORE_ON_DISK_H
#define MUSTER_CLI_STORE_ON_DISK_H

#include "interp/store/game_file.h"

extern const game_file_owner command_line_owner;

bool game_file_name_is_free(const char *path);
bool game_file_create(const char *path, const muster_saved *saved); /* Wholly, or not at all. It replaces nothing. */

/* Damage is found in whatever is read. A small file is also checked from end to end, as is any if `thorough`. */
game_file *game_file_open(const char *path, bool thorough);

/* For a question about a game. Close *file afterwards, however this ends. */
bool read_saved_game(const char *path, game_file **file, muster_saved *out);

#endif
