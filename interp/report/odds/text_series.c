/* Two questions side by side, and inputs ranked by their effect, as text. */
#include "interp/report/odds/layouts.h"

#include "interp/report/table.h"

#include <math.h>

enum { MOST_ROWS_SHOWN = 60, GROUPED_ROWS = 30, PERCENT_COLUMNS = 6 };
static const double NO_EFFECT = 1e-12; /* Less than this is only rounding. */

void put_measured(buffer *out, case_measure measure, double figure) {
    char percent[PERCENT_BYTES];
    if (measure == MEASURE_MEAN) {
        put_fixed(out, figure, 2);
    } else {
        buffer_put(out, percent_text(percent, figure, 1));
    }
}

void put_change(buffer *out, case_measure measure, double change) {
    if (fabs(change) < NO_EFFECT) {
        buffer_put(out, "0");
    } else if (measure == MEASURE_SHARE) {
        put_measured(out, measure, change);
    } else {
        double size = fabs(change) * (measure == MEASURE_YES ? 100 : 1);
        buffer_put(out, change < 0 ? "-" : "+");
        if (size < 0.1) {
            put_to_figures(out, size, 1);
        } else {
            put_fixed(out, size, measure == MEASURE_YES ? 1 : 2);
        }
    }
}

/* ---- Side by side ---- */

static void add_pair_of_chances(text_table *text, const case_table *table, const char *name, const double chances[2]) {
    table_text(text, name);
    for (size_t side = 0; side < 2; side++) {
        char percent[PERCENT_BYTES];
        table_text(text, chance_text(percent, chances[side], case_is_complete(&table->cases.items[side]), 1));
    }
    put_change(table_cell(text), MEASURE_YES, chances[1] - chances[0]);
}

static void add_pair_of_figures(text_table *text, const char *name, const double figures[2]) {
    if (isnan(figures[0]) && isnan(figures[1])) {
        return;
    }
    table_text(text, name);
    for (size_t side = 0; side < 2; side++) {
        table_text(text, isnan(figures[side]) ? "?" : "");
        if (!isnan(figures[side])) {
            put_fixed(&text->text, figures[side], 2);
        }
    }
    table_cell(text);
    if (!isnan(figures[1] - figures[0])) {
        put_change(&text->text, MEASURE_MEAN, figures[1] - figures[0]);
    }
}

static void end_pair_row(text_table *text) {
    while (text->starts.count % text->columns.count && !text->text.failed) {
        table_cell(text);
    }
}

/* The chance of this band or any higher, as far as it is known. */
static double chance_from(const case_odds *odds, const double *chances, size_t first, size_t count) {
    bool all = !odds->has_never_ends && (!odds->has_left_over || odds->rest == REST_ABOVE);
    double sum = left_over_if(odds, REST_ABOVE);
    for (size_t i = 0; i < count; i++) {
        all &= i >= first || chances[i] == 0;
        sum = i >= first && chances[i] > 0 ? add_chance(sum, chances[i]) : sum;
    }
    return all ? 1 : sum;
}

static void add_pair_rows(const case_table *table, const band_list *bands, const double *chances, text_table *text) {
    const case_odds *odds = table->cases.items;
    size_t count = bands->all.count;
    for (size_t i = 0; i < count; i++) {
        add_pair_of_chances(text, table, bands->all.items[i].name, (double[]){chances[i], chances[count + i]});
        for (size_t side = 0; side < 2 && cases_are_numeric(table); side++) {
            char percent[PERCENT_BYTES];
            double chance = chance_from(&odds[side], chances + side * count, i, count);
            table_text(text, chance_text(percent, chance, case_is_complete(&odds[side]), 1));
        }
    }
    if (odds[0].has_never_ends || odds[1].has_never_ends) {
        add_pair_of_chances(text, table, "never ends",
                            (double[]){odds[0].never_ends.decimal, odds[1].never_ends.decimal});
        end_pair_row(text);
    }
    add_pair_of_figures(
        text, "mean",
        (double[]){odds[0].has_mean ? odds[0].mean.decimal : NAN, odds[1].has_mean ? odds[1].mean.decimal : NAN});
    end_pair_row(text);
    add_pair_of_figures(text, "sd", (double[]){odds[0].has_sd ? odds[0].sd : NAN, odds[1].has_sd ? odds[1].sd : NAN});
    end_pair_row(text);
}

static void write_contest(const case_table *table, report *out) {
    case_contest contest = contest_of(table);
    buffer words = {0};
    const double shares[] = {contest.higher[0], contest.higher[1], contest.equal};
    const char *const leads[] = {"If each is thrown once, A is higher ", " of the time, B is higher ",
                                 ", and they are equal "};
    bool complete = case_is_complete(&table->cases.items[0]) && case_is_complete(&table->cases.items[1]);
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        char percent[PERCENT_BYTES];
        buffer_format(&words, "%s%s", leads[i],
                      percent_text(percent, complete ? shares[i] : fmin(shown_chance(shares[i]), 1 - NO_EFFECT), 1));
    }
    buffer_put(&words, ".");
    report_end_line(out);
    report_paragraph(out, &words, 0);
}

void report_side_by_side(const case_table *table, report *out) {
    static const char *const headings[] = {"A", "B", "B - A", "A at least", "B at least"};
    band_list bands;
    bool numeric = cases_are_numeric(table);
    double *chances = make_bands(table, numeric ? MOST_ROWS_SHOWN : SIZE_MAX, GROUPED_ROWS, &bands)
                          ? arena_array(&bands.memory, 2 * bands.all.count + 1, sizeof *chances)
                          : NULL;
    text_table text = {.keys = 1};
    for (size_t side = 0; chances && side < 2; side++) {
        band_chances(table, &bands, side, chances + side * bands.all.count);
        buffer_format(&out->text, "  %s is ", headings[side]);
        report_text(out, series_input(table)->values.items[side].name);
        buffer_put(&out->text, side ? "\n\n" : "\n");
    }
    if (numeric) {
        table_right(&text, "", 0);
    } else {
        table_left(&text, "");
    }
    for (size_t i = 0; i < COUNT_OF(headings) - (numeric ? 0 : 2); i++) {
        table_right(&text, headings[i], PERCENT_COLUMNS);
    }
    text.text.failed |= !chances;
    if (!text.text.failed) {
        add_pair_rows(table, &bands, chances, &text);
    }
    report_table(&text, out);
    if (numeric) {
        write_contest(table, out);
    }
    arena_free(&bands.memory);
}

/* ---- Each input changed alone ---- */

static void add_change_row(const case_table *table, case_measure measure, const varied_input *varied, size_t at,
                           text_table *text) {
    size_t index = varied->first + at;
    case_shift shift = shift_from_first(table, measure, index);
    table_text(text, at ? "" : varied->name);
    table_text(text, at ? "" : varied->usual.name);
    table_text(text, varied->tried.items[at].name);
    if (table->cases.items[index].failure) {
        table_text(text, "fails");
        table_cell(text);
    } else if (measure == MEASURE_SHARE) {
        put_change(table_cell(text), measure, shift.change);
        table_text(text, shift.gaining && shift.change >= NO_EFFECT ? shift.gaining->name : "");
    } else {
        put_measured(table_cell(text), measure, shift.figure);
        put_change(table_cell(text), measure, shift.change);
    }
}

static bool says_nothing(const case_table *table, const varied_input *varied) {
    bool idle = varied->effect < NO_EFFECT;
    for (size_t at = 0; at < varied->tried.count; at++) {
        idle &= !table->cases.items[varied->first + at].failure;
    }
    return idle;
}

void report_changes(const case_table *table, report *out) {
    case_measure measure = measure_of(table);
    if (measure == MEASURE_SHARE) {
        report_wrapped(out, "Each input is changed alone. Its effect is the share of results that would be different.",
                       0);
    } else {
        buffer_format(&out->text, "As asked, the %s is ", measure == MEASURE_MEAN ? "mean" : "chance of yes");
        put_measured(&out->text, measure, shift_from_first(table, measure, 0).figure);
        buffer_put(&out->text, ". Each input is changed alone.\n");
    }
    text_table text = {.keys = 3};
    buffer idle = {0};
    table_left(&text, "input");
    table_left(&text, "from");
    table_left(&text, "to");
    if (measure == MEASURE_SHARE) {
        table_right(&text, "effect", 0);
        table_left(&text, "mostly becoming");
    } else {
        table_right(&text, measure == MEASURE_MEAN ? "mean" : "yes", 0);
        table_right(&text, "effect", 0);
    }
    for (size_t i = 0; i < table->varied.count; i++) {
        const varied_input *varied = &table->varied.items[i];
        if (says_nothing(table, varied)) {
            buffer_format(&idle, "%s%s", idle.length ? ", " : "These changed nothing here: ", varied->name);
            continue;
        }
        for (size_t at = 0; at < varied->tried.count; at++) {
            add_change_row(table, measure, varied, at, &text);
        }
    }
    text.columns.count = text.starts.count > text.columns.count ? text.columns.count : 0;
    buffer_put(&out->text, text.columns.count ? "\n" : "");
    report_table(&text, out);
    if (idle.length) {
        buffer_put(&idle, ".");
        report_end_line(out);
        report_wrapped(out, buffer_text(&idle), 0);
    }
    buffer_free_scratch(&idle, &out->text);
}
