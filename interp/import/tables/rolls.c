/* Rolls that a table gives in another way than one column of ranges: as weights, as a lowest and a highest, or as the
 * faces of two dice. Each is rewritten in its cells, which keep their places in the file. */
#include "interp/import/importer.h"
#include "lang/base/limits.h"
#include "lang/base/value.h"

#include <inttypes.h>
#include <string.h>

enum { WEIGHT_GRAIN = 1000000 };

static void set_rolls(importer *im, grid_cell *cell, const key_range *parts, size_t count) {
    key_write(parts, count, &im->scratch);
    cell_set_text(cell, import_keep(im));
}

/* ---- Weights ---- */

/* `3`, `0.25`, `12,5 %` or `1/8`, in millionths. Below 0 if it is none of them. */
static int64_t weight_of(const grid_cell *cell) {
    char plain[MOST_KEY_BYTES + 1];
    const char *at = plain;
    make_plain(cell->text, strnlen(cell->text, MOST_KEY_BYTES), plain);
    int64_t whole = 0;
    int64_t rest = 0;
    if (!take_number(&at, &whole) || *plain == '-' || whole > MOST_FACES) {
        return -1;
    }
    whole *= WEIGHT_GRAIN;
    if (TAKE_ANY(&at, ".", ",")) {
        int64_t grain = WEIGHT_GRAIN;
        for (; *at >= '0' && *at <= '9' && grain > 1; at++) {
            grain /= 10;
            whole += (*at - '0') * grain;
        }
    } else if (take(&at, "/")) {
        whole = take_number(&at, &rest) && rest > 0 && whole % rest == 0 ? whole / rest : -1;
    }
    take(&at, "%");
    return *at ? -1 : whole;
}

/* Under "Chance", ranges are rolls all the same, and so are numbers that count up from 1. */
static bool holds_weights(grid body, size_t column, bool surely) {
    bool some = false;
    bool counts_up = !surely;
    for (size_t i = 0; i < body.rows.count; i++) {
        const grid_cell *cell = &body.rows.items[i][column];
        if (cell->reading == KEY_GOOD && !cell_is_single(cell) && weight_of(cell) < 0) {
            return false;
        }
        some |= weight_of(cell) >= 0;
        counts_up &= cell_is_single(cell) && cell->rolls.low == (int64_t)i + 1;
    }
    return some && !counts_up;
}

/* Gives the width if there are none. On a page, "Weight" after an item's name is what the item weighs. */
static size_t find_weights(importer *im, const grid_cell *heading, grid body) {
    size_t found = body.width;
    for (size_t column = body.width; column--;) {
        const char *plain = import_plain(im, heading[column].text);
        bool may_be_mass = im->source == SOURCE_LINES && column && (im->title || body.width > 2);
        bool surely =
            is_among(plain, " weights weighting frequency freq copies ") || (!strcmp(plain, "weight") && !may_be_mass);
        if (heads_rolls(heading[column].text)) {
            return body.width;
        }
        if ((surely || is_among(plain, " chance probability percent % ")) && holds_weights(body, column, surely)) {
            found = column;
        }
    }
    return found;
}

/* Keeps the rows that have a weight above 0, and gives the sum of those; or 0 after an error. */
static int64_t keep_weighted(importer *im, grid rows, size_t column, grid *kept) {
    int64_t total = 0;
    for (size_t i = 0; i < rows.rows.count; i++) {
        grid_cell *row = rows.rows.items[i];
        int64_t weight = weight_of(&row[column]);
        bool is_total = is_among(import_plain(im, row[column ? 0 : 1].text), " total sum ");
        if ((weight < 0 && !is_total) || total > INT64_MAX / 2) {
            problem_error(im->found, row[column].where, "%s has \"%s\", which cannot be used as a weight",
                          import_place(im, &row[column]), import_excerpt(im, row[column].text));
            problem_advice(im->found, "write a whole number, such as 3.");
            return 0;
        }
        if (!weight || is_total) {
            problem_warning(im->found, row[column].where, "%s %s, so its row is left out",
                            import_place(im, &row[column]), is_total ? "is a total" : "has a weight of 0");
        } else if (ARENA_PUSH(&im->memory, &kept->rows, row)) {
            total += weight;
        }
    }
    if (!total) {
        problem_error(im->found, rows.rows.items[0][column].where, "no row has a weight above 0");
    }
    return total;
}

/* Weights of 3, 2 and 1 become 1-3, 4-5 and 6 on a d6. */
static bool number_weighted(importer *im, grid rows, grid_cell *heading, size_t column, int64_t total) {
    int64_t unit = WEIGHT_GRAIN;
    for (size_t i = 0; i < rows.rows.count; i++) {
        unit = common_divisor(unit, weight_of(&rows.rows.items[i][column]));
    }
    bool percent = strchr(rows.rows.items[0][column].text, '%') || strchr(heading->text, '%');
    if (total / unit > MOST_FACES || (percent && total != INT64_C(100) * WEIGHT_GRAIN)) {
        problem_error(im->found, heading->where, "the weights under %s add up to %s", import_place(im, heading),
                      percent ? "more or less than 100%" : "more faces than a die can have");
        problem_advice(im->found, "correct them, or write them as small whole numbers under the heading \"Weight\".");
        return false;
    }
    problem_warning(im->found, heading->where, "the numbers under %s are read as weights, and become rolls of one die",
                    import_place(im, heading));
    key_range rolls = {0, 0};
    for (size_t i = 0; i < rows.rows.count; i++) {
        rolls = (key_range){rolls.high + 1, rolls.high + weight_of(&rows.rows.items[i][column]) / unit};
        set_rolls(im, &rows.rows.items[i][column], &rolls, 1);
    }
    buffer_format(&im->scratch, "d(%" PRId64 ")", rolls.high);
    cell_set_text(heading, import_keep(im));
    return true;
}

bool rolls_from_weights(importer *im, grid *cells) {
    size_t top;
    size_t end;
    find_wide_rows(*cells, &top, &end);
    grid_cell **rows = cells->rows.items;
    size_t column =
        top + 1 < end && !im->asked.dice ? find_weights(im, rows[top], grid_slice(*cells, top + 1, end)) : cells->width;
    if (column == cells->width) {
        return true;
    }
    grid kept = grid_slice(*cells, 0, top + 1);
    int64_t total = keep_weighted(im, grid_slice(*cells, top + 1, end), column, &kept);
    if (!total || !number_weighted(im, grid_slice(kept, top + 1, kept.rows.count), &rows[top][column], column, total)) {
        return false;
    }
    for (size_t i = end; i < cells->rows.count; i++) {
        (void)ARENA_PUSH(&im->memory, &kept.rows, rows[i]);
    }
    *cells = kept;
    return !im->memory.failed;
}

/* ---- Two columns ---- */

/* Each row's second number leads straight to the next row's first, and some row spans more than one. */
static bool are_bounds(importer *im, grid body, const grid_cell *heading, size_t column) {
    if (heading && is_among(import_plain(im, heading[column].text), " from min low ") &&
        is_among(import_plain(im, heading[column + 1].text), " to max high ")) {
        return true;
    }
    bool spans = false;
    for (size_t i = 0; i < body.rows.count; i++) {
        const grid_cell *low = &body.rows.items[i][column];
        if (!cell_is_single(low) || !cell_is_single(low + 1) ||
            (low[1].rolls.low && low[1].rolls.low < low->rolls.low) ||
            (i && low->rolls.low != body.rows.items[i - 1][column + 1].rolls.low + 1)) {
            return false;
        }
        spans |= low[1].rolls.low > low->rolls.low && i + 1 < body.rows.count;
    }
    return spans;
}

/* The faces of one plain die, or 0. */
static int64_t faces_of(importer *im, const grid_cell *heading) {
    const char *at = find_die(import_plain(im, heading->text));
    int64_t faces = 0;
    bool plain = at && TAKE_ANY(&at, "1d", "d", "1w", "w") && take_number(&at, &faces) && (!*at || *at == ')');
    return plain && faces <= MOST_KEY_PARTS / 2 ? faces : 0;
}

/* Under "d6 | d6", a 3 and a 4 are a roll of 34. A blank first die is that of the row above. */
static void join_two_dice(importer *im, grid body, grid_cell *heading, size_t column) {
    int64_t first = faces_of(im, &heading[column]);
    int64_t second = faces_of(im, &heading[column + 1]);
    int64_t base = second < 10 ? 10 : 100;
    bool fits = first && second && *body.rows.items[0][column].text;
    for (size_t i = 0; fits && i < body.rows.count; i++) {
        const grid_cell *tens = &body.rows.items[i][column];
        fits = tens[1].reading == KEY_GOOD && tens[1].rolls.low >= 1 && tens[1].rolls.high <= second &&
               !strchr(tens[1].text, ',') && !strchr(tens->text, ',') &&
               (!*tens->text || (tens->reading == KEY_GOOD && tens->rolls.low >= 1 && tens->rolls.high <= first));
    }
    key_range tens = {0, 0};
    for (size_t i = 0; fits && i < body.rows.count; i++) {
        grid_cell *cell = &body.rows.items[i][column];
        key_range parts[MOST_KEY_PARTS];
        size_t count = 0;
        tens = *cell->text ? cell->rolls : tens;
        for (int64_t face = tens.low; face <= tens.high; face++) {
            parts[count++] = (key_range){face * base + cell[1].rolls.low, face * base + cell[1].rolls.high};
        }
        set_rolls(im, cell, parts, count);
        cell_set_text(cell + 1, "");
    }
    if (fits) {
        problem_warning(im->found, heading[column].where, "the two dice in %s are read as the digits of one roll",
                        import_place(im, &heading[column]));
        buffer_format(&im->scratch, "d%" PRId64 " * %" PRId64 " + d%" PRId64, first, base, second);
        cell_set_text(&heading[column], import_keep(im));
        cell_set_text(&heading[column + 1], "");
    }
}

void rolls_from_two_columns(importer *im, grid cells, const table_outline *outline) {
    grid body = grid_slice(cells, outline->first, outline->end);
    size_t column = outline->key_column;
    if (column + 2 >= cells.width || !filled_cells(body.rows.items[0] + column + 2, cells.width - column - 2)) {
        return;
    }
    if (!are_bounds(im, body, outline->heading, column)) {
        if (outline->heading) {
            join_two_dice(im, body, outline->heading, column);
        }
        return;
    }
    for (size_t i = 0; i < body.rows.count; i++) {
        grid_cell *low = &body.rows.items[i][column];
        buffer_format(&im->scratch, "%s%s%s", low->text, *low[1].text ? " to " : "", low[1].text);
        cell_set_text(low, import_keep(im));
        cell_set_text(low + 1, "");
    }
    if (outline->heading) {
        cell_set_text(&outline->heading[column + 1], "");
    }
}
