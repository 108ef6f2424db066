/* Groups outcomes, when there are too many to show each: first the thin tails, and then what lies between them. */
#include "interp/report/odds/layouts.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const double THIN_TAIL = 0.0005;

/* The columns that are left when every case's tails are cut off. */
static void find_core(const case_table *table, size_t *first, size_t *last) {
    *first = table->columns.count - 1;
    *last = 0;
    for (size_t index = 0; index < table->cases.count; index++) {
        const case_outcome *outcomes = outcomes_of(table, index);
        double below = 0;
        for (size_t i = 0; i < table->cases.items[index].count && below < 1 - THIN_TAIL; i++) {
            below += outcomes[i].chance.decimal;
            if (below >= THIN_TAIL) {
                *first = outcomes[i].column < *first ? outcomes[i].column : *first;
                *last = outcomes[i].column > *last ? outcomes[i].column : *last;
            }
        }
    }
}

static word round_width(double least) {
    word unit = 1;
    while ((double)unit * 5 < least && unit < LARGEST_NUMBER / 50) {
        unit *= 10;
    }
    return (double)unit >= least ? unit : (double)unit * 2 >= least ? unit * 2 : unit * 5;
}

/* Whole numbers are grouped by their values, and other outcomes by their places. */
static word position_of(const case_table *table, size_t column) {
    return table->type.tag == TYPE_NUMBER ? table->columns.items[column].value : (word)column;
}

static word group_of(const case_table *table, size_t column, word width) {
    word position = position_of(table, column);
    return position / width - (position % width < 0);
}

static bool add_band(const case_table *table, size_t first, size_t last, band_list *out) {
    const case_column *from = &table->columns.items[first];
    const case_column *to = &table->columns.items[last];
    band made = {first, last, from->name, from->label};
    if (first < last) {
        made.name = arena_format(&out->memory, "%s to %s", from->name, to->name);
        made.label = arena_format(&out->memory, "%s to %s", from->label, to->label);
    }
    for (size_t column = first; column <= last; column++) {
        out->of_column[column] = out->all.count;
    }
    return made.name && made.label && ARENA_PUSH(&out->memory, &out->all, made);
}

typedef struct {
    size_t first, last; /* The columns between the tails. */
    word width;
} grouping;

static grouping choose_grouping(const case_table *table, size_t most, size_t wanted) {
    size_t count = table->columns.count;
    grouping plan = {0, count - 1, 1};
    if ((count > most || table->cases.items[0].has_left_over) && cases_are_numeric(table)) {
        find_core(table, &plan.first, &plan.last);
        plan.last = plan.last < plan.first ? plan.first : plan.last;
    }
    if (plan.last - plan.first + 1 + (plan.first > 0) + (plan.last + 1 < count) > most) {
        double reach = (double)position_of(table, plan.last) - (double)position_of(table, plan.first);
        plan.width = round_width(fmax(2, reach / (double)wanted));
    }
    return plan;
}

static bool ends_a_band(const case_table *table, grouping plan, size_t column) {
    if (column + 1 == table->columns.count) {
        return true;
    }
    word here = group_of(table, column, plan.width);
    word next = group_of(table, column + 1, plan.width);
    return here != next && next >= group_of(table, plan.first, plan.width) &&
           here <= group_of(table, plan.last, plan.width);
}

bool make_bands(const case_table *table, size_t most, size_t wanted, band_list *out) {
    *out = (band_list){0};
    out->of_column = arena_array(&out->memory, table->columns.count + 1, sizeof *out->of_column);
    if (!out->of_column || !table->columns.count) {
        return out->of_column;
    }
    grouping plan = choose_grouping(table, most, wanted);
    out->width = plan.width;
    for (size_t start = 0, column = 0; column < table->columns.count; column++) {
        if (ends_a_band(table, plan, column)) {
            if (!add_band(table, start, column, out)) {
                return false;
            }
            start = column + 1;
        }
    }
    return true;
}

double add_chance(double sum, double chance) {
    return sum > 0 ? fmin(sum + chance, 1 - DBL_EPSILON) : shown_chance(chance);
}

void band_chances(const case_table *table, const band_list *bands, size_t index, double *chances) {
    const case_odds *odds = &table->cases.items[index];
    const case_outcome *outcomes = outcomes_of(table, index);
    memset(chances, 0, bands->all.count * sizeof *chances);
    for (size_t i = 0; i < odds->count; i++) {
        double *chance = &chances[bands->of_column[outcomes[i].column]];
        *chance = add_chance(*chance, outcomes[i].chance.decimal);
    }
}
