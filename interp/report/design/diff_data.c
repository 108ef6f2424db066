/* A difference as JSON and CSV. */
#include "interp/report/design/diff.h"
#include "interp/report/json.h"

static void write_shift(report *out, const figure_shift *figure) {
    json_text(out, "before", figure->exact[BEFORE]);
    json_text(out, "after", figure->exact[AFTER]);
    json_text(out, "change", figure->change);
    json_decimal(out, "decimal", figure->shift);
}

static void write_odds(report *out, const comparison *compared) {
    json_decimal(out, "shift", compared->shift);
    if (compared->has_mean) {
        json_open_object(out, "mean");
        write_shift(out, &compared->mean);
        json_close(out);
    }
    json_open_rows(out, "outcomes");
    for (size_t i = 0; i < compared->outcomes.count; i++) {
        const outcome_shift *outcome = &compared->outcomes.items[i];
        json_open_object(out, NULL);
        json_text(out, "value", outcome->name);
        json_text(out, "label", outcome->label);
        write_shift(out, &outcome->chance);
        json_close(out);
    }
    json_close(out);
}

void json_settings(report *out, const char *key, const setting_list *inputs) {
    json_open_object(out, key);
    for (size_t i = 0; i < inputs->count; i++) {
        json_text(out, inputs->items[i].name, inputs->items[i].value);
    }
    json_close(out);
}

static void write_comparison(report *out, const comparison *compared) {
    static const char *const choices[] = {[INPUTS_GIVEN] = "given",
                                          [INPUTS_NONE] = "defaults",
                                          [INPUTS_USUAL] = "defaults",
                                          [INPUTS_LARGEST] = "largest"};
    json_open_object(out, NULL);
    json_text(out, "check", compared->name);
    json_text(out, "label", compared->label);
    json_text(out, "chosen", choices[compared->chosen]);
    if (compared->chosen == INPUTS_LARGEST) {
        json_whole(out, "tried", (long long)compared->tried);
        json_flag(out, "tried_all", compared->tried_all);
    }
    json_settings(out, "inputs", &compared->inputs);
    if (compared->obstacle) {
        json_text(out, "problem", compared->obstacle);
    } else {
        write_odds(out, compared);
    }
    json_close(out);
}

void report_difference_json(const difference *found, report *out) {
    json_begin(out);
    json_text(out, "before", found->titles[BEFORE]);
    json_text(out, "after", found->titles[AFTER]);
    json_open_rows(out, "rows");
    for (const changed_row *row = found->rows.items; row && row < found->rows.items + found->rows.count; row++) {
        json_open_object(out, NULL);
        json_text(out, "in", row->section);
        json_text(out, "change", row->side == AFTER ? "added" : "removed");
        json_text(out, "text", row->text);
        json_close(out);
    }
    json_close(out);
    json_open_rows(out, "cases");
    for (size_t i = 0; i < found->comparisons.count; i++) {
        write_comparison(out, &found->comparisons.items[i]);
    }
    json_end(out);
}

static void put_csv_row(buffer *out, const comparison *compared, const char *inputs, const outcome_shift *outcome) {
    const figure_shift *chance = &outcome->chance;
    const char *cells[] = {compared->name, inputs, outcome->name, chance->exact[BEFORE], chance->exact[AFTER]};
    const double decimals[] = {chance->decimal[BEFORE], chance->decimal[AFTER], chance->shift};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        put_csv(out, cells[i]);
        buffer_put(out, ",");
    }
    for (size_t i = 0; i < COUNT_OF(decimals); i++) {
        put_decimal(out, decimals[i]);
        buffer_put(out, i + 1 < COUNT_OF(decimals) ? "," : "\n");
    }
}

void report_difference_csv(const difference *found, report *out) {
    buffer inputs = {0};
    buffer_put(&out->text, "check,inputs,outcome,before,after,before_decimal,after_decimal,change\n");
    for (size_t i = 0; i < found->comparisons.count && report_flush(out); i++) {
        const comparison *compared = &found->comparisons.items[i];
        inputs.length = 0;
        put_settings(&inputs, &compared->inputs);
        for (size_t outcome = 0; outcome < compared->outcomes.count; outcome++) {
            put_csv_row(&out->text, compared, buffer_text(&inputs), &compared->outcomes.items[outcome]);
        }
    }
    buffer_free_scratch(&inputs, &out->text);
}
