/* Infers dice from the rolls that a table lists: 2 to 12 is 2d6. */
#include "interp/import/importer.h"

#include <inttypes.h>
#include <string.h>

/* Keys from 11 to 66 that leave out 17 to 20, or the like with three digits. */
static bool are_digits(const import_chart *chart, key_range keys) {
    bool fits = (keys.high == 66 || keys.high == 666) && keys.low == keys.high / 6;
    for (size_t i = 0; fits && i < chart->rows.count; i++) {
        for (size_t part = 0; part < chart->rows.items[i].keys.count; part++) {
            key_range range = chart->rows.items[i].keys.items[part];
            fits &= (range.low + 9) % 10 < 6 && (range.high + 9) % 10 < 6;
        }
    }
    return fits;
}

/* False unless they are the totals of some dice that people own. */
static bool dice_for_keys(importer *im, import_chart *chart, key_range keys, dice_formula *out) {
    static const int usual_faces[] = {2, 3, 4, 6, 8, 10, 12, 20, 30, 100, 1000};
    enum { MOST_INFERRED_DICE = 5 };
    if (are_digits(chart, keys)) {
        return take_formula(im, chart, keys.high == 66 ? "d66" : "d666", false, out);
    }
    for (size_t i = 0; i < COUNT_OF(usual_faces) && keys.low >= 1 && keys.low <= MOST_INFERRED_DICE; i++) {
        if (keys.high == keys.low * usual_faces[i]) {
            buffer_format(&im->scratch, "%" PRId64 "d%d", keys.low, usual_faces[i]);
            return take_formula(im, chart, import_keep(im), false, out);
        }
    }
    return false;
}

/* On a page of prose and tables, one that runs from 1 to 20 under "Level" is not rolled on. */
static bool refuse_other_heading(importer *im, const import_chart *chart) {
    const grid_cell *heading = &chart->dice_heading;
    if ((im->charts.count == 1 && !im->has_prose) || !heading->text || !*heading->text || heads_rolls(heading->text) ||
        is_among(import_plain(im, heading->text), " # no no. number result total min from low % d ")) {
        return false;
    }
    problem_error(im->found, heading->where, "%s has \"%s\" above the numbers, and names no dice",
                  import_place(im, heading), import_excerpt(im, heading->text));
    problem_advice(im->found, "if they are rolls, put the dice in that heading.");
    return true;
}

bool infer_dice(importer *im, import_chart *chart) {
    if (refuse_other_heading(im, chart)) {
        return false;
    }
    key_range keys = key_extent(chart);
    span where = chart->rows.items[0].key.where;
    if (dice_for_keys(im, chart, keys, &chart->dice)) {
        problem_warning(im->found, where, "no dice are named, so %s is inferred from rolls of %" PRId64 " to %" PRId64,
                        chart->dice.text, keys.low, keys.high);
        if (im->has_prose && !chart->dice_heading.text) {
            problem_detail(im->found, "The table has no heading. If it is only a numbered list, delete its chart.");
        }
        problem_advice(im->found, "if that is wrong, name the dice with --dice.");
        return true;
    }
    problem_error(im->found, where, "no dice are named, and they cannot be inferred from the rolls");
    if (keys.low == -OPEN_END || keys.high == OPEN_END) {
        problem_detail(im->found, "A row with an open end, such as 9+, could belong to any dice.");
    } else {
        problem_detail(im->found, "The rows run from %" PRId64 " to %" PRId64 ", and no usual dice do.", keys.low,
                       keys.high);
    }
    problem_advice(im->found, "name them, as in --dice 2d6, or put them in the heading above the rolls.");
    return false;
}

/* ---- A grid, with one die down the side and another along the top ---- */

static bool die_for_side(importer *im, import_chart *chart, key_range keys, size_t count, dice_formula *out) {
    if (!keys.low && count == 10 && (keys.high == 9 || keys.high == 90)) {
        return take_formula(im, chart, keys.high == 9 ? "d10 - 1" : "d10 * 10 - 10", false, out);
    }
    return keys.high < 100 && dice_for_keys(im, chart, keys, out);
}

/* Each cell becomes a row: the third row's fourth is 34. */
static void unfold_grid(importer *im, import_chart *chart, int64_t base) {
    import_chart folded = *chart;
    chart->rows.items = NULL;
    chart->rows.count = chart->rows.capacity = chart->columns.count = 0;
    chart->across = ACROSS_NOTHING;
    for (size_t i = 0; i < folded.rows.count * folded.columns.count; i++) {
        const chart_row *row = &folded.rows.items[i / folded.columns.count];
        grid_cell column;
        cell_set_text(&column, folded.columns.items[i % folded.columns.count]);
        chart_row made = {.key = row->key};
        for (size_t part = 0; part < row->keys.count; part++) {
            for (int64_t roll = row->keys.items[part].low; roll <= row->keys.items[part].high; roll++) {
                key_range keys = {roll * base + column.rolls.low, roll * base + column.rolls.high};
                (void)ARENA_PUSH(&im->memory, &made.keys, keys);
            }
        }
        (void)(ARENA_PUSH(&im->memory, &made.answers, row->answers.items[i % folded.columns.count]) &&
               ARENA_PUSH(&im->memory, &chart->rows, made));
    }
}

/* It is one if it names two dice, or d66 or d100 when its rows alone do not come to that. */
bool rolls_from_grid(importer *im, import_chart *chart, const char *plain) {
    const char *die = find_die(plain);
    const char *at = die + strcspn(die, "dw") + 1;
    key_range rows = key_extent(chart);
    key_range columns = chart->column_range;
    bool digits = take(&at, "66") ? rows.high == 6 && columns.high == 6
                                  : TAKE_ANY(&at, "100", "%") && chart->rows.count == 10 && chart->columns.count == 10;
    dice_formula down;
    dice_formula along;
    if (chart->across != ACROSS_NUMBER || !(digits || (find_die(at) && !strpbrk(plain, "+-*"))) ||
        !die_for_side(im, chart, rows, chart->rows.count, &down) ||
        !die_for_side(im, chart, columns, chart->columns.count, &along)) {
        return false;
    }
    int base = columns.high > 10 ? 100 : rows.high == 90 ? 1 : 10;
    bool is_d66 = !strcmp(down.text, "d6") && !strcmp(along.text, "d6");
    buffer_format(&im->scratch, base > 1 ? "(%s) * %d" : "%s", down.text, base);
    buffer_format(&im->scratch, " + %s", along.text);
    const char *formula = import_keep(im);
    problem_warning(im->found, chart->where, "this is read as a grid: %s picks the row, and %s the column", down.text,
                    along.text);
    unfold_grid(im, chart, base);
    return take_formula(im, chart, is_d66 ? "d66" : formula, false, &chart->dice);
}
