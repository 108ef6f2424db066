/* Chooses the layout for odds, and words what every layout says about them. */
#include "interp/report/odds/layouts.h"

#include "interp/report/svg.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_FAILURES_LISTED = 5, MOST_OUTCOMES_TOGETHER = 24, GRID_ROWS = 30, GRID_COLUMNS = 13, MAP_CELLS = 16 };

double shown_chance(double chance) {
    return fmax(chance, DBL_MIN);
}

const char *chance_text(char text[PERCENT_BYTES], double chance, bool complete, int places) {
    return isnan(chance) ? "?" : chance > 0 ? percent_text(text, shown_chance(chance), places) : complete ? "-" : "~0%";
}

void put_percent_range(buffer *out, muster_interval range, int places) {
    double steps = pow(10, places + 2);
    char percent[PERCENT_BYTES];
    buffer_format(out, "%s to ", percent_text(percent, floor(range.low * steps) / steps, places));
    buffer_put(out, percent_text(percent, ceil(range.high * steps) / steps, places));
}

void put_decimal_beside(buffer *out, const case_column *column, type_tag type) {
    if (type == TYPE_FRACTION && strchr(column->name, '/')) {
        buffer_put(out, "about ");
        put_to_figures(out, column->number, 4);
    }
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
    size_t first = 0;
    while (table->cases.items[first].failure) {
        first++;
    }
    put_play(out, &table->cases.items[first]);
    if (table->given) {
        buffer_format(out, "%s%s %s", separator, *separator ? "given that" : "Given that", table->given);
    }
}

static void put_trials(buffer *out, const case_table *table) {
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < table->cases.count; i++) {
        uint64_t trials = table->cases.items[i].trials;
        least = trials && trials < least ? trials : least;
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

/* The least certain of the cases. */
typedef struct {
    double left_over, margin, mean_margin;
    bool cut_off, bounded;
    bool short_of_true; /* A listed chance may be less than the true one. */
} doubt;

static doubt find_doubt(const case_table *table) {
    doubt most = {0};
    for (size_t index = 0; index < table->cases.count; index++) {
        const case_odds *odds = &table->cases.items[index];
        most.left_over = fmax(most.left_over, odds->left_over.decimal);
        most.cut_off |= odds->has_left_over;
        most.bounded |= odds->within > 0;
        most.short_of_true |= odds->rest == REST_ANYWHERE;
        most.mean_margin = fmax(most.mean_margin, odds->has_mean_interval ? odds->mean_high - odds->mean.decimal : 0);
        for (size_t i = 0; odds->trials && i < odds->count; i++) {
            double chance = outcomes_of(table, index)[i].chance.decimal;
            muster_interval range = chance_interval(odds, chance);
            most.margin = fmax(most.margin, fmax(range.high - chance, chance - range.low));
        }
    }
    most.left_over = shown_chance(most.left_over);
    for (size_t i = 0; i < table->parts.count; i++) {
        most.margin = fmax(most.margin, find_doubt(table->parts.items[i]).margin);
    }
    return most;
}

/* A long subtitle is cut short, so how sure the figures are comes first. */
void open_picture(const case_table *table, double width, double height, report *out) {
    buffer subtitle = {0};
    doubt most = find_doubt(table);
    buffer circumstances = {0};
    if (table->simulated) {
        put_trials(&subtitle, table);
    } else if (most.cut_off || most.bounded) {
        buffer_put(&subtitle, "Odds to within ");
        put_bound(&subtitle, most.left_over, 2, true);
    } else {
        buffer_put(&subtitle, "Exact odds");
    }
    put_circumstances(&circumstances, table);
    buffer_format(&subtitle, "%s%s", circumstances.length ? ". " : "", buffer_text(&circumstances));
    buffer_free_scratch(&circumstances, &out->text);
    if (table->cases.count == 1 && table->cases.items[0].has_mean) {
        buffer_put(&subtitle,
                   table->simulated || table->cases.items[0].has_mean_interval ? ". Mean about " : ". Mean ");
        put_fixed(&subtitle, table->cases.items[0].mean.decimal, 2);
    }
    if (table->cases.count == 1 && table->cases.items[0].has_sd) {
        buffer_put(&subtitle, ", standard deviation ");
        put_fixed(&subtitle, table->cases.items[0].sd, 2);
    }
    svg_open(out, width, height, table->label, buffer_text(&subtitle));
    buffer_free_scratch(&subtitle, &out->text);
}

static void report_heading(const case_table *table, report *out) {
    buffer circumstances = {0};
    report_line(out, STYLE_BOLD, "%s", table->label);
    put_circumstances(&circumstances, table);
    if (circumstances.length) {
        report_wrapped(out, buffer_text(&circumstances), 0);
    }
    report_end_line(out);
    buffer_free_scratch(&circumstances, &out->text);
}

static void put_failures(buffer *out, const case_table *table) {
    size_t failures = 0;
    for (size_t index = 0; index < table->cases.count; index++) {
        if (!table->cases.items[index].failure || failures++ >= MOST_FAILURES_LISTED) {
            continue;
        }
        for (size_t i = 0; i < table->inputs.count; i++) {
            const case_input *axis = &table->inputs.items[i];
            if (axis->swept) {
                bool named = axis->type != TYPE_TEXT;
                buffer_format(out, "%s%s%s ", named ? axis->name : "", named ? "=" : "",
                              input_in_case(axis, index).name);
            }
        }
        buffer_format(out, "fails: %s.\n", table->cases.items[index].failure);
    }
    if (failures > MOST_FAILURES_LISTED) {
        buffer_format(out, "So do %zu more.\n", failures - MOST_FAILURES_LISTED);
    }
}

static void put_doubt(buffer *out, const case_table *table) {
    doubt most = find_doubt(table);
    if (most.bounded) {
        buffer_put(out, "These are bounds, not exact odds. Every true chance is at most ");
        put_bound(out, most.left_over, 2, true);
        buffer_put(out, " more than was found.\n");
    } else if (most.cut_off) {
        buffer_put(out, "The rarest outcomes were not followed to their end. The chance left over is under ");
        put_bound(out, most.left_over, 2, true);
        buffer_put(out, most.short_of_true ? ", and any outcome may be that much likelier.\n" : ".\n");
    }
    if (table->simulated && table->series == BY_CHANGE && measure_of(table) == MEASURE_MEAN) {
        if (most.mean_margin > 0) {
            buffer_put(out, "Each mean is 95% sure to be within ");
            put_bound(out, most.mean_margin, 2, true);
            buffer_put(out, " of the true one.\n");
        }
    } else if (table->simulated && swept_inputs(table)) {
        buffer_put(out, "Each chance is 95% sure to be within ");
        put_fixed(out, ceil(most.margin * 10000) / 100, 2);
        buffer_put(out, " percentage points of the true one.\n");
    }
    if (table->simulated) {
        put_trials(out, table);
        buffer_put(out, ".\n");
    }
}

bool is_one_pair(const case_table *table) {
    return table->series == BY_QUESTION && swept_inputs(table) == 1 && table->cases.count == 2 &&
           !table->cases.items[0].failure && !table->cases.items[1].failure;
}

static void report_simple(const case_table *table, report *out) {
    (is_one_pair(table) ? report_side_by_side : swept_inputs(table) ? report_sweep : report_bars)(table, out);
}

static void report_parts(const case_table *table, report *out) {
    for (size_t i = 0; i < table->parts.count; i++) {
        report_line(out, STYLE_BOLD, "%s%s", i ? "\n" : "", table->parts.items[i]->label);
        report_simple(table->parts.items[i], out);
    }
    bool together = !swept_inputs(table) && table->columns.count > 1;
    if (together && table->parts.count == 2) {
        figure_grid grid;
        out->text.failed |= !grid_of_parts(table, GRID_ROWS, GRID_COLUMNS, &grid);
        report_end_line(out);
        report_grid(&grid, out);
        arena_free(&grid.bands.memory);
    } else if (together && table->parts.count > 2 && table->columns.count <= MOST_OUTCOMES_TOGETHER) {
        report_line(out, STYLE_BOLD, "\nTogether");
        report_bars(table, out);
    }
}

static void report_cases_text(const case_table *table, report *out) {
    report_heading(table, out);
    (table->series == BY_CHANGE ? report_changes : table->parts.count ? report_parts : report_simple)(table, out);
    report_strategies(table, out);
    buffer notes = {0};
    put_failures(&notes, table);
    put_doubt(&notes, table);
    if (notes.length) {
        report_end_line(out);
        report_wrapped(out, buffer_text(&notes), 0);
    }
    buffer_free_scratch(&notes, &out->text);
}

static void draw_grid(const case_table *table, report *out) {
    figure_grid grid;
    if (table->parts.count ? grid_of_parts(table, MAP_CELLS, MAP_CELLS, &grid) : grid_of_sweep(table, &grid)) {
        draw_heat_map(table, &grid, out);
    } else {
        out->text.failed = true;
    }
    arena_free(&grid.bands.memory);
}

static void draw_cases(const case_table *table, report *out);

/* A picture of each part, one below another, after a heat map of the two together if there are two. */
static void draw_parts(const case_table *table, report *out) {
    svg_stack stack = {0};
    bool has_map = table->parts.count == 2 && !swept_inputs(table) && table->columns.count;
    if (has_map) {
        draw_grid(table, svg_stack_next(&stack));
    }
    for (size_t i = 0; i < table->parts.count; i++) {
        draw_cases(table->parts.items[i], svg_stack_next(&stack));
    }
    svg_stack_finish(&stack, table->label, !has_map, out);
}

static void draw_cases(const case_table *table, report *out) {
    size_t swept = swept_inputs(table);
    bool lines = table->series == BY_TURN;
    for (size_t i = 0; i < table->parts.count; i++) {
        lines &= cases_are_numeric(table->parts.items[i]);
    }
    if (table->series == BY_CHANGE) {
        draw_changes(table, out);
    } else if (lines) {
        draw_turns(table, out);
    } else if (table->parts.count) {
        draw_parts(table, out);
    } else if (!swept || is_one_pair(table)) {
        draw_bars(table, out);
    } else if (swept == 2) {
        draw_grid(table, out);
    } else {
        draw_stacks(table, out);
    }
}

void report_cases(const case_table *table, report *out) {
    if (out->form == MUSTER_JSON) {
        report_cases_json(table, out);
    } else if (out->form == MUSTER_CSV) {
        report_cases_csv(table, out);
    } else if (out->form == MUSTER_TEXT) {
        report_cases_text(table, out);
    } else {
        draw_cases(table, out);
    }
}
