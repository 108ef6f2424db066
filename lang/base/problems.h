/* Diagnostics as data. Each holds its own copy of the line that it points at, so it outlives the source. */
#ifndef MUSTER_BASE_PROBLEMS_H
#define MUSTER_BASE_PROBLEMS_H

#include "lang/base/list.h"
#include "lang/base/source.h"

/* How a piece of work ended. Unless it is DONE or NO_MEMORY, a problem says why. */
typedef enum { STATUS_DONE, STATUS_FAULT, STATUS_OVER_BUDGET, STATUS_NO_MEMORY, STATUS_CANCELLED } status;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } severity;

typedef struct {
    severity level;
    const char *file; /* NULL when it has no place in a file. */
    int file_order, line, column;
    const char *source_line;
    size_t before, marked; /* Bytes of `source_line` before the caret, and above it. */
    const char *message;   /* The cause, with a value that shows it: lower case first, no full stop. */
    const char *detail;    /* Whole sentences, or NULL. */
    const char *advice;    /* What follows "Try:", or NULL. */
} problem;

/* A zeroed list is empty. `memory.failed` says that a problem could not be recorded; `errors` counts it still. */
typedef struct {
    arena memory;
    LIST(problem) found;
    size_t errors, warnings;
    size_t left_out; /* Beyond the most that are kept. */
    bool skipping;   /* The latest problem was not kept, so its detail and advice are not either. */
} problems;

void problem_error(problems *list, span where, const char *format, ...) PRINTF_LIKE(3, 4);
void problem_warning(problems *list, span where, const char *format, ...) PRINTF_LIKE(3, 4);
void problem_add(problems *list, severity level, span where, const char *format, va_list arguments) PRINTF_LIKE(4, 0);

/* These add to the latest problem. */
void problem_detail(problems *list, const char *format, ...) PRINTF_LIKE(2, 3);
void problem_more_detail(problems *list, const char *format, ...) PRINTF_LIKE(2, 3); /* After any that it has. */
void problem_advice(problems *list, const char *format, ...) PRINTF_LIKE(2, 3);

const problem *problem_latest(const problems *list); /* NULL if there is none. */

/* Adds all of `from` to `into`, but for warnings that it has, and empties it. Work that sorts or counts its problems is
 * given a list of its own. */
void problems_move(problems *into, problems *from);

void problems_sort(problems *list); /* Into source order. */
void problems_free(problems *list); /* Leaves it empty. */

#endif
