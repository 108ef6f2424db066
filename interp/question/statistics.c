#include "interp/question/statistics.h"

#include <float.h>
#include <math.h>

static const double ROUNDING = 1e-12; /* More than adding up a case's chances can lose. */

muster_interval chance_interval(const case_odds *odds, double chance) {
    muster_interval range = {chance, fmin(1, chance + left_over_if(odds, REST_ANYWHERE))};
    if (odds->trials) {
        trial_interval((uint64_t)(chance * (double)odds->trials + 0.5), odds->trials, &range.low, &range.high);
    }
    return range;
}

double chance_in_case(const case_table *table, size_t index, size_t column) {
    size_t first = table->cases.items[index].first;
    for (size_t end = first + table->cases.items[index].count; first < end;) {
        size_t middle = first + (end - first) / 2;
        const case_outcome *outcome = &table->outcomes.items[middle];
        if (outcome->column == column) {
            return fmax(outcome->chance.decimal, DBL_MIN);
        }
        *(outcome->column < column ? &first : &end) = middle + (outcome->column < column);
    }
    return 0;
}

const case_column *percentile(const case_table *table, size_t index, double share) {
    const case_odds *odds = &table->cases.items[index];
    double below = left_over_if(odds, REST_BELOW);
    for (size_t i = 0; i < odds->count && !odds->has_never_ends; i++) {
        const case_outcome *outcome = outcomes_of(table, index) + i;
        if (below + outcome->chance.decimal >= share - ROUNDING) {
            return below + left_over_if(odds, REST_ANYWHERE) < share ? &table->columns.items[outcome->column] : NULL;
        }
        below += outcome->chance.decimal;
    }
    return NULL;
}

case_contest contest_of(const case_table *table) {
    case_contest contest = {0};
    double below[2] = {0};
    for (size_t column = 0; column < table->columns.count; column++) {
        double chances[] = {chance_in_case(table, 0, column), chance_in_case(table, 1, column)};
        contest.higher[0] += chances[0] * below[1];
        contest.higher[1] += chances[1] * below[0];
        contest.equal += chances[0] * chances[1];
        below[0] += chances[0];
        below[1] += chances[1];
    }
    return contest;
}

case_measure measure_of(const case_table *table) {
    bool means = cases_are_numeric(table);
    for (size_t i = 0; i < table->cases.count; i++) {
        means &= table->cases.items[i].has_mean || table->cases.items[i].failure;
    }
    return means ? MEASURE_MEAN : table->type.tag == TYPE_FLAG ? MEASURE_YES : MEASURE_SHARE;
}

static double figure_of(const case_table *table, case_measure measure, size_t index) {
    size_t columns = table->columns.count;
    bool has_yes = measure == MEASURE_YES && columns && table->columns.items[columns - 1].value;
    return has_yes ? chance_in_case(table, index, columns - 1) : table->cases.items[index].mean.decimal;
}

case_shift shift_from_first(const case_table *table, case_measure measure, size_t index) {
    const case_odds *odds = &table->cases.items[index];
    case_shift shift = {.figure = figure_of(table, measure, index)};
    if (odds->failure || measure != MEASURE_SHARE) {
        shift.change = odds->failure ? 0 : shift.figure - figure_of(table, measure, 0);
        return shift;
    }
    shift.change = fmax(0, odds->never_ends.decimal - table->cases.items[0].never_ends.decimal);
    double most = 0;
    for (size_t i = 0; i < odds->count; i++) {
        size_t column = outcomes_of(table, index)[i].column;
        double gain = chance_in_case(table, index, column) - chance_in_case(table, 0, column);
        shift.change += fmax(0, gain);
        shift.gaining = gain > most ? &table->columns.items[column] : shift.gaining;
        most = fmax(most, gain);
    }
    return shift;
}
