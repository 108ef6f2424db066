/* One list of results with several columns of rolls, one for each kind of unit. Each column is a chart of its own:
 *
 *     Green   Veteran   Result
 *     1-3     1         Rout
 *     4-6     2-5       Halt
 *     -       6         Charge
 */
#include "interp/import/importer.h"

#include <string.h>

enum { MOST_VARIANTS = 20 };

typedef struct {
    size_t heading, end; /* Rows. */
    size_t first, count; /* Columns of rolls. */
} variant_layout;

/* From a column's lowest roll to its highest. It is empty unless the column has only dashes, and rolls that go one way
 * without meeting. */
static key_range column_extent(grid body, size_t column, bool *has_range) {
    key_range whole = {1, 0};
    size_t count = 0;
    for (size_t i = 0; i < body.rows.count; i++) {
        const grid_cell *cell = &body.rows.items[i][column];
        if (is_dash(cell->text) || filled_cells(body.rows.items[i], body.width) == 1) {
            continue;
        }
        bool above = !count || cell->rolls.high > whole.high;
        bool below = !count || cell->rolls.low < whole.low;
        if (cell->reading != KEY_GOOD || (count++ && above == below)) {
            return (key_range){1, 0};
        }
        whole = (key_range){below ? cell->rolls.low : whole.low, above ? cell->rolls.high : whole.high};
        *has_range |= !cell_is_single(cell);
    }
    return whole;
}

/* Neighbouring columns that span the same rolls, at one side of the table. Results may be small numbers too, but then
 * none is a range. */
static bool find_variants(grid cells, variant_layout *out) {
    find_wide_rows(cells, &out->heading, &out->end);
    if (out->end < out->heading + 3) {
        return false;
    }
    const grid_cell *heading = cells.rows.items[out->heading];
    grid body = grid_slice(cells, out->heading + 1, out->end);
    for (size_t step = 0; step < 2; step++) {
        key_range shared = {0};
        size_t ranged = 0;
        for (out->count = 0; out->count < cells.width && out->count < MOST_VARIANTS; out->count++) {
            size_t column = step ? cells.width - 1 - out->count : out->count;
            bool has_range = false;
            key_range rolls = column_extent(body, column, &has_range);
            shared = out->count ? shared : rolls;
            if (rolls.low >= rolls.high || rolls.low != shared.low || rolls.high != shared.high ||
                !*heading[column].text) {
                break;
            }
            ranged += has_range;
        }
        out->first = step ? cells.width - out->count : 0;
        if (ranged > 1 && out->count < cells.width) {
            return step == 0 || !begins_with_dice(heading->text) || body.rows.items[0]->reading == KEY_NONE;
        }
    }
    return false;
}

/* The table with only one of its columns of rolls, which goes first. */
static grid one_variant(importer *im, grid cells, const variant_layout *layout, size_t column) {
    grid made = {.width = cells.width - layout->count + 1};
    grid_cell *row = arena_array(&im->memory, made.width, sizeof *row);
    for (size_t i = layout->heading; row && i < cells.rows.count; i++) {
        const grid_cell *from = cells.rows.items[i];
        row[0] = from[column];
        memcpy(row + 1, from + (layout->first ? 0 : layout->count), (made.width - 1) * sizeof *row);
        if (i == layout->heading && !begins_with_dice(row->text)) {
            cell_set_text(row, "Roll");
        }
        if (i >= layout->end) {
            grid_add_row(&im->memory, &made, first_filled(from), 1);
        } else if (filled_cells(from, cells.width) > 1 && !is_dash(row->text)) {
            grid_add_row(&im->memory, &made, row, made.width);
        }
    }
    return made;
}

bool has_variants(grid cells) {
    return find_variants(cells, &(variant_layout){0});
}

void read_variants(importer *im, grid cells) {
    variant_layout layout = {0};
    find_variants(cells, &layout);
    const char *page_title = im->title;
    const char *title = layout.heading ? first_filled(cells.rows.items[0])->text : page_title;
    im->lead = layout.heading > 1 ? first_filled(cells.rows.items[layout.heading - 1])->text : im->lead;
    for (size_t column = layout.first; column < layout.first + layout.count && !im->memory.failed; column++) {
        const grid_cell *heading = &cells.rows.items[layout.heading][column];
        size_t before = im->charts.count;
        im->title = title;
        read_table(im, one_variant(im, cells, &layout, column), false);
        if (im->charts.count > before) {
            buffer_format(&im->scratch, "%s%s%s", heading->text, title ? ": " : "", title ? title : "");
            im->charts.items[before]->label = import_keep(im);
            problem_warning(im->found, heading->where, "the rolls for \"%s\" are read as a chart of their own",
                            import_excerpt(im, heading->text));
        }
    }
    im->title = page_title;
    im->above = NULL;
}
