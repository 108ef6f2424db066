/* Trying the rules out. Until a rehearsal ends the machine asks nobody, keeps no trace and throws dice of its own, and
 * its problems go to `found`. Then all that it wrote is rolled back. */
#ifndef MUSTER_GAME_REHEARSAL_H
#define MUSTER_GAME_REHEARSAL_H

#include "interp/vm/machine.h"

typedef struct {
    machine *vm;
    machine real;
    problems found;
} rehearsal;

void rehearsal_begin(rehearsal *trial, machine *vm);
void rehearsal_end(rehearsal *trial);

/* The words of a `refuse`, if that is the latest problem of a machine that is `at_table`; or NULL. */
const char *refusal_in(const problems *found);

#endif
