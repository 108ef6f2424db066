/* A difference as JSON and CSV. */
#include "interp/report/design/diff.h"

static void put_shift(buffer *out, const figure_shift *figure) {
    put_json_after(out, "\"before\": ", figure->exact[BEFORE]);
    put_json_after(out, ", \"after\": ", figure->exact[AFTER]);
    put_json_after(out, ", \"change\": ", figure->change);
    buffer_put(out, ", \"decimal\": ");
    put_decimal(out, figure->shift);
    buffer_put(out, "}");
}

static void put_odds(buffer *out, const comparison *compared) {
    buffer_put(out, ", \"shift\": ");
    put_decimal(out, compared->shift);
    if (compared->has_mean) {
        buffer_put(out, ", \"mean\": {");
        put_shift(out, &compared->mean);
    }
    buffer_put(out, ", \"outcomes\": [");
    for (size_t i = 0; i < compared->outcomes.count; i++) {
        const outcome_shift *outcome = &compared->outcomes.items[i];
        put_json_after(out, i ? ",\n    {\"value\": " : "\n    {\"value\": ", outcome->name);
        put_json_after(out, ", \"label\": ", outcome->label);
        buffer_put(out, ", ");
        put_shift(out, &outcome->chance);
    }
    buffer_put(out, "]");
}

static void put_comparison(buffer *out, const comparison *compared) {
    static const char *const choices[] = {[INPUTS_GIVEN] = "given",
                                          [INPUTS_NONE] = "defaults",
                                          [INPUTS_USUAL] = "defaults",
                                          [INPUTS_LARGEST] = "largest"};
    put_json_after(out, "\n  {\"check\": ", compared->name);
    put_json_after(out, ", \"label\": ", compared->label);
    put_json_after(out, ", \"chosen\": ", choices[compared->chosen]);
    if (compared->chosen == INPUTS_LARGEST) {
        buffer_format(out, ", \"tried\": %zu, \"tried_all\": %s", compared->tried,
                      compared->tried_all ? "true" : "false");
    }
    buffer_put(out, ", \"inputs\": {");
    for (size_t i = 0; i < compared->inputs.count; i++) {
        put_json_after(out, i ? ", " : "", compared->inputs.items[i].name);
        put_json_after(out, ": ", compared->inputs.items[i].value);
    }
    buffer_put(out, "}");
    if (compared->obstacle) {
        put_json_after(out, ", \"problem\": ", compared->obstacle);
    } else {
        put_odds(out, compared);
    }
    buffer_put(out, "}");
}

void report_difference_json(const difference *found, report *out) {
    put_json_after(&out->text, JSON_OPENING ", \"before\": ", found->titles[BEFORE]);
    put_json_after(&out->text, ", \"after\": ", found->titles[AFTER]);
    buffer_put(&out->text, ", \"rows\": [");
    for (size_t i = 0; i < found->rows.count && report_flush(out); i++) {
        const changed_row *row = &found->rows.items[i];
        put_json_after(&out->text, i ? ",\n  {\"in\": " : "\n  {\"in\": ", row->section);
        put_json_after(&out->text, ", \"change\": ", row->side == AFTER ? "added" : "removed");
        put_json_after(&out->text, ", \"text\": ", row->text);
        buffer_put(&out->text, "}");
    }
    buffer_put(&out->text, "], \"cases\": [");
    for (size_t i = 0; i < found->comparisons.count && report_flush(out); i++) {
        buffer_put(&out->text, i ? "," : "");
        put_comparison(&out->text, &found->comparisons.items[i]);
    }
    buffer_put(&out->text, "]}\n");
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
