#include "interp/import/tables/grid.h"

#include <string.h>

void cell_set_text(grid_cell *cell, const char *text) {
    row_key key;
    cell->text = text;
    cell->reading = *text ? key_read(text, strlen(text), &key) : KEY_NONE;
    if (cell->reading == KEY_GOOD) {
        cell->rolls = (key_range){key.parts[0].low, key.parts[key.count - 1].high};
    }
}

void grid_add_row(arena *memory, grid *to, const grid_cell *cells, size_t count) {
    grid_cell *row = filled_cells(cells, count) ? arena_array(memory, to->width, sizeof *row) : NULL;
    for (size_t i = 0; row && i < to->width; i++) {
        row[i] = cells[i < count ? i : count - 1];
        if (i >= count) {
            cell_set_text(&row[i], "");
            row[i].column += (uint32_t)(i + 1 - count);
        }
    }
    (void)(row && ARENA_PUSH(memory, &to->rows, row));
}

grid grid_of_rows(arena *memory, const delimited_rows *rows, size_t width, row_numbering numbering) {
    grid made = {.width = width};
    bool after_blank = false;
    for (size_t i = 0; i < rows->count; i++) {
        after_blank |= numbering == GAPS_ARE_BLANK_ROWS && i && rows->items[i].number > rows->items[i - 1].number + 1;
        grid_cell *row = arena_array(memory, width, sizeof *row);
        for (size_t column = 0; row && column < width; column++) {
            delimited_cell cell = delimited_at(&rows->items[i], column);
            row[column] = (grid_cell){.where = cell.where, .line = (uint32_t)rows->items[i].number};
            row[column].column = (uint32_t)column;
            row[column].follows_blank_row = after_blank;
            cell_set_text(&row[column], cell.text);
        }
        after_blank = !(row && filled_cells(row, width) && ARENA_PUSH(memory, &made.rows, row));
    }
    return made;
}

grid grid_slice(grid from, size_t first, size_t end) {
    return (grid){{from.rows.items + first, end - first, end - first}, from.width};
}

void find_wide_rows(grid cells, size_t *top, size_t *end) {
    *top = 0;
    *end = cells.rows.count;
    while (*top < *end && filled_cells(cells.rows.items[*top], cells.width) < 2) {
        ++*top;
    }
    while (*top < *end && filled_cells(cells.rows.items[*end - 1], cells.width) < 2) {
        --*end;
    }
}

size_t filled_cells(const grid_cell *row, size_t width) {
    size_t count = 0;
    for (size_t i = 0; i < width; i++) {
        count += *row[i].text != 0;
    }
    return count;
}

const grid_cell *first_filled(const grid_cell *row) {
    while (!*row->text) {
        row++;
    }
    return row;
}

bool rows_are_alike(const grid_cell *a, const grid_cell *b, size_t width) {
    bool same = a && b;
    for (size_t i = 0; same && i < width; i++) {
        same = !strcmp(a[i].text, b[i].text);
    }
    return same;
}

const char *row_text(arena *memory, const grid_cell *row, size_t width) {
    buffer text = {0};
    for (size_t i = 0; i < width; i++) {
        if (*row[i].text && !(i && cells_are_merged(&row[i - 1], &row[i]))) {
            buffer_format(&text, "%s%s", text.length ? ", " : "", row[i].text);
        }
    }
    return buffer_keep(&text, memory);
}
