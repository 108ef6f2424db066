/* The odds of one case, or of two side by side, as a picture: columns for numbers, and labelled bars for anything else.
 */
#include "interp/report/odds/layouts.h"

#include "interp/report/svg.h"

#include <math.h>
#include <stdio.h>

enum {
    PICTURE_WIDTH = 720,
    PLOT_HEIGHT = 300,
    AXIS_ROOM = 64,
    AXIS_LEFT = 88,
    ROW_HEIGHT = 32,
    WIDEST_LABEL = 280,
    VALUE_ROOM = 56,
    MOST_COLUMNS = 120,
    MOST_BARS = 60,
    KEY_HEIGHT = 26,
    SWATCH = 14,
    LONGEST_TITLE = 64
};

typedef struct {
    const char *label;
    double chances[2]; /* In each case. */
    double place;      /* Of a column, along its axis. */
} bar;

typedef struct {
    const case_table *table;
    band_list bands;
    LIST(bar) bars;
    size_t sides;
    double top; /* Of the plot, below the key if there is one. */
    double largest, widest_label;
    bool keeps_gaps;
    buffer tip;
} bar_picture;

static muster_interval range_of(const bar_picture *picture, const bar *shown, size_t side) {
    return chance_interval(&picture->table->cases.items[side], shown->chances[side]);
}

static bool has_never_ends(const case_table *table) {
    return table->cases.items[0].has_never_ends || table->cases.items[table->cases.count - 1].has_never_ends;
}

static bool add_bar(bar_picture *picture, bar made) {
    for (size_t side = 0; side < picture->sides; side++) {
        picture->largest = fmax(picture->largest, range_of(picture, &made, side).high);
    }
    picture->widest_label = fmax(picture->widest_label, svg_text_width(made.label));
    return ARENA_PUSH(&picture->bands.memory, &picture->bars, made);
}

static bool make_bars(bar_picture *picture, size_t most) {
    const case_table *table = picture->table;
    if (!make_bands(table, most, most, &picture->bands)) {
        return false;
    }
    size_t count = picture->bands.all.count;
    double *chances = arena_array(&picture->bands.memory, 2 * (count + 1), sizeof *chances);
    for (size_t side = 0; chances && side < picture->sides; side++) {
        const case_odds *odds = &table->cases.items[side];
        band_chances(table, &picture->bands, side, chances + side * (count + 1));
        chances[side * (count + 1) + count] = odds->has_never_ends ? shown_chance(odds->never_ends.decimal) : 0;
    }
    bool made = chances;
    for (size_t i = 0; made && i < count + has_never_ends(table); i++) {
        const char *label = i < count ? picture->bands.all.items[i].label : "Never ends";
        made = add_bar(picture, (bar){label, {chances[i], chances[count + 1 + i]}, (double)i});
    }
    return made;
}

static const char *chance_of(char percent[PERCENT_BYTES], const bar_picture *picture, const bar *shown, size_t side,
                             int places) {
    return chance_text(percent, shown->chances[side], case_is_complete(&picture->table->cases.items[side]), places);
}

static void draw_bar(bar_picture *picture, const bar *shown, size_t side, svg_box box, report *out) {
    char percent[PERCENT_BYTES];
    picture->tip.length = 0;
    buffer_format(&picture->tip, "%s: %s", shown->label, chance_of(percent, picture, shown, side, 2));
    svg_rect(out, box, side ? SVG_OTHER_BAR : SVG_BAR, buffer_text(&picture->tip));
}

static void open_bars(const bar_picture *picture, double height, report *out) {
    open_picture(picture->table, PICTURE_WIDTH, height, out);
    double x = SVG_MARGIN;
    for (size_t side = 0; picture->sides > 1 && side < picture->sides; side++) {
        const char *label = series_input(picture->table)->values.items[side].label;
        double width = fmin(svg_text_width(label), WIDEST_LABEL);
        svg_rect(out, (svg_box){x, SVG_HEADING - 4, SWATCH, SWATCH}, side ? SVG_OTHER_BAR : SVG_BAR, NULL);
        svg_text(out, x + SWATCH + 6, SVG_HEADING + 3, (svg_lettering){.most_width = width}, label);
        x += SWATCH + 6 + width + SVG_MARGIN;
    }
}

static const char *chance_title(const case_table *table) {
    return table->simulated ? "Chance, with its 95% interval" : "Chance";
}

static void draw_rows(bar_picture *picture, report *out) {
    double labels = fmin(picture->widest_label, WIDEST_LABEL);
    double left = SVG_MARGIN + SVG_AXIS_TITLE + labels + SVG_LABEL_GAP;
    svg_box plot = {left, picture->top, PICTURE_WIDTH - left - SVG_MARGIN - VALUE_ROOM,
                    fmax(2, (double)picture->bars.count) * (picture->sides > 1 ? 1.5 : 1) * ROW_HEIGHT};
    svg_scale scale = svg_chance_scale(picture->largest);
    double pixels_per_unit = plot.width / svg_scale_top(scale);
    open_bars(picture, plot.y + plot.height + AXIS_ROOM, out);
    svg_chance_axis(out, plot, scale, false, chance_title(picture->table));
    svg_text(out, SVG_MARGIN + 4, plot.y + plot.height / 2, (svg_lettering){.anchor = SVG_MIDDLE, .upright = true},
             "Outcome");
    for (size_t i = 0; i < picture->bars.count; i++) {
        const bar *shown = &picture->bars.items[i];
        double middle = plot.y + ((double)i + 0.5) * plot.height / (double)picture->bars.count;
        svg_text(out, plot.x - SVG_LABEL_GAP, middle, (svg_lettering){.anchor = SVG_END, .most_width = labels},
                 shown->label);
        for (size_t side = 0; side < picture->sides; side++) {
            char percent[PERCENT_BYTES];
            double thickness = picture->sides > 1 ? 18 : 22;
            double y = middle + ((double)side - ((double)picture->sides - 1) / 2) * thickness;
            muster_interval range = range_of(picture, shown, side);
            draw_bar(picture, shown, side,
                     (svg_box){plot.x, y - thickness / 2, shown->chances[side] * pixels_per_unit, thickness}, out);
            if ((range.high - range.low) * pixels_per_unit >= 1) {
                svg_line(out, plot.x + range.low * pixels_per_unit, y, plot.x + range.high * pixels_per_unit, y,
                         SVG_INK);
            }
            svg_text(out, plot.x + range.high * pixels_per_unit + 6, y, (svg_lettering){0},
                     chance_of(percent, picture, shown, side, 1));
        }
    }
}

/* Numbers that cannot happen keep their places on the axis, so that a gap looks like one. Gives the places. */
static size_t leave_gaps(bar_picture *picture) {
    const case_column *columns = picture->table->columns.items;
    const band *bands = picture->bands.all.items;
    word lowest = columns[bands[0].last].value;
    double reach = (double)columns[bands[picture->bars.count - 1].first].value - (double)lowest;
    if (picture->table->type.tag != TYPE_NUMBER || picture->bands.width > 1 || reach < 0 || reach >= MOST_COLUMNS) {
        return picture->bars.count;
    }
    for (size_t i = 1; i < picture->bars.count; i++) {
        picture->bars.items[i].place = (double)(columns[bands[i].first].value - lowest);
    }
    picture->keeps_gaps = true;
    return (size_t)picture->bars.items[picture->bars.count - 1].place + 1;
}

static bool is_tail(const bar_picture *picture, size_t index) {
    const band *shown = &picture->bands.all.items[index];
    return shown->first < shown->last && (!index || index + 1 == picture->bars.count);
}

/* A group is marked by its first number, and the tails, which have no round start, are not marked. */
static const char *axis_label(const bar_picture *picture, size_t index) {
    return is_tail(picture, index) ? "" : picture->table->columns.items[picture->bands.all.items[index].first].label;
}

/* Counts columns from the number 0 where they are evenly spaced, so that round numbers get the labels. */
static double axis_count(const bar_picture *picture, size_t index) {
    const band *shown = &picture->bands.all.items[index];
    const case_column *columns = picture->table->columns.items;
    size_t last = picture->table->columns.count - 1;
    double reach = (double)columns[last].value - (double)columns[0].value;
    bool even = picture->table->type.tag == TYPE_NUMBER && (picture->keeps_gaps || reach == (double)last);
    return even ? (double)columns[shown->first].value / (double)picture->bands.width : (double)index;
}

static void draw_column_labels(const bar_picture *picture, svg_box plot, double breadth, report *out) {
    static const double round_gaps[] = {1, 2, 5, 10, 20, 50};
    double widest = 0;
    for (size_t i = 0; i < picture->bars.count; i++) {
        widest = fmax(widest, svg_text_width(axis_label(picture, i)) + 8);
    }
    size_t choice = 0;
    while (choice + 1 < COUNT_OF(round_gaps) && round_gaps[choice] * breadth < widest) {
        choice++;
    }
    for (size_t i = 0; i < picture->bars.count; i++) {
        if (fmod(axis_count(picture, i), round_gaps[choice]) == 0) {
            svg_text(out, plot.x + (picture->bars.items[i].place + 0.5) * breadth, plot.y + plot.height + 14,
                     (svg_lettering){.anchor = SVG_MIDDLE}, axis_label(picture, i));
        }
    }
    char title[LONGEST_TITLE] = "Outcome";
    if (picture->bands.width > 1) {
        snprintf(title, sizeof title, "Outcome, in groups of %lld", (long long)picture->bands.width);
    } else if (is_tail(picture, 0) || is_tail(picture, picture->bars.count - 1)) {
        snprintf(title, sizeof title, "Outcome, with the rarest gathered in the outermost column");
    }
    svg_text(out, plot.x + plot.width / 2, plot.y + plot.height + 38, (svg_lettering){.anchor = SVG_MIDDLE}, title);
}

static void draw_columns(bar_picture *picture, report *out) {
    svg_box plot = {AXIS_LEFT, picture->top + 14, PICTURE_WIDTH - AXIS_LEFT - SVG_MARGIN, PLOT_HEIGHT};
    svg_scale scale = svg_chance_scale(picture->largest);
    double pixels_per_unit = plot.height / svg_scale_top(scale);
    double breadth = plot.width / (double)leave_gaps(picture);
    double base = plot.y + plot.height;
    open_bars(picture, base + AXIS_ROOM, out);
    svg_chance_axis(out, plot, scale, true, chance_title(picture->table));
    double thickness = breadth * 0.84 / (double)picture->sides;
    for (size_t i = 0; i < picture->bars.count * picture->sides; i++) {
        const bar *shown = &picture->bars.items[i / picture->sides];
        size_t side = i % picture->sides;
        double left = plot.x + (shown->place + 0.08) * breadth + (double)side * thickness;
        double middle = left + thickness / 2;
        double height = shown->chances[side] * pixels_per_unit;
        muster_interval range = range_of(picture, shown, side);
        char percent[PERCENT_BYTES];
        draw_bar(picture, shown, side, (svg_box){left, base - height, thickness, height}, out);
        if ((range.high - range.low) * pixels_per_unit >= 1) {
            svg_line(out, middle, base - range.low * pixels_per_unit, middle, base - range.high * pixels_per_unit,
                     SVG_INK);
        }
        if (thickness >= 30) {
            svg_text(out, middle, base - range.high * pixels_per_unit - 9,
                     (svg_lettering){.anchor = SVG_MIDDLE, .size = SVG_SMALL_FONT},
                     chance_of(percent, picture, shown, side, 1));
        }
    }
    draw_column_labels(picture, plot, breadth, out);
}

void draw_bars(const case_table *table, report *out) {
    bool columns = cases_are_numeric(table) && table->columns.count > 2 && !has_never_ends(table);
    bar_picture picture = {.table = table, .sides = table->cases.count};
    picture.top = SVG_HEADING + (picture.sides > 1 ? KEY_HEIGHT : 0);
    if (make_bars(&picture, columns ? MOST_COLUMNS : MOST_BARS)) {
        (columns ? draw_columns : draw_rows)(&picture, out);
        svg_close(out);
    }
    buffer_free_scratch(&picture.tip, &out->text);
    report_free_arena(out, &picture.bands.memory);
}
