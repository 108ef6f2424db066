/* The odds of several cases, as a table of text with a row for each. */
#include "interp/report/odds/cases.h"

#include <math.h>
#include <string.h>

enum { GAP = 2, PERCENT_COLUMNS = 6, FIGURE_COLUMNS = 8, MOST_NUMBER_COLUMNS = 13, MOST_OUTCOME_COLUMNS = 60 };

typedef struct {
    const case_table *table;
    report *out;
    size_t *input_columns;
    size_t margin; /* What the inputs take of each row. */
    bool means, never_ends, certain;
    buffer cell;
} sweep_table;

static void measure(sweep_table *sweep) {
    const case_table *table = sweep->table;
    for (size_t i = 0; i < table->inputs.count; i++) {
        const case_input *axis = &table->inputs.items[i];
        size_t columns = text_width(axis->name);
        for (size_t at = 0; at < axis->values.count; at++) {
            columns = columns_to_fit(columns, axis->values.items[at].name);
        }
        sweep->input_columns[i] = columns;
        sweep->margin += axis->swept ? columns + GAP : 0;
    }
    sweep->certain = !table->simulated;
    for (size_t i = 0; i < table->cases.count; i++) {
        const case_odds *odds = &table->cases.items[i];
        sweep->means |= odds->has_mean;
        sweep->never_ends |= odds->has_never_ends;
        sweep->certain &= odds->count == 1 && !odds->has_never_ends && !odds->has_left_over;
    }
}

/* For the heading, `index` is SIZE_MAX. */
static void write_inputs(const sweep_table *sweep, size_t index) {
    for (size_t i = 0; i < sweep->table->inputs.count; i++) {
        const case_input *axis = &sweep->table->inputs.items[i];
        if (axis->swept) {
            bool numeric = axis->type == TYPE_NUMBER || axis->type == TYPE_FRACTION;
            const char *text = index == SIZE_MAX ? axis->name : input_in_case(axis, index).name;
            buffer_repeat(&sweep->out->text, ' ', GAP);
            (numeric ? report_right : report_left)(sweep->out, text, sweep->input_columns[i]);
        }
    }
}

static void start_heading(const sweep_table *sweep) {
    report_style(sweep->out, STYLE_BOLD);
    write_inputs(sweep, SIZE_MAX);
}

static void write_cell(const sweep_table *sweep, const char *text, size_t columns) {
    buffer_repeat(&sweep->out->text, ' ', GAP);
    report_right(sweep->out, text, columns);
}

static void end_heading(const sweep_table *sweep, bool with_summary) {
    if (with_summary && sweep->never_ends) {
        write_cell(sweep, "never ends", 0);
    }
    if (with_summary && sweep->means) {
        write_cell(sweep, "mean", FIGURE_COLUMNS);
    }
    report_style(sweep->out, STYLE_PLAIN);
    report_end_line(sweep->out);
}

static void write_chance(const sweep_table *sweep, const exact *chance, size_t columns) {
    char percent[PERCENT_BYTES];
    write_cell(sweep, chance ? percent_text(percent, shown_chance(chance->decimal), 1) : "-", columns);
}

static void end_row(sweep_table *sweep, const case_odds *odds, bool with_summary) {
    if (with_summary && sweep->never_ends) {
        write_chance(sweep, odds->has_never_ends ? &odds->never_ends : NULL, strlen("never ends"));
    }
    if (with_summary && odds->has_mean) {
        sweep->cell.length = 0;
        put_fixed(&sweep->cell, odds->mean.decimal, 2);
        write_cell(sweep, buffer_text(&sweep->cell), FIGURE_COLUMNS);
    }
    report_end_line(sweep->out);
}

static void write_block(sweep_table *sweep, size_t first, size_t end) {
    const case_table *table = sweep->table;
    const case_column *columns = table->columns.items;
    start_heading(sweep);
    for (size_t column = first; column < end; column++) {
        write_cell(sweep, columns[column].name, PERCENT_COLUMNS);
    }
    end_heading(sweep, end == table->columns.count);
    for (size_t index = 0; index < table->cases.count && report_flush(sweep->out); index++) {
        const case_odds *odds = &table->cases.items[index];
        const case_outcome *outcomes = outcomes_of(table, index);
        write_inputs(sweep, index);
        for (size_t at = 0, column = first; column < end; column++) {
            while (at < odds->count && outcomes[at].column < column) {
                at++;
            }
            bool happens = at < odds->count && outcomes[at].column == column;
            write_chance(sweep, happens ? &outcomes[at].chance : NULL,
                         columns_to_fit(PERCENT_COLUMNS, columns[column].name));
        }
        end_row(sweep, odds, end == table->columns.count);
    }
}

/* Outcomes that do not fit across the page go on in another block below. */
static void write_every_outcome(sweep_table *sweep) {
    const case_table *table = sweep->table;
    size_t summary = (sweep->means ? FIGURE_COLUMNS + GAP : 0) + (sweep->never_ends ? strlen("never ends") + GAP : 0);
    size_t first = 0;
    size_t used = sweep->margin;
    for (size_t column = 0; column < table->columns.count; column++) {
        size_t width = GAP + columns_to_fit(PERCENT_COLUMNS, table->columns.items[column].name);
        if (column > first && used + width + (column + 1 == table->columns.count ? summary : 0) > sweep->out->width) {
            write_block(sweep, first, column);
            report_end_line(sweep->out);
            first = column;
            used = sweep->margin;
        }
        used += width;
    }
    write_block(sweep, first, table->columns.count);
}

static const char *outcome_at_share(const case_table *table, size_t index, double share) {
    const case_odds *odds = &table->cases.items[index];
    const case_outcome *outcomes = outcomes_of(table, index);
    double wanted = share * (1 - odds->never_ends.decimal) - 1e-12;
    size_t at = 0;
    for (double below = 0; at + 1 < odds->count; at++) {
        below += outcomes[at].chance.decimal;
        if (share < 1 && below >= wanted) {
            break;
        }
    }
    bool unbounded = share == 1 && odds->has_left_over;
    return odds->count && !unbounded ? table->columns.items[outcomes[at].column].name : "-";
}

static void write_spread(sweep_table *sweep) {
    static const char *const headings[] = {"lowest", "low 10%", "middle", "top 10%", "highest"};
    static const double shares[] = {0, 0.1, 0.5, 0.9, 1};
    const case_table *table = sweep->table;
    size_t columns = FIGURE_COLUMNS;
    for (size_t i = 0; i < table->columns.count; i++) {
        columns = columns_to_fit(columns, table->columns.items[i].name);
    }
    start_heading(sweep);
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        write_cell(sweep, headings[i], columns);
    }
    end_heading(sweep, true);
    for (size_t index = 0; index < table->cases.count && report_flush(sweep->out); index++) {
        write_inputs(sweep, index);
        for (size_t i = 0; i < COUNT_OF(shares); i++) {
            write_cell(sweep, outcome_at_share(table, index, shares[i]), columns);
        }
        end_row(sweep, &table->cases.items[index], true);
    }
}

/* A row for each outcome of each case. */
static void write_list(sweep_table *sweep) {
    const case_table *table = sweep->table;
    start_heading(sweep);
    buffer_put(&sweep->out->text, sweep->certain ? "  gives" : "  chance  outcome");
    end_heading(sweep, false);
    for (size_t index = 0; index < table->cases.count; index++) {
        const case_odds *odds = &table->cases.items[index];
        for (size_t i = 0; i < odds->count + odds->has_never_ends && report_flush(sweep->out); i++) {
            const case_outcome *outcome = i < odds->count ? outcomes_of(table, index) + i : NULL;
            write_inputs(sweep, index);
            if (!sweep->certain) {
                write_chance(sweep, outcome ? &outcome->chance : &odds->never_ends, PERCENT_COLUMNS);
            }
            write_cell(sweep, outcome ? table->columns.items[outcome->column].name : "(never ends)", 0);
            report_end_line(sweep->out);
        }
    }
}

static void write_widest_margin(const case_table *table, report *out) {
    double widest = 0;
    for (size_t index = 0; index < table->cases.count; index++) {
        for (size_t i = 0; i < table->cases.items[index].count; i++) {
            const case_outcome *outcome = outcomes_of(table, index) + i;
            double low;
            double high;
            trial_interval(outcome->count, table->cases.items[index].trials, &low, &high);
            widest = fmax(widest, fmax(high - outcome->chance.decimal, outcome->chance.decimal - low));
        }
    }
    buffer_put(&out->text, "\nEach chance is 95% sure to be within ");
    put_fixed(&out->text, ceil(widest * 10000) / 100, 2);
    buffer_put(&out->text, " percentage points of the true one.\n");
}

void report_sweep(const case_table *table, report *out) {
    sweep_table sweep = {.table = table, .out = out, .input_columns = calloc(table->inputs.count, sizeof(size_t))};
    if (!sweep.input_columns) {
        out->text.failed = true;
        return;
    }
    measure(&sweep);
    if (!sweep.certain && cases_are_numeric(table) && table->columns.count > MOST_NUMBER_COLUMNS) {
        write_spread(&sweep);
    } else if (sweep.certain || table->columns.count > MOST_OUTCOME_COLUMNS) {
        write_list(&sweep);
    } else {
        write_every_outcome(&sweep);
    }
    if (table->simulated) {
        write_widest_margin(table, out);
    }
    buffer_free_scratch(&sweep.cell, &out->text);
    free(sweep.input_columns);
}
