/* Cuts a grid into tables. They may be stacked, or side by side, or have their rolls along the top; and one long table
 * is often printed as several blocks. */
#include "interp/import/importer.h"

#include <string.h>

enum { MOST_COLUMNS = 1000, MOST_CELLS = 2000000 };

/* ---- Side by side ---- */

/* From the first key of a column to its last. It is empty unless they rise, as rolls do and results seldom do. */
static key_range rising_keys(grid cells, const table_outline *outline, size_t column) {
    key_range whole = {1, 0};
    size_t count = 0;
    size_t strays = 0;
    for (size_t i = outline->first; i < outline->end; i++) {
        const grid_cell *cell = &cells.rows.items[i][column];
        if (cell->reading == KEY_GOOD && (!count || cell->rolls.low > whole.high)) {
            whole = (key_range){count++ ? whole.low : cell->rolls.low, cell->rolls.high};
        } else {
            strays += *cell->text != 0;
        }
    }
    return strays * 2 < count ? whole : (key_range){1, 0};
}

static bool is_blank_column(grid cells, size_t first, size_t end, size_t column) {
    while (first < end && !*cells.rows.items[first][column].text) {
        first++;
    }
    return first == end;
}

typedef enum { SAME_BLOCK, NEXT_BLOCK, NEW_TABLE } column_role;

/* `start` is the column of rolls in the block to its left. */
static column_role role_of(grid cells, const table_outline *outline, size_t start, size_t column) {
    const grid_cell *top = cells.rows.items[outline->first];
    if (column < start + 2 || column + 1 == cells.width || top[column].reading != KEY_GOOD || !*top[column + 1].text) {
        return SAME_BLOCK;
    }
    const char *heading = outline->heading ? outline->heading[column].text : "";
    key_range left = rising_keys(cells, outline, start);
    key_range keys = rising_keys(cells, outline, column);
    bool before_words = top[column + 1].reading == KEY_NONE;
    bool repeats = *heading && !strcmp(heading, outline->heading[start].text);
    bool may_be_rolls = repeats || (before_words && (!*heading || heads_rolls(heading)));
    if (keys.low > keys.high || !may_be_rolls) {
        return SAME_BLOCK;
    }
    bool has_own_dice = !repeats && begins_with_dice(heading);
    return keys.low > left.high && (!has_own_dice || keys_adjoin(left, keys)) ? NEXT_BLOCK
           : *heading || keys.low == left.low                                 ? NEW_TABLE
                                                                              : SAME_BLOCK;
}

/* Joins blocks, which lie between `starts[i]` and `starts[i + 1]`, one under another. */
static grid stack_blocks(importer *im, grid cells, const table_outline *outline, const size_t *starts, size_t count) {
    grid made = {0};
    for (size_t block = 0; block < count; block++) {
        size_t width = starts[block + 1] - starts[block];
        made.width = width > made.width ? width : made.width;
    }
    for (size_t block = 0; block < count; block++) {
        for (size_t i = block ? outline->first : 0; i < outline->end; i++) {
            grid_add_row(&im->memory, &made, cells.rows.items[i] + starts[block], starts[block + 1] - starts[block]);
        }
    }
    for (size_t block = 0; block < count; block++) {
        for (size_t i = outline->end; i < cells.rows.count; i++) {
            grid_add_row(&im->memory, &made, cells.rows.items[i] + starts[block], starts[block + 1] - starts[block]);
        }
    }
    return made;
}

static void read_side_by_side(importer *im, grid cells, bool one_of_several) {
    table_outline outline = outline_table(cells);
    size_t starts[MOST_COLUMNS + 1] = {0};
    size_t blocks = 1;
    size_t rolls = outline.key_column;
    bool rolls_lead = outline.end && (!rolls || is_blank_column(cells, outline.first, outline.end, 0));
    for (size_t column = rolls + 1; rolls_lead && column < cells.width; column++) {
        column_role role = role_of(cells, &outline, rolls, column);
        if (role != SAME_BLOCK) {
            starts[blocks++] = rolls = column;
        }
        if (role == NEW_TABLE) {
            read_table(im, stack_blocks(im, cells, &outline, starts, blocks - 1), one_of_several = true);
            starts[0] = column;
            blocks = 1;
        }
    }
    starts[blocks] = cells.width;
    bool whole = blocks == 1 && !starts[0];
    read_table(im, whole ? cells : stack_blocks(im, cells, &outline, starts, blocks), one_of_several);
}

/* ---- Rolls along the top ---- */

/* Whether all of the row's cells are keys but perhaps the first, and no row below begins with one. */
static bool has_rolls_along(grid cells, size_t top, size_t end) {
    const grid_cell *row = cells.rows.items[top];
    size_t count = filled_cells(row, cells.width);
    bool fits = end - top >= 2 && count >= 3 && *row->text;
    for (size_t column = 1; fits && column < count; column++) {
        fits = row[column].reading != KEY_NONE;
    }
    for (size_t i = top + 1; fits && i < end; i++) {
        fits = cells.rows.items[i]->reading == KEY_NONE && *cells.rows.items[i]->text &&
               !filled_cells(cells.rows.items[i] + count, cells.width - count);
    }
    return fits;
}

/* Rows become columns, but titles and notes stay above and below. */
static grid transposed(importer *im, grid cells) {
    size_t top;
    size_t end;
    find_wide_rows(cells, &top, &end);
    grid turned = {.width = end - top};
    grid_cell *row =
        turned.width > 1 && turned.width <= MOST_COLUMNS ? arena_array(&im->memory, turned.width, sizeof *row) : NULL;
    if (!row) {
        return cells;
    }
    for (size_t i = 0; i < top; i++) {
        grid_add_row(&im->memory, &turned, first_filled(cells.rows.items[i]), 1);
    }
    for (size_t column = 0; column < cells.width; column++) {
        for (size_t i = top; i < end; i++) {
            row[i - top] = cells.rows.items[i][column];
        }
        grid_add_row(&im->memory, &turned, row, turned.width);
    }
    for (size_t i = end; i < cells.rows.count; i++) {
        grid_add_row(&im->memory, &turned, first_filled(cells.rows.items[i]), 1);
    }
    return turned;
}

static grid turned_if_sideways(importer *im, grid cells) {
    size_t top;
    size_t end;
    find_wide_rows(cells, &top, &end);
    return top < end && has_rolls_along(cells, top, end) ? transposed(im, cells) : cells;
}

/* Each kind of unit may have a column of rolls, or a row of them. A table that fits both ways is not guessed at. */
static bool read_as_variants(importer *im, grid cells) {
    grid turned = transposed(im, cells);
    bool in_columns = has_variants(cells);
    bool in_rows = turned.rows.items != cells.rows.items && has_variants(turned);
    if (in_columns != in_rows) {
        read_variants(im, in_columns ? cells : turned);
    }
    return in_columns != in_rows;
}

/* ---- Stacked ---- */

static bool follows_blank_row(grid cells, size_t i) {
    return i < cells.rows.count && cells.rows.items[i]->follows_blank_row;
}

typedef struct {
    size_t key_column;
    const grid_cell *heading; /* Or NULL. */
    const grid_cell *first_key, *last_key;
} table_so_far;

/* Where a new table begins among the rows from `start` to `end`, which have no keys; or 0. It shows itself by rolls
 * that start again, by other dice, or by a blank row and a new heading. A blank row parts notes from the next title. */
static size_t find_cut(grid cells, const table_so_far *table, size_t start, size_t end) {
    size_t cut = start;
    while (cut < end && !follows_blank_row(cells, cut)) {
        cut++;
    }
    bool parted = follows_blank_row(cells, cut);
    const grid_cell *last = end > start ? cells.rows.items[end - 1] : NULL;
    const grid_cell *key = end < cells.rows.count ? &cells.rows.items[end][table->key_column] : NULL;
    bool is_heading = last && filled_cells(last, cells.width) > 1 && !rows_are_alike(last, table->heading, cells.width);
    bool rising = table->first_key->rolls.low < table->last_key->rolls.low;
    if (key && key->reading == KEY_GOOD && keys_adjoin(table->last_key->rolls, key->rolls) &&
        !(rising && key->rolls.low && key->rolls.low < table->last_key->rolls.low)) {
        return 0;
    }
    bool starts_again = key && key->reading == KEY_GOOD && !has_sign(key->text) &&
                        key->rolls.low <= table->first_key->rolls.high &&
                        table->first_key->rolls.low <= table->last_key->rolls.low;
    if ((starts_again && (last || parted)) ||
        (is_heading && ((parted && cut < end) || begins_with_dice(last[table->key_column].text)))) {
        while (start < end && is_footnote(first_filled(cells.rows.items[start])->text)) {
            start++;
        }
        return parted && (cut < end || !last) ? cut : start;
    }
    return 0;
}

/* How many rows the first table has. */
static size_t first_table_height(grid cells) {
    table_so_far table = {.key_column = find_key_column(cells)};
    for (size_t start = 0, end = 0; start < cells.rows.count; start = ++end) {
        while (end < cells.rows.count && !row_has_key(cells.rows.items[end], cells.width, table.key_column)) {
            end++;
        }
        size_t cut = table.first_key ? find_cut(cells, &table, start, end) : 0;
        if (cut) {
            return cut;
        }
        const grid_cell *key = end < cells.rows.count ? &cells.rows.items[end][table.key_column] : NULL;
        if (key && key->reading == KEY_GOOD && filled_cells(cells.rows.items[end], cells.width) > 1) {
            table.heading = table.first_key || !end ? table.heading : cells.rows.items[end - 1];
            table.first_key = table.first_key ? table.first_key : key;
            table.last_key = key;
        }
    }
    return cells.rows.count;
}

/* A table of modifiers, with at most a title and a heading above them, belongs to the chart before it. */
static bool read_modifiers(importer *im, grid cells) {
    size_t others = 0;
    for (size_t i = 0; im->above && i < cells.rows.count; i++) {
        const grid_cell *row = cells.rows.items[i];
        chart_modifier ignored;
        if (begins_with_dice(first_filled(row)->text) ||
            (!modifier_read(im, row_text(&im->memory, row, cells.width), &ignored) && (i != others++ || others > 2))) {
            return false;
        }
    }
    for (size_t i = others; im->above && i < cells.rows.count; i++) {
        chart_add_modifier(im, im->above, row_text(&im->memory, cells.rows.items[i], cells.width));
    }
    return im->above && others < cells.rows.count;
}

void read_cells(importer *im, const delimited_rows *rows, row_numbering numbering) {
    size_t width = 0;
    for (size_t i = 0; i < rows->count; i++) {
        width = rows->items[i].cells.count > width ? rows->items[i].cells.count : width;
    }
    if (width > MOST_COLUMNS || (uint64_t)width * rows->count > MOST_CELLS) {
        if (import_begin_chart(im, rows->items[0].cells.items[0].where)) {
            problem_error(im->found, rows->items[0].cells.items[0].where,
                          "this table is too large: it can have %d columns, and %d cells", MOST_COLUMNS, MOST_CELLS);
        }
        return;
    }
    grid whole = grid_of_rows(&im->memory, rows, width, numbering);
    grid rest = read_as_variants(im, whole) ? (grid){0} : turned_if_sideways(im, whole);
    for (bool several = false; rest.rows.count && !im->memory.failed;) {
        size_t height = first_table_height(rest);
        several |= height < rest.rows.count;
        if (!read_modifiers(im, grid_slice(rest, 0, height))) {
            read_side_by_side(im, turned_if_sideways(im, grid_slice(rest, 0, height)), several);
        }
        rest = grid_slice(rest, height, rest.rows.count);
    }
    im->title = im->lead = NULL;
}
