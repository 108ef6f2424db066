/* Reading and changing an open game. Each function is one transaction, or a part of the one that a lock began. */
#include "interp/store/database.h"

#include <stdlib.h>

enum { FIRST_RECORDS = 64 };

static int read_game_row(game_file *file, row *out) {
    sqlite3_stmt *query;
    *out = (row){.number_count = 2};
    int result = database_query(file, READ_GAME, &(row){0}, &query);
    result = result ? result : database_next(file, query, out);
    sqlite3_reset(query);
    bool sensible = out->numbers[0] >= 0 && out->numbers[0] < INT64_MAX && out->numbers[1] >= 0 &&
                    out->numbers[1] <= out->numbers[0];
    return result == SQLITE_ROW && sensible                ? SQLITE_OK
           : result >= SQLITE_ROW && result <= SQLITE_DONE ? SQLITE_CORRUPT
                                                           : result;
}

typedef enum { TO_READ, TO_WRITE } purpose;

/* Another process may have brought an old file to the present format. */
static int begin(game_file *file, purpose why, row *game) {
    int result = file->locked || why == TO_READ ? SQLITE_OK : database_leave_wal(file);
    result = result || file->locked ? result : database_run(file, why == TO_READ ? "BEGIN" : "BEGIN IMMEDIATE");
    result = result || file->format == GAME_FORMAT ? result : database_check_tables(file);
    result = result ? result : read_game_row(file, game);
    file->stale = !result && game->numbers[0] != file->revision;
    return result;
}

/* After some errors SQLite has rolled back by itself, and after others it has not. */
static void end_transaction(game_file *file) {
    if (!sqlite3_get_autocommit(file->database)) {
        database_run(file, "ROLLBACK");
    }
    file->locked = false;
    file->format = file->upgrading ? 1 : file->format;
    file->upgrading = false;
}

static bool end_reading(game_file *file, int result) {
    bool read = database_check(file, result);
    if (!read || !file->locked) {
        end_transaction(file);
    }
    return read;
}

static int add_record(game_file *file, muster_record record) {
    if (file->record_count == file->record_capacity) {
        size_t capacity = file->record_capacity ? file->record_capacity * 2 : FIRST_RECORDS;
        muster_record *grown = realloc(file->records, capacity * sizeof *grown);
        if (!grown) {
            return SQLITE_NOMEM;
        }
        file->records = grown;
        file->record_capacity = capacity;
    }
    file->records[file->record_count++] = record;
    return SQLITE_OK;
}

static int read_state(game_file *file) {
    sqlite3_stmt *query;
    row found = {.text_count = 2};
    int result = database_query(file, READ_STATE, &(row){0}, &query);
    while (!result && (result = database_next(file, query, &found)) == SQLITE_ROW) {
        result = add_record(file, (muster_record){.name = found.texts[0], .text = found.texts[1]});
    }
    sqlite3_reset(query);
    return result == SQLITE_DONE ? SQLITE_OK : result;
}

bool game_file_load(game_file *file, muster_saved *out) {
    row game;
    database_forget(file);
    int result = begin(file, TO_READ, &game);
    result = result ? result : read_state(file);
    if (!result) {
        file->revision = game.numbers[0];
        file->stale = false;
        *out = (muster_saved){file->records, file->record_count, (uint64_t)game.numbers[1], file->path, {0}};
    }
    return end_reading(file, result);
}

bool game_file_look(game_file *file) {
    row game;
    return end_reading(file, begin(file, TO_READ, &game));
}

bool game_file_is_stale(const game_file *file) {
    return file->stale;
}

bool game_file_lock(game_file *file) {
    row game;
    int result = begin(file, TO_WRITE, &game);
    file->locked = true;
    return end_reading(file, result);
}

void game_file_unlock(game_file *file) {
    if (!file->unsaved) {
        end_transaction(file);
    }
}

/* ---- The journal ---- */

static int write_step(game_file *file, const muster_step *step) {
    int64_t number = (int64_t)step->number;
    row from = {.numbers = {number}, .number_count = 1};
    row entry = {{number, step->battle, step->turn},
                 3,
                 {step->command, step->dice, step->said, step->answers, step->ledger},
                 5,
                 true};
    int result = database_write(file, DELETE_STEPS, &from);
    result = result ? result : database_write(file, DELETE_CHANGES, &from);
    result = result ? result : database_write(file, WRITE_STEP, &entry);
    for (size_t i = 0; !result && i < step->change_count; i++) {
        const muster_record *change = &step->changes[i];
        row values = {{number, (int64_t)i + 1, (int64_t)step->change_count},
                      3,
                      {change->name, change->before, change->text},
                      3,
                      true};
        result = database_write(file, WRITE_CHANGE, &values);
    }
    return result;
}

/* A command is committed when its journal is deleted. The folder is flushed after that, which some file systems
 * refuse to do, and SQLite then reports a failure although the command stands. */
static int commit(game_file *file) {
    int result = database_run(file, "COMMIT");
    return result == SQLITE_IOERR_DIR_FSYNC ? SQLITE_OK : result;
}

static int write_all_of(game_file *file, const muster_step *step) {
    row game = {.numbers = {file->revision + 1, (int64_t)step->number}, .number_count = 2, .checked = true};
    int result = database_upgrade(file);
    result = result ? result : database_write(file, WRITE_GAME, &game);
    result = result ? result : database_write_records(file, step->changes, step->change_count);
    result = result || !step->command ? result : write_step(file, step);
    return result || file->gathering ? result : commit(file);
}

bool game_file_keep(game_file *file, const muster_step *step) {
    row game;
    int result = begin(file, TO_WRITE, &game);
    bool kept = database_check(file, result || file->stale ? result : write_all_of(file, step)) && !file->stale;
    if (kept && file->gathering) {
        file->locked = file->unsaved = true;
    } else {
        end_transaction(file);
    }
    file->revision += kept;
    return kept;
}

void game_file_gather(game_file *file) {
    file->gathering = true;
}

bool game_file_flush(game_file *file) {
    bool saved = !file->unsaved || (file->locked && database_check(file, commit(file)));
    end_transaction(file);
    file->gathering = file->unsaved = false;
    return saved;
}

/* Each row says how many there are, so that one that has gone missing is noticed. */
static int read_changes(game_file *file, const row *key) {
    sqlite3_stmt *query;
    row found = {.number_count = 3, .text_count = 3};
    int result = database_query(file, READ_CHANGES, key, &query);
    while (!result && (result = database_next(file, query, &found)) == SQLITE_ROW) {
        result = add_record(file, (muster_record){found.texts[0], found.texts[2], found.texts[1]});
    }
    sqlite3_reset(query);
    return result != SQLITE_DONE                             ? result
           : found.numbers[2] == (int64_t)file->record_count ? SQLITE_OK
                                                             : SQLITE_CORRUPT;
}

static int read_step(game_file *file, uint64_t number, bool with_changes, muster_step *out) {
    sqlite3_stmt *query;
    row key = {.numbers = {(int64_t)number}, .number_count = 1};
    row found = {.number_count = 3, .text_count = 5};
    int result = database_query(file, file->format == 1 ? READ_FORMAT_1_STEP : READ_STEP, &key, &query);
    result = result ? result : database_next(file, query, &found);
    sqlite3_reset(query);
    if (result != SQLITE_ROW) {
        return result == SQLITE_DONE ? SQLITE_OK : result;
    }
    result = !found.texts[1] || !found.texts[2] ? SQLITE_CORRUPT : with_changes ? read_changes(file, &key) : SQLITE_OK;
    *out = (muster_step){
        .number = number,
        .battle = found.numbers[1],
        .turn = found.numbers[2],
        .command = found.texts[0],
        .dice = found.texts[1],
        .said = found.texts[2],
        .answers = found.texts[3],
        .ledger = found.texts[4],
        .changes = file->records,
        .change_count = file->record_count,
    };
    return result;
}

bool game_file_recall(game_file *file, uint64_t number, bool with_changes, muster_step *out) {
    row game;
    *out = (muster_step){0};
    database_forget(file);
    int result = begin(file, TO_READ, &game);
    result = result || file->stale ? result : read_step(file, number, with_changes, out);
    return end_reading(file, result) && !file->stale;
}
