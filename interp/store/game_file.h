/* A game kept in one SQLite database, on disk or in memory. docs/playing.md describes the format. This uses only SQLite
 * and the C library, so that the command line and the page share it.
 * Each function that is false or NULL has told the file's owner why, unless the file has only turned out to be stale.
 */
#ifndef MUSTER_STORE_GAME_FILE_H
#define MUSTER_STORE_GAME_FILE_H

#include "interp/muster.h"

typedef struct game_file game_file;

typedef struct {
    void (*complain)(void *user, const char *message, const char *advice); /* `advice` may be NULL. */
    bool (*gave_up)(void *user); /* Whether to stop waiting for another process, in silence. May be NULL. */
    void *user;
} game_file_owner;

/* Damage is found in whatever is read. If `thorough`, a file is also checked from end to end when it is opened.
 * `name` is what messages call the file. It and `owner` must outlive it. The first two are in memory. */
game_file *game_file_new(const char *name, const muster_saved *saved, const game_file_owner *owner);
game_file *game_file_from_bytes(const char *name, const void *bytes, size_t length, bool thorough,
                                const game_file_owner *owner);
const void *game_file_bytes(game_file *file, size_t *length); /* All of it. They last until this is called again. */

/* SQLite may write to a database just by opening it, so look at its first bytes before connecting to it. */
enum { GAME_HEADER_BYTES = 100 };
bool is_sqlite_header(const unsigned char header[GAME_HEADER_BYTES]);
bool game_file_check_header(const char *name, const unsigned char header[GAME_HEADER_BYTES],
                            const game_file_owner *owner);

game_file *game_file_connect(const char *path, bool thorough, const game_file_owner *owner);

void game_file_close(game_file *file); /* Accepts NULL. */

bool game_file_load(game_file *file, muster_saved *out); /* It lasts until the next load or recall. */

/* The file is stale if another process has changed it since the latest load. Keep and recall then do nothing. */
bool game_file_look(game_file *file); /* Finds out. */
bool game_file_is_stale(const game_file *file);

/* Keeps other writers out until the next keep or unlock. */
bool game_file_lock(game_file *file);
void game_file_unlock(game_file *file);

/* From now until the flush, commands that are kept share one transaction, which keeps other writers out. The flush is
 * false if they were lost, whether just now or to an earlier failure. */
void game_file_gather(game_file *file);
bool game_file_flush(game_file *file);

/* As in muster_host. */
bool game_file_keep(game_file *file, const muster_step *step);
bool game_file_recall(game_file *file, uint64_t number, bool with_changes, muster_step *out);

#endif
