/* Finds a table's column of rolls, its heading, and the rows that it runs between. */
#include "interp/import/importer.h"

enum { SAMPLED_ROWS = 200, SAMPLED_COLUMNS = 20 };

/* The first column that is mostly keys, unless another such is headed by dice. With none, the first is to blame. */
size_t find_key_column(grid cells) {
    size_t width = cells.width < SAMPLED_COLUMNS ? cells.width : SAMPLED_COLUMNS;
    size_t keys[SAMPLED_COLUMNS] = {0};
    bool headed[SAMPLED_COLUMNS] = {false};
    size_t most = 0;
    for (size_t i = 0; i < cells.rows.count && i < SAMPLED_ROWS; i++) {
        const grid_cell *row = cells.rows.items[i];
        bool at_top = !most;
        bool is_wide = filled_cells(row, cells.width) > 1;
        for (size_t column = 0; column < width && is_wide; column++) {
            headed[column] |= at_top && begins_with_dice(row[column].text);
            keys[column] += row[column].reading != KEY_NONE;
            most = keys[column] > most ? keys[column] : most;
        }
    }
    size_t best = 0;
    bool chosen = false;
    for (size_t column = 0; column < width; column++) {
        bool plenty = keys[column] * 2 > most || (headed[column] && keys[column]);
        if (plenty && (!chosen || (headed[column] && !headed[best]))) {
            best = column;
            chosen = true;
        }
    }
    return best;
}

/* A mistyped key must be reported, and not taken for a heading or a note. */
bool row_has_key(const grid_cell *row, size_t width, size_t key_column) {
    const grid_cell *key = &row[key_column];
    if (filled_cells(row, width) == 1) {
        return key->reading == KEY_GOOD;
    }
    return key->reading != KEY_NONE || (*key->text >= '0' && *key->text <= '9' && !begins_with_dice(key->text));
}

/* Under "7-12", "+1" begins a list of modifiers. Under "0" it is the next row. */
static bool is_modifier(const grid_cell *row, const grid_cell *above, size_t width, size_t key_column) {
    const grid_cell *key = &row[key_column];
    if (key->reading == KEY_NONE) {
        return filled_cells(row, width) <= 2 && key_column + 1 < width && cell_is_single(&key[1]) &&
               has_sign(key[1].text);
    }
    return cell_is_single(key) && has_sign(key->text) && !(above && keys_adjoin(above->rolls, key->rolls));
}

/* The rows end at the last that has a key, or that has several cells and so ought to; unless modifiers follow. */
static size_t find_end(grid cells, size_t first, size_t key_column) {
    size_t end = first + 1;
    bool in_modifiers = false;
    for (size_t i = end; i < cells.rows.count; i++) {
        const grid_cell *row = cells.rows.items[i];
        const grid_cell *above = &cells.rows.items[end - 1][key_column];
        bool keyed = row_has_key(row, cells.width, key_column);
        bool heads_modifiers =
            !keyed && i + 1 < cells.rows.count && is_modifier(cells.rows.items[i + 1], above, cells.width, key_column);
        if (heads_modifiers || is_modifier(row, in_modifiers ? NULL : above, cells.width, key_column)) {
            in_modifiers = true;
        } else if (keyed || (filled_cells(row, cells.width) > 1 && !in_modifiers)) {
            end = i + 1;
        }
    }
    return end;
}

/* It spans columns that the next row names. */
static bool is_upper_heading(const grid_cell *row, size_t width) {
    bool spans = false;
    for (size_t i = 1; i < width; i++) {
        spans |= cells_are_merged(&row[i - 1], &row[i]);
    }
    return spans;
}

table_outline outline_table(grid cells) {
    table_outline found = {.key_column = find_key_column(cells)};
    grid_cell **rows = cells.rows.items;
    size_t first = 0;
    while (first < cells.rows.count &&
           !(row_has_key(rows[first], cells.width, found.key_column) && filled_cells(rows[first], cells.width) > 1)) {
        first++;
    }
    if (first == cells.rows.count) {
        return found;
    }
    found.end = find_end(cells, first, found.key_column);
    size_t full = filled_cells(rows[first], cells.width);
    while (first > 1 && row_has_key(rows[first - 1], cells.width, found.key_column)) {
        first--;
    }
    /* Below a full heading that names the dice, all is rows, whatever their keys look like. */
    for (size_t i = first; i--;) {
        if (heads_rolls(rows[i][found.key_column].text) && filled_cells(rows[i], cells.width) >= full &&
            !is_upper_heading(rows[i], cells.width)) {
            first = i + 1;
            break;
        }
    }
    grid_cell *above = first ? rows[first - 1] : NULL;
    if (above && (filled_cells(above, cells.width) > 1 || first_filled(above) > above + found.key_column ||
                  begins_with_dice(above[found.key_column].text))) {
        found.heading = above;
    }
    found.first = first;
    return found;
}
