/* From a model to its program. */
#ifndef MUSTER_COMPILE_COMPILE_H
#define MUSTER_COMPILE_COMPILE_H

#include "lang/base/problems.h"
#include "lang/bytecode/program.h"

typedef enum { WITHOUT_EXAMPLES, WITH_EXAMPLES } compile_scope;

/* On STATUS_DONE the caller owns *out. Otherwise memory ran out, and *out is NULL. It adds constants to
 * `rules->values`, so a model is compiled before any machine runs on it. */
status compile(model *rules, compile_scope scope, program **out);
void program_free(program *code); /* Accepts NULL. */

#endif
