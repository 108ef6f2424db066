/* Short charts are often printed with the rolls along the top. */
#include "interp/import/chart.h"

#include <string.h>

enum { MOST_ROWS_ABOVE = 10, MOST_SIDEWAYS_ROWS = 100 };

static bool is_key(const delimited_cell *cell) {
    row_key key;
    return key_read(cell->text, strlen(cell->text), &key) != KEY_NONE;
}

/* The first row with several cells, if all but its first are keys, and no row below begins with one. */
static const delimited_row *row_of_keys(const delimited_rows *rows) {
    const delimited_row *top = rows->items;
    const delimited_row *end = rows->items + rows->count;
    while (top < end && top->cells.count < 2) {
        top++;
    }
    if (end - top < 2 || top->cells.count < 3 || !*top->cells.items[0].text) {
        return NULL;
    }
    for (size_t column = 1; column < top->cells.count; column++) {
        if (!is_key(&top->cells.items[column])) {
            return NULL;
        }
    }
    for (const delimited_row *row = top; row < end; row++) {
        if (is_key(row->cells.items) || !*row->cells.items[0].text || row->cells.count != top->cells.count) {
            return NULL;
        }
    }
    return top;
}

/* In a spreadsheet each cell goes where its row's number says, so that import_place can find its way back. */
static delimited_row column_as_row(importer *im, const delimited_row *top, const delimited_row *end, size_t column) {
    delimited_row turned = {.number = im->sideways ? column + 1 : top->number};
    for (const delimited_row *row = top; row < end; row++) {
        delimited_cell cell = delimited_at(row, column);
        while (im->sideways && turned.cells.count + 1 < row->number &&
               ARENA_PUSH(&im->memory, &turned.cells, (delimited_cell){"", cell.where})) {
        }
        (void)ARENA_PUSH(&im->memory, &turned.cells, cell);
    }
    return turned;
}

bool read_either_way(importer *im, const delimited_rows *rows, const char *title) {
    const delimited_row *top = rows->count ? row_of_keys(rows) : NULL;
    bool is_spreadsheet = im->source == SOURCE_SPREADSHEET;
    if (!top || (is_spreadsheet &&
                 (top->number > MOST_ROWS_ABOVE || rows->items[rows->count - 1].number > MOST_SIDEWAYS_ROWS))) {
        return read_sheet(im, rows, title);
    }
    im->sideways = is_spreadsheet;
    delimited_rows turned = {0};
    for (size_t column = 0; column < top->cells.count; column++) {
        delimited_row row = column_as_row(im, top, rows->items + rows->count, column);
        (void)ARENA_PUSH(&im->memory, &turned, row);
    }
    return !im->memory.failed &&
           read_sheet(im, &turned, top > rows->items ? rows->items[0].cells.items[0].text : title);
}
