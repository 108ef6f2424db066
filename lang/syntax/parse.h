/* Rules text to a syntax tree. */
#ifndef MUSTER_SYNTAX_PARSE_H
#define MUSTER_SYNTAX_PARSE_H

#include "lang/base/intern.h"
#include "lang/base/problems.h"
#include "lang/syntax/ast.h"

/* Files that use one another share one of these, so that their names' ids agree. */
typedef struct {
    arena *memory;
    interner *names; /* Keys are folded by unicode_fold. */
    problems *found;
    /* Leaves out each `example` that runs from the margin to a `}` at the margin, unread. It goes by layout alone,
     * so it is for bundled files, whose examples are a third of their text. */
    bool skip_examples;
    arena *texts; /* If not NULL, the source, names and labels lie here, and so can outlive the tree. */
} parse_setting;

/* Both copy `name` and `text` into the arena, as the source_file that spans point to. Text in UTF-16 or Windows-1252
 * becomes UTF-8 on the way, and more than MOST_FILE_BYTES is refused. `order` is the source_file's.
 * They give STATUS_DONE, STATUS_FAULT or STATUS_NO_MEMORY, and *out is NULL unless it is STATUS_DONE. */
status parse_file(parse_setting setting, const char *name, const char *text, size_t length, int order, ast_file **out);

/* For text that is one expression, such as `4d6kh3`. */
status parse_expression(parse_setting setting, const char *name, const char *text, size_t length, int order,
                        ast_expr **out);

#endif
