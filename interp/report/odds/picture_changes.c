/* Inputs ranked by their effect, as a tornado diagram: a bar for each change, out from the answer as it was asked. */
#include "interp/report/odds/layouts.h"

#include "interp/report/svg.h"

#include <math.h>

enum {
    PICTURE_WIDTH = 760,
    ROW_HEIGHT = 24,
    BAR_HEIGHT = 16,
    WIDEST_LABEL = 290,
    WIDEST_VALUE = 110,
    VALUE_ROOM = 48,
    GAIN_ROOM = 170,
    FOOT = 56,
    MOST_BARS = 40
};

typedef struct {
    const varied_input *inputs[MOST_BARS];
    size_t cases[MOST_BARS];
    double changes[MOST_BARS];
    size_t count, left_out;
    double least, most, labels, values;
} tornado;

static tornado gather(const case_table *table, case_measure measure) {
    tornado bars = {0};
    for (size_t i = 0; i < table->varied.count; i++) {
        const varied_input *varied = &table->varied.items[i];
        for (size_t index = varied->first; index < varied->first + varied->tried.count; index++) {
            double change = shift_from_first(table, measure, index).change;
            if (bars.count == MOST_BARS || (bars.count && varied->effect < 1e-12)) {
                bars.left_out++;
                continue;
            }
            bars.inputs[bars.count] = varied;
            bars.cases[bars.count] = index;
            bars.changes[bars.count++] = change;
            bars.least = fmin(bars.least, change);
            bars.most = fmax(bars.most, change);
            bars.labels = fmin(fmax(bars.labels, svg_text_width(varied->label)), WIDEST_LABEL);
            bars.values =
                fmin(fmax(bars.values, svg_text_width(varied->tried.items[index - varied->first].label)), WIDEST_VALUE);
        }
    }
    return bars;
}

static void put_axis_title(buffer *out, const case_table *table, case_measure measure, size_t left_out) {
    if (measure == MEASURE_SHARE) {
        buffer_put(out, "Share of results that would be different");
    } else {
        buffer_put(out,
                   measure == MEASURE_MEAN ? "Change in the mean, from " : "Points added to the chance of yes, from ");
        put_measured(out, measure, shift_from_first(table, measure, 0).figure);
    }
    if (left_out) {
        buffer_format(out, ". Not shown: %zu with less effect, or none", left_out);
    }
}

void draw_changes(const case_table *table, report *out) {
    case_measure measure = measure_of(table);
    tornado bars = gather(table, measure);
    double left = SVG_MARGIN + bars.labels + bars.values + 2 * SVG_LABEL_GAP + (bars.least < 0 ? VALUE_ROOM : 0);
    double reach = bars.most - bars.least;
    double right = PICTURE_WIDTH - SVG_MARGIN - (measure == MEASURE_SHARE ? GAIN_ROOM : VALUE_ROOM);
    double pixels_per_unit = reach > 0 && isfinite(reach) ? (right - left) / reach : 0;
    double zero = left - bars.least * pixels_per_unit;
    double bottom = SVG_HEADING + (double)bars.count * ROW_HEIGHT;
    buffer text = {0};
    open_picture(table, PICTURE_WIDTH, bottom + FOOT, out);
    for (size_t i = 0; i < bars.count; i++) {
        double middle = SVG_HEADING + ((double)i + 0.5) * ROW_HEIGHT;
        double length = bars.changes[i] * pixels_per_unit;
        text.length = 0;
        if (table->cases.items[bars.cases[i]].failure) {
            buffer_put(&text, "fails");
        } else {
            const case_column *gaining = shift_from_first(table, measure, bars.cases[i]).gaining;
            put_change(&text, measure, bars.changes[i]);
            if (measure == MEASURE_SHARE && gaining) {
                buffer_format(&text, ", more %s", gaining->label);
            }
        }
        svg_text(out, SVG_MARGIN + bars.labels, middle, (svg_lettering){.anchor = SVG_END, .most_width = bars.labels},
                 bars.inputs[i]->label);
        svg_text(out, SVG_MARGIN + bars.labels + SVG_LABEL_GAP, middle,
                 (svg_lettering){.bold = true, .most_width = bars.values},
                 bars.inputs[i]->tried.items[bars.cases[i] - bars.inputs[i]->first].label);
        svg_rect(out, (svg_box){zero + fmin(length, 0), middle - BAR_HEIGHT / 2.0, fabs(length), BAR_HEIGHT},
                 length < 0 ? SVG_OTHER_BAR : SVG_BAR, buffer_text(&text));
        double end = zero + length + (length < 0 ? -6 : 6);
        svg_text(out, end, middle,
                 (svg_lettering){.anchor = length < 0 ? SVG_END : SVG_START, .most_width = PICTURE_WIDTH - end},
                 buffer_text(&text));
    }
    svg_line(out, zero, SVG_HEADING - 4, zero, bottom + 4, SVG_INK);
    text.length = 0;
    put_axis_title(&text, table, measure, bars.left_out);
    svg_text(out, PICTURE_WIDTH / 2.0, bottom + 28, (svg_lettering){.anchor = SVG_MIDDLE}, buffer_text(&text));
    svg_close(out);
    buffer_free_scratch(&text, &out->text);
}
