/* Chooses the layout for odds, and words what every layout says about them. */
#include "interp/report/odds/cases.h"

#include "interp/report/svg.h"

#include <float.h>
#include <math.h>

const char *json_type(type_tag type) {
    static const char *const names[] = {
        [TYPE_UNKNOWN] = "nothing",   [TYPE_NOTHING] = "nothing", [TYPE_NUMBER] = "number",
        [TYPE_FRACTION] = "fraction", [TYPE_FLAG] = "flag",       [TYPE_SCALE] = "scale",
        [TYPE_ROLL] = "roll",         [TYPE_UNIT] = "unit",       [TYPE_TEXT] = "text",
    };
    return names[type];
}

double shown_chance(double chance) {
    return fmax(chance, DBL_MIN);
}

static void put_circumstances(buffer *out, const case_table *table) {
    const char *separator = "";
    for (size_t i = 0; i < table->inputs.count; i++) {
        const case_input *axis = &table->inputs.items[i];
        named_value value = axis->values.items[0];
        if (axis->swept) {
            continue;
        }
        buffer_format(out, "%s%s", separator, axis->label);
        if (axis->type != TYPE_FLAG || value.name[0] == 'n') {
            buffer_format(out, ": %s", value.label);
        }
        separator = "; ";
    }
    if (table->given) {
        buffer_format(out, "%s%s %s", separator, *separator ? "given that" : "Given that", table->given);
    }
}

static void put_trials(buffer *out, const case_table *table) {
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < table->cases.count; i++) {
        uint64_t trials = table->cases.items[i].trials;
        least = trials < least ? trials : least;
        most = trials > most ? trials : most;
    }
    buffer_put(out, table->stopped_early ? "Simulated, and stopped early: " : "Simulated: ");
    if (least < most) {
        put_grouped(out, least);
        buffer_put(out, " to ");
    }
    put_grouped(out, most);
    buffer_format(out, " trial%s%s, seed %llu", most == 1 ? "" : "s", table->cases.count > 1 ? " a case" : "",
                  (unsigned long long)table->seed);
}

void open_picture(const case_table *table, double width, double height, report *out) {
    buffer subtitle = {0};
    put_circumstances(&subtitle, table);
    buffer_put(&subtitle, subtitle.length ? ". " : "");
    if (table->simulated) {
        put_trials(&subtitle, table);
    } else {
        buffer_put(&subtitle, "Exact odds");
    }
    if (table->cases.count == 1 && table->cases.items[0].has_mean) {
        buffer_put(&subtitle, ". Mean ");
        put_fixed(&subtitle, table->cases.items[0].mean.decimal, 2);
    }
    svg_open(out, width, height, table->label, buffer_text(&subtitle));
    buffer_free_scratch(&subtitle, &out->text);
}

static void report_heading(const case_table *table, report *out) {
    buffer circumstances = {0};
    report_styled(out, STYLE_BOLD, table->label);
    report_end_line(out);
    put_circumstances(&circumstances, table);
    if (circumstances.length) {
        report_wrapped(out, buffer_text(&circumstances), 0);
    }
    report_end_line(out);
    buffer_free_scratch(&circumstances, &out->text);
}

static void report_cases_text(const case_table *table, report *out) {
    report_heading(table, out);
    if (swept_inputs(table)) {
        report_sweep(table, out);
    } else if (table->cases.count) {
        report_bars(table, out);
    }
    if (table->simulated) {
        report_end_line(out);
        put_trials(&out->text, table);
        buffer_put(&out->text, ".\n");
    }
}

void report_cases(const case_table *table, report *out) {
    size_t swept = swept_inputs(table);
    if (out->form == FORM_JSON) {
        report_cases_json(table, out);
    } else if (out->form == FORM_CSV) {
        report_cases_csv(table, out);
    } else if (out->form == FORM_TEXT) {
        report_cases_text(table, out);
    } else if (swept == 2) {
        draw_heat_map(table, out);
    } else if (swept || !table->cases.count) {
        draw_stacks(table, out);
    } else {
        draw_bars(table, out);
    }
}
