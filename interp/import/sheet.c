/* Finds a chart among rows of cells: titles, a heading, the column of keys, and the answers beside it. */
#include "interp/import/chart.h"
#include "lang/base/limits.h"

#include <string.h>

enum { SAMPLED_ROWS = 200, SAMPLED_COLUMNS = 20, MOST_COLUMNS = 1000, MOST_CELLS = 2000000 };

typedef struct {
    importer *im;
    const delimited_row *first, *end; /* The rows with keys. */
    const delimited_row *heading;     /* Or NULL. */
    size_t key_column;
    bool two_key_columns; /* The lowest roll, and beside it the highest. */
    size_t width;
    size_t block_width; /* A long table is often printed in blocks, side by side. */
    LIST(size_t) answers;
    bool warned_of_blank, warned_of_date;
    import_chart chart;
} sheet;

static const char *text_at(const delimited_row *row, size_t column) {
    return delimited_at(row, column).text;
}

static key_reading reading_at(const delimited_row *row, size_t column, row_key *key) {
    const char *text = text_at(row, column);
    return key_read(text, strlen(text), key);
}

static size_t filled_cells(const delimited_row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->cells.count; i++) {
        count += *row->cells.items[i].text != 0;
    }
    return count;
}

static bool is_just_dice(const char *text) {
    size_t start;
    size_t length;
    return mentions_dice(text, &start, &length) && length == strlen(text);
}

/* The first column that is mostly keys, unless another such is headed by dice. With none, the first is to blame. */
static size_t find_key_column(const delimited_rows *rows) {
    size_t sample = rows->count < SAMPLED_ROWS ? rows->count : SAMPLED_ROWS;
    size_t keys[SAMPLED_COLUMNS] = {0};
    bool headed[SAMPLED_COLUMNS] = {false};
    size_t most = 0;
    for (const delimited_row *row = rows->items; sample--; row++) {
        for (size_t column = 0; column < SAMPLED_COLUMNS && row->cells.count > 1; column++) {
            row_key key;
            headed[column] |= !most && is_just_dice(text_at(row, column));
            keys[column] += reading_at(row, column, &key) != KEY_NONE;
        }
        for (size_t column = 0; column < SAMPLED_COLUMNS; column++) {
            most = keys[column] > most ? keys[column] : most;
        }
    }
    size_t best = 0;
    bool chosen = false;
    for (size_t column = 0; column < SAMPLED_COLUMNS; column++) {
        if (keys[column] * 2 > most && (!chosen || (headed[column] && !headed[best]))) {
            best = column;
            chosen = true;
        }
    }
    return best;
}

/* A mistyped key must be reported, and not taken for a heading or a note. */
static bool is_keyed(const sheet *s, const delimited_row *row) {
    const char *text = text_at(row, s->key_column);
    row_key key;
    size_t start;
    size_t length;
    key_reading reading = reading_at(row, s->key_column, &key);
    if (filled_cells(row) == 1) {
        return reading == KEY_GOOD;
    }
    return reading != KEY_NONE || (*text >= '0' && *text <= '9' && !mentions_dice(text, &start, &length));
}

static const char *joined_cells(importer *im, const delimited_row *row) {
    for (size_t i = 0; i < row->cells.count; i++) {
        const char *text = row->cells.items[i].text;
        buffer_put(&im->scratch, *text && im->scratch.length ? ", " : "");
        buffer_put(&im->scratch, text);
    }
    return import_keep(im);
}

static void add_note(sheet *s, const delimited_row *row) {
    const char *note = joined_cells(s->im, row);
    bool is_title = row < s->first && !s->chart.title;
    if (is_title) {
        s->chart.title = note + strspn(note, "# ");
    } else {
        (void)ARENA_PUSH(&s->im->memory, &s->chart.notes, note);
    }
    if (row >= s->end || filled_cells(row) >= filled_cells(s->first)) {
        problem_warning(s->im->found, row->cells.items[0].where, "\"%s\" is not a row, so it is kept as %s",
                        import_excerpt(s->im, note), is_title ? "the title" : "a comment");
    }
}

/* Below a full heading that names the dice, all is rows, whatever their keys look like. */
static bool is_plainly_heading(const sheet *s, const delimited_row *row) {
    const char *text = text_at(row, s->key_column);
    return (is_just_dice(text) || !strcmp(text, "Roll")) && filled_cells(row) >= filled_cells(s->first);
}

static bool find_body(sheet *s, const delimited_rows *rows) {
    const delimited_row *end = rows->items + rows->count;
    for (s->first = rows->items; s->first < end && !(is_keyed(s, s->first) && filled_cells(s->first) > 1);) {
        s->first++;
    }
    if (s->first == end) {
        return false;
    }
    while (s->first > rows->items && is_keyed(s, s->first - 1) && s->first - 1 > rows->items) {
        s->first--;
    }
    for (const delimited_row *row = rows->items; row < s->first; row++) {
        if (is_plainly_heading(s, row)) {
            s->first = row + 1;
        }
    }
    for (s->end = end; !is_keyed(s, s->end - 1) && filled_cells(s->end - 1) == 1;) {
        s->end--;
    }
    const delimited_row *above = s->first > rows->items ? s->first - 1 : NULL;
    if (above && (above->cells.count > 1 || is_just_dice(text_at(above, 0)))) {
        s->heading = above;
        s->chart.dice_heading = delimited_at(above, s->key_column);
    }
    for (const delimited_row *row = rows->items; row < end; row++) {
        if (row != s->heading && (row < s->first || row >= s->end)) {
            add_note(s, row);
        }
    }
    return true;
}

/* A heading is often repeated at the top of each page. */
static bool repeats_heading(const sheet *s, const delimited_row *row) {
    bool same = s->heading && s->heading->cells.count == row->cells.count;
    for (size_t i = 0; same && i < row->cells.count; i++) {
        same = !strcmp(text_at(row, i), text_at(s->heading, i));
    }
    return same;
}

static bool holds_nothing_new(const sheet *s, size_t column) {
    bool blank = true;
    bool repeats_keys = column + 1 == s->width && s->answers.count;
    for (const delimited_row *row = s->first; row < s->end && (blank || repeats_keys); row++) {
        if (!repeats_heading(s, row)) {
            blank &= !*text_at(row, column);
            repeats_keys &= !strcmp(text_at(row, column), text_at(row, s->key_column));
        }
    }
    return blank || repeats_keys;
}

static bool is_single(const delimited_row *row, size_t column, int64_t *out) {
    row_key key;
    if (reading_at(row, column, &key) != KEY_GOOD || key.count != 1 || key.parts[0].low != key.parts[0].high) {
        return false;
    }
    *out = key.zeros == 2 ? 100 : key.parts[0].low;
    return true;
}

/* Each row's second number leads straight to the next row's first, and some row spans more than one. */
static bool has_two_key_columns(const sheet *s) {
    bool spans = false;
    int64_t last = 0;
    for (const delimited_row *row = s->first; row < s->end; row++) {
        int64_t low;
        int64_t high;
        if (!is_single(row, s->key_column, &low) || !is_single(row, s->key_column + 1, &high) || high < low ||
            (row > s->first && low != last + 1)) {
            return false;
        }
        spans |= high > low && row + 1 < s->end;
        last = high;
    }
    return spans && s->width > s->key_column + 2;
}

static bool headed_from_and_to(const sheet *s) {
    static const char *const pairs[][2] = {{"from", "to"}, {"From", "To"},  {"min", "max"},
                                           {"Min", "Max"}, {"low", "high"}, {"Low", "High"}};
    for (size_t i = 0; s->heading && i < COUNT_OF(pairs); i++) {
        if (!strcmp(text_at(s->heading, s->key_column), pairs[i][0]) &&
            !strcmp(text_at(s->heading, s->key_column + 1), pairs[i][1])) {
            return true;
        }
    }
    return false;
}

static size_t find_block_width(const sheet *s) {
    for (size_t width = 2; s->heading && !s->key_column && width * 2 <= s->width; width++) {
        bool repeats = s->width % width == 0 && *text_at(s->heading, 0);
        for (size_t column = width; repeats && column < s->width; column++) {
            repeats = !strcmp(text_at(s->heading, column), text_at(s->heading, column - width));
        }
        if (repeats) {
            return width;
        }
    }
    return s->width;
}

static bool refuse_extra_cell(const sheet *s, const delimited_row *row, size_t column) {
    delimited_cell cell = delimited_at(row, column);
    problem_error(s->im->found, cell.where, "%s has \"%s\" beyond the last heading",
                  import_place(s->im, row->number, column), import_excerpt(s->im, cell.text));
    problem_advice(s->im->found, "give its column a heading. If a cell has a comma in it, put the cell in quotes.");
    return false;
}

static void mention_blank_column(const sheet *s, size_t column) {
    if (s->heading && *text_at(s->heading, column) && !*text_at(s->first, column)) {
        delimited_cell cell = delimited_at(s->heading, column);
        problem_warning(s->im->found, cell.where, "the column \"%s\" is blank, so it is left out",
                        import_excerpt(s->im, cell.text));
    }
}

static bool find_answers(sheet *s) {
    for (const delimited_row *row = s->first; row < s->end; row++) {
        s->width = row->cells.count > s->width ? row->cells.count : s->width;
    }
    if (s->width > MOST_COLUMNS || s->width * (size_t)(s->end - s->first) > MOST_CELLS) {
        problem_error(s->im->found, s->first->cells.items[0].where,
                      "this table is too large: it can have %d columns, and %d cells", MOST_COLUMNS, MOST_CELLS);
        return false;
    }
    s->block_width = find_block_width(s);
    s->two_key_columns = headed_from_and_to(s) || has_two_key_columns(s);
    for (size_t column = 0; column < s->block_width; column++) {
        if (column >= s->key_column && column <= s->key_column + s->two_key_columns) {
            continue;
        }
        if (holds_nothing_new(s, column)) {
            mention_blank_column(s, column);
            continue;
        }
        if (s->heading && s->heading->cells.count > 1 && column >= s->heading->cells.count) {
            const delimited_row *row = s->first;
            while (!*text_at(row, column)) {
                row++;
            }
            return refuse_extra_cell(s, row, column);
        }
        (void)ARENA_PUSH(&s->im->memory, &s->answers, column);
    }
    if (!s->answers.count) {
        problem_error(s->im->found, s->first->cells.items[0].where, "this table has rolls, but no results beside them");
    }
    return s->answers.count > 0;
}

static void refuse_key(importer *im, const chart_row *row, key_reading reading) {
    const char *place = import_place(im, row->number, row->column);
    const char *text = import_excerpt(im, row->key.text);
    if (reading == KEY_DATE) {
        problem_error(im->found, row->key.where, "%s has \"%s\", which looks like a date", place, text);
        problem_detail(im->found, "A spreadsheet turns a range such as 5-6 into a date, and the day and the month can "
                                  "then no longer be told apart.");
        problem_advice(im->found, "type the range again as \"5 to 6\", which a spreadsheet leaves alone.");
    } else if (reading == KEY_BACKWARDS) {
        problem_error(im->found, row->key.where, "%s has the range \"%s\", which runs backwards", place, text);
        problem_advice(im->found, "put the lower number first.");
    } else if (*text) {
        problem_error(im->found, row->key.where, "%s has \"%s\", which is not a roll or a range of rolls", place, text);
        if (strlen(row->key.text) >= 2 * (size_t)MOST_KEY_PARTS) {
            problem_detail(im->found, "Here a cell can list at most %d rolls or ranges, in %d bytes.", MOST_KEY_PARTS,
                           MOST_KEY_BYTES);
        }
        problem_advice(im->found,
                       "write it as 3, 2-4, 2 to 4, \"11, 12\", 9+ or \"4 or less\". Keep one table to a file.");
    } else {
        problem_error(im->found, row->key.where, "%s is blank, where its row's roll should be", place);
        problem_advice(im->found, "add the roll, or join this row's words to the row above.");
    }
}

/* A date that lost its format is a count of days since 1900. */
static bool is_date_serial(const sheet *s, const row_key *key) {
    enum { YEAR_2000 = 36526, YEAR_2100 = 73051 };
    int64_t number = key->parts[0].low;
    return s->im->source == SOURCE_SPREADSHEET && number == key->parts[0].high && number >= YEAR_2000 &&
           number < YEAR_2100 && s->end - s->first < SAMPLED_ROWS;
}

static bool read_key(sheet *s, const delimited_row *cells, chart_row *row) {
    if (s->two_key_columns && *text_at(cells, row->column + 1)) {
        buffer_format(&s->im->scratch, "%s to %s", row->key.text, text_at(cells, row->column + 1));
        row->key.text = import_keep(s->im);
    }
    row_key key;
    key_reading reading = key_read(row->key.text, strlen(row->key.text), &key);
    if (reading != KEY_GOOD || is_date_serial(s, &key)) {
        refuse_key(s->im, row, reading == KEY_GOOD ? KEY_DATE : reading);
        return false;
    }
    row->zeros = key.zeros;
    row->keys.items = arena_copy(&s->im->memory, key.parts, key.count * sizeof *key.parts);
    row->keys.count = key.count;
    return row->keys.items != NULL;
}

static void mention_odd_answer(sheet *s, delimited_cell answer, size_t number, size_t column) {
    if (!*answer.text && !s->warned_of_blank) {
        problem_warning(s->im->found, answer.where, "%s has a blank result; each such is written as \"-\"",
                        import_place(s->im, number, column));
        s->warned_of_blank = true;
    } else if (!s->warned_of_date && s->im->source == SOURCE_SPREADSHEET && is_surely_date(answer.text)) {
        problem_warning(s->im->found, answer.where, "%s has the result \"%s\", which looks like a date",
                        import_place(s->im, number, column), answer.text);
        problem_advice(s->im->found, "if it was 1-2 or 1/2, format such cells as text and type them again.");
        s->warned_of_date = true;
    }
}

static bool read_row(sheet *s, const delimited_row *cells, size_t block) {
    size_t column = block + s->key_column;
    chart_row row = {.key = delimited_at(cells, column), .number = cells->number, .column = column};
    if (block && !*row.key.text && !*text_at(cells, block + s->answers.items[0])) {
        return true;
    }
    if (!read_key(s, cells, &row)) {
        return false;
    }
    for (size_t i = 0; i < s->answers.count; i++) {
        delimited_cell answer = delimited_at(cells, block + s->answers.items[i]);
        if (!*answer.text && s->answers.count == 1) {
            problem_error(s->im->found, answer.where, "%s has no result for a roll of %s",
                          import_place(s->im, row.number, block + s->answers.items[i]), row.key.text);
            problem_advice(s->im->found,
                           "fill it in, with \"No effect\" if need be. Merged cells are saved as blanks.");
            return false;
        }
        mention_odd_answer(s, answer, row.number, block + s->answers.items[i]);
        (void)ARENA_PUSH(&s->im->memory, &row.answers, *answer.text ? answer.text : "-");
    }
    return ARENA_PUSH(&s->im->memory, &s->chart.rows, row);
}

static bool read_rows(sheet *s) {
    bool good = true;
    for (size_t block = 0; block < s->width; block += s->block_width) {
        for (const delimited_row *row = s->first; row < s->end && s->im->found->errors <= MOST_PROBLEMS; row++) {
            good &= repeats_heading(s, row) || read_row(s, row, block);
        }
    }
    return good && s->chart.rows.count;
}

bool read_sheet(importer *im, const delimited_rows *rows, const char *title) {
    sheet s = {.im = im, .chart = {.title = title}, .key_column = find_key_column(rows)};
    if (!rows->count || !find_body(&s, rows)) {
        span where = rows->count ? rows->items[0].cells.items[0].where : (span){.file = im->file};
        problem_error(im->found, where,
                      rows->count ? "no column here holds the rolls of a chart" : "this file is empty");
        problem_advice(im->found, "give each row a roll such as 2-4, and its result beside that.");
        return false;
    }
    return find_answers(&s) && read_columns(im, &s.chart, s.heading, s.answers.items, s.answers.count) &&
           read_rows(&s) && ARENA_PUSH(&im->memory, &im->charts, s.chart);
}
