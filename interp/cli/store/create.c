/* A new game file is built in memory and written under another name, so that it appears whole or not at all. */
#include "interp/cli/store/on_disk.h"

#include "interp/cli/command.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_MODE = 0666 };

static void complain_of(const char *path, int failure) {
    if (failure == EEXIST) {
        complain("\"%s\" already exists, and a new game never replaces a file", path);
        advise("another name, or to go on with that game: muster play %s", path);
    } else {
        complain("\"%s\" cannot be made: %s", path, failure == ENOENT ? "there is no such folder" : strerror(failure));
    }
}

/* SQLite would take such a file for the new game's own, and copy pages of the old game into it. */
static bool is_left_over(const char *path, const char *ending) {
    char beside[PATH_MAX];
    struct stat found;
    snprintf(beside, sizeof beside, "%s%s", path, ending);
    if (stat(beside, &found) < 0 || !found.st_size) {
        return false;
    }
    complain("\"%s\" is left from an earlier game of this name", beside);
    advise("another name; or put that file beside its game, or delete it if the game is gone");
    return true;
}

bool game_file_name_is_free(const char *path) {
    struct stat found;
    if (lstat(path, &found) == 0) {
        complain_of(path, EEXIST);
        return false;
    }
    return !is_left_over(path, "-journal") && !is_left_over(path, "-wal");
}

/* These give 0 or an errno. */
static int give_name(const char *temporary, const char *path) {
    if (link(temporary, path) == 0) {
        return 0;
    }
    /* A memory stick's file system has no links. There, claim the name first. */
    int claim = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, USUAL_MODE);
    if (claim < 0) {
        return errno;
    }
    close(claim);
    int failure = rename(temporary, path) < 0 ? errno : 0;
    if (failure) {
        unlink(path);
    }
    return failure;
}

static void sync_folder_of(char *path) {
    int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

static int write_new_file(const char *path, const unsigned char *bytes, size_t length) {
    char temporary[PATH_MAX];
    /* The ending is as long as "-journal", so a name that leaves no room for that fails now. */
    if (snprintf(temporary, sizeof temporary, "%s.~XXXXXX", path) >= (int)sizeof temporary) {
        return ENAMETOOLONG;
    }
    int failure = write_temporary(temporary, path, bytes, length);
    if (failure) {
        return failure;
    }
    failure = give_name(temporary, path);
    unlink(temporary);
    sync_folder_of(temporary);
    return failure;
}

bool game_file_create(const char *path, const muster_saved *saved) {
    game_file *file = game_file_new(path, saved, &command_line_owner);
    size_t length = 0;
    const void *bytes = file ? game_file_bytes(file, &length) : NULL;
    int failure = bytes ? write_new_file(path, bytes, length) : 0;
    if (failure) {
        complain_of(path, failure);
    }
    bool made = bytes && !failure;
    game_file_close(file);
    return made;
}
