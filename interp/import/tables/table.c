/* Makes a chart of one table: its title and notes, its columns of answers, and a row for each roll. */
#include "interp/import/importer.h"
#include "lang/base/limits.h"

#include <string.h>

typedef struct {
    importer *im;
    import_chart *chart;
    grid body;
    const grid_cell *heading; /* Or NULL. */
    size_t key_column;
    LIST(size_t) answers;
    bool warned_of_blank, warned_of_date;
} table_reader;

static void read_notes(table_reader *t, grid cells, const table_outline *outline) {
    importer *im = t->im;
    bool has_title = false;
    for (size_t i = 0; i < cells.rows.count; i++) {
        const grid_cell *row = cells.rows.items[i];
        if (row == t->heading || (i >= outline->first && i < outline->end)) {
            continue;
        }
        const char *note = row_text(&im->memory, row, cells.width);
        bool below = i >= outline->end;
        if (below && chart_add_modifier(im, t->chart, note)) {
            continue;
        }
        bool is_title = !below && !has_title;
        if (is_title) {
            t->chart->label = t->chart->title = note + strspn(note, "# ");
            has_title = true;
        } else {
            t->chart->lead = below ? t->chart->lead : note;
            (void)ARENA_PUSH(&im->memory, &t->chart->notes, note);
        }
        if (below || filled_cells(row, cells.width) >= filled_cells(cells.rows.items[outline->first], cells.width)) {
            problem_warning(im->found, first_filled(row)->where, "\"%s\" is not a row, so it is kept as %s",
                            import_excerpt(im, note), is_title ? "the title" : "a comment");
        }
    }
}

/* A column adds nothing if it is blank, or has the rolls again, or has the chances of the rolls. */
static bool adds_nothing(const table_reader *t, size_t column) {
    const char *heading = t->heading ? t->heading[column].text : "";
    const char *plain = import_plain(t->im, heading);
    bool blank = true;
    bool repeats_keys = t->answers.count > 0 && (!*heading || heads_rolls(heading));
    bool chances = t->answers.count > 0 && is_among(plain, " chance probability % odds ");
    for (size_t i = 0; i < t->body.rows.count && (blank || repeats_keys || chances); i++) {
        const grid_cell *row = t->body.rows.items[i];
        blank &= !*row[column].text;
        repeats_keys &= !strcmp(row[column].text, row[t->key_column].text);
        chances &= strchr(row[column].text, '%') != NULL;
    }
    if ((blank || chances) && *heading) {
        problem_warning(t->im->found, t->heading[column].where, "the column \"%s\" %s, so it is left out",
                        import_excerpt(t->im, heading), blank ? "is blank" : "only gives the chances");
    }
    return blank || repeats_keys || chances;
}

/* A column that has no heading and is not full comes of a stray comma or bar. */
static bool check_unheaded(const table_reader *t, size_t column) {
    const grid_cell *filled = NULL;
    bool full = t->body.rows.count > 1;
    for (size_t i = t->body.rows.count; i--;) {
        const grid_cell *cell = &t->body.rows.items[i][column];
        filled = *cell->text ? cell : filled;
        full &= *cell->text != 0;
    }
    if (!filled || (full && (!t->heading || t->im->source != SOURCE_SPREADSHEET))) {
        return true;
    }
    problem_error(t->im->found, filled->where, "%s has \"%s\", in a column that has no heading",
                  import_place(t->im, filled), import_excerpt(t->im, filled->text));
    problem_advice(t->im->found, "give its column a heading. If a cell has a comma in it, put the cell in quotes.");
    return false;
}

/* Under the same dice as the rolls, a column has rolls of its own, and is no result. */
static bool check_not_rolls(const table_reader *t, size_t column) {
    const grid_cell *heading = t->heading ? &t->heading[column] : NULL;
    if (!heading || !t->body.rows.count || !begins_with_dice(heading->text) ||
        strcmp(heading->text, t->heading[t->key_column].text) != 0 ||
        cells_are_merged(heading, &t->heading[t->key_column]) || t->body.rows.items[0][column].reading != KEY_GOOD) {
        return true;
    }
    problem_error(t->im->found, heading->where, "%s has \"%s\" again, above other rolls", import_place(t->im, heading),
                  import_excerpt(t->im, heading->text));
    problem_advice(t->im->found, "make a table of each, with its rolls in the first column.");
    return false;
}

static bool find_answers(table_reader *t) {
    for (size_t column = 0; column < t->body.width; column++) {
        if (column == t->key_column || adds_nothing(t, column)) {
            continue;
        }
        bool unheaded = !t->heading || !filled_cells(t->heading + column, t->body.width - column);
        if ((t->answers.count && unheaded && !check_unheaded(t, column)) || !check_not_rolls(t, column)) {
            return false;
        }
        (void)ARENA_PUSH(&t->im->memory, &t->answers, column);
    }
    if (!t->answers.count) {
        problem_error(t->im->found, t->chart->where, "this table has rolls, but no results beside them");
    }
    return t->answers.count > 0;
}

static void refuse_key(importer *im, const grid_cell *key, key_reading reading) {
    const char *place = import_place(im, key);
    const char *text = import_excerpt(im, key->text);
    if (reading == KEY_DATE) {
        problem_error(im->found, key->where, "%s has \"%s\", which looks like a date", place, text);
        problem_detail(im->found, "A spreadsheet turns a range such as 5-6 into a date, and the day and the month can "
                                  "then no longer be told apart.");
        problem_advice(im->found, "type the range again as \"5 to 6\", which a spreadsheet leaves alone.");
    } else if (reading == KEY_BACKWARDS) {
        problem_error(im->found, key->where, "%s has the range \"%s\", which runs backwards", place, text);
        problem_advice(im->found, "put the lower number first.");
    } else if (*text) {
        problem_error(im->found, key->where, "%s has \"%s\", which is not a roll or a range of rolls", place, text);
        if (strlen(key->text) >= 2 * (size_t)MOST_KEY_PARTS) {
            problem_detail(im->found, "Here a cell can list at most %d rolls or ranges, in %d bytes.", MOST_KEY_PARTS,
                           MOST_KEY_BYTES);
        }
        problem_advice(im->found, "write it as 3, 2-4, 2 to 4, \"11, 12\", 9+ or \"4 or less\".");
    } else {
        problem_error(im->found, key->where, "%s is blank, where its row's roll should be", place);
        problem_advice(im->found, "add the roll, or join this row's words to the row above.");
    }
}

/* A date that lost its format is a count of days since 1900. */
static bool is_date_serial(const table_reader *t, const grid_cell *key) {
    enum { YEAR_2000 = 36526, YEAR_2100 = 73051, MANY_ROWS = 200 };
    return t->im->source == SOURCE_SPREADSHEET && cell_is_single(key) && key->rolls.low >= YEAR_2000 &&
           key->rolls.low < YEAR_2100 && t->body.rows.count < MANY_ROWS;
}

static bool read_answer(table_reader *t, chart_row *row, const grid_cell *answer) {
    problems *found = t->im->found;
    if (!*answer->text && t->answers.count == 1) {
        problem_error(found, answer->where, "%s has no result for a roll of %s", import_place(t->im, answer),
                      row->key.text);
        problem_advice(found, "fill it in, with \"No effect\" if need be. Merged cells are saved as blanks.");
        return false;
    }
    if (!*answer->text && !t->warned_of_blank) {
        problem_warning(found, answer->where, "%s has a blank result; each such is written as \"-\"",
                        import_place(t->im, answer));
        t->warned_of_blank = true;
    } else if (!t->warned_of_date && t->im->source == SOURCE_SPREADSHEET && is_surely_date(answer->text)) {
        problem_warning(found, answer->where, "%s has the result \"%s\", which looks like a date",
                        import_place(t->im, answer), answer->text);
        problem_advice(found, "if it was 1-2 or 1/2, format such cells as text and type them again.");
        t->warned_of_date = true;
    }
    return ARENA_PUSH(&t->im->memory, &row->answers, *answer->text ? answer->text : "-");
}

static bool read_row(table_reader *t, const grid_cell *cells) {
    chart_row row = {.key = cells[t->key_column]};
    row_key key;
    key_reading reading = is_date_serial(t, &row.key) ? KEY_DATE : key_read(row.key.text, strlen(row.key.text), &key);
    if (reading != KEY_GOOD) {
        refuse_key(t->im, &row.key, reading);
        return false;
    }
    row.zeros = key.zeros;
    row.keys.items = arena_copy(&t->im->memory, key.parts, key.count * sizeof *key.parts);
    row.keys.count = key.count;
    bool good = row.keys.items != NULL;
    for (size_t i = 0; good && i < t->answers.count; i++) {
        good = read_answer(t, &row, &cells[t->answers.items[i]]);
    }
    return good && ARENA_PUSH(&t->im->memory, &t->chart->rows, row);
}

/* Columns such as Green and Veteran draw on one list of results, and a player reads one of them. Columns such as Name
 * and Effect do not, and are read together. */
static void settle_named_columns(const table_reader *t) {
    importer *im = t->im;
    const grid_cell *const *rows = (const grid_cell *const *)t->body.rows.items;
    bool inferred = im->asked.columns == COLUMNS_INFERRED;
    bool parts = inferred ? !t->heading ||
                                !columns_share_results(im, rows, t->body.rows.count, t->answers.items, t->answers.count)
                          : im->asked.columns == COLUMNS_AS_PARTS;
    if (!parts || t->answers.count > MOST_VALUE_PARTS) {
        return;
    }
    t->chart->across = ACROSS_PARTS;
    if (inferred) {
        const grid_cell *first = &(t->heading ? t->heading : rows[0])[t->answers.items[0]];
        problem_warning(im->found, first->where,
                        "the %zu columns from %s on have different results, so they are read as parts of one throw",
                        t->answers.count, import_place(im, first));
        problem_advice(im->found, "if a player should pick one column, add --columns scale.");
    }
}

/* Unless a heading says so, most rows must have one: "1st" is no roll. In "Pikes, 12" the number is a price, so rolls
 * on the right must also have ranges, in one column alone. */
static bool has_rolls(const importer *im, grid cells, const table_outline *outline) {
    if (outline->first == outline->end ||
        (outline->heading && heads_rolls(outline->heading[outline->key_column].text))) {
        return outline->first < outline->end;
    }
    size_t keys = 0;
    bool has_ranges = false;
    bool has_rivals = false;
    for (size_t i = outline->first; i < outline->end; i++) {
        for (size_t column = 0; column < cells.width; column++) {
            const grid_cell *cell = &cells.rows.items[i][column];
            keys += column == outline->key_column && cell->reading != KEY_NONE;
            *(column == outline->key_column ? &has_ranges : &has_rivals) |=
                cell->reading == KEY_GOOD && !cell_is_single(cell);
        }
    }
    const grid_cell *top = cells.rows.items[outline->first];
    return keys * 2 >= outline->end - outline->first &&
           (im->asked.dice || first_filled(top) >= top + outline->key_column || (has_ranges && !has_rivals));
}

/* Of a heading in two rows, the upper may have all the words above the rolls. */
static grid_cell heading_of_rolls(grid cells, const table_outline *outline) {
    const grid_cell *upper = outline->first > 1 ? cells.rows.items[outline->first - 2] : NULL;
    bool from_upper = upper && !*outline->heading[outline->key_column].text && filled_cells(upper, cells.width) > 1;
    return (from_upper ? upper : outline->heading)[outline->key_column];
}

void read_table(importer *im, grid cells, bool one_of_several) {
    import_chart *chart = cells.rows.count ? import_begin_chart(im, first_filled(cells.rows.items[0])->where) : NULL;
    if (!chart || !rolls_from_weights(im, &cells)) {
        return;
    }
    table_outline outline = outline_table(cells);
    if (!has_rolls(im, cells, &outline)) {
        problem_error(im->found, chart->where, "no column here holds the rolls of a chart");
        problem_advice(im->found, "give each row a roll such as 2-4, and its result beside that.");
        return;
    }
    rolls_from_two_columns(im, cells, &outline);
    table_reader t = {im, chart, {.width = cells.width}, outline.heading, outline.key_column, {0}, false, false};
    chart->dice_heading = t.heading ? heading_of_rolls(cells, &outline) : chart->dice_heading;
    for (size_t i = outline.first; i < outline.end; i++) {
        bool repeats_heading = rows_are_alike(cells.rows.items[i], t.heading, cells.width);
        (void)(!repeats_heading && ARENA_PUSH(&im->memory, &t.body.rows, cells.rows.items[i]));
    }
    chart->label = one_of_several ? NULL : chart->label;
    read_notes(&t, cells, &outline);
    if (!find_answers(&t) || !read_columns(im, chart, t.heading, t.answers.items, t.answers.count)) {
        return;
    }
    if (!chart->label && (one_of_several || im->charts.count > 1)) {
        const char *heading = t.heading ? t.heading[t.answers.items[0]].text : "";
        bool telling = *heading && !is_among(import_plain(im, heading), " result results effect outcome ");
        chart->label = telling && t.answers.count == 1 ? heading : chart->title;
    }
    for (size_t i = 0; i < t.body.rows.count && im->found->errors <= MOST_PROBLEMS; i++) {
        read_row(&t, t.body.rows.items[i]);
    }
    if (chart->across == ACROSS_NAME) {
        settle_named_columns(&t);
    }
    im->above = chart;
}
