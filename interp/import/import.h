/* Makes rules from tables as people keep them: spreadsheets, web pages, text from a PDF, Foundry VTT roll tables. */
#ifndef MUSTER_IMPORT_IMPORT_H
#define MUSTER_IMPORT_IMPORT_H

#include "lang/base/buffer.h"
#include "lang/base/problems.h"

typedef enum { COLUMNS_INFERRED, COLUMNS_AS_SCALE, COLUMNS_AS_PARTS } named_columns;

typedef struct {
    const char *dice; /* Or NULL. */
    bool as_scale;
    named_columns columns;
} import_options;

/* Adds a chart to `out` for each table in the files, which are as they were saved. Whatever had to be inferred or left
 * out earns a warning. It is a fault, and nothing is added, if no table can be read. */
status import_rules(const source_file *files, size_t count, import_options options, problems *found, buffer *out);

#endif
