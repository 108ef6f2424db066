/* Loaded into Muster with LD_PRELOAD. FAIL_AT=N makes the Nth write, flush or deletion fail; KILL_AT=N ends the
 * process just before it. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>

/* <unistd.h> would declare the functions below in its own words. */
long syscall(long number, ...);

static bool is_turn_of(const char *variable, long call) {
    const char *wanted = getenv(variable);
    return wanted && strtol(wanted, NULL, 10) == call;
}

static bool fails(void) {
    static long calls;
    if (is_turn_of("KILL_AT", ++calls)) {
        raise(SIGKILL);
    }
    bool failing = is_turn_of("FAIL_AT", calls);
    errno = failing ? EIO : errno;
    return failing;
}

long pwrite64(int file, const void *bytes, size_t length, int64_t offset);
long pwrite64(int file, const void *bytes, size_t length, int64_t offset) {
    return fails() ? -1 : syscall(SYS_pwrite64, file, bytes, length, offset);
}

int fsync(int file);
int fsync(int file) {
    return fails() ? -1 : (int)syscall(SYS_fsync, file);
}

int fdatasync(int file);
int fdatasync(int file) {
    return fsync(file);
}

int unlink(const char *path);
int unlink(const char *path) {
    return fails() ? -1 : (int)syscall(SYS_unlinkat, AT_FDCWD, path, 0);
}
