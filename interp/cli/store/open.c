/* Looks at a file before SQLite is shown it. */
#include "interp/cli/store/on_disk.h"

#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_FILE_BYTES = 256 << 10 };
static const char JOURNAL_MARK[] = "\xD9\xD5\x05\xF9\x20\xA1\x63\xD7";

static void tell_player(void *unused, const char *message, const char *advice) {
    (void)unused;
    complain("%s", message);
    if (advice) {
        advise("%s", advice);
    }
}

static bool pressed_ctrl_c(void *unused) {
    (void)unused;
    return interrupted();
}

const game_file_owner command_line_owner = {tell_player, pressed_ctrl_c, NULL};

/* Gives 0 or an errno. What is not an ordinary file reads as empty. */
static int read_header(const char *path, unsigned char header[GAME_HEADER_BYTES], off_t *size) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    struct stat found;
    int failure = fstat(file, &found) < 0 ? errno : 0;
    if (!failure && S_ISREG(found.st_mode)) {
        *size = found.st_size;
        failure = read(file, header, GAME_HEADER_BYTES) < 0 ? errno : 0;
    }
    close(file);
    return failure;
}

/* A power cut can garble the page that was being written. If that is the first, the journal still has it. SQLite keeps
 * that beside the file itself, and not beside a link to it. */
static bool is_torn(const char *path, const unsigned char *header, off_t size) {
    char target[PATH_MAX];
    char beside[PATH_MAX + sizeof "-journal"];
    unsigned char journal[GAME_HEADER_BYTES] = {0};
    if (size < GAME_HEADER_BYTES || is_sqlite_header(header) || !realpath(path, target)) {
        return false;
    }
    snprintf(beside, sizeof beside, "%s-journal", target);
    return !read_header(beside, journal, &size) && !memcmp(journal, JOURNAL_MARK, strlen(JOURNAL_MARK));
}

/* The header is read first, because closing a file drops every lock that the process has on it. */
game_file *game_file_open(const char *path, bool thorough) {
    unsigned char header[GAME_HEADER_BYTES] = {0};
    off_t size = 0;
    int failure = read_header(path, header, &size);
    if (failure == ENOENT) {
        complain("there is no game called \"%s\"", path);
        advise("muster new %s RULES, which starts one", path);
    } else if (failure) {
        complain("\"%s\" cannot be read: %s", path, strerror(failure));
    } else if (is_torn(path, header, size) || game_file_check_header(path, header, &command_line_owner)) {
        return game_file_connect(path, thorough || size <= SMALL_FILE_BYTES, &command_line_owner);
    }
    return NULL;
}

bool read_saved_game(const char *path, game_file **file, muster_saved *out) {
    *file = game_file_open(path, false);
    return *file && game_file_load(*file, out);
}
