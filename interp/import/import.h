/* Makes rules from tables as people keep them: CSV, TSV, Markdown, text pasted from a PDF, Foundry VTT roll tables. */
#ifndef MUSTER_IMPORT_IMPORT_H
#define MUSTER_IMPORT_IMPORT_H

#include "lang/base/buffer.h"
#include "lang/base/problems.h"

/* Adds a chart to `out` for each table, or nothing if there is an error. `dice` may be NULL.
 * Whatever had to be inferred or left out earns a warning. */
status import_rules(const char *name, const char *text, size_t length, const char *dice, problems *found, buffer *out);

#endif
