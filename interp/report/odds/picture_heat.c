/* A sweep of two inputs as a heat map: of the mean for numbers, and otherwise one map for each outcome's chance. */
#include "interp/report/odds/cases.h"

#include "interp/report/svg.h"

#include <math.h>

enum {
    LEAST_WIDTH = 560,
    PAGE_WIDTH = 1040,
    WIDEST_GRID = 760,
    TALLEST_GRID = 640,
    CELL_WIDTH = 46,
    CELL_HEIGHT = 26,
    WIDEST_LABEL = 150,
    LABEL_HEIGHT = 15,
    PANEL_TITLE = 26,
    PANEL_FOOT = 62,
    KEY_WIDTH = 240,
    KEY_STEPS = 20,
    KEY_ROOM = 48,
    MOST_PANELS = 16,
    GROUPED_PANELS = 8
};

typedef struct {
    const case_table *table;
    report *out;
    const case_input *down, *across;
    band_list bands;
    bool means;
    size_t first_band, panels;
    double least, most; /* What the lightest and darkest shades stand for. */
    double cell_width, cell_height, down_labels, across_labels;
    buffer text;
} heat_map;

static double widest_label(const case_input *axis) {
    double widest = 0;
    for (size_t i = 0; i < axis->values.count; i++) {
        widest = fmax(widest, svg_text_width(axis->values.items[i].label));
    }
    return fmin(widest, WIDEST_LABEL);
}

/* NAN if the case has none. */
static double figure_at(const heat_map *map, size_t panel, size_t index) {
    if (index >= map->table->cases.count) {
        return NAN;
    }
    const case_odds *odds = &map->table->cases.items[index];
    if (map->means) {
        return odds->has_mean ? odds->mean.decimal : NAN;
    }
    double chances[MOST_PANELS];
    band_chances(map->table, &map->bands, index, chances);
    return chances[map->first_band + panel];
}

static const char *figure_text(heat_map *map, double figure, bool closely) {
    char percent[PERCENT_BYTES];
    map->text.length = 0;
    if (map->means) {
        put_fixed(&map->text, figure, closely || fabs(figure) < 10 ? 2 : fabs(figure) < 1000);
    } else {
        buffer_put(&map->text, percent_text(percent, figure, closely));
    }
    return buffer_text(&map->text);
}

static void measure(heat_map *map) {
    map->least = map->means ? INFINITY : 0;
    map->most = map->means ? -INFINITY : 1;
    for (size_t index = 0; map->means && index < map->table->cases.count; index++) {
        map->least = fmin(map->least, figure_at(map, 0, index));
        map->most = fmax(map->most, figure_at(map, 0, index));
    }
    map->down_labels = widest_label(map->down);
    map->across_labels = widest_label(map->across);
    map->cell_width = fmin(fmax(CELL_WIDTH, map->across_labels + 6), WIDEST_GRID / (double)map->across->values.count);
    map->cell_height = fmin(CELL_HEIGHT, TALLEST_GRID / (double)map->down->values.count);
}

static void draw_cell(heat_map *map, svg_box box, double figure) {
    char colour[SVG_COLOUR_BYTES];
    double level = map->most > map->least ? (figure - map->least) / (map->most - map->least) : 0.5;
    bool roomy = box.width >= 34 && box.height >= LABEL_HEIGHT;
    svg_box inner = {box.x, box.y, box.width - roomy, box.height - roomy};
    svg_rect(map->out, inner, svg_shade(colour, level), figure_text(map, figure, true));
    if (roomy) {
        svg_text(map->out, box.x + box.width / 2, box.y + box.height / 2,
                 (svg_lettering){.anchor = SVG_MIDDLE, .size = SVG_SMALL_FONT, .colour = svg_ink_on_shade(level)},
                 map->means || figure > 0 ? figure_text(map, figure, false) : "-");
    }
}

static void draw_axes(const heat_map *map, svg_box grid) {
    size_t every_row = (size_t)ceil(LABEL_HEIGHT / map->cell_height);
    size_t every_column = (size_t)ceil((map->across_labels + 5) / map->cell_width);
    for (size_t row = 0; row < map->down->values.count; row += every_row) {
        svg_text(map->out, grid.x - 8, grid.y + ((double)row + 0.5) * map->cell_height,
                 (svg_lettering){.anchor = SVG_END, .most_width = map->down_labels},
                 map->down->values.items[row].label);
    }
    for (size_t column = 0; column < map->across->values.count; column += every_column) {
        svg_text(map->out, grid.x + ((double)column + 0.5) * map->cell_width, grid.y + grid.height + 12,
                 (svg_lettering){.anchor = SVG_MIDDLE, .most_width = map->across_labels},
                 map->across->values.items[column].label);
    }
    svg_lettering title = {.anchor = SVG_MIDDLE, .colour = SVG_FAINT_INK, .most_width = grid.width + 80};
    svg_text(map->out, grid.x + grid.width / 2, grid.y + grid.height + 32, title, map->across->label);
    title.upright = true;
    title.most_width = grid.height + PANEL_FOOT;
    svg_text(map->out, grid.x - map->down_labels - 24, grid.y + grid.height / 2, title, map->down->label);
}

static void draw_panel(heat_map *map, size_t panel, svg_box grid) {
    const char *title = map->means ? "Mean" : map->bands.all.items[map->first_band + panel].label;
    svg_text(map->out, grid.x, grid.y - 12, (svg_lettering){.bold = true, .most_width = grid.width + 40}, title);
    for (size_t index = 0; index < map->table->cases.count; index++) {
        double figure = figure_at(map, panel, index);
        svg_box cell = {grid.x + (double)input_position(map->across, index) * map->cell_width,
                        grid.y + (double)input_position(map->down, index) * map->cell_height, map->cell_width,
                        map->cell_height};
        if (!isnan(figure)) {
            draw_cell(map, cell, figure);
        }
    }
    draw_axes(map, grid);
}

static void draw_key(heat_map *map, double y) {
    double left = SVG_MARGIN + 60;
    svg_text(map->out, SVG_MARGIN, y + 7, (svg_lettering){0}, map->means ? "Mean" : "Chance");
    for (int step = 0; step < KEY_STEPS; step++) {
        char colour[SVG_COLOUR_BYTES];
        double width = (double)KEY_WIDTH / KEY_STEPS;
        svg_rect(map->out, (svg_box){left + step * width, y, width, 14}, svg_shade(colour, (step + 0.5) / KEY_STEPS),
                 NULL);
    }
    for (int half = 0; half <= 2 && map->least <= map->most; half++) {
        svg_text(map->out, left + KEY_WIDTH * half / 2.0, y + 26,
                 (svg_lettering){.anchor = SVG_MIDDLE, .size = SVG_SMALL_FONT, .colour = SVG_FAINT_INK},
                 figure_text(map, map->least + (map->most - map->least) * half / 2, false));
    }
}

static void draw_panels(heat_map *map) {
    svg_box grid = {.width = map->cell_width * (double)map->across->values.count,
                    .height = map->cell_height * (double)map->down->values.count};
    double left = 32 + map->down_labels;
    double panel_width = left + grid.width + SVG_MARGIN;
    double panel_height = PANEL_TITLE + grid.height + PANEL_FOOT;
    size_t fitting = (size_t)fmax(1, PAGE_WIDTH / panel_width);
    size_t rows = map->panels ? (map->panels + fitting - 1) / fitting : 1;
    size_t abreast = (map->panels + rows - 1) / rows;
    double key = SVG_HEADING + (double)rows * panel_height;
    open_picture(map->table, fmax(LEAST_WIDTH, SVG_MARGIN + (double)abreast * panel_width), key + KEY_ROOM, map->out);
    for (size_t panel = 0; panel < map->panels; panel++) {
        size_t row = panel / abreast;
        grid.x = SVG_MARGIN + (double)(panel % abreast) * panel_width + left;
        grid.y = SVG_HEADING + (double)row * panel_height + PANEL_TITLE;
        draw_panel(map, panel, grid);
    }
    draw_key(map, key);
    svg_close(map->out);
}

void draw_heat_map(const case_table *table, report *out) {
    heat_map map = {.table = table, .out = out, .means = cases_are_numeric(table)};
    for (size_t i = 0; i < table->inputs.count; i++) {
        if (table->inputs.items[i].swept) {
            *(map.down ? &map.across : &map.down) = &table->inputs.items[i];
        }
    }
    if (map.across && make_bands(table, MOST_PANELS, GROUPED_PANELS, &map.bands)) {
        /* The map of "no" would only be the negative of the map of "yes". */
        map.first_band = table->type.tag == TYPE_FLAG && map.bands.all.count == 2;
        map.panels = map.means ? 1 : map.bands.all.count - map.first_band;
        measure(&map);
        draw_panels(&map);
    }
    out->text.failed |= map.bands.memory.failed || map.text.failed;
    buffer_free(&map.text);
    arena_free(&map.bands.memory);
}
