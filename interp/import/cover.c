/* Holds a chart's keys against each other and against its dice, while a fault can still be traced to its cell. */
#include "interp/import/chart.h"

#include <inttypes.h>

typedef struct {
    key_range range;
    const chart_row *row;
} keyed;

typedef LIST(keyed) keyed_list;

key_range key_extent(const import_chart *chart) {
    key_range whole = {OPEN_END, -OPEN_END};
    for (size_t i = 0; i < chart->rows.count; i++) {
        for (size_t part = 0; part < chart->rows.items[i].keys.count; part++) {
            key_range range = chart->rows.items[i].keys.items[part];
            whole.low = range.low < whole.low ? range.low : whole.low;
            whole.high = range.high > whole.high ? range.high : whole.high;
        }
    }
    return whole;
}

/* `00` is 100 on percentile dice, and a last row of `0` is 10 on a d10. */
void settle_zeros(import_chart *chart) {
    key_range whole = key_extent(chart);
    for (size_t i = 0; i < chart->rows.count && whole.low == 0; i++) {
        chart_row *row = &chart->rows.items[i];
        bool follows_nine = row->zeros == 1 && whole.high == 9 && i && row[-1].keys.items[0].high == 9;
        if (follows_nine || (row->zeros == 2 && whole.high == 99) || (row->zeros == 3 && whole.high == 999)) {
            row->keys.items[0] = (key_range){whole.high + 1, whole.high + 1};
        }
    }
}

static int by_low(const void *first, const void *second) {
    const keyed *a = first;
    const keyed *b = second;
    if (a->range.low != b->range.low) {
        return a->range.low < b->range.low ? -1 : 1;
    }
    return a->row < b->row ? -1 : a->row > b->row;
}

static bool sort_keys(importer *im, const import_chart *chart, keyed_list *out) {
    for (size_t i = 0; i < chart->rows.count; i++) {
        const chart_row *row = &chart->rows.items[i];
        for (size_t part = 0; part < row->keys.count; part++) {
            if (!ARENA_PUSH(&im->memory, out, (keyed){row->keys.items[part], row})) {
                return false;
            }
        }
    }
    if (out->count) {
        qsort(out->items, out->count, sizeof *out->items, by_low);
    }
    return out->count > 0;
}

static const char *described(importer *im, const chart_row *row) {
    const char *place = import_place(im, row->number, row->column);
    buffer_format(&im->scratch, "\"%s\" in %s", row->key.text, place);
    return import_keep(im);
}

bool check_overlaps(importer *im, import_chart *chart) {
    keyed_list keys = {0};
    if (!sort_keys(im, chart, &keys)) {
        return false;
    }
    bool good = true;
    const keyed *furthest = keys.items;
    for (const keyed *key = keys.items + 1; key < keys.items + keys.count; key++) {
        if (key->range.low <= furthest->range.high) {
            int64_t both = key->range.high < furthest->range.high ? key->range.high : furthest->range.high;
            const char *first = described(im, furthest->row);
            problem_error(im->found, key->row->key.where, "%s overlaps %s: both have a roll of %" PRId64,
                          described(im, key->row), first, key->range.low == -OPEN_END ? both : key->range.low);
            problem_advice(im->found, "change one of them, so that each roll has one row.");
            good = false;
        }
        furthest = key->range.high > furthest->range.high ? key : furthest;
    }
    return good;
}

/* Rows that the dice cannot reach are there for modified rolls. */
static key_range modifier_needed(const keyed_list *keys, const dice_values *dice) {
    key_range first = keys->items[0].range;
    key_range last = keys->items[keys->count - 1].range;
    key_range needed = {0, 0};
    if (first.high < dice->range.low) {
        needed.low = (first.low == -OPEN_END ? first.high : first.low) - dice->range.low;
    }
    if (last.low > dice->range.high) {
        needed.high = (last.high == OPEN_END ? last.low : last.high) - dice->range.high;
    }
    return needed;
}

static bool report_gap(importer *im, const import_chart *chart, const dice_values *dice, key_range gap,
                       const chart_row *beside) {
    key_range rolled = dice->range;
    gap.low = gap.low > rolled.low ? gap.low : rolled.low;
    gap.high = gap.high < rolled.high ? gap.high : rolled.high;
    while (gap.low <= gap.high && dice->possible && !dice->possible[gap.low - rolled.low]) {
        gap.low++;
    }
    if (gap.low > gap.high) {
        return false;
    }
    problem_error(im->found, beside->key.where, "no row has a roll of %" PRId64 " on %s; the nearest is %s", gap.low,
                  chart->dice, described(im, beside));
    problem_advice(im->found, "add a row for it or widen one, or name other dice with --dice.");
    return true;
}

static bool has_gaps(importer *im, const import_chart *chart, const keyed_list *keys, const dice_values *dice) {
    bool found = false;
    int64_t next = -OPEN_END;
    for (size_t i = 0; i < keys->count; i++) {
        found |= report_gap(im, chart, dice, (key_range){next, keys->items[i].range.low - 1}, keys->items[i].row);
        next = keys->items[i].range.high + 1;
    }
    return report_gap(im, chart, dice, (key_range){next, OPEN_END}, keys->items[keys->count - 1].row) || found;
}

bool check_gaps(importer *im, import_chart *chart, const dice_values *dice) {
    keyed_list keys = {0};
    if (!sort_keys(im, chart, &keys) || has_gaps(im, chart, &keys, dice)) {
        return false;
    }
    key_range needed = modifier_needed(&keys, dice);
    if (!needed.low && !needed.high) {
        return true;
    }
    const chart_row *beyond = keys.items[needed.low ? 0 : keys.count - 1].row;
    if (dice->possible) {
        problem_warning(im->found, beyond->key.where, "%s cannot roll %s", chart->dice, described(im, beyond));
        return true;
    }
    problem_warning(im->found, beyond->key.where,
                    "%s cannot roll %s, so the chart is given a \"modifier\" from %" PRId64 " to %" PRId64, chart->dice,
                    described(im, beyond), needed.low, needed.high);
    chart->modifier = needed;
    int64_t highest = dice->range.high == OPEN_END ? OPEN_END : dice->range.high + needed.high;
    return !has_gaps(im, chart, &keys, &(dice_values){.range = {dice->range.low + needed.low, highest}});
}
