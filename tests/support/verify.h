/* Checks what the machine and the odds engine take on trust. */
#ifndef MUSTER_TESTS_VERIFY_H
#define MUSTER_TESTS_VERIFY_H

#include "lang/bytecode/program.h"

/* False if the program breaks a rule of instructions.h or program.h, which it writes in `why`. */
bool program_verify(const program *code, buffer *why);

#endif
