/* What the headings above several columns of answers mean: odds, ranges of a number, or names. */
#include "interp/import/importer.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    importer *im;
    import_chart *chart;
    const grid_cell *heading;
    size_t *columns;
    size_t count;
} headings;

static grid_cell cell_of(const headings *h, size_t i) {
    return h->heading[h->columns[i]];
}

static key_reading key_of(const headings *h, size_t i, row_key *key) {
    const char *text = cell_of(h, i).text;
    return key_read(text, strlen(text), key);
}

static column_ratio ratio_of(const headings *h, size_t i) {
    column_ratio ratio;
    return ratio_read(cell_of(h, i).text, &ratio) ? ratio : (column_ratio){0};
}

static void add_column(const headings *h, const char *text) {
    (void)ARENA_PUSH(&h->im->memory, &h->chart->columns, text);
}

static bool refuse_dates(const headings *h) {
    bool refused = false;
    for (size_t i = 0; i < h->count; i++) {
        if (cell_of(h, i).reading == KEY_DATE && !ratio_of(h, i).defence) {
            problem_error(h->im->found, cell_of(h, i).where, "%s has \"%s\", which looks like a date or a time",
                          import_place(h->im, &h->heading[h->columns[i]]), cell_of(h, i).text);
            problem_detail(h->im->found, "A spreadsheet turns 3-2 into a date, and 2:1 into a time.");
            problem_advice(h->im->found, "type the heading again as \"3 to 2\", which a spreadsheet leaves alone.");
            refused = true;
        }
    }
    return refused;
}

/* Each takes up where the one before it stops. */
static bool are_ranges(const headings *h, key_range *whole) {
    for (size_t i = 0; i < h->count; i++) {
        row_key key;
        if (key_of(h, i, &key) != KEY_GOOD || key.count != 1 || (i && key.parts[0].low != whole->high + 1)) {
            return false;
        }
        *whole = (key_range){i ? whole->low : key.parts[0].low, key.parts[0].high};
    }
    return true;
}

static void take_ranges(const headings *h) {
    for (size_t i = 0; i < h->count; i++) {
        row_key key;
        key_of(h, i, &key);
        key_write(key.parts, key.count, &h->im->scratch);
        add_column(h, import_keep(h->im));
    }
    h->chart->across = ACROSS_NUMBER;
}

static bool is_below(column_ratio a, column_ratio b) {
    return a.attack * b.defence < b.attack * a.defence;
}

static size_t count_ratios(const headings *h) {
    size_t count = 0;
    for (size_t i = 0; i < h->count; i++) {
        count += ratio_of(h, i).defence != 0;
    }
    return count;
}

static void take_names(const headings *h) {
    for (size_t i = 0; i < h->count; i++) {
        add_column(h, cell_of(h, i).text);
    }
    h->chart->across = ACROSS_NAME;
    if (count_ratios(h)) {
        problem_warning(h->im->found, cell_of(h, 0).where,
                        "only some headings are odds or ranges, so all are read as names");
        problem_advice(h->im->found, "remove any column that is only notes.");
    }
}

static bool take_ratios(const headings *h) {
    bool descending = is_below(ratio_of(h, 1), ratio_of(h, 0));
    for (size_t i = 0; descending && i < h->count / 2; i++) {
        size_t held = h->columns[i];
        h->columns[i] = h->columns[h->count - 1 - i];
        h->columns[h->count - 1 - i] = held;
    }
    for (size_t i = 0; i < h->count; i++) {
        column_ratio ratio = ratio_of(h, i);
        if (i && !is_below(ratio_of(h, i - 1), ratio)) {
            problem_error(h->im->found, cell_of(h, i).where, "%s has the odds \"%s\", which are out of order",
                          import_place(h->im, &h->heading[h->columns[i]]), cell_of(h, i).text);
            problem_advice(h->im->found, "put the columns in order of their odds, or make them ranges with no gaps.");
            return false;
        }
        buffer_format(&h->im->scratch, "%" PRId64 ":%" PRId64, ratio.attack, ratio.defence);
        add_column(h, import_keep(h->im));
    }
    if (!ratio_of(h, 0).has_colon) {
        problem_warning(h->im->found, cell_of(h, 0).where,
                        "headings such as \"%s\" are read as odds, and not as ranges", cell_of(h, 0).text);
    }
    h->chart->across = ACROSS_ODDS;
    return true;
}

bool read_columns(importer *im, import_chart *chart, const grid_cell *heading, size_t *columns, size_t count) {
    headings h = {.im = im, .chart = chart, .heading = heading, .count = count};
    h.columns = columns;
    if (count == 1) {
        return true;
    }
    if (!heading) {
        for (size_t i = 0; i < count; i++) {
            add_column(&h, "");
        }
        chart->across = ACROSS_NAME;
        return true;
    }
    if (refuse_dates(&h)) {
        return false;
    }
    bool ratios = count_ratios(&h) == count;
    if (are_ranges(&h, &chart->column_range)) {
        take_ranges(&h);
        if (ratios) {
            problem_warning(im->found, cell_of(&h, 0).where,
                            "headings such as \"%s\" are read as ranges, and not as odds", cell_of(&h, 0).text);
        }
        return true;
    }
    if (ratios) {
        return take_ratios(&h);
    }
    take_names(&h);
    return true;
}

/* Dashes aside, a quarter of the cells, and some in every column, have a result that another column has too. */
bool columns_share_results(importer *im, const grid_cell *const *rows, size_t height, const size_t *columns,
                           size_t count) {
    interner results = {0};
    LIST(size_t) homes = {0}; /* For each result, the one column that has it, or `count`. */
    for (size_t i = 0; i < height * count && !im->memory.failed; i++) {
        const char *text = rows[i / count][columns[i % count]].text;
        bool added = false;
        int32_t result = intern(&results, text, strlen(text), &added);
        if (result == NOT_INTERNED || (added && !ARENA_PUSH(&im->memory, &homes, i % count))) {
            im->memory.failed = true;
        } else if (!is_dash(text) && homes.items && homes.items[result] != i % count) {
            homes.items[result] = count;
        }
    }
    size_t shared = 0;
    size_t dashes = 0;
    bool in_each = homes.items && !im->memory.failed;
    for (size_t column = 0; in_each && column < count; column++) {
        size_t before = shared;
        for (size_t row = 0; row < height; row++) {
            const char *text = rows[row][columns[column]].text;
            dashes += is_dash(text);
            shared += homes.items[intern_find(&results, text, strlen(text))] == count;
        }
        in_each = shared > before;
    }
    intern_free(&results);
    return in_each && shared * 4 >= height * count - dashes;
}
