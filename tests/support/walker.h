/* The reference for exact odds: rolls a function on the machine once for every way that its dice can fall, and adds up
 * the chances. It merges nothing, and shares no code with the odds engine.
 * The machine listens, so it keeps the order of every roll, and each choice gets its usual answer. */
#ifndef MUSTER_TESTS_WALKER_H
#define MUSTER_TESTS_WALKER_H

#include "interp/vm/machine.h"

#include <gmp.h>

typedef struct {
    word value;
    mpq_t chance;
} walked_outcome;

typedef struct {
    LIST(walked_outcome) outcomes;
    mpq_t unseen; /* The chance of the paths that were too long, or too many. */
    bool failed;  /* Some path ended in an error. */
} walked;

/* The machine's world is left as it was. */
void walk_every_path(machine *vm, int32_t function_index, const word *arguments, size_t most_paths, walked *out);
void walked_free(walked *paths);

#endif
