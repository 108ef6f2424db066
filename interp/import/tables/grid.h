/* A rectangle of cells. Each remembers where it was, so a grid can be cut, turned and joined and still name a fault. */
#ifndef MUSTER_IMPORT_GRID_H
#define MUSTER_IMPORT_GRID_H

#include "interp/import/keys.h"
#include "lang/base/delimited.h"

typedef struct {
    const char *text;
    span where;
    uint32_t line, column; /* The line is a spreadsheet's row, or the number of a Foundry result. */
    bool follows_blank_row;
    key_reading reading;
    key_range rolls; /* From the first to the last, if the reading is KEY_GOOD. */
} grid_cell;

typedef struct {
    LIST(grid_cell *) rows; /* None is blank. */
    size_t width;
} grid;

/* Where the parts of one table lie in a grid. Above and below them are titles and notes. */
typedef struct {
    size_t key_column;
    size_t first, end;  /* The rows with rolls. They are equal if there is none. */
    grid_cell *heading; /* Or NULL. */
} table_outline;

/* Whether a gap in the numbers of rows is a blank row. In HTML, a row takes any number of lines. */
typedef enum { GAPS_ARE_BLANK_ROWS, GAPS_MEAN_NOTHING } row_numbering;

void cell_set_text(grid_cell *cell, const char *text);
void grid_add_row(arena *memory, grid *to, const grid_cell *cells, size_t count); /* A copy, padded to the width. */
grid grid_of_rows(arena *memory, const delimited_rows *rows, size_t width, row_numbering numbering);
grid grid_slice(grid from, size_t first, size_t end);
void find_wide_rows(grid cells, size_t *top, size_t *end); /* Leaves out titles and notes, which fill one cell. */

size_t filled_cells(const grid_cell *row, size_t width);
const grid_cell *first_filled(const grid_cell *row);
bool rows_are_alike(const grid_cell *a, const grid_cell *b, size_t width);
const char *row_text(arena *memory, const grid_cell *row, size_t width); /* Its cells, with commas between. */

/* outline.c */
size_t find_key_column(grid cells);
bool row_has_key(const grid_cell *row, size_t width, size_t key_column);
table_outline outline_table(grid cells);

static inline bool cells_are_merged(const grid_cell *a, const grid_cell *b) {
    return *a->text && a->text == b->text;
}

static inline bool cell_is_single(const grid_cell *cell) {
    return cell->reading == KEY_GOOD && cell->rolls.low == cell->rolls.high;
}

#endif
