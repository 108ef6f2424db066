/* A sweep as stacked bars: a bar for each case, divided among its outcomes. */
#include "interp/report/odds/layouts.h"

#include "interp/report/svg.h"

#include <math.h>

enum {
    PICTURE_WIDTH = 760,
    AXIS_ROOM = 64,
    ROW_HEIGHT = 34,
    TALLEST_PLOT = 1600,
    LABEL_HEIGHT = 15,
    WIDEST_LABEL = 260,
    KEY_HEIGHT = 24,
    SWATCH = 16,
    MOST_SERIES = SVG_SERIES - 1, /* One is kept for what never ends. */
    GROUPED_SERIES = 7
};

typedef struct {
    const case_table *table;
    report *out;
    band_list bands;
    size_t series;
    buffer text;
} stack_picture;

static const char *series_label(const stack_picture *picture, size_t series) {
    return series < picture->bands.all.count ? picture->bands.all.items[series].label : "Never ends";
}

/* The swept inputs' values in a case; or for SIZE_MAX, their names. */
static const char *case_label(stack_picture *picture, size_t index) {
    picture->text.length = 0;
    for (size_t i = 0; i < picture->table->inputs.count; i++) {
        const case_input *axis = &picture->table->inputs.items[i];
        if (axis->swept) {
            buffer_format(&picture->text, "%s%s", picture->text.length ? ", " : "",
                          index == SIZE_MAX ? axis->label : input_in_case(axis, index).label);
        }
    }
    return buffer_text(&picture->text);
}

/* Gives its height. */
static double lay_out_key(const stack_picture *picture, bool draw) {
    double x = SVG_MARGIN;
    double y = SVG_HEADING + 6;
    for (size_t series = 0; series < picture->series; series++) {
        const char *label = series_label(picture, series);
        double width = fmin(svg_text_width(label), 2 * WIDEST_LABEL);
        if (x > SVG_MARGIN && x + SWATCH + 6 + width > PICTURE_WIDTH - SVG_MARGIN) {
            x = SVG_MARGIN;
            y += KEY_HEIGHT;
        }
        if (draw) {
            svg_series_rect(picture->out, (svg_box){x, y - SWATCH / 2.0, SWATCH, SWATCH}, series, NULL);
            svg_text(picture->out, x + SWATCH + 6, y, (svg_lettering){.most_width = width}, label);
        }
        x += SWATCH + 6 + width + 14;
    }
    return y + KEY_HEIGHT - SVG_HEADING;
}

static void draw_share(const stack_picture *picture, svg_box box, double chance) {
    char percent[PERCENT_BYTES];
    const char *text = percent_text(percent, chance, 0);
    double width = svg_text_width(text) + 6;
    if (box.width >= width + 6 && box.height >= LABEL_HEIGHT + 4) {
        svg_box plate = {box.x + (box.width - width) / 2, box.y + (box.height - LABEL_HEIGHT) / 2, width, LABEL_HEIGHT};
        svg_rect(picture->out, plate, "#ffffff", NULL);
        svg_text(picture->out, box.x + box.width / 2, box.y + box.height / 2,
                 (svg_lettering){.anchor = SVG_MIDDLE, .size = SVG_SMALL_FONT}, text);
    }
}

static void draw_stack(stack_picture *picture, size_t index, svg_box row) {
    double chances[SVG_SERIES + 1] = {0};
    band_chances(picture->table, &picture->bands, index, chances);
    chances[picture->bands.all.count] = picture->table->cases.items[index].never_ends.decimal;
    double x = row.x;
    if (picture->table->cases.items[index].failure && row.height >= LABEL_HEIGHT) {
        svg_text(picture->out, x + 6, row.y + row.height / 2, (svg_lettering){0}, "This case fails");
    }
    for (size_t series = 0; series < picture->series; series++) {
        if (chances[series] > 0) {
            char percent[PERCENT_BYTES];
            svg_box box = {x, row.y, chances[series] * row.width, row.height};
            picture->text.length = 0;
            buffer_format(&picture->text, "%s: %s", series_label(picture, series),
                          percent_text(percent, chances[series], 1));
            svg_series_rect(picture->out, box, series, buffer_text(&picture->text));
            draw_share(picture, box, chances[series]);
            x += box.width;
        }
    }
}

static void draw_plot(stack_picture *picture) {
    const case_table *table = picture->table;
    report *out = picture->out;
    double labels = 0;
    for (size_t index = 0; index < table->cases.count; index++) {
        labels = fmin(fmax(labels, svg_text_width(case_label(picture, index))), WIDEST_LABEL);
    }
    double rows = fmax(1, (double)table->cases.count);
    double pitch = fmin(ROW_HEIGHT, TALLEST_PLOT / rows);
    double left = SVG_MARGIN + SVG_AXIS_TITLE + labels + SVG_LABEL_GAP;
    svg_box plot = {left, SVG_HEADING + lay_out_key(picture, false), PICTURE_WIDTH - left - SVG_MARGIN - 12,
                    pitch * rows};
    open_picture(table, PICTURE_WIDTH, plot.y + plot.height + AXIS_ROOM, out);
    svg_define_series(out, picture->series);
    lay_out_key(picture, true);
    svg_chance_axis(out, plot, svg_chance_scale(1), false, "Chance");
    svg_text(out, SVG_MARGIN + 4, plot.y + plot.height / 2,
             (svg_lettering){.anchor = SVG_MIDDLE, .upright = true, .most_width = plot.height + AXIS_ROOM / 2.0},
             case_label(picture, SIZE_MAX));
    size_t labelled = (size_t)ceil(LABEL_HEIGHT / pitch);
    for (size_t index = 0; index < table->cases.count && report_flush(out); index++) {
        double middle = plot.y + ((double)index + 0.5) * pitch;
        if (index % labelled == 0) {
            svg_text(out, plot.x - SVG_LABEL_GAP, middle, (svg_lettering){.anchor = SVG_END, .most_width = labels},
                     case_label(picture, index));
        }
        draw_stack(picture, index, (svg_box){plot.x, middle - pitch * 0.38, plot.width, pitch * 0.76});
    }
    svg_close(out);
}

void draw_stacks(const case_table *table, report *out) {
    stack_picture picture = {.table = table, .out = out};
    if (make_bands(table, MOST_SERIES, GROUPED_SERIES, &picture.bands)) {
        picture.series = picture.bands.all.count;
        for (size_t index = 0; index < table->cases.count; index++) {
            if (table->cases.items[index].has_never_ends) {
                picture.series = picture.bands.all.count + 1;
            }
        }
        draw_plot(&picture);
    }
    buffer_free_scratch(&picture.text, &out->text);
    report_free_arena(out, &picture.bands.memory);
}
