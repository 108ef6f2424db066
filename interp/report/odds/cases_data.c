/* Odds as JSON and CSV. Most of the time goes in turning large numbers into digits, so each is turned once. */
#include "interp/report/odds/cases.h"

#include "lang/base/fraction.h"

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

static void write_member(exact_writer *writer, const char *opening, exact fraction) {
    buffer_put(writer->out, opening);
    write_exact(writer, fraction);
    buffer_add(writer->out, "\"", 1);
}

static void write_trial_figures(buffer *out, const case_outcome *outcome, uint64_t trials,
                                const char *const before[3]) {
    double low;
    double high;
    trial_interval(outcome->count, trials, &low, &high);
    buffer_put(out, before[0]);
    put_whole(out, (long long)outcome->count);
    buffer_put(out, before[1]);
    put_decimal(out, low);
    buffer_put(out, before[2]);
    put_decimal(out, high);
}

static void write_json_outcome(exact_writer *writer, const case_outcome *outcome, uint64_t trials) {
    static const char *const keys[] = {", \"count\": ", ", \"low\": ", ", \"high\": "};
    const case_column *column = &writer->table->columns.items[outcome->column];
    buffer *out = writer->out;
    put_json_after(out, "\n    {\"value\": ", column->figure);
    put_json_after(out, ", \"label\": ", column->label);
    write_member(writer, ", \"chance\": \"", outcome->chance);
    buffer_put(out, ", \"decimal\": ");
    put_decimal(out, outcome->chance.decimal);
    if (writer->table->simulated) {
        write_trial_figures(out, outcome, trials, keys);
    }
    buffer_add(out, "}", 1);
}

static void write_json_summary(exact_writer *writer, const case_odds *odds) {
    if (writer->table->simulated) {
        buffer_put(writer->out, ", \"trials\": ");
        put_whole(writer->out, (long long)odds->trials);
    }
    if (odds->has_mean && !odds->has_left_over) {
        write_member(writer, ", \"mean\": \"", odds->mean);
    }
    if (odds->has_mean) {
        buffer_put(writer->out, ", \"mean_decimal\": ");
        put_decimal(writer->out, odds->mean.decimal);
    }
    if (odds->has_left_over) {
        write_member(writer, ", \"left_over\": \"", odds->left_over);
    }
    if (odds->has_never_ends) {
        write_member(writer, ", \"never_ends\": \"", odds->never_ends);
    }
}

static void write_json_case(exact_writer *writer, size_t index, report *out) {
    const case_table *table = writer->table;
    const case_odds *odds = &table->cases.items[index];
    buffer_put(&out->text, index ? ",\n  {\"inputs\": {" : "\n  {\"inputs\": {");
    for (size_t i = 0; i < table->inputs.count; i++) {
        buffer_add(&out->text, ", ", i ? 2 : 0);
        put_json(&out->text, table->inputs.items[i].name);
        buffer_add(&out->text, ": ", 2);
        put_json(&out->text, input_in_case(&table->inputs.items[i], index).name);
    }
    buffer_add(&out->text, "}", 1);
    write_json_summary(writer, odds);
    buffer_put(&out->text, ", \"outcomes\": [");
    for (size_t i = 0; i < odds->count && report_flush(out); i++) {
        buffer_add(&out->text, ",", i > 0);
        write_json_outcome(writer, outcomes_of(table, index) + i, odds->trials);
    }
    buffer_add(&out->text, "]}", 2);
}

void report_cases_json(const case_table *table, report *out) {
    exact_writer writer = open_writer(table, &out->text);
    put_json_after(&out->text, JSON_OPENING ", \"check\": ", table->name);
    put_json_after(&out->text, ", \"label\": ", table->label);
    buffer_format(&out->text, ", \"type\": \"%s\"", json_type(table->type.tag));
    if (table->given) {
        put_json_after(&out->text, ", \"given\": ", table->given);
    }
    if (table->simulated) {
        buffer_format(&out->text, ", \"seed\": \"%llu\", \"stopped_early\": %s", (unsigned long long)table->seed,
                      table->stopped_early ? "true" : "false");
    }
    buffer_put(&out->text, ", \"cases\": [");
    for (size_t i = 0; i < table->cases.count && report_flush(out); i++) {
        write_json_case(&writer, i, out);
    }
    buffer_put(&out->text, "]}\n");
    close_writer(&writer);
}

static void write_csv_row(exact_writer *writer, size_t index, const char *name, exact chance) {
    for (size_t i = 0; i < writer->table->inputs.count; i++) {
        put_csv(writer->out, input_in_case(&writer->table->inputs.items[i], index).name);
        buffer_add(writer->out, ",", 1);
    }
    put_csv(writer->out, name);
    buffer_add(writer->out, ",", 1);
    write_exact(writer, chance);
    buffer_add(writer->out, ",", 1);
    put_decimal(writer->out, chance.decimal);
}

static void write_csv_case(exact_writer *writer, size_t index, report *out) {
    static const char *const commas[] = {",", ",", ","};
    const case_table *table = writer->table;
    const case_odds *odds = &table->cases.items[index];
    for (size_t i = 0; i < odds->count && report_flush(out); i++) {
        const case_outcome *outcome = outcomes_of(table, index) + i;
        write_csv_row(writer, index, table->columns.items[outcome->column].name, outcome->chance);
        if (table->simulated) {
            write_trial_figures(&out->text, outcome, odds->trials, commas);
            buffer_format(&out->text, ",%llu", (unsigned long long)odds->trials);
        }
        buffer_add(&out->text, "\n", 1);
    }
    if (odds->has_left_over) {
        write_csv_row(writer, index, "(left over)", odds->left_over);
        buffer_add(&out->text, "\n", 1);
    }
    if (odds->has_never_ends) {
        write_csv_row(writer, index, "(never ends)", odds->never_ends);
        buffer_add(&out->text, "\n", 1);
    }
}

void report_cases_csv(const case_table *table, report *out) {
    exact_writer writer = open_writer(table, &out->text);
    for (size_t i = 0; i < table->inputs.count; i++) {
        put_csv(&out->text, table->inputs.items[i].name);
        buffer_add(&out->text, ",", 1);
    }
    buffer_format(&out->text, "outcome,chance,decimal%s\n", table->simulated ? ",count,low,high,trials" : "");
    for (size_t i = 0; i < table->cases.count && report_flush(out); i++) {
        write_csv_case(&writer, i, out);
    }
    close_writer(&writer);
}
