/* The rulesets and stdlib modules that are built into the library, by scripts/embed. */
#ifndef MUSTER_API_BUNDLED_H
#define MUSTER_API_BUNDLED_H

#include "lang/analysis/analyse.h"

extern const bundled_file bundled_files[]; /* Ends with a NULL name. */

#define COMPANION_ENDING ".examples.rules" /* Of a file that holds the examples for NAME.rules. */

#endif
