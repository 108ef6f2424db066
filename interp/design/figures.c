#include "interp/design/figures.h"

#include "interp/question/statistics.h"

#include <math.h>
#include <string.h>

estimate exact_estimate(arena *memory, const mpq_t value) {
    double decimal = mpq_get_d(value);
    return (estimate){fraction_text(memory, value), decimal, decimal, decimal};
}

estimate mean_estimate(arena *memory, const case_table *table, size_t index) {
    const case_odds *odds = &table->cases.items[index];
    if (odds->trials) {
        return (estimate){NULL, odds->mean.decimal, odds->has_mean_interval ? odds->mean_low : -HUGE_VAL,
                          odds->has_mean_interval ? odds->mean_high : HUGE_VAL};
    }
    mpq_t mean;
    mpq_init(mean);
    cases_fraction(table, odds->mean, mean);
    estimate made = exact_estimate(memory, mean);
    mpq_clear(mean);
    return made;
}

typedef enum { HOLDS_NONE, HOLDS_ALL, HOLDS_SOME } share_of_rest;

/* If the totals above 60 are left over, "7 or more" holds all of them, "1 to 6" none, and "70" some. */
static share_of_rest share_of_left_over(const case_table *table, size_t index, double low, double high) {
    const case_odds *odds = &table->cases.items[index];
    if (!odds->has_left_over) {
        return HOLDS_NONE;
    }
    if (odds->rest == REST_ANYWHERE || !odds->count || !cases_are_numeric(table)) {
        return HOLDS_SOME;
    }
    bool above = odds->rest == REST_ABOVE;
    double edge = table->columns.items[outcomes_of(table, index)[above ? odds->count - 1 : 0].column].number;
    if (above ? high <= edge : low >= edge) {
        return HOLDS_NONE;
    }
    return (above ? low <= edge && high == HUGE_VAL : high >= edge && low == -HUGE_VAL) ? HOLDS_ALL : HOLDS_SOME;
}

estimate chance_estimate(arena *memory, const case_table *table, size_t index, const mpq_t listed, double low,
                         double high) {
    const case_odds *odds = &table->cases.items[index];
    double least = mpq_get_d(listed);
    if (odds->trials) {
        muster_interval range = chance_interval(odds, least);
        return (estimate){NULL, least, range.low, range.high};
    }
    share_of_rest share = share_of_left_over(table, index, low, high);
    if (share == HOLDS_SOME) {
        double most = fmin(1, nextafter(nextafter(least + odds->left_over.decimal, 2), 2));
        return (estimate){NULL, (least + most) / 2, least, most};
    }
    mpq_t sum;
    mpq_init(sum);
    if (share == HOLDS_ALL) {
        cases_fraction(table, odds->left_over, sum);
    }
    mpq_add(sum, sum, listed);
    estimate made = exact_estimate(memory, sum);
    mpq_clear(sum);
    return made;
}

const case_table *find_part(const case_table *table, const char *name) {
    for (size_t i = 0; i < table->parts.count; i++) {
        if (same_name(name, table->parts.items[i]->name)) {
            return table->parts.items[i];
        }
    }
    return NULL;
}

status solve_whole(sweep *cases, solving how, case_table **out) {
    how.keep_going = false;
    status ended = sweep_solve(cases, &how, out);
    if (ended == STATUS_DONE && (*out)->stopped_early) {
        cases_free(*out);
        *out = NULL;
        return STATUS_CANCELLED;
    }
    return ended;
}
