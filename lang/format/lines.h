/* A file's lines on their way to being formatted: spaced and indented, and cut into cells that are not yet aligned. */
#ifndef MUSTER_FORMAT_LINES_H
#define MUSTER_FORMAT_LINES_H

#include "lang/base/buffer.h"
#include "lang/syntax/tokens.h"

/* Neighbouring lines of one shape are aligned with each other. */
typedef enum {
    SHAPE_PLAIN,
    SHAPE_ASIDE, /* Parts no neighbours: a comment, the rest of a long line, a derived field, `first of`. */
    SHAPE_ROW,
    SHAPE_RULED,
    SHAPE_MODIFIER,
    SHAPE_TRIGGER,
    SHAPE_FIELD,
    SHAPE_VALUE,
    SHAPE_TITLE,
} line_shape;

typedef struct {
    size_t start, end; /* In `text`. */
} line_cell;

typedef struct {
    line_shape shape;
    bool after_blank;
    size_t indent; /* In levels. */
    size_t first_cell, cell_count;
    span comment;          /* Its file is NULL if there is none. */
    size_t comment_column; /* Where its writer had it. */
} format_line;

typedef struct {
    buffer text;
    LIST(line_cell) cells;
    LIST(format_line) lines;
} format_lines;

/* The tokens are those of a file that parses. False when memory runs out; either way, free the lines. */
bool lines_gather(const token_list *tokens, format_lines *out);
void lines_free(format_lines *lines);

#endif
