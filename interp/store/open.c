/* Makes a game file, or opens one if it is a game that this release can read. */
#include "interp/store/database.h"

#include <stdlib.h>
#include <string.h>

enum { JOURNAL_MODE_AT = 18, FORMAT_AT = 60, APPLICATION_AT = 68 };
enum { WAIT_MILLISECONDS = 10000, LONGEST_SQL = 100000 };

static int64_t number_at(const unsigned char *bytes) {
    return (int64_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

bool is_sqlite_header(const unsigned char header[GAME_HEADER_BYTES]) {
    static const char mark[] = "SQLite format 3";
    return !memcmp(header, mark, sizeof mark);
}

bool game_file_check_header(const char *name, const unsigned char header[GAME_HEADER_BYTES],
                            const game_file_owner *owner) {
    const game_file unopened = {.owner = owner};
    if (!is_sqlite_header(header) || number_at(header + APPLICATION_AT) != GAME_APPLICATION_ID) {
        database_complain(&unopened, "a file that was made by \"muster new GAME RULES\"",
                          "\"%s\" is not a Muster game, or is damaged; it has been left as it was", name);
    } else if (number_at(header + FORMAT_AT) > GAME_FORMAT) {
        database_complain(&unopened, "that release, or a later one",
                          "the game \"%s\" is from a newer release of Muster than this %s, and has been left as it was",
                          name, muster_version());
    } else {
        return true;
    }
    return false;
}

/* A game may come from anyone, so nothing in it is allowed to run. */
static int distrust(game_file *file) {
    static const int switched_off[] = {SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_ENABLE_VIEW,
                                       SQLITE_DBCONFIG_TRUSTED_SCHEMA};
    int result = sqlite3_db_config(file->database, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    for (size_t i = 0; !result && i < sizeof switched_off / sizeof *switched_off; i++) {
        result = sqlite3_db_config(file->database, switched_off[i], 0, NULL);
    }
    sqlite3_limit(file->database, SQLITE_LIMIT_SQL_LENGTH, LONGEST_SQL);
    return result ? result : database_run(file, "PRAGMA cell_size_check = ON; PRAGMA mmap_size = 0");
}

/* SQLite's own handler soon looks only ten times a second, and so would miss the gaps between a script's commands. */
static int wait_for_turn(void *file, int waits) {
    const game_file_owner *owner = ((game_file *)file)->owner;
    sqlite3_sleep(1);
    return waits < WAIT_MILLISECONDS && !(owner->gave_up && owner->gave_up(owner->user));
}

static int connect(game_file *file) {
    /* With a folder in front, no name can be read as a URI or as ":memory:". */
    char *plain_path = sqlite3_mprintf("%s%s", *file->path == '/' ? "" : "./", file->path);
    int result = plain_path ? sqlite3_open_v2(plain_path, &file->database, SQLITE_OPEN_READWRITE, NULL) : SQLITE_NOMEM;
    sqlite3_free(plain_path);
    result = result ? result : sqlite3_extended_result_codes(file->database, 1);
    result = result ? result : sqlite3_busy_handler(file->database, wait_for_turn, file);
    result = result ? result : distrust(file);
    /* A command is committed when its journal is deleted, and only EXTRA makes that outlast a power cut.
     * On macOS a flush reaches the disk only with fullfsync. */
    return result ? result : database_run(file, "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON");
}

static int expect_number(game_file *file, const char *sql, int64_t wanted) {
    int64_t found;
    int result = database_number(file, sql, &found);
    return result || found == wanted ? result : SQLITE_CORRUPT;
}

/* The marks are read again, because a journal may have been rolled back since the header was. */
static int examine(game_file *file, bool thorough) {
    int result = database_run(file, "BEGIN");
    result = result ? result : expect_number(file, "PRAGMA application_id", GAME_APPLICATION_ID);
    result = result ? result : database_check_tables(file);
    if (!result && thorough) {
        result = expect_number(file, "SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)", true);
    }
    return result ? result : database_run(file, "COMMIT");
}

static game_file *unopened_file(const char *name, const game_file_owner *owner) {
    game_file *file = malloc(sizeof *file);
    game_file start = {.path = name, .owner = owner};
    if (file) {
        *file = start;
    }
    database_check(&start, file ? SQLITE_OK : SQLITE_NOMEM);
    return file;
}

static game_file *hand_over(game_file *file, int result) {
    if (file && !database_check(file, result)) {
        game_file_close(file);
        return NULL;
    }
    return file;
}

game_file *game_file_connect(const char *path, bool thorough, const game_file_owner *owner) {
    game_file *file = unopened_file(path, owner);
    int result = file ? connect(file) : SQLITE_NOMEM;
    result = result ? result : examine(file, thorough);
    if (!result) {
        database_leave_wal(file); /* If it cannot yet, the game can still be looked at. */
    }
    return hand_over(file, result);
}

/* ---- In memory ---- */

static int take_bytes(game_file *file, const void *bytes, size_t length) {
    unsigned char *copy = sqlite3_malloc64(length);
    if (!copy) {
        return SQLITE_NOMEM;
    }
    memcpy(copy, bytes, length);
    memset(copy + JOURNAL_MODE_AT, 1, 2); /* Memory has no WAL mode. */
    return sqlite3_deserialize(file->database, "main", copy, (sqlite3_int64)length, (sqlite3_int64)length,
                               SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE);
}

game_file *game_file_from_bytes(const char *name, const void *bytes, size_t length, bool thorough,
                                const game_file_owner *owner) {
    static const unsigned char blank[GAME_HEADER_BYTES];
    if (!game_file_check_header(name, length < GAME_HEADER_BYTES ? blank : bytes, owner)) {
        return NULL;
    }
    game_file *file = unopened_file(name, owner);
    int result = file ? sqlite3_open(":memory:", &file->database) : SQLITE_NOMEM;
    result = result ? result : take_bytes(file, bytes, length);
    result = result ? result : distrust(file);
    return hand_over(file, result ? result : examine(file, thorough));
}

game_file *game_file_new(const char *name, const muster_saved *saved, const game_file_owner *owner) {
    game_file *file = unopened_file(name, owner);
    int result = file ? sqlite3_open(":memory:", &file->database) : SQLITE_NOMEM;
    result = result ? result : database_run(file, "BEGIN");
    result = result ? result : database_make_tables(file);
    result = result ? result : database_write(file, WRITE_GAME, &(row){.number_count = 2, .checked = true});
    result = result ? result : database_write_records(file, saved->records, saved->record_count);
    return hand_over(file, result ? result : database_run(file, "COMMIT"));
}

const void *game_file_bytes(game_file *file, size_t *length) {
    sqlite3_int64 size = 0;
    sqlite3_free(file->bytes);
    file->bytes = sqlite3_serialize(file->database, "main", &size, 0);
    *length = (size_t)size;
    database_check(file, file->bytes ? SQLITE_OK : SQLITE_NOMEM);
    return file->bytes;
}
