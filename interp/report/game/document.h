/* Headings, paragraphs and tables, written alike as text, Markdown or a page to print. */
#ifndef MUSTER_REPORT_GAME_DOCUMENT_H
#define MUSTER_REPORT_GAME_DOCUMENT_H

#include "interp/report/report.h"
#include "lang/base/list.h"

void document_begin(const char *title, report *out);
void document_heading(int level, const char *text, report *out); /* 2 or 3 */
void document_paragraph(const char *text, report *out);
void document_end(report *out);

typedef enum {
    LISTING_CELLS,
    LISTING_GROUP /* A heading for the rows beneath. */,
    LISTING_NOTE /* On the row above. */
} row_sort;

typedef struct {
    row_sort sort;
    size_t indent;    /* Of its first cell, in text. */
    text_style style; /* Of its last. */
    const char *folded;
    const char **cells; /* One for each column, or just one. NULL is blank. */
} listing_row;

/* A table whose cells may have several lines, and wrap when it is too wide. Start from zero, and name every column
 * before adding a row. */
typedef struct {
    arena memory;
    LIST(const char *) headings;
    LIST(listing_row) rows;
    bool folds; /* Before any cell wraps, the columns that few rows use are run into those rows: "Points: 60". */
} listing;

size_t listing_column(listing *table, const char *heading); /* Its place. It is added if it is new. */
void listing_add_row(listing *table, row_sort sort, size_t indent, const char *first_cell);
void listing_add(listing *table, size_t column, const char *separator,
                 const char *text);                 /* To a cell of the last row. */
void document_listing(listing *table, report *out); /* Writes it, and frees it. */

#endif
