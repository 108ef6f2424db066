/* A difference as JSON and CSV. */
#include "interp/report/design/diff.h"
#include "interp/report/json.h"

#include <math.h>

/* Ten figures are written, so a margin of one part in a billion survives the rounding. */
static double outwards(double bound, double direction) {
    return bound == 1 && direction > 0 ? 1 : bound + fabs(bound) * 1e-9 * direction;
}

void json_bounds(report *out, estimate figure) {
    if (!figure.exact) {
        json_decimal(out, "low", outwards(figure.low, -1));
        json_decimal(out, "high", outwards(figure.high, 1));
    }
}

void put_csv_bounds(buffer *out, estimate figure) {
    for (int direction = -1; direction <= 1; direction += 2) {
        double bound = direction < 0 ? figure.low : figure.high;
        buffer_put(out, ",");
        if (isfinite(bound)) {
            put_decimal(out, figure.exact ? bound : outwards(bound, direction));
        }
    }
}

static void write_shift(report *out, const figure_shift *figure) {
    json_text(out, "before", figure->side[BEFORE].exact);
    json_text(out, "after", figure->side[AFTER].exact);
    json_text(out, "change", figure->change.exact);
    json_decimal(out, "decimal", figure->change.decimal);
    if (!figure->change.exact) {
        json_bounds(out, figure->change);
        json_decimal(out, "before_decimal", figure->side[BEFORE].decimal);
        json_decimal(out, "after_decimal", figure->side[AFTER].decimal);
        json_flag(out, "sure", figure->moved);
    }
}

static void write_odds(report *out, const comparison *compared) {
    json_decimal(out, "shift", compared->shift);
    json_flag(out, "differs", compared->differs);
    if (compared->within > 0) {
        json_decimal(out, "within", outwards(compared->within, 1));
    }
    if (compared->has_mean) {
        json_open_object(out, "mean");
        write_shift(out, &compared->mean);
        json_close(out);
    }
    json_open_rows(out, "outcomes");
    for (size_t i = 0; i < compared->outcomes.count; i++) {
        const outcome_shift *outcome = &compared->outcomes.items[i];
        json_open_labelled(out, "value", outcome->name, outcome->label);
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

static void write_comparison(report *out, const comparison *compared, uint64_t seed) {
    static const char *const choices[] = {[INPUTS_GIVEN] = "given",
                                          [INPUTS_NONE] = "defaults",
                                          [INPUTS_USUAL] = "defaults",
                                          [INPUTS_LARGEST] = "largest"};
    json_open_labelled(out, "check", compared->name, compared->label);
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
    if (compared->trials) {
        json_whole(out, "trials", (long long)compared->trials);
        json_seed(out, seed);
    }
    if (compared->parts.count) {
        json_open_object(out, "parts");
        for (size_t i = 0; i < compared->parts.count; i++) {
            json_open_object(out, compared->parts.items[i].name);
            write_odds(out, &compared->parts.items[i]);
            json_close(out);
        }
        json_close(out);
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
        write_comparison(out, &found->comparisons.items[i], found->seed);
    }
    json_end(out);
}

static void put_csv_row(buffer *out, const comparison *compared, const char *inputs, const outcome_shift *outcome,
                        bool with_bounds) {
    const estimate *side = outcome->chance.side;
    const char *cells[] = {compared->name, inputs, outcome->name, side[BEFORE].exact, side[AFTER].exact};
    const double decimals[] = {side[BEFORE].decimal, side[AFTER].decimal, outcome->chance.change.decimal};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        put_csv(out, cells[i] ? cells[i] : "");
        buffer_put(out, ",");
    }
    for (size_t i = 0; i < COUNT_OF(decimals); i++) {
        buffer_put(out, i ? "," : "");
        put_decimal(out, decimals[i]);
    }
    if (with_bounds) {
        put_csv_bounds(out, outcome->chance.change);
    }
    buffer_put(out, "\n");
}

void report_difference_csv(const difference *found, report *out) {
    buffer inputs = {0};
    bool with_bounds = false;
    for (size_t i = 0; i < found->comparisons.count; i++) {
        with_bounds |= found->comparisons.items[i].trials || found->comparisons.items[i].within > 0;
    }
    buffer_format(&out->text, "check,inputs,outcome,before,after,before_decimal,after_decimal,change%s\n",
                  with_bounds ? ",low,high" : "");
    for (size_t i = 0; i < found->comparisons.count && report_flush(out); i++) {
        const comparison *compared = &found->comparisons.items[i];
        inputs.length = 0;
        put_settings(&inputs, &compared->inputs);
        for (size_t outcome = 0; outcome < compared->outcomes.count; outcome++) {
            put_csv_row(&out->text, compared, buffer_text(&inputs), &compared->outcomes.items[outcome], with_bounds);
        }
    }
    buffer_free_scratch(&inputs, &out->text);
}
