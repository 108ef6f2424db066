/* Reads the figures in odds, a simulation or a roll. */
#include "interp/api/api.h"

#include "interp/question/statistics.h"
#include "interp/report/odds/cases.h"
#include "interp/report/roll/roll.h"
#include "interp/vm/inputs.h"

#include <string.h>

static const roll_report *roll_of(const muster_answer *answer) {
    return answer->kind == &roll_answer ? answer->data : NULL;
}

static const case_table *table_of(const muster_answer *answer) {
    return answer->kind == &cases_answer ? answer->data : roll_of(answer) ? roll_of(answer)->question : NULL;
}

size_t muster_case_count(const muster_answer *answer) {
    return roll_of(answer) ? 1 : table_of(answer) ? table_of(answer)->cases.count : 0;
}

const char *muster_case_input(const muster_answer *answer, size_t case_index, const char *name) {
    const case_table *table = table_of(answer);
    for (size_t i = 0; case_index < muster_case_count(answer) && i < table->inputs.count; i++) {
        if (same_name(name, table->inputs.items[i].name)) {
            return input_in_case(&table->inputs.items[i], case_index).name;
        }
    }
    return NULL;
}

size_t muster_outcome_count(const muster_answer *answer, size_t case_index) {
    if (case_index >= muster_case_count(answer)) {
        return 0;
    }
    return roll_of(answer) ? 1 : table_of(answer)->cases.items[case_index].count;
}

muster_outcome muster_outcome_at(const muster_answer *answer, size_t case_index, size_t index) {
    const roll_report *rolled = roll_of(answer);
    if (index >= muster_outcome_count(answer, case_index)) {
        return (muster_outcome){0};
    }
    if (rolled) {
        return (muster_outcome){
            .value = rolled->outcome.name, .label = rolled->outcome.label, .chance = rolled->chance};
    }
    const case_outcome *outcome = outcomes_of(table_of(answer), case_index) + index;
    const case_column *column = &table_of(answer)->columns.items[outcome->column];
    return (muster_outcome){.value = column->name, .label = column->label, .chance = outcome->chance.decimal};
}

muster_interval muster_outcome_interval(const muster_answer *answer, size_t case_index, size_t index) {
    double chance = muster_outcome_at(answer, case_index, index).chance;
    if (roll_of(answer) || index >= muster_outcome_count(answer, case_index)) {
        return (muster_interval){chance, chance};
    }
    return chance_interval(&table_of(answer)->cases.items[case_index], chance);
}

muster_case muster_case_at(const muster_answer *answer, size_t case_index) {
    if (roll_of(answer) || case_index >= muster_case_count(answer)) {
        return (muster_case){0};
    }
    const case_odds *odds = &table_of(answer)->cases.items[case_index];
    return (muster_case){.has_mean = odds->has_mean,
                         .has_sd = odds->has_sd,
                         .mean = odds->mean.decimal,
                         .sd = odds->sd,
                         .mean_interval = {odds->mean_low, odds->mean_high},
                         .left_over = odds->left_over.decimal,
                         .never_ends = odds->never_ends.decimal,
                         .within = odds->within,
                         .trials = odds->trials,
                         .failure = odds->failure};
}

muster_status muster_outcome_write_chance(const muster_answer *answer, size_t case_index, size_t index,
                                          const muster_output *output) {
    const roll_report *rolled = roll_of(answer);
    report out;
    if (index >= muster_outcome_count(answer, case_index) || (rolled && !rolled->exact_chance) ||
        muster_case_at(answer, case_index).within > 0 || !api_report_open(output, FORM_BIT(MUSTER_TEXT), &out)) {
        return MUSTER_FAULT;
    }
    if (rolled) {
        buffer_put(&out.text, rolled->exact_chance);
    } else {
        put_exact(&out.text, table_of(answer), outcomes_of(table_of(answer), case_index)[index].chance);
    }
    return api_report_close(&out);
}

const char *muster_said(const muster_answer *answer, size_t index) {
    const roll_report *rolled = roll_of(answer);
    return rolled && index < rolled->said.count ? rolled->said.items[index] : NULL;
}
