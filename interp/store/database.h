/* What the files of the store share. Functions that give an int give one of SQLite's result codes. */
#ifndef MUSTER_STORE_DATABASE_H
#define MUSTER_STORE_DATABASE_H

#include "interp/store/game_file.h"

#include <sqlite3.h>

enum { GAME_APPLICATION_ID = 0x4D555354 /* "MUST" */, GAME_FORMAT = 2 };

typedef enum {
    READ_GAME,
    WRITE_GAME,
    READ_STATE,
    WRITE_STATE,
    DELETE_STATE,
    READ_STEP,
    READ_FORMAT_1_STEP,
    WRITE_STEP,
    DELETE_STEPS,
    READ_CHANGES,
    WRITE_CHANGE,
    DELETE_CHANGES,
    STATEMENT_COUNT
} statement_name;

struct game_file {
    const char *path;
    const game_file_owner *owner;
    int64_t format; /* As of the latest transaction. */
    void *bytes;    /* What game_file_bytes gave. */
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    int64_t revision; /* As of the latest load or keep. */
    bool stale, locked;
    bool upgrading;          /* In this transaction, which may yet be rolled back. */
    bool gathering, unsaved; /* Whether commands are kept without a commit, and whether one has been. */

    /* What the latest load or recall gave out. */
    muster_record *records;
    size_t record_count, record_capacity;
    struct text_block *texts;
};

/* Of our own, beside SQLite's: the tables are not the ones that a game is made with. */
enum { DATABASE_ALTERED = SQLITE_CORRUPT | 0x7F << 8 };

int database_make_tables(game_file *file);
int database_check_tables(game_file *file); /* And reads the format. */
int database_upgrade(game_file *file);      /* To the present format, within a transaction that writes. */
int database_leave_wal(game_file *file);    /* Outside any transaction. */
int database_run(game_file *file, const char *sql);
int database_number(game_file *file, const char *sql, int64_t *out);

/* Binds `numbers` and then `texts`, which may be NULL, and then with `checked` a checksum of them all. */
typedef struct {
    int64_t numbers[3];
    int number_count;
    const char *texts[5];
    int text_count;
    bool checked;
} row;

int database_write(game_file *file, statement_name name, const row *values);
int database_query(game_file *file, statement_name name, const row *keys, sqlite3_stmt **out);

/* Steps a query, and fills in as many numbers and texts as `shape` counts. The texts last until database_forget.
 * Gives SQLITE_ROW, SQLITE_DONE or an error; a wrong type or checksum is SQLITE_CORRUPT. */
int database_next(game_file *file, sqlite3_stmt *query, row *shape);
void database_forget(game_file *file);

int database_write_records(game_file *file, const muster_record *records, size_t count);

/* Says what went wrong, unless `result` is SQLITE_OK, and gives whether it was. */
bool database_check(const game_file *file, int result);
void database_complain(const game_file *file, const char *advice, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
