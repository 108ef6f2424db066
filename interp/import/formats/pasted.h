/* Text copied from a PDF: only spaces part a key from its words, which may run on over several lines. */
#ifndef MUSTER_IMPORT_PASTED_H
#define MUSTER_IMPORT_PASTED_H

#include "interp/import/importer.h"

typedef struct {
    const char *start, *end;
    const char *words; /* After the key. NULL if it begins with none, or goes on from the line above. */
    size_t key_length;
    key_range range;
    size_t number;
} pasted_line;

/* One table's lines. Its heading, if it has one, is the line before `first`. */
typedef struct {
    const pasted_line *top, *first, *end;
} pasted_table;

const char *pasted_skip_spaces(const char *at, const char *end);
const char *pasted_word_end(const char *at, const char *end);
size_t pasted_key_length(const char *line, const char *end, row_key *key); /* 0 if it does not begin with one. */
void pasted_add_cell(importer *im, delimited_row *row, const char *start, const char *end);

/* pasted_columns.c. If the table has columns, this adds its heading and its rows, and is true. */
bool read_pasted_columns(importer *im, pasted_table table, delimited_rows *out, problems *found);
bool heads_odds(importer *im, const pasted_line *line); /* It ends with two or more, such as 1:2 1:1. */

#endif
