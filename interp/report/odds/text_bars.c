/* The odds of one case, as rows of text with bars. */
#include "interp/report/odds/layouts.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS_SHOWN = 110,
    GROUPED_ROWS = 40,
    PERCENT_COLUMNS = 8,
    RUNNING_COLUMNS = 10,
    LEAST_BAR = 20,
    LONGEST_BAR = 40,
    WIDEST_NAME = 40,
    LONGEST_MEAN = 40,
    MOST_SHOWN_LIMBS = 8
};
static const double VISIBLE_BOUNDS = 1e-4; /* Narrower ones are lost in the rounding of a percentage. */

typedef struct {
    const char *name;
    const char *aside;  /* Its label, if that says more than its name; or a fraction's decimal. */
    const char *figure; /* The exact fraction, or an interval; NULL if it is too long. */
    double chance, at_least, at_most;
} bar_row;

typedef struct {
    const case_table *table;
    band_list bands;
    bar_row *rows;
    size_t count;
    bool intervals; /* Its figures are those of a simulation, or bounds. */
    bool running;   /* It has columns for "at least" and "at most". */
    bool grouped, asides_below;
    int places;
    size_t name_columns, figure_columns, aside_columns, bar_columns;
    double largest;
} bar_chart;

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static bool is_short(const case_table *table, exact fraction) {
    mpz_t view;
    return mpz_size(cases_number(table, fraction.denominator, view)) <= MOST_SHOWN_LIMBS;
}

static const char *figure_of(bar_chart *chart, const band *shown, double chance) {
    const case_table *table = chart->table;
    const case_outcome *outcomes = outcomes_of(table, 0);
    const case_odds *odds = &table->cases.items[0];
    buffer text = {0};
    if (chart->intervals) {
        put_percent_range(&text, chance_interval(odds, chance), chart->places);
    } else if (odds->rest == REST_ANYWHERE) {
        return NULL;
    } else if (shown->first == shown->last && is_short(table, outcomes[shown->first].chance)) {
        put_exact(&text, table, outcomes[shown->first].chance);
    }
    bool tail = shown->first < shown->last && chart->bands.width == 1;
    const char *figure = buffer_keep(&text, &chart->bands.memory);
    return *figure || tail ? figure : NULL;
}

static const char *aside_of(bar_chart *chart, const band *shown) {
    buffer text = {0};
    if (shown->first == shown->last) {
        put_decimal_beside(&text, &chart->table->columns.items[shown->first], chart->table->type.tag);
    }
    bool labelled = !chart->table->parts.count && label_adds_something(shown->name, shown->label);
    buffer_put(&text, labelled ? shown->label : "");
    return buffer_keep(&text, &chart->bands.memory);
}

/* Each total counts only what is known to lie on its side. So what never ends is neither high nor low. */
static void add_running_totals(bar_chart *chart) {
    const case_odds *odds = &chart->table->cases.items[0];
    double below = left_over_if(odds, REST_BELOW);
    double above = left_over_if(odds, REST_ABOVE);
    for (size_t i = 0; i < chart->count; i++) {
        bar_row *mirror = &chart->rows[chart->count - 1 - i];
        chart->rows[i].at_most = below = add_chance(below, chart->rows[i].chance);
        mirror->at_least = above = add_chance(above, mirror->chance);
    }
    if (chart->count && !odds->has_never_ends && (!odds->has_left_over || odds->rest == REST_ABOVE)) {
        chart->rows[0].at_least = 1;
    }
    if (chart->count && !odds->has_never_ends && (!odds->has_left_over || odds->rest == REST_BELOW)) {
        chart->rows[chart->count - 1].at_most = 1;
    }
}

static bool make_rows(bar_chart *chart) {
    const case_table *table = chart->table;
    if (!make_bands(table, cases_are_numeric(table) ? MOST_ROWS_SHOWN : SIZE_MAX, GROUPED_ROWS, &chart->bands)) {
        return false;
    }
    chart->count = chart->bands.all.count;
    chart->grouped = chart->count < table->columns.count;
    chart->rows = arena_array(&chart->bands.memory, chart->count + 1, sizeof *chart->rows);
    double *chances = arena_array(&chart->bands.memory, chart->count + 1, sizeof *chances);
    if (!chart->rows || !chances) {
        return false;
    }
    band_chances(table, &chart->bands, 0, chances);
    for (size_t i = 0; i < chart->count; i++) {
        chart->largest = fmax(chart->largest, chances[i]);
    }
    chart->intervals = table->simulated || table->cases.items[0].within > VISIBLE_BOUNDS;
    chart->places = chart->intervals || chart->largest < 0.1 ? 2 : 1;
    for (size_t i = 0; i < chart->count; i++) {
        const band *shown = &chart->bands.all.items[i];
        chart->rows[i] =
            (bar_row){shown->name, aside_of(chart, shown), figure_of(chart, shown, chances[i]), .chance = chances[i]};
    }
    add_running_totals(chart);
    return !chart->bands.memory.failed;
}

static const char *figure_heading(const bar_chart *chart) {
    return chart->table->simulated ? "95% sure" : chart->intervals ? "certainly" : "exactly";
}

/* When room is short the bars give way, and then the fractions. */
static void choose_columns(bar_chart *chart, size_t width) {
    bool every_figure = true;
    chart->running = cases_are_numeric(chart->table) && chart->count > 1;
    chart->figure_columns = chart->running || chart->intervals ? strlen(figure_heading(chart)) : 0;
    for (size_t i = 0; i < chart->count; i++) {
        const bar_row *row = &chart->rows[i];
        size_t name = text_width(row->name);
        chart->name_columns = larger(chart->name_columns, name < WIDEST_NAME ? name : WIDEST_NAME);
        chart->aside_columns = larger(chart->aside_columns, *row->aside ? text_width(row->aside) + 2 : 0);
        chart->figure_columns = larger(chart->figure_columns, row->figure ? strlen(row->figure) : 0);
        every_figure &= row->figure != NULL;
    }
    size_t used = 2 + chart->name_columns + PERCENT_COLUMNS + 1 + (chart->running ? 2 * RUNNING_COLUMNS : 0) + 3;
    if (!every_figure || (!chart->intervals && used + chart->figure_columns + 2 > width)) {
        chart->figure_columns = 0;
    }
    used += chart->figure_columns ? chart->figure_columns + 2 : 0;
    size_t room = width > used ? width - used : 0;
    chart->asides_below = room < chart->aside_columns + LEAST_BAR;
    room -= chart->asides_below ? 0 : chart->aside_columns;
    chart->bar_columns = chart->count < 2 ? 0 : room < LONGEST_BAR ? room : LONGEST_BAR;
}

/* The exact fraction comes before its percentage, and an interval after. */
static void write_figures(const bar_chart *chart, const char *figure, const char *percent, report *out) {
    bool figure_first = !chart->intervals;
    if (chart->figure_columns && figure_first) {
        report_right(out, figure, chart->figure_columns + 2);
    }
    report_right(out, percent, PERCENT_COLUMNS + 1);
    if (chart->figure_columns && !figure_first) {
        report_right(out, figure, chart->figure_columns + 2);
    }
}

static void write_headings(const bar_chart *chart, report *out) {
    report_style(out, STYLE_DIM);
    buffer_repeat(&out->text, ' ', 2 + chart->name_columns);
    write_figures(chart, figure_heading(chart), "chance", out);
    if (chart->running) {
        report_right(out, "at least", RUNNING_COLUMNS);
        report_right(out, "at most", RUNNING_COLUMNS);
    }
    report_style(out, STYLE_PLAIN);
    report_end_line(out);
}

static void write_row(const bar_chart *chart, size_t index, report *out) {
    const bar_row *row = &chart->rows[index];
    char percent[PERCENT_BYTES];
    buffer_put(&out->text, "  ");
    (cases_are_numeric(chart->table) ? report_right : report_left)(out, row->name, chart->name_columns);
    write_figures(chart, row->figure, percent_text(percent, row->chance, chart->places), out);
    if (chart->running) {
        report_right(out, percent_text(percent, row->at_least, chart->places), RUNNING_COLUMNS);
        report_right(out, percent_text(percent, row->at_most, chart->places), RUNNING_COLUMNS);
    }
    buffer_put(&out->text, "  ");
    size_t drawn = report_bar(out, row->chance / chart->largest, chart->bar_columns);
    buffer_repeat(&out->text, ' ', chart->bar_columns - drawn + 2);
    report_line(out, STYLE_DIM, "%s", chart->asides_below ? "" : row->aside);
}

static void write_asides(const bar_chart *chart, report *out) {
    report_end_line(out);
    for (size_t i = 0; i < chart->count && report_flush(out); i++) {
        if (*chart->rows[i].aside) {
            report_definition(out, chart->rows[i].name, chart->name_columns, chart->rows[i].aside);
        }
    }
}

static void write_mean(const case_table *table, const case_odds *odds, report *out) {
    buffer fraction = {0};
    if (!table->simulated && !odds->has_mean_interval && is_short(table, odds->mean)) {
        put_exact(&fraction, table, odds->mean);
    }
    bool shown = fraction.length && fraction.length <= LONGEST_MEAN;
    buffer_format(&out->text, "Mean %s", shown ? buffer_text(&fraction) : "about ");
    if (!shown || strchr(buffer_text(&fraction), '/')) {
        buffer_put(&out->text, shown ? " (" : "");
        put_fixed(&out->text, odds->mean.decimal, 3);
        buffer_put(&out->text, shown ? ")" : "");
    }
    if (odds->has_mean_interval) {
        buffer_put(&out->text, table->simulated ? ", and 95% sure to be from " : ", and certainly from ");
        put_fixed(&out->text, floor(odds->mean_low * 1000) / 1000, 3);
        buffer_put(&out->text, " to ");
        put_fixed(&out->text, ceil(odds->mean_high * 1000) / 1000, 3);
    }
    if (odds->has_sd) {
        buffer_put(&out->text, table->simulated ? "\nStandard deviation about " : "\nStandard deviation ");
        put_fixed(&out->text, odds->sd, 3);
    }
    buffer_put(&out->text, "\n");
    buffer_free_scratch(&fraction, &out->text);
}

static void write_notes(const bar_chart *chart, report *out) {
    const case_table *table = chart->table;
    const case_odds *odds = &table->cases.items[0];
    char percent[PERCENT_BYTES];
    bool has_mean = odds->has_mean && (odds->count > 1 || odds->has_left_over);
    bool has_fractions = odds->rest != REST_ANYWHERE;
    bool has_more = chart->grouped || (!chart->figure_columns && odds->count && has_fractions);
    if (has_mean || has_more || odds->infinite_mean || odds->has_never_ends) {
        report_end_line(out);
    }
    if (has_mean) {
        write_mean(table, odds, out);
    }
    buffer_put(&out->text, odds->infinite_mean ? "It has no mean: the rare large totals outweigh all the rest.\n" : "");
    if (odds->has_never_ends) {
        buffer_put(&out->text, "The chance that it never ends is ");
        if (has_fractions && is_short(table, odds->never_ends)) {
            put_exact(&out->text, table, odds->never_ends);
            buffer_put(&out->text, ", or ");
        }
        buffer_format(&out->text, "%s.\n", percent_text(percent, shown_chance(odds->never_ends.decimal), 1));
    }
    if (has_more) {
        report_styled(out, STYLE_DIM,
                      chart->grouped ? "Outcomes are grouped here. --csv and --json list each one."
                                     : "The exact fractions are long. --csv and --json have them.");
        report_end_line(out);
    }
}

void report_bars(const case_table *table, report *out) {
    bar_chart chart = {.table = table};
    if (make_rows(&chart)) {
        choose_columns(&chart, out->width);
        if (chart.running || chart.intervals) {
            write_headings(&chart, out);
        }
        for (size_t i = 0; i < chart.count && report_flush(out); i++) {
            write_row(&chart, i, out);
        }
        if (chart.asides_below && chart.aside_columns) {
            write_asides(&chart, out);
        }
        write_notes(&chart, out);
    } else {
        out->text.failed = true;
    }
    arena_free(&chart.bands.memory);
}
