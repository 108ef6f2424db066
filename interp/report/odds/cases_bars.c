/* The odds of one case, as rows of text with bars. */
#include "interp/report/odds/cases.h"

#include <float.h>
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

typedef struct {
    const char *name;
    const char *aside;  /* Its label, if that says more than its name. */
    const char *figure; /* The exact fraction, or a simulation's interval; NULL if it is too long. */
    double chance;
} bar_row;

typedef struct {
    const case_table *table;
    band_list bands;
    bar_row *rows;
    size_t count;
    bool running; /* It has columns for "at least" and "at most". */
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

static const char *figure_of(bar_chart *chart, const band *shown) {
    const case_table *table = chart->table;
    const case_outcome *outcomes = outcomes_of(table, 0);
    buffer text = {0};
    if (table->simulated) {
        char percent[PERCENT_BYTES];
        double low;
        double high;
        uint64_t count = 0;
        for (size_t i = shown->first; i <= shown->last; i++) {
            count += outcomes[i].count;
        }
        trial_interval(count, table->cases.items[0].trials, &low, &high);
        buffer_format(&text, "%s to ", percent_text(percent, low, chart->places));
        buffer_put(&text, percent_text(percent, high, chart->places));
    } else if (shown->first == shown->last && is_short(table, outcomes[shown->first].chance)) {
        put_exact(&text, table, outcomes[shown->first].chance);
    }
    bool tail = shown->first < shown->last && chart->bands.width == 1;
    const char *figure = text.length || tail ? arena_text(&chart->bands.memory, buffer_text(&text), text.length) : NULL;
    chart->bands.memory.failed |= text.failed;
    buffer_free(&text);
    return figure;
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
    chart->places = table->simulated || chart->largest < 0.1 ? 2 : 1;
    for (size_t i = 0; i < chart->count; i++) {
        const band *shown = &chart->bands.all.items[i];
        const char *aside = label_adds_something(shown->name, shown->label) ? shown->label : "";
        chart->rows[i] = (bar_row){shown->name, aside, figure_of(chart, shown), chances[i]};
    }
    return !chart->bands.memory.failed;
}

static const char *figure_heading(const bar_chart *chart) {
    return chart->table->simulated ? "95% sure" : "exactly";
}

/* When room is short the bars give way, and then the fractions. */
static void choose_columns(bar_chart *chart, size_t width) {
    bool every_figure = true;
    chart->running = cases_are_numeric(chart->table) && chart->count > 1;
    chart->figure_columns = chart->running || chart->table->simulated ? strlen(figure_heading(chart)) : 0;
    for (size_t i = 0; i < chart->count; i++) {
        const bar_row *row = &chart->rows[i];
        size_t name = text_width(row->name);
        chart->name_columns = larger(chart->name_columns, name < WIDEST_NAME ? name : WIDEST_NAME);
        chart->aside_columns = larger(chart->aside_columns, *row->aside ? text_width(row->aside) + 2 : 0);
        chart->figure_columns = larger(chart->figure_columns, row->figure ? strlen(row->figure) : 0);
        every_figure &= row->figure != NULL;
    }
    size_t used = 2 + chart->name_columns + PERCENT_COLUMNS + 1 + (chart->running ? 2 * RUNNING_COLUMNS : 0) + 3;
    if (!every_figure || (!chart->table->simulated && used + chart->figure_columns + 2 > width)) {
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
    bool figure_first = !chart->table->simulated;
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

static void write_running(const bar_chart *chart, double chance, bool certain, report *out) {
    char percent[PERCENT_BYTES];
    double shown = certain ? 1 : fmin(shown_chance(chance), 1 - DBL_EPSILON);
    report_right(out, percent_text(percent, shown, chart->places), RUNNING_COLUMNS);
}

static void write_row(const bar_chart *chart, size_t index, double below, report *out) {
    const case_odds *odds = &chart->table->cases.items[0];
    const bar_row *row = &chart->rows[index];
    char percent[PERCENT_BYTES];
    buffer_put(&out->text, "  ");
    (cases_are_numeric(chart->table) ? report_right : report_left)(out, row->name, chart->name_columns);
    write_figures(chart, row->figure, percent_text(percent, row->chance, chart->places), out);
    if (chart->running) {
        bool last = index + 1 == chart->count && !odds->has_left_over;
        write_running(chart, 1 - odds->never_ends.decimal - below, !index && !odds->has_never_ends, out);
        write_running(chart, below + row->chance, last && !odds->has_never_ends, out);
    }
    buffer_put(&out->text, "  ");
    size_t drawn = report_bar(out, row->chance / chart->largest, chart->bar_columns);
    buffer_repeat(&out->text, ' ', chart->bar_columns - drawn + 2);
    report_styled(out, STYLE_DIM, chart->asides_below ? "" : row->aside);
    report_end_line(out);
}

static void write_asides(const bar_chart *chart, report *out) {
    report_end_line(out);
    for (size_t i = 0; i < chart->count && report_flush(out); i++) {
        if (*chart->rows[i].aside) {
            buffer_put(&out->text, "  ");
            report_left(out, chart->rows[i].name, chart->name_columns);
            buffer_put(&out->text, "  ");
            report_hanging(out, chart->rows[i].aside, chart->name_columns + 4);
        }
    }
}

static void write_mean(const case_table *table, const case_odds *odds, report *out) {
    buffer fraction = {0};
    if (!table->simulated && !odds->has_left_over && is_short(table, odds->mean)) {
        put_exact(&fraction, table, odds->mean);
    }
    bool shown = fraction.length && fraction.length <= LONGEST_MEAN;
    buffer_format(&out->text, "Mean %s", shown ? buffer_text(&fraction) : "about ");
    if (!shown || strchr(buffer_text(&fraction), '/')) {
        buffer_put(&out->text, shown ? " (" : "");
        put_fixed(&out->text, odds->mean.decimal, 3);
        buffer_put(&out->text, shown ? ")" : "");
    }
    buffer_put(&out->text, "\n");
    buffer_free_scratch(&fraction, &out->text);
}

static void write_notes(const bar_chart *chart, report *out) {
    const case_table *table = chart->table;
    const case_odds *odds = &table->cases.items[0];
    char percent[PERCENT_BYTES];
    bool has_mean = odds->has_mean && odds->count > 1;
    bool has_more = chart->grouped || (!chart->figure_columns && odds->count);
    if (has_mean || has_more || odds->has_left_over || odds->has_never_ends) {
        report_end_line(out);
    }
    if (has_mean) {
        write_mean(table, odds, out);
    }
    if (odds->has_left_over) {
        buffer_put(&out->text, "The total can grow without end. The chance left over is ");
        put_decimal(&out->text, odds->left_over.decimal);
        buffer_put(&out->text, ".\n");
    }
    if (odds->has_never_ends) {
        buffer_put(&out->text, "The chance that it never ends is ");
        if (is_short(table, odds->never_ends)) {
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
        if (chart.running || table->simulated) {
            write_headings(&chart, out);
        }
        double below = 0;
        for (size_t i = 0; i < chart.count && report_flush(out); i++) {
            write_row(&chart, i, below, out);
            below += chart.rows[i].chance;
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
