/* Odds as JSON and CSV. Most of the time goes in turning large numbers into digits, so each is turned once. */
#include "interp/report/odds/layouts.h"

#include "interp/report/json.h"
#include "lang/model/values.h"

#include <math.h>
#include <string.h>

enum { MOST_KEPT_DIGITS = 32 << 20 };

typedef struct {
    size_t start, length; /* In `kept`. The length is 0 until the number has been written. */
} digit_run;

typedef struct {
    const case_table *table;
    buffer *out;
    digit_run *runs; /* For each of the table's numbers; or NULL to keep nothing. */
    buffer kept;
} exact_writer;

static exact_writer open_writer(const case_table *table, buffer *out) {
    exact_writer writer = {table, out, calloc(intern_count(&table->numbers) + 1, sizeof(digit_run)), {0}};
    out->failed |= !writer.runs;
    return writer;
}

static void close_writer(exact_writer *writer) {
    buffer_free_scratch(&writer->kept, writer->out);
    free(writer->runs);
}

static void write_number(exact_writer *writer, int32_t place) {
    if (writer->runs && writer->runs[place].length) {
        buffer_add(writer->out, writer->kept.bytes + writer->runs[place].start, writer->runs[place].length);
        return;
    }
    mpz_t view;
    size_t first = writer->out->length;
    big_write(cases_number(writer->table, place, view), 10, writer->out);
    size_t start = writer->kept.length;
    if (writer->runs && start < MOST_KEPT_DIGITS && !writer->out->failed) {
        buffer_add(&writer->kept, writer->out->bytes + first, writer->out->length - first);
        writer->runs[place] = (digit_run){start, writer->kept.length - start};
    }
}

static void write_exact(exact_writer *writer, exact fraction) {
    mpz_t view;
    if (signbit(fraction.decimal)) {
        buffer_add(writer->out, "-", 1);
    }
    write_number(writer, fraction.numerator);
    if (mpz_cmp_ui(cases_number(writer->table, fraction.denominator, view), 1) != 0) {
        buffer_add(writer->out, "/", 1);
        write_number(writer, fraction.denominator);
    }
}

void put_exact(buffer *out, const case_table *table, exact fraction) {
    write_exact(&(exact_writer){.table = table, .out = out}, fraction);
}

static void json_exact(exact_writer *writer, const char *key, exact fraction, report *out) {
    buffer_add(json_raw(out, key), "\"", 1);
    write_exact(writer, fraction);
    buffer_add(&out->text, "\"", 1);
}

/* Bounds have more figures, so that they are no wider than was asked. Their decimal is the middle. */
static void put_chance(buffer *out, const case_odds *odds, double chance) {
    if (odds->within > 0) {
        put_to_figures(out, fmin(1, chance + odds->within / 2), MOST_FIGURES);
    } else {
        put_decimal(out, chance);
    }
}

static void put_end(buffer *out, const case_odds *odds, double chance, bool upper) {
    muster_interval range = chance_interval(odds, chance);
    if (odds->trials) {
        put_decimal(out, upper ? range.high : range.low);
    } else {
        put_bound(out, upper ? range.high : range.low, MOST_FIGURES, upper);
    }
}

static void write_json_chance(exact_writer *writer, const case_odds *odds, const case_outcome *outcome, report *out) {
    bool bounded = odds->within > 0;
    if (!bounded) {
        json_exact(writer, "chance", outcome->chance, out);
    }
    put_chance(json_raw(out, "decimal"), odds, outcome->chance.decimal);
    if (odds->trials) {
        json_whole(out, "count", (long long)outcome->count);
    }
    if (odds->trials || bounded) {
        put_end(json_raw(out, "low"), odds, outcome->chance.decimal, false);
        put_end(json_raw(out, "high"), odds, outcome->chance.decimal, true);
    }
}

static void write_json_summary(exact_writer *writer, const case_odds *odds, report *out) {
    if (odds->trials) {
        json_whole(out, "trials", (long long)odds->trials);
    }
    if (odds->has_mean && (odds->trials || !odds->has_mean_interval)) {
        json_exact(writer, "mean", odds->mean, out);
    }
    if (odds->has_mean) {
        json_decimal(out, "mean_decimal", odds->mean.decimal);
    }
    if (odds->has_mean_interval) {
        int figures = odds->trials ? FIGURES : MOST_FIGURES;
        put_bound(json_raw(out, "mean_low"), odds->mean_low, figures, false);
        put_bound(json_raw(out, "mean_high"), odds->mean_high, figures, true);
    }
    if (odds->has_sd) {
        json_decimal(out, "sd_decimal", odds->sd);
    }
    if (odds->within > 0) {
        put_bound(json_raw(out, "within"), odds->within, MOST_FIGURES, true);
    } else if (odds->has_left_over) {
        json_exact(writer, "left_over", odds->left_over, out);
        json_text(out, "left_over_is",
                  odds->rest == REST_ABOVE   ? "above"
                  : odds->rest == REST_BELOW ? "below"
                                             : "anywhere");
    }
    if (odds->has_never_ends && odds->within > 0) {
        put_chance(json_raw(out, "never_ends_decimal"), odds, odds->never_ends.decimal);
    } else if (odds->has_never_ends) {
        json_exact(writer, "never_ends", odds->never_ends, out);
    }
}

static void write_json_odds(exact_writer *writer, size_t index, report *out) {
    const case_table *table = writer->table;
    const case_odds *odds = &table->cases.items[index];
    write_json_summary(writer, odds, out);
    json_open_rows(out, "outcomes");
    for (size_t i = 0; i < odds->count && report_flush(out); i++) {
        const case_outcome *outcome = outcomes_of(table, index) + i;
        json_open_labelled(out, "value", table->columns.items[outcome->column].figure,
                           table->columns.items[outcome->column].label);
        write_json_chance(writer, odds, outcome, out);
        json_close(out);
    }
    json_close(out);
}

void json_odds(const case_table *table, size_t index, report *out) {
    json_text(out, "type", type_name(table->type.tag));
    write_json_odds(&(exact_writer){.table = table, .out = &out->text}, index, out);
}

static void write_json_parts(const case_table *table, size_t index, report *out) {
    json_open_object(out, "parts");
    for (size_t i = 0; i < table->parts.count; i++) {
        const case_table *part = table->parts.items[i];
        json_open_object(out, part->name);
        json_text(out, "label", part->label);
        json_odds(part, index, out);
        json_close(out);
    }
    json_close(out);
}

static void write_json_case(exact_writer *writer, size_t index, report *out) {
    const case_table *table = writer->table;
    const case_odds *odds = &table->cases.items[index];
    json_open_object(out, NULL);
    json_open_object(out, "inputs");
    for (size_t i = 0; i < table->inputs.count - (table->series != BY_INPUTS); i++) {
        json_text(out, table->inputs.items[i].name, input_in_case(&table->inputs.items[i], index).name);
    }
    json_close(out);
    if (table->series == BY_TURN) {
        json_whole(out, "turn", (long long)index + 1);
        json_decimal(out, "playing", odds->playing);
    } else if (table->series == BY_QUESTION || table->series == BY_CHANGE) {
        json_text(out, series_input(table)->name, input_in_case(series_input(table), index).name);
    }
    if (odds->failure) {
        json_text(out, "failure", odds->failure);
    }
    write_json_odds(writer, index, out);
    if (table->parts.count) {
        write_json_parts(table, index, out);
    }
    if (odds->strategy_count) {
        report_strategies_json(odds, out);
    }
    json_close(out);
}

static void write_json_changes(const case_table *table, report *out) {
    static const char *const measures[] = {[MEASURE_MEAN] = "mean", [MEASURE_YES] = "yes", [MEASURE_SHARE] = "share"};
    case_measure measure = measure_of(table);
    json_text(out, "measure", measures[measure]);
    json_open_rows(out, "varied");
    for (size_t i = 0; i < table->varied.count; i++) {
        const varied_input *varied = &table->varied.items[i];
        json_open_labelled(out, "input", varied->name, varied->label);
        json_text(out, "value", varied->usual.name);
        json_decimal(out, "effect", varied->effect);
        json_open_rows(out, "tried");
        for (size_t at = 0; at < varied->tried.count; at++) {
            size_t index = varied->first + at;
            json_open_labelled(out, "value", varied->tried.items[at].name, varied->tried.items[at].label);
            json_whole(out, "case", (long long)index);
            json_decimal(out, "change",
                         table->cases.items[index].failure ? NAN : shift_from_first(table, measure, index).change);
            json_close(out);
        }
        json_close(out);
        json_close(out);
    }
    json_close(out);
}

void report_cases_json(const case_table *table, report *out) {
    exact_writer writer = open_writer(table, &out->text);
    json_begin(out);
    json_text(out, "check", table->name);
    json_text(out, "label", table->label);
    json_text(out, "type", type_name(table->type.tag));
    if (table->given) {
        json_text(out, "given", table->given);
    }
    if (table->simulated) {
        json_seed(out, table->seed);
        json_flag(out, "stopped_early", table->stopped_early);
    }
    if (table->series == BY_CHANGE) {
        write_json_changes(table, out);
    }
    if (is_one_pair(table) && cases_are_numeric(table)) {
        case_contest contest = contest_of(table);
        json_open_object(out, "higher");
        json_decimal(out, "a", contest.higher[0]);
        json_decimal(out, "b", contest.higher[1]);
        json_decimal(out, "equal", contest.equal);
        json_close(out);
    }
    json_open_rows(out, "cases");
    for (size_t i = 0; i < table->cases.count && report_flush(out); i++) {
        write_json_case(&writer, i, out);
    }
    json_end(out);
    close_writer(&writer);
}

/* Where a row of CSV belongs. */
typedef struct {
    size_t index;
    const char *part; /* "" for all the parts together. NULL if there are none, and so no column for them. */
    bool bounds;      /* Some case has them, so every row has their columns. */
} csv_place;

/* `outcome` is NULL for a case that fails. */
static void write_csv_row(exact_writer *writer, csv_place place, const char *name, const case_outcome *outcome) {
    const case_table *table = writer->table;
    const case_odds *odds = &table->cases.items[place.index];
    buffer *out = writer->out;
    for (size_t i = 0; i < table->inputs.count + (place.part != NULL); i++) {
        put_csv(out, i < table->inputs.count ? input_in_case(&table->inputs.items[i], place.index).name : place.part);
        buffer_add(out, ",", 1);
    }
    put_csv(out, name);
    buffer_add(out, ",", 1);
    if (!outcome) {
        buffer_put(out, table->simulated ? ",,,,,\n" : place.bounds ? ",,,\n" : ",\n");
        return;
    }
    if (!(odds->within > 0)) {
        write_exact(writer, outcome->chance);
    }
    buffer_add(out, ",", 1);
    put_chance(out, odds, outcome->chance.decimal);
    if (table->simulated) {
        buffer_format(out, ",%llu", (unsigned long long)outcome->count);
    }
    for (int upper = 0; upper < 2 && (table->simulated || place.bounds); upper++) {
        buffer_add(out, ",", 1);
        put_end(out, odds, outcome->chance.decimal, upper);
    }
    if (table->simulated) {
        buffer_format(out, ",%llu", (unsigned long long)odds->trials);
    }
    buffer_add(out, "\n", 1);
}

static void write_csv_case(exact_writer *writer, csv_place place, report *out) {
    const case_table *table = writer->table;
    const case_odds *odds = &table->cases.items[place.index];
    for (size_t i = 0; i < odds->count && report_flush(out); i++) {
        const case_outcome *outcome = outcomes_of(table, place.index) + i;
        write_csv_row(writer, place, table->columns.items[outcome->column].name, outcome);
    }
    if (odds->within > 0) {
        write_csv_row(writer, place, "(any other)", &(case_outcome){0});
    } else if (odds->has_left_over) {
        write_csv_row(writer, place, "(left over)", &(case_outcome){.chance = odds->left_over});
    }
    if (odds->has_never_ends) {
        write_csv_row(writer, place, "(never ends)", &(case_outcome){.chance = odds->never_ends});
    }
    if (odds->failure) {
        write_csv_row(writer, place, "(fails)", NULL);
    }
    for (size_t i = 0; i < table->parts.count && !odds->failure; i++) {
        place.part = table->parts.items[i]->name;
        write_csv_case(&(exact_writer){.table = table->parts.items[i], .out = &out->text}, place, out);
    }
}

void report_cases_csv(const case_table *table, report *out) {
    exact_writer writer = open_writer(table, &out->text);
    csv_place place = {.part = table->parts.count ? "" : NULL};
    for (size_t i = 0; i < table->cases.count; i++) {
        place.bounds |= table->cases.items[i].within > 0;
    }
    for (size_t i = 0; i < table->inputs.count; i++) {
        put_csv(&out->text, table->inputs.items[i].name);
        buffer_add(&out->text, ",", 1);
    }
    buffer_format(&out->text, "%soutcome,chance,decimal%s\n", place.part ? "part," : "",
                  table->simulated ? ",count,low,high,trials"
                  : place.bounds   ? ",low,high"
                                   : "");
    for (; place.index < table->cases.count && report_flush(out); place.index++) {
        write_csv_case(&writer, place, out);
    }
    close_writer(&writer);
}
