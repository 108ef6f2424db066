/* Holds a chart's keys against each other and against its dice, while a fault can still be traced to its cell. */
#include "interp/import/importer.h"

#include <inttypes.h>
#include <string.h>

enum { FAR = 20 };

typedef struct {
    key_range range;
    key_range *place; /* In its row. */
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
    return a->range.low != b->range.low ? ORDER_OF(a->range.low, b->range.low) : ORDER_OF(a->row, b->row);
}

static bool sort_keys(importer *im, const import_chart *chart, keyed_list *out) {
    for (size_t i = 0; i < chart->rows.count; i++) {
        const chart_row *row = &chart->rows.items[i];
        for (size_t part = 0; part < row->keys.count; part++) {
            if (!ARENA_PUSH(&im->memory, out, (keyed){row->keys.items[part], &row->keys.items[part], row})) {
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
    const char *place = import_place(im, &row->key);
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

/* The first roll from `gap` that the dice can give, or OPEN_END. */
static int64_t first_roll_in(const dice_formula *dice, key_range gap) {
    int64_t roll = gap.low > dice->range.low ? gap.low : dice->range.low;
    while (roll <= gap.high && roll <= dice->range.high && dice->possible && !dice->possible[roll - dice->range.low]) {
        roll++;
    }
    return roll <= gap.high && (roll <= dice->range.high || dice->endless) ? roll : OPEN_END;
}

/* Foundry throws again on a roll that has no row. Anywhere else that is a mistake. */
static bool report_gap(importer *im, import_chart *chart, const dice_formula *dice, key_range gap,
                       const chart_row *beside) {
    int64_t roll = first_roll_in(dice, gap);
    if (roll == OPEN_END || chart->throws_again) {
        return false;
    }
    if (chart->source == SOURCE_FOUNDRY) {
        problem_warning(im->found, chart->where,
                        "\"%s\" has no result for a roll of %" PRId64 " on %s, so it throws again, as Foundry does",
                        import_excerpt(im, chart->title), roll, dice->text);
        chart->throws_again = true;
        return false;
    }
    problem_error(im->found, beside->key.where, "no row has a roll of %" PRId64 " on %s; the nearest is %s", roll,
                  dice->text, described(im, beside));
    problem_advice(im->found, "add a row for it or widen one, or name other dice with --dice.");
    return true;
}

static bool has_gaps(importer *im, import_chart *chart, const keyed_list *keys, const dice_formula *dice) {
    bool found = false;
    int64_t next = -OPEN_END;
    for (size_t i = 0; i < keys->count; i++) {
        found |= report_gap(im, chart, dice, (key_range){next, keys->items[i].range.low - 1}, keys->items[i].row);
        next = keys->items[i].range.high + 1;
    }
    return report_gap(im, chart, dice, (key_range){next, OPEN_END}, keys->items[keys->count - 1].row) || found;
}

/* Throwing a d101 again on 101 is throwing a d100. */
static void shorten_die(importer *im, import_chart *chart, const keyed_list *keys) {
    int64_t next = 1;
    for (size_t i = 0; i < keys->count; i++) {
        next = keys->items[i].range.low == next ? keys->items[i].range.high + 1 : -OPEN_END;
    }
    const char *text = chart->dice.text;
    if (next > 1 && next <= chart->dice.range.high && *text == 'd' && !text[1 + strspn(text + 1, DIGITS)]) {
        buffer_format(&im->scratch, next - 1 == 66 ? "d(%" PRId64 ")" : "d%" PRId64, next - 1);
        chart->dice = (dice_formula){.text = import_keep(im), .range = {1, next - 1}};
        chart->throws_again = false;
        problem_detail(im->found, "That comes to the same as %s, which the chart has.", chart->dice.text);
    }
}

/* Modifiers take a roll beyond the dice, so the first row and the last are opened outwards. */
static void allow_for_modifiers(importer *im, import_chart *chart, keyed_list *keys, dice_formula *dice) {
    for (size_t i = 0; i < chart->modifiers.count; i++) {
        const chart_modifier *modifier = &chart->modifiers.items[i];
        *(modifier->amount < 0 ? &dice->range.low : &dice->range.high) +=
            modifier->amount * (modifier->per ? MOST_COUNTED : 1);
    }
    keyed *first = &keys->items[0];
    keyed *last = &keys->items[keys->count - 1];
    if (first->range.low > dice->range.low && first->range.high != OPEN_END) {
        first->range.low = first->place->low = -OPEN_END;
    }
    if (last->range.high < dice->range.high && last->range.low != -OPEN_END) {
        last->range.high = last->place->high = OPEN_END;
    }
    problem_warning(im->found, last->row->key.where,
                    "the list below %s is read as modifiers to the roll, such as \"%s\"",
                    import_place(im, &last->row->key), import_excerpt(im, chart->modifiers.items[0].label));
    problem_detail(im->found, "A modified roll beyond the first row or the last counts as that row.");
}

/* Adding 1 to a d66 can give 17, which has no row. */
static void keep_modifiers_as_notes(importer *im, import_chart *chart) {
    for (size_t i = 0; i < chart->modifiers.count; i++) {
        buffer_format(&im->scratch, "%+" PRId64 " %s", chart->modifiers.items[i].amount,
                      chart->modifiers.items[i].label);
        const char *note = import_keep(im);
        (void)ARENA_PUSH(&im->memory, &chart->notes, note);
    }
    chart->modifiers.count = 0;
    problem_warning(im->found, chart->where,
                    "a modified %s could miss every row, so the modifiers are kept as comments", chart->dice.text);
}

/* An input that the heading names may be anything that keeps the roll on the chart. One that is added only because the
 * dice cannot reach some row need only reach it. */
static key_range addend_range(const import_chart *chart, const keyed_list *keys, const dice_formula *dice) {
    key_range first = keys->items[0].range;
    key_range last = keys->items[keys->count - 1].range;
    key_range needed = {0, 0};
    if (first.high < dice->range.low || (chart->addend && first.low < dice->range.low)) {
        needed.low = (first.low != -OPEN_END ? first.low : first.high - (chart->addend ? FAR : 0)) - dice->range.low;
    }
    if (!dice->endless && (last.low > dice->range.high || (chart->addend && last.high > dice->range.high))) {
        needed.high = (last.high != OPEN_END ? last.high : last.low + (chart->addend ? FAR : 0)) - dice->range.high;
    }
    return (key_range){needed.low < 0 ? needed.low : 0, needed.high > 0 ? needed.high : 0};
}

static bool reaches_a_row(importer *im, const import_chart *chart, const keyed_list *keys) {
    for (size_t i = 0; i < keys->count; i++) {
        if (first_roll_in(&chart->dice, keys->items[i].range) != OPEN_END) {
            return true;
        }
    }
    problem_error(im->found, chart->where, "%s cannot roll any result of \"%s\"", chart->dice.text,
                  import_excerpt(im, chart->title));
    problem_advice(im->found, "name other dice with --dice.");
    return false;
}

bool check_gaps(importer *im, import_chart *chart) {
    keyed_list keys = {0};
    dice_formula dice = chart->dice;
    chart->throws_again = dice.uncertain;
    if (dice.uncertain || !sort_keys(im, chart, &keys) || has_gaps(im, chart, &keys, &dice)) {
        return dice.uncertain;
    }
    if (chart->throws_again && !reaches_a_row(im, chart, &keys)) {
        return false;
    }
    if (chart->throws_again) {
        shorten_die(im, chart, &keys);
        dice = chart->dice;
    }
    if (chart->modifiers.count && (dice.possible || keys.count == 1)) {
        keep_modifiers_as_notes(im, chart);
    } else if (chart->modifiers.count) {
        allow_for_modifiers(im, chart, &keys, &dice);
    }
    key_range needed = chart->addend_range = addend_range(chart, &keys, &dice);
    const chart_row *beyond = keys.items[needed.low ? 0 : keys.count - 1].row;
    if (!chart->addend && (needed.low || needed.high) && dice.possible) {
        problem_warning(im->found, beyond->key.where, "%s cannot roll %s", dice.text, described(im, beyond));
        return true;
    }
    if (!chart->addend && (needed.low || needed.high)) {
        problem_warning(im->found, beyond->key.where,
                        "%s cannot roll %s, so the chart is given a \"modifier\" from %" PRId64 " to %" PRId64,
                        dice.text, described(im, beyond), needed.low, needed.high);
        chart->addend = "modifier";
    }
    if (needed.low || needed.high) {
        dice.range = (key_range){dice.range.low + needed.low, dice.range.high + needed.high};
        dice.possible = NULL;
    }
    return !has_gaps(im, chart, &keys, &dice);
}
