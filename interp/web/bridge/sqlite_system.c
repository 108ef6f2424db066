/* The operating system that SQLite is given in a browser. A game's database is in memory, so there are no files. */
#include <sqlite3.h>
#include <string.h>

enum { LONGEST_PATH = 64 };

static int refuse_to_open(sqlite3_vfs *system, const char *name, sqlite3_file *file, int flags, int *flags_out) {
    (void)system, (void)name, (void)flags;
    file->pMethods = NULL;
    if (flags_out) {
        *flags_out = 0;
    }
    return SQLITE_CANTOPEN;
}

/* SQLite wants these only to tell one journal from the last. A game's dice come from elsewhere. */
static int give_random_bytes(sqlite3_vfs *system, int count, char *out) {
    (void)system;
    memset(out, 0, (size_t)count);
    return count;
}

int sqlite3_os_init(void) {
    static sqlite3_vfs system = {.iVersion = 1,
                                 .szOsFile = sizeof(sqlite3_file),
                                 .mxPathname = LONGEST_PATH,
                                 .zName = "none",
                                 .xOpen = refuse_to_open,
                                 .xRandomness = give_random_bytes};
    return sqlite3_vfs_register(&system, 1);
}

int sqlite3_os_end(void) {
    return SQLITE_OK;
}
