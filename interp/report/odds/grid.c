#include "interp/report/odds/layouts.h"

#include <math.h>

enum { GROUPED_PANELS = 8 };

static bool add_panel(figure_grid *grid, const char *name, const char *label) {
    double *cells =
        arena_array(&grid->bands.memory, grid->down.values.count * grid->across.values.count + 1, sizeof *cells);
    grid->panels[grid->panel_count++] = (grid_panel){name, label, cells};
    return cells;
}

bool grid_of_sweep(const case_table *table, figure_grid *out) {
    *out = (figure_grid){.means = cases_are_numeric(table), .complete = true};
    for (size_t i = 0; i < table->inputs.count; i++) {
        if (table->inputs.items[i].swept) {
            *(out->down.swept ? &out->across : &out->down) = table->inputs.items[i];
        }
    }
    bool made =
        out->means ? add_panel(out, "mean", "Mean") : make_bands(table, MOST_PANELS, GROUPED_PANELS, &out->bands);
    /* The chances of "no" would only be the negative of those of "yes". */
    size_t first = table->type.tag == TYPE_FLAG && out->bands.all.count == 2;
    for (size_t i = first; made && i < out->bands.all.count; i++) {
        made = add_panel(out, out->bands.all.items[i].name, out->bands.all.items[i].label);
    }
    for (size_t index = 0; made && index < out->down.values.count * out->across.values.count; index++) {
        const case_odds *odds = index < table->cases.count ? &table->cases.items[index] : NULL;
        bool known = odds && !odds->failure && (odds->has_mean || !out->means);
        double figures[MOST_PANELS] = {known ? odds->mean.decimal : 0};
        if (known && !out->means) {
            band_chances(table, &out->bands, index, figures);
            out->complete &= case_is_complete(odds);
        }
        for (size_t panel = 0; panel < out->panel_count; panel++) {
            out->panels[panel].cells[index] = known ? figures[first + panel] : NAN;
        }
    }
    return made;
}

static bool make_axis(const case_table *part, const band_list *bands, arena *memory, case_input *out) {
    *out = (case_input){.name = part->name, .label = part->label, .type = part->type.tag};
    bool made = true;
    for (size_t i = 0; made && i < bands->all.count; i++) {
        const band *shown = &bands->all.items[i];
        made = ARENA_PUSH(
            memory, &out->values,
            (named_value){.name = arena_string(memory, shown->name), .label = arena_string(memory, shown->label)});
    }
    return made && !memory->failed;
}

bool grid_of_parts(const case_table *table, size_t most_down, size_t most_across, figure_grid *out) {
    *out = (figure_grid){.complete = case_is_complete(&table->cases.items[0])};
    band_list across = {0};
    band_list *down = &out->bands;
    bool made = make_bands(table->parts.items[0], most_down, most_down - 3, down) &&
                make_bands(table->parts.items[1], most_across, most_across - 3, &across) &&
                make_axis(table->parts.items[0], down, &down->memory, &out->down) &&
                make_axis(table->parts.items[1], &across, &down->memory, &out->across) &&
                add_panel(out, "both together", "Both together");
    for (size_t i = 0; made && i < table->outcomes.count; i++) {
        const size_t *parts = table->columns.items[table->outcomes.items[i].column].parts;
        double *cell = &out->panels[0].cells[down->of_column[parts[0]] * across.all.count + across.of_column[parts[1]]];
        *cell = add_chance(*cell, table->outcomes.items[i].chance.decimal);
    }
    out->panel_count = made;
    arena_free(&across.memory);
    return made;
}
