/* The tables of a game file, and rows going in and out of them. */
#include "interp/store/database.h"

#include <stdlib.h>
#include <string.h>

/* A file must have exactly these words, so a change to them is a new format. */
static const char *const TABLES[] = {
    "CREATE TABLE game (revision INTEGER NOT NULL, done INTEGER NOT NULL, checksum INTEGER NOT NULL)",
    "CREATE TABLE state (name TEXT PRIMARY KEY, text TEXT NOT NULL, checksum INTEGER NOT NULL)",
    ("CREATE TABLE journal (step INTEGER PRIMARY KEY, battle INTEGER NOT NULL, turn INTEGER NOT NULL,"
     " command TEXT NOT NULL, dice TEXT NOT NULL, said TEXT NOT NULL, checksum INTEGER NOT NULL)"),
    ("CREATE TABLE changes (step INTEGER NOT NULL, place INTEGER NOT NULL, total INTEGER NOT NULL, name TEXT NOT NULL,"
     " old TEXT, new TEXT, checksum INTEGER NOT NULL, PRIMARY KEY (step, place))"),
};
enum { TABLE_COUNT = sizeof TABLES / sizeof *TABLES };

/* Those are format 1. A checksum leaves out NULL, so adding columns leaves every row sound. */
static const char TO_FORMAT_2[] = "ALTER TABLE journal ADD COLUMN answers TEXT; ALTER TABLE journal ADD COLUMN ledger "
                                  "TEXT; PRAGMA user_version = 2";
static const char ADDED_COLUMNS[] = ", answers TEXT, ledger TEXT";

static const char *const STATEMENTS[STATEMENT_COUNT] = {
    [READ_GAME] = "SELECT revision, done, checksum FROM game",
    [WRITE_GAME] = "REPLACE INTO game (rowid, revision, done, checksum) VALUES (1, ?, ?, ?)",
    [READ_STATE] = "SELECT name, text, checksum FROM state",
    [WRITE_STATE] = ("INSERT INTO state VALUES (?1, ?2, ?3) ON CONFLICT (name) DO UPDATE SET text = ?2, checksum = ?3"),
    [DELETE_STATE] = "DELETE FROM state WHERE name = ?",
    [READ_STEP] =
        "SELECT step, battle, turn, command, dice, said, answers, ledger, checksum FROM journal WHERE step = ?",
    [READ_FORMAT_1_STEP] =
        "SELECT step, battle, turn, command, dice, said, NULL, NULL, checksum FROM journal WHERE step = ?",
    [WRITE_STEP] = "INSERT INTO journal VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?9, ?7, ?8)",
    [DELETE_STEPS] = "DELETE FROM journal WHERE step >= ?",
    [READ_CHANGES] = "SELECT step, place, total, name, old, new, checksum FROM changes WHERE step = ? ORDER BY place",
    [WRITE_CHANGE] = "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)",
    [DELETE_CHANGES] = "DELETE FROM changes WHERE step >= ?",
};

struct text_block {
    struct text_block *next;
    char text[];
};

/* ---- SQLite notices damage to its own structure, but not to what a row holds. Adler-32 does. ---- */

enum { ADLER_MODULUS = 65521, ADLER_RUN = 5552 };

static uint32_t add_to_checksum(uint32_t sum, const char *bytes, size_t length) {
    uint32_t low = sum & 0xFFFF;
    uint32_t high = sum >> 16;
    for (size_t at = 0; at < length;) {
        for (size_t end = length - at > ADLER_RUN ? at + ADLER_RUN : length; at < end; at++) {
            low += (unsigned char)bytes[at];
            high += low;
        }
        low %= ADLER_MODULUS;
        high %= ADLER_MODULUS;
    }
    return high << 16 | low;
}

static int64_t checksum_of(const row *values) {
    uint32_t sum = 1;
    for (int i = 0; i < values->number_count; i++) {
        char digits[24];
        sqlite3_snprintf(sizeof digits, digits, "%lld", (sqlite3_int64)values->numbers[i]);
        sum = add_to_checksum(sum, digits, strlen(digits) + 1);
    }
    for (int i = 0; i < values->text_count; i++) {
        sum = values->texts[i] ? add_to_checksum(sum, values->texts[i], strlen(values->texts[i]) + 1) : sum;
    }
    return sum;
}

/* ---- Statements ---- */

int database_run(game_file *file, const char *sql) {
    return sqlite3_exec(file->database, sql, NULL, NULL, NULL);
}

int database_make_tables(game_file *file) {
    char marks[96];
    sqlite3_snprintf(sizeof marks, marks, "PRAGMA application_id = %d", GAME_APPLICATION_ID);
    int result = database_run(file, marks);
    for (int i = 0; !result && i < TABLE_COUNT; i++) {
        result = database_run(file, TABLES[i]);
    }
    return result ? result : database_run(file, TO_FORMAT_2);
}

int database_upgrade(game_file *file) {
    file->upgrading |= file->format != GAME_FORMAT;
    return file->format == GAME_FORMAT ? SQLITE_OK : database_run(file, TO_FORMAT_2);
}

/* Another program may have left it in WAL mode, in which a copy of the file alone would lack finished commands. */
int database_leave_wal(game_file *file) {
    return database_run(file, "PRAGMA journal_mode = DELETE");
}

/* A constraint, an index or a computed column could run for ever, or drop a row in silence. Views and triggers are
 * switched off, and may stay. */
int database_check_tables(game_file *file) {
    int result = database_number(file, "PRAGMA user_version", &file->format);
    if (result || file->format < 1 || file->format > GAME_FORMAT) {
        return result ? result : SQLITE_CORRUPT;
    }
    char *sql = sqlite3_mprintf(
        "SELECT count(*) = %d AND count(*) = total(sql IN (%Q, %Q, rtrim(%Q, ')') || %Q || ')', %Q))"
        " FROM sqlite_master WHERE type NOT IN ('view', 'trigger') AND sql NOT NULL"
        " AND sql IS NOT 'CREATE TABLE sqlite_stat1(tbl,idx,stat)'",
        TABLE_COUNT, TABLES[0], TABLES[1], TABLES[2], file->format == 1 ? "" : ADDED_COLUMNS, TABLES[3]);
    int64_t same = 0;
    result = sql ? database_number(file, sql, &same) : SQLITE_NOMEM;
    sqlite3_free(sql);
    return result || same ? result : DATABASE_ALTERED;
}

int database_number(game_file *file, const char *sql, int64_t *out) {
    sqlite3_stmt *query;
    int result = sqlite3_prepare_v2(file->database, sql, -1, &query, NULL);
    result = result ? result : sqlite3_step(query);
    *out = result == SQLITE_ROW ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_finalize(query);
    return result == SQLITE_ROW ? SQLITE_OK : result == SQLITE_DONE ? SQLITE_CORRUPT : result;
}

int database_query(game_file *file, statement_name name, const row *keys, sqlite3_stmt **out) {
    sqlite3_stmt **statement = &file->statements[name];
    int result = *statement ? SQLITE_OK : sqlite3_prepare_v2(file->database, STATEMENTS[name], -1, statement, NULL);
    int place = 1;
    for (int i = 0; !result && i < keys->number_count; i++) {
        result = sqlite3_bind_int64(*statement, place++, keys->numbers[i]);
    }
    for (int i = 0; !result && i < keys->text_count; i++) {
        result = sqlite3_bind_text(*statement, place++, keys->texts[i], -1, SQLITE_STATIC);
    }
    *out = *statement;
    return result || !keys->checked ? result : sqlite3_bind_int64(*statement, place, checksum_of(keys));
}

int database_write(game_file *file, statement_name name, const row *values) {
    sqlite3_stmt *statement;
    int result = database_query(file, name, values, &statement);
    result = result ? result : sqlite3_step(statement);
    if (statement) {
        sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
    }
    return result == SQLITE_DONE ? SQLITE_OK : result;
}

int database_write_records(game_file *file, const muster_record *records, size_t count) {
    int result = SQLITE_OK;
    for (size_t i = 0; !result && i < count; i++) {
        const muster_record *each = &records[i];
        row values = {.texts = {each->name, each->text}, .text_count = each->text ? 2 : 1, .checked = each->text};
        result = database_write(file, each->text ? WRITE_STATE : DELETE_STATE, &values);
    }
    return result;
}

static int copy_text(game_file *file, sqlite3_stmt *query, int column, const char **out) {
    int type = sqlite3_column_type(query, column);
    *out = NULL;
    if (type != SQLITE_TEXT) {
        return type == SQLITE_NULL ? SQLITE_OK : SQLITE_CORRUPT;
    }
    const unsigned char *text = sqlite3_column_text(query, column);
    size_t size = (size_t)sqlite3_column_bytes(query, column) + 1;
    struct text_block *block = text ? malloc(sizeof *block + size) : NULL;
    if (!block) {
        return SQLITE_NOMEM;
    }
    block->next = file->texts;
    file->texts = block;
    *out = memcpy(block->text, text, size);
    return SQLITE_OK;
}

int database_next(game_file *file, sqlite3_stmt *query, row *shape) {
    int result = sqlite3_step(query);
    if (result != SQLITE_ROW) {
        return result;
    }
    int column = 0;
    for (int i = 0; i < shape->number_count; i++) {
        shape->numbers[i] = sqlite3_column_int64(query, column++);
    }
    for (int i = 0; i < shape->text_count; i++) {
        result = copy_text(file, query, column++, &shape->texts[i]);
        if (result) {
            return result;
        }
    }
    bool whole = sqlite3_column_int64(query, column) == checksum_of(shape) && (!shape->text_count || shape->texts[0]);
    return whole ? SQLITE_ROW : SQLITE_CORRUPT;
}

void database_forget(game_file *file) {
    while (file->texts) {
        struct text_block *next = file->texts->next;
        free(file->texts);
        file->texts = next;
    }
    file->record_count = 0;
}

void game_file_close(game_file *file) {
    if (!file) {
        return;
    }
    for (int i = 0; i < STATEMENT_COUNT; i++) {
        sqlite3_finalize(file->statements[i]);
    }
    sqlite3_close(file->database);
    sqlite3_free(file->bytes);
    database_forget(file);
    free(file->records);
    free(file);
}
