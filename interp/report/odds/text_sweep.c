/* The odds of several cases as text: a table with a row for each, or a grid. */
#include "interp/report/odds/layouts.h"

#include "interp/report/table.h"

#include <math.h>

enum {
    PERCENT_COLUMNS = 6,
    FIGURE_COLUMNS = 8,
    MOST_NUMBER_COLUMNS = 13,
    MOST_NUMBERS_BY_TURN = 5,
    MOST_OUTCOME_COLUMNS = 60
};

typedef struct {
    const case_table *table;
    text_table text;
    bool means, deviations, never_ends, certain, all_play;
} sweep_table;

static sweep_table measure(const case_table *table) {
    sweep_table sweep = {.table = table, .certain = !table->simulated, .all_play = true};
    for (size_t i = 0; i < table->cases.count; i++) {
        const case_odds *odds = &table->cases.items[i];
        sweep.means |= odds->has_mean;
        sweep.deviations |= odds->has_sd;
        sweep.never_ends |= odds->has_never_ends;
        sweep.certain &= odds->count <= 1 && !odds->has_never_ends && !odds->has_left_over;
        sweep.all_play &= table->series != BY_TURN || odds->playing == 1;
    }
    return sweep;
}

static void add_input_heading(text_table *text, const case_input *axis) {
    if (tag_is_numeric(axis->type)) {
        table_right(text, axis->name, 0);
    } else {
        table_left(text, axis->name);
    }
    text->keys++;
}

static void add_input_headings(sweep_table *sweep) {
    for (size_t i = 0; i < sweep->table->inputs.count; i++) {
        if (sweep->table->inputs.items[i].swept) {
            add_input_heading(&sweep->text, &sweep->table->inputs.items[i]);
        }
    }
    if (!sweep->all_play) {
        table_right(&sweep->text, "played", PERCENT_COLUMNS);
    }
}

/* For a case that fails it fills the row, and is false. */
static bool start_row(sweep_table *sweep, size_t index) {
    text_table *text = &sweep->text;
    const case_odds *odds = &sweep->table->cases.items[index];
    for (size_t i = 0; i < sweep->table->inputs.count; i++) {
        if (sweep->table->inputs.items[i].swept) {
            table_text(text, input_in_case(&sweep->table->inputs.items[i], index).name);
        }
    }
    for (size_t i = text->keys; odds->failure && i < text->columns.count; i++) {
        table_text(text, i == text->keys ? "fails" : "");
    }
    if (!odds->failure && !sweep->all_play) {
        table_percent(text, odds->playing, 1);
    }
    return !odds->failure;
}

static void add_chance_cell(text_table *text, const case_odds *odds, double chance) {
    char percent[PERCENT_BYTES];
    table_text(text, odds->trials && chance == 0 ? "unseen" : chance_text(percent, chance, case_is_complete(odds), 1));
}

static void add_figure(text_table *text, bool known, double figure) {
    buffer *cell = table_cell(text);
    if (known) {
        put_fixed(cell, figure, 2);
    } else {
        buffer_put(cell, "?");
    }
}

static void add_summary_headings(sweep_table *sweep) {
    if (sweep->never_ends) {
        table_right(&sweep->text, "never ends", 0);
    }
    if (sweep->means) {
        table_right(&sweep->text, "mean", FIGURE_COLUMNS);
    }
    if (sweep->means && sweep->table->simulated) {
        table_right(&sweep->text, "within", 0);
    }
    if (sweep->deviations) {
        table_right(&sweep->text, "sd", 0);
    }
}

static void add_summary(sweep_table *sweep, const case_odds *odds) {
    if (sweep->never_ends) {
        add_chance_cell(&sweep->text, odds, odds->has_never_ends ? shown_chance(odds->never_ends.decimal) : 0);
    }
    if (sweep->means) {
        add_figure(&sweep->text, odds->has_mean, odds->mean.decimal);
    }
    if (sweep->means && sweep->table->simulated) {
        add_figure(&sweep->text, odds->has_mean_interval, ceil(100 * (odds->mean_high - odds->mean.decimal)) / 100);
    }
    if (sweep->deviations) {
        add_figure(&sweep->text, odds->has_sd, odds->sd);
    }
}

static void add_every_outcome(sweep_table *sweep) {
    const case_table *table = sweep->table;
    for (size_t column = 0; column < table->columns.count; column++) {
        table_right(&sweep->text, table->columns.items[column].name, PERCENT_COLUMNS);
    }
    add_summary_headings(sweep);
    for (size_t index = 0; index < table->cases.count; index++) {
        if (start_row(sweep, index)) {
            for (size_t column = 0; column < table->columns.count; column++) {
                add_chance_cell(&sweep->text, &table->cases.items[index], chance_in_case(table, index, column));
            }
            add_summary(sweep, &table->cases.items[index]);
        }
    }
}

/* A share of 0 is the lowest outcome, and 1 the highest. */
static const char *outcome_at_share(const case_table *table, size_t index, double share) {
    const case_odds *odds = &table->cases.items[index];
    if (share > 0 && share < 1) {
        const case_column *column = percentile(table, index, share);
        return column ? column->name : "?";
    }
    bool known = odds->count && (!odds->has_left_over || odds->rest == (share > 0 ? REST_BELOW : REST_ABOVE));
    return known ? table->columns.items[outcomes_of(table, index)[share > 0 ? odds->count - 1 : 0].column].name : "?";
}

/* A simulation does not know the lowest and the highest. */
static void add_spread(sweep_table *sweep) {
    static const char *const headings[] = {"lowest", "low 10%", "middle", "top 10%", "highest"};
    static const double shares[] = {0, 0.1, 0.5, 0.9, 1};
    const case_table *table = sweep->table;
    size_t first = table->simulated;
    size_t end = COUNT_OF(shares) - first;
    for (size_t i = first; i < end; i++) {
        table_right(&sweep->text, headings[i], FIGURE_COLUMNS);
    }
    add_summary_headings(sweep);
    for (size_t index = 0; index < table->cases.count; index++) {
        if (start_row(sweep, index)) {
            for (size_t i = first; i < end; i++) {
                table_text(&sweep->text, outcome_at_share(table, index, shares[i]));
            }
            add_summary(sweep, &table->cases.items[index]);
        }
    }
}

static void add_outcome_name(text_table *text, const case_table *table, const case_outcome *outcome) {
    const case_column *column = &table->columns.items[outcome->column];
    table_text(text, column->name);
    size_t length = text->text.length;
    buffer_put(&text->text, ", ");
    put_decimal_beside(&text->text, column, table->type.tag);
    text->text.length = text->text.length > length + 2 ? text->text.length : length;
}

/* A row for each outcome of each case. */
static void add_list(sweep_table *sweep) {
    const case_table *table = sweep->table;
    if (!sweep->certain) {
        table_right(&sweep->text, "chance", 0);
    }
    table_left(&sweep->text, sweep->certain ? "gives" : "outcome");
    for (size_t index = 0; index < table->cases.count; index++) {
        const case_odds *odds = &table->cases.items[index];
        for (size_t i = 0; i < odds->count + (odds->has_never_ends || odds->failure) && start_row(sweep, index); i++) {
            const case_outcome *outcome = i < odds->count ? outcomes_of(table, index) + i : NULL;
            if (!sweep->certain) {
                table_percent(&sweep->text, shown_chance((outcome ? outcome->chance : odds->never_ends).decimal), 1);
            }
            if (outcome) {
                add_outcome_name(&sweep->text, table, outcome);
            } else {
                table_text(&sweep->text, "(never ends)");
            }
        }
    }
}

static void start_grid(const figure_grid *grid, const char *title, text_table *text, report *out) {
    report_styled(out, STYLE_BOLD, title);
    report_line(out, STYLE_PLAIN, ", with %s across", grid->across.name);
    *text = (text_table){0};
    add_input_heading(text, &grid->down);
    for (size_t column = 0; column < grid->across.values.count; column++) {
        /* A bare "yes" over a column would look like an outcome. */
        bool flag = grid->across.type == TYPE_FLAG;
        table_right(text, flag ? grid->across.name : "", PERCENT_COLUMNS);
        buffer_format(&text->text, "%s%s", flag ? "=" : "", grid->across.values.items[column].name);
    }
}

static void start_grid_cell(const figure_grid *grid, size_t index, text_table *text) {
    if (index % grid->across.values.count == 0) {
        table_text(text, grid->down.values.items[index / grid->across.values.count].name);
    }
}

void report_grid(const figure_grid *grid, report *out) {
    for (size_t panel = 0; panel < grid->panel_count && !grid->bands.memory.failed; panel++) {
        text_table text;
        buffer title = {0};
        buffer_format(&title, grid->means ? "The %s" : "The chance of %s", grid->panels[panel].name);
        buffer_put(&out->text, panel ? "\n" : "");
        start_grid(grid, buffer_text(&title), &text, out);
        for (size_t index = 0; index < grid->down.values.count * grid->across.values.count; index++) {
            char percent[PERCENT_BYTES];
            double figure = grid->panels[panel].cells[index];
            start_grid_cell(grid, index, &text);
            if (grid->means) {
                add_figure(&text, !isnan(figure), figure);
            } else {
                table_text(&text, chance_text(percent, figure, grid->complete, 1));
            }
        }
        report_table(&text, out);
        buffer_free_scratch(&title, &out->text);
    }
}

static void report_certain_grid(const case_table *table, const figure_grid *grid, report *out) {
    text_table text;
    start_grid(grid, "What it gives", &text, out);
    for (size_t index = 0; index < table->cases.count; index++) {
        start_grid_cell(grid, index, &text);
        table_text(&text, table->cases.items[index].failure
                              ? "fails"
                              : table->columns.items[outcomes_of(table, index)->column].name);
    }
    report_table(&text, out);
}

static void report_rows(sweep_table *sweep, report *out) {
    const case_table *table = sweep->table;
    add_input_headings(sweep);
    if (!sweep->certain && cases_are_numeric(table) &&
        table->columns.count > (table->series == BY_TURN ? MOST_NUMBERS_BY_TURN : MOST_NUMBER_COLUMNS)) {
        add_spread(sweep);
    } else if (sweep->certain || table->columns.count > MOST_OUTCOME_COLUMNS) {
        add_list(sweep);
    } else {
        add_every_outcome(sweep);
    }
    report_table(&sweep->text, out);
}

/* Two swept inputs make a grid. The rows come first unless the grid says all that they would. */
void report_sweep(const case_table *table, report *out) {
    sweep_table sweep = measure(table);
    figure_grid grid = {0};
    bool has_grid = swept_inputs(table) == 2;
    out->text.failed |= has_grid && !grid_of_sweep(table, &grid);
    has_grid &= grid.across.values.count <= MOST_OUTCOME_COLUMNS &&
                (sweep.certain || (grid.means ? sweep.means : table->columns.count <= MOST_PANELS));
    if (!has_grid || (!sweep.certain && (grid.means || sweep.never_ends))) {
        report_rows(&sweep, out);
        buffer_put(&out->text, has_grid ? "\n" : "");
    }
    if (has_grid && sweep.certain) {
        report_certain_grid(table, &grid, out);
    } else if (has_grid) {
        report_grid(&grid, out);
    }
    arena_free(&grid.bands.memory);
}
