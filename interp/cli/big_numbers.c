/* GMP cannot go on after a failed allocation, and by itself aborts. Only a program may replace its allocator. */
#include "interp/cli/command.h"

#include <gmp.h>
#include <stdlib.h>

static void *or_give_up(void *bytes) {
    if (!bytes) {
        complain("the computer ran out of memory");
        _Exit(EXIT_FAULT);
    }
    return bytes;
}

static void *allocate(size_t size) {
    return or_give_up(malloc(size));
}

static void *reallocate(void *old, size_t old_size, size_t size) {
    (void)old_size;
    return or_give_up(realloc(old, size));
}

void watch_big_numbers(void) {
    mp_set_memory_functions(allocate, reallocate, NULL);
}
