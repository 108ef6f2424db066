/* How an answer goes over the turns, as lines. A number has its mean, in a band from its tenth percentile to its
 * ninetieth. Anything else has the chance of each outcome. */
#include "interp/report/odds/layouts.h"

#include "interp/report/svg.h"

#include <math.h>
#include <string.h>

enum {
    PICTURE_WIDTH = 780,
    PLOT_LEFT = 84,
    PLOT_HEIGHT = 320,
    KEY_WIDTH = 150,
    KEY_PITCH = 22,
    SAMPLE = 28,
    AXIS_ROOM = 64,
    TURN_LABEL_WIDTH = 26,
    MOST_OUTCOME_LINES = 8
};

typedef struct {
    const case_table *table;
    band_list bands; /* Of outcomes, unless it shows means. */
    bool means;
    size_t first_band, lines;
    double least, step; /* The bottom of the upright axis, and the gap between its marks. */
    int steps;
    svg_box plot;
} line_picture;

/* NAN where it is not known. */
typedef struct {
    double middle, low, high;
} turn_figures;

static const case_table *table_of_line(const line_picture *picture, size_t line) {
    return picture->table->parts.count ? picture->table->parts.items[line] : picture->table;
}

static turn_figures figures_at(const line_picture *picture, size_t line, size_t turn) {
    const case_table *table = table_of_line(picture, line);
    const case_odds *odds = &table->cases.items[turn];
    if (picture->means) {
        const case_column *low = percentile(table, turn, 0.1);
        const case_column *high = percentile(table, turn, 0.9);
        return (turn_figures){odds->has_mean ? odds->mean.decimal : NAN, low ? low->number : NAN,
                              high ? high->number : NAN};
    }
    double chances[MOST_OUTCOME_LINES];
    band_chances(table, &picture->bands, turn, chances);
    double chance = odds->failure ? NAN : chances[picture->first_band + line];
    muster_interval range = odds->failure ? (muster_interval){NAN, NAN} : chance_interval(odds, chance);
    return (turn_figures){chance, range.low, range.high};
}

static void choose_scale(line_picture *picture) {
    double least = 0;
    double most = 0;
    for (size_t line = 0; line < picture->lines; line++) {
        for (size_t turn = 0; turn < picture->table->cases.count; turn++) {
            turn_figures at = figures_at(picture, line, turn);
            least = fmax(fmin(least, fmin(at.middle, at.low)), -1e300);
            most = fmin(fmax(most, fmax(at.middle, at.high)), 1e300);
        }
    }
    picture->step = svg_chance_scale(most > least ? most - least : 1).step;
    picture->least = floor(least / picture->step) * picture->step;
    picture->steps = (int)fmax(1, ceil((most - picture->least) / picture->step - 1e-9));
}

static svg_point place_of(const line_picture *picture, size_t turn, double figure) {
    svg_box plot = picture->plot;
    return (svg_point){plot.x + plot.width * ((double)turn + 0.5) / (double)picture->table->cases.count,
                       plot.y + plot.height * (1 - (figure - picture->least) / picture->step / picture->steps)};
}

static void draw_axes(const line_picture *picture, report *out) {
    svg_box plot = picture->plot;
    buffer label = {0};
    for (int step = 0; step <= picture->steps; step++) {
        double figure = picture->least + step * picture->step;
        double y = place_of(picture, 0, figure).y;
        label.length = 0;
        put_fixed(&label, picture->means ? figure : 100 * figure, 6);
        buffer_put(&label, picture->means ? "" : "%");
        svg_line(out, plot.x, y, plot.x + plot.width, y, step ? SVG_RULE : SVG_FAINT_INK);
        svg_text(out, plot.x - 8, y, (svg_lettering){.anchor = SVG_END, .colour = SVG_FAINT_INK}, buffer_text(&label));
    }
    size_t turns = picture->table->cases.count;
    size_t every = (size_t)ceil(TURN_LABEL_WIDTH * (double)turns / plot.width);
    every = every > 2 ? 5 : every;
    for (size_t turn = every - 1; turn < turns; turn += every) {
        svg_text(out, place_of(picture, turn, 0).x, plot.y + plot.height + 14, (svg_lettering){.anchor = SVG_MIDDLE},
                 input_in_case(series_input(picture->table), turn).name);
    }
    svg_text(out, plot.x + plot.width / 2, plot.y + plot.height + 38, (svg_lettering){.anchor = SVG_MIDDLE},
             "At the end of turn");
    svg_text(out, SVG_MARGIN + 4, plot.y + plot.height / 2, (svg_lettering){.anchor = SVG_MIDDLE, .upright = true},
             picture->means              ? "Mean, in a band that holds 8 games in 10"
             : picture->table->simulated ? "Chance, with its 95% interval"
                                         : "Chance");
    buffer_free_scratch(&label, &out->text);
}

static const char *label_of_line(const line_picture *picture, size_t line) {
    return !picture->means               ? picture->bands.all.items[picture->first_band + line].label
           : picture->table->parts.count ? table_of_line(picture, line)->label
                                         : "Mean";
}

/* The first style of line is blue and the second red. Sides are often called so, and must not get each other's. */
static size_t style_of_line(const line_picture *picture, size_t line) {
    bool swapped = line < 2 && picture->lines > 1 &&
                   (!strncmp(label_of_line(picture, 0), "Red", 3) || !strncmp(label_of_line(picture, 1), "Blue", 4));
    return swapped ? 1 - line : line;
}

/* `points` has room for two for each turn. A band goes out along its top, and back along its bottom. */
static void draw_band(const line_picture *picture, size_t line, svg_point *points, report *out) {
    size_t turns = picture->table->cases.count;
    size_t count = 0;
    for (size_t i = 0; i < 2 * turns; i++) {
        size_t turn = i < turns ? i : 2 * turns - 1 - i;
        turn_figures at = figures_at(picture, line, turn);
        if (isfinite(at.low) && isfinite(at.high)) {
            points[count++] = place_of(picture, turn, i < turns ? at.high : at.low);
        }
    }
    svg_series_band(out, points, count, style_of_line(picture, line));
}

static void draw_line(const line_picture *picture, size_t line, svg_point *points, report *out) {
    size_t count = 0;
    for (size_t turn = 0; turn < picture->table->cases.count; turn++) {
        double figure = figures_at(picture, line, turn).middle;
        if (isfinite(figure)) {
            points[count++] = place_of(picture, turn, figure);
        }
    }
    svg_series_line(out, points, count, style_of_line(picture, line));
    double x = picture->plot.x + picture->plot.width + SVG_LABEL_GAP;
    double y = picture->plot.y + 8 + (double)line * KEY_PITCH;
    svg_series_line(out, (svg_point[]){{x, y}, {x + SAMPLE, y}}, 2, style_of_line(picture, line));
    svg_text(out, x + SAMPLE + 8, y, (svg_lettering){.most_width = KEY_WIDTH - SAMPLE - 8},
             label_of_line(picture, line));
}

void draw_turns(const case_table *table, report *out) {
    line_picture picture = {.table = table, .means = table->parts.count || cases_are_numeric(table)};
    picture.plot =
        (svg_box){PLOT_LEFT, SVG_HEADING + 8, PICTURE_WIDTH - PLOT_LEFT - KEY_WIDTH - SVG_MARGIN, PLOT_HEIGHT};
    bool made = picture.means || make_bands(table, MOST_OUTCOME_LINES, MOST_OUTCOME_LINES - 3, &picture.bands);
    svg_point *points = made ? arena_array(&picture.bands.memory, 2 * table->cases.count, sizeof *points) : NULL;
    if (points) {
        picture.first_band = table->type.tag == TYPE_FLAG && picture.bands.all.count == 2;
        picture.lines = table->parts.count ? table->parts.count
                        : picture.means    ? 1
                                           : picture.bands.all.count - picture.first_band;
        choose_scale(&picture);
        open_picture(table, PICTURE_WIDTH, picture.plot.y + PLOT_HEIGHT + AXIS_ROOM, out);
        draw_axes(&picture, out);
        for (size_t line = 0; line < picture.lines; line++) {
            draw_band(&picture, line, points, out);
        }
        for (size_t line = 0; line < picture.lines; line++) {
            draw_line(&picture, line, points, out);
        }
        svg_close(out);
    }
    out->text.failed |= !points;
    arena_free(&picture.bands.memory);
}
