/* A grid as a heat map, with a panel for the mean or for each outcome's chance. */
#include "interp/report/odds/layouts.h"

#include "interp/report/svg.h"

#include <math.h>

enum {
    LEAST_WIDTH = 640,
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
    KEY_ROOM = 48
};

typedef struct {
    const case_table *table;
    report *out;
    const case_input *down, *across;
    const figure_grid *grid;
    bool means;
    size_t panels, cells;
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

static const char *figure_text(heat_map *map, double figure, bool closely) {
    char percent[PERCENT_BYTES];
    map->text.length = 0;
    if (map->means) {
        put_fixed(&map->text, figure, closely || fabs(figure) < 10 ? 2 : fabs(figure) < 1000);
    } else {
        buffer_put(&map->text, percent_text(percent, map->grid->complete ? figure : shown_chance(figure), closely));
    }
    return buffer_text(&map->text);
}

static void measure(heat_map *map) {
    map->least = map->means ? INFINITY : 0;
    map->most = map->means ? -INFINITY : map->table->parts.count ? 0 : 1;
    for (size_t index = 0; map->panels && index < map->cells; index++) {
        map->least = fmin(map->least, map->grid->panels[0].cells[index]);
        map->most = fmax(map->most, map->grid->panels[0].cells[index]);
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
                 map->means || figure > 0 || !map->grid->complete ? figure_text(map, figure, false) : "-");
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
    const char *title = map->grid->panels[panel].label;
    svg_text(map->out, grid.x, grid.y - 12, (svg_lettering){.bold = true, .most_width = grid.width + 40}, title);
    for (size_t index = 0; index < map->cells; index++) {
        double figure = map->grid->panels[panel].cells[index];
        size_t row = index / map->across->values.count;
        svg_box cell = {grid.x + (double)(index % map->across->values.count) * map->cell_width,
                        grid.y + (double)row * map->cell_height, map->cell_width, map->cell_height};
        if (!isnan(figure)) {
            draw_cell(map, cell, figure);
        } else if (cell.height >= LABEL_HEIGHT) {
            svg_text(map->out, cell.x + cell.width / 2, cell.y + cell.height / 2, (svg_lettering){.anchor = SVG_MIDDLE},
                     "?");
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

void draw_heat_map(const case_table *table, const figure_grid *grid, report *out) {
    heat_map map = {
        table, out,         &grid->down,       &grid->across,
        grid,  grid->means, grid->panel_count, .cells = grid->down.values.count * grid->across.values.count};
    measure(&map);
    draw_panels(&map);
    buffer_free_scratch(&map.text, &out->text);
}
