/* A difference as a picture: for each of the largest shifts, a pair of bars for each outcome. */
#include "interp/report/design/diff.h"
#include "interp/report/svg.h"

#include <math.h>

enum {
    PICTURE_WIDTH = 760,
    MOST_PANELS = 4,
    MOST_PAIRS = 20,
    PAIR_HEIGHT = 38,
    BAR_HEIGHT = 14,
    LEGEND_HEIGHT = 48,
    PANEL_HEADING = 34,
    AXIS_ROOM = 64,
    WIDEST_LABEL = 240,
    VALUE_ROOM = 130,
    WHISKER_END = 3,
    SERIES_BEFORE = 3,
    SERIES_AFTER = 0
};

typedef struct {
    const comparison *compared, *whole;     /* They differ for a part. */
    const outcome_shift *pairs[MOST_PAIRS]; /* Those that move most, in their natural order. */
    size_t count;
} panel;

static panel panel_for(const comparison *compared, const comparison *whole) {
    panel made = {.compared = compared, .whole = whole};
    made.count = compared->outcomes.count < MOST_PAIRS ? compared->outcomes.count : MOST_PAIRS;
    order_outcomes(compared, made.count, made.pairs);
    return made;
}

static size_t choose_panels(const difference *found, panel *panels) {
    size_t count = 0;
    for (size_t i = 0; i < found->comparisons.count && count < MOST_PANELS; i++) {
        const comparison *compared = &found->comparisons.items[i];
        if (!compared->differs && (i || !compared->outcomes.count)) {
            continue;
        }
        if (shows_whole(compared)) {
            panels[count++] = panel_for(compared, compared);
        }
        for (size_t part = 0; part < compared->parts.count && count < MOST_PANELS && !shows_whole(compared); part++) {
            if (compared->parts.items[part].differs || compared->trials || !compared->differs) {
                panels[count++] = panel_for(&compared->parts.items[part], compared);
            }
        }
    }
    return count;
}

static double plot_height(const panel *shown) {
    return fmax(2, (double)shown->count) * PAIR_HEIGHT;
}

static double furthest(const figure_shift *chance, bool simulated) {
    return simulated ? fmin(1, chance->side[BEFORE].decimal + chance->change.high) : chance->side[AFTER].decimal;
}

/* It spans the bar before, plus the least and the most that the change may be. Gives where it ends. */
static double draw_whisker(const figure_shift *chance, svg_box bar, double pixels_per_unit, report *out) {
    double middle = bar.y + bar.height / 2;
    double left = bar.x + fmax(0, chance->side[BEFORE].decimal + chance->change.low) * pixels_per_unit;
    double right = bar.x + furthest(chance, true) * pixels_per_unit;
    svg_line(out, left, middle, right, middle, SVG_INK);
    svg_line(out, left, middle - WHISKER_END, left, middle + WHISKER_END, SVG_INK);
    svg_line(out, right, middle - WHISKER_END, right, middle + WHISKER_END, SVG_INK);
    return right;
}

static void draw_pair(const outcome_shift *outcome, svg_box row, double pixels_per_unit, bool simulated, buffer *text,
                      report *out) {
    for (diff_side side = BEFORE; side < SIDES; side++) {
        char percent[PERCENT_BYTES];
        double chance = outcome->chance.side[side].decimal;
        svg_box bar = {row.x, row.y + row.height / 2 - (side == BEFORE ? BAR_HEIGHT : 0), chance * pixels_per_unit,
                       BAR_HEIGHT};
        text->length = 0;
        buffer_put(text, percent_text(percent, chance, 1));
        if (side == AFTER && outcome->chance.moved) {
            buffer_put(text, " (");
            put_points(text, outcome->chance.change.decimal);
            buffer_put(text, " points)");
        }
        buffer_put(text, side == AFTER && simulated && !outcome->chance.moved ? " (may be chance)" : "");
        svg_series_rect(out, bar, side == BEFORE ? SERIES_BEFORE : SERIES_AFTER, buffer_text(text));
        svg_lettering style = {.size = SVG_SMALL_FONT,
                               .colour = side == BEFORE ? SVG_FAINT_INK : NULL,
                               .bold = side == AFTER && outcome->chance.moved};
        double end =
            side == AFTER && simulated ? draw_whisker(&outcome->chance, bar, pixels_per_unit, out) : bar.x + bar.width;
        svg_text(out, end + 6, bar.y + BAR_HEIGHT / 2.0, style, buffer_text(text));
    }
}

static void draw_panel(const panel *shown, double top, double labels, buffer *text, report *out) {
    double left = SVG_MARGIN + SVG_AXIS_TITLE + labels + SVG_LABEL_GAP;
    svg_box plot = {left, top + PANEL_HEADING, PICTURE_WIDTH - left - SVG_MARGIN - VALUE_ROOM, plot_height(shown)};
    double largest = 0;
    for (size_t i = 0; i < shown->count; i++) {
        const figure_shift *chance = &shown->pairs[i]->chance;
        largest = fmax(largest, fmax(chance->side[BEFORE].decimal, furthest(chance, shown->whole->trials)));
    }
    svg_scale scale = svg_chance_scale(largest);
    text->length = 0;
    if (shown->compared != shown->whole) {
        buffer_format(text, "%s: ", shown->compared->label);
    }
    put_comparison_title(text, shown->whole);
    if (shown->whole->trials) {
        buffer_put(text, " (from ");
        put_grouped(text, shown->whole->trials);
        buffer_put(text, " trials)");
    }
    buffer_put(text, shown->count < shown->compared->outcomes.count ? ": the outcomes that move most" : "");
    svg_text(out, SVG_MARGIN, top + 14, (svg_lettering){.bold = true, .most_width = PICTURE_WIDTH - 2 * SVG_MARGIN},
             buffer_text(text));
    text->length = 0;
    buffer_put(text, "Chance");
    if (shown->compared->has_mean) {
        buffer_put(text, ". ");
        put_mean_shift(text, &shown->compared->mean);
    }
    svg_chance_axis(out, plot, scale, false, buffer_text(text));
    svg_text(out, SVG_MARGIN + 4, plot.y + plot.height / 2, (svg_lettering){.anchor = SVG_MIDDLE, .upright = true},
             "Outcome");
    for (size_t i = 0; i < shown->count; i++) {
        double height = plot.height / (double)shown->count;
        svg_box row = {plot.x, plot.y + (double)i * height, plot.width, height};
        svg_text(out, plot.x - SVG_LABEL_GAP, row.y + height / 2,
                 (svg_lettering){.anchor = SVG_END, .most_width = labels}, shown->pairs[i]->label);
        draw_pair(shown->pairs[i], row, plot.width / svg_scale_top(scale), shown->whole->trials, text, out);
    }
}

static void draw_legend(const difference *found, buffer *text, report *out) {
    svg_define_series(out, SERIES_BEFORE + 1);
    for (diff_side side = BEFORE; side < SIDES; side++) {
        svg_box swatch = {SVG_MARGIN, SVG_HEADING - 6 + 20.0 * side, 22, BAR_HEIGHT};
        text->length = 0;
        buffer_format(text, "%s: %s", side == BEFORE ? "Before" : "After", found->titles[side]);
        svg_series_rect(out, swatch, side == BEFORE ? SERIES_BEFORE : SERIES_AFTER, NULL);
        svg_text(out, swatch.x + 30, swatch.y + BAR_HEIGHT / 2.0,
                 (svg_lettering){.most_width = PICTURE_WIDTH - 4 * SVG_MARGIN}, buffer_text(text));
    }
}

void draw_difference(const difference *found, report *out) {
    panel panels[MOST_PANELS];
    size_t count = choose_panels(found, panels);
    double height = SVG_HEADING + LEGEND_HEIGHT;
    double labels = 0;
    for (size_t i = 0; i < count; i++) {
        height += PANEL_HEADING + plot_height(&panels[i]) + AXIS_ROOM;
        for (size_t pair = 0; pair < panels[i].count; pair++) {
            labels = fmin(WIDEST_LABEL, fmax(labels, svg_text_width(panels[i].pairs[pair]->label)));
        }
    }
    buffer text = {0};
    bool moves = count && panels[0].whole->differs;
    bool unsure = count && panels[0].whole->within > 0;
    svg_open(out, PICTURE_WIDTH, height, "How the odds change",
             count && panels[0].whole->trials ? "Each thin line shows the range of the change, 95 times in 100"
             : moves                          ? "The check that shifts most comes first"
             : unsure                         ? "No sure difference shows"
                                              : "No odds change");
    draw_legend(found, &text, out);
    double top = SVG_HEADING + LEGEND_HEIGHT;
    for (size_t i = 0; i < count; i++) {
        draw_panel(&panels[i], top, labels, &text, out);
        top += PANEL_HEADING + plot_height(&panels[i]) + AXIS_ROOM;
    }
    svg_close(out);
    buffer_free_scratch(&text, &out->text);
}
