/* A table of text, whose columns are as wide as their cells. Add every heading, and then the cells row by row. */
#ifndef MUSTER_REPORT_TABLE_H
#define MUSTER_REPORT_TABLE_H

#include "interp/report/report.h"
#include "lang/base/list.h"

typedef struct {
    size_t width;
    bool left;
} text_column;

/* A zeroed table is empty. */
typedef struct {
    size_t keys; /* The first columns, which are repeated when the others go on in a block below. */
    LIST(text_column) columns;
    LIST(size_t) starts; /* Of each cell in `text`, the headings first. */
    buffer text;
} text_table;

void table_left(text_table *table, const char *heading);
void table_right(text_table *table, const char *heading, size_t least_width);

buffer *table_cell(text_table *table); /* Begins a cell, whose text the caller adds. */
void table_text(text_table *table, const char *text);
void table_percent(text_table *table, double chance, int places);

void report_table(text_table *table, report *out); /* Writes it within the report's width, and frees it. */

#endif
