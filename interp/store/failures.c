/* SQLite's result codes, in a player's words. */
#include "interp/store/database.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 8192 };

void database_complain(const game_file *file, const char *advice, const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    file->owner->complain(file->owner->user, message, advice);
}

static void complain_of_read_only(const game_file *file, int result) {
    if (result == SQLITE_READONLY_DBMOVED) {
        database_complain(file, NULL, "\"%s\" has been moved or deleted since it was opened, so nothing was done",
                          file->path);
    } else if (result == SQLITE_READONLY_ROLLBACK) {
        char advice[LONGEST_MESSAGE];
        snprintf(advice, sizeof advice, "make it writable, or copy it together with \"%s\" to a folder of your own",
                 sqlite3_filename_journal(sqlite3_db_filename(file->database, "main")));
        database_complain(
            file, advice,
            "\"%s\" was stopped half way through a command, and cannot be put right while it is read-only", file->path);
    } else {
        database_complain(file, "a copy of it in a folder of your own",
                          "\"%s\" cannot be changed, so nothing was done: %s is read-only", file->path,
                          result == SQLITE_READONLY_DIRECTORY ? "its folder" : "it");
    }
}

static void complain_of_system(const game_file *file, int result) {
    /* This is brought up to date only by the two codes that come from a failed system call. */
    bool has_errno = (result & 0xFF) == SQLITE_IOERR || (result & 0xFF) == SQLITE_CANTOPEN;
    int failure = file->database && has_errno ? sqlite3_system_errno(file->database) : 0;
    if (result == SQLITE_FULL || failure == ENOSPC || failure == EDQUOT || failure == EFBIG) {
        database_complain(file, "make some room, and give the command again",
                          "there is no room to save \"%s\", so nothing was done: the disk is full", file->path);
    } else {
        database_complain(file, NULL, "\"%s\" cannot be read or written, so nothing was done: %s", file->path,
                          failure ? strerror(failure) : sqlite3_errstr(result));
    }
}

bool database_check(const game_file *file, int result) {
    switch (result & 0xFF) {
    case SQLITE_OK:
        return true;
    case SQLITE_NOMEM:
        database_complain(file, NULL, "the computer ran out of memory");
        break;
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PROTOCOL:
        if (!file->owner->gave_up || !file->owner->gave_up(file->owner->user)) {
            database_complain(file, "close that program, and give the command again",
                              "another program is keeping \"%s\" to itself, so nothing was done", file->path);
        }
        break;
    case SQLITE_READONLY:
        complain_of_read_only(file, result);
        break;
    case SQLITE_FULL:
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
    case SQLITE_NOLFS:
        complain_of_system(file, result);
        break;
    case SQLITE_TOOBIG:
        database_complain(file, NULL, "this is too much to save in \"%s\", so nothing was done", file->path);
        break;
    default: /* The statements are fixed, so any other error comes from what the file holds. */
        database_complain(file, "a copy of it from before the damage",
                          "the game \"%s\" is damaged%s, and has been left as it was", file->path,
                          result == DATABASE_ALTERED ? " (its tables are not the ones that Muster made)" : "");
    }
    return false;
}
