#include "interp/report/svg.h"

#include "lang/base/unicode.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    TITLE_FONT = 19,
    LEAST_TITLE_FONT = 14,
    MOST_STEPS_ON_AXIS = 6,
    HATCHINGS = 6,
    STACK_TITLE = 44,
    LINE_STYLES = 6
};
static const double LETTER_WIDTH = 0.58; /* Of the font's size. */

static void attribute(report *out, const char *name, double value) {
    buffer_format(&out->text, " %s=\"", name);
    put_fixed(&out->text, value, 2);
    buffer_put(&out->text, "\"");
}

double svg_text_width(const char *text) {
    return (double)text_width(text) * SVG_FONT * LETTER_WIDTH;
}

void svg_open(report *out, double width, double height, const char *title, const char *subtitle) {
    out->picture_width = width;
    out->picture_height = height;
    buffer_format(&out->text,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" "
                  "role=\"img\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"%d\">\n<title>",
                  width, height, width, height, SVG_FONT);
    put_markup(&out->text, title);
    buffer_put(&out->text, "</title>\n<desc>");
    put_markup(&out->text, subtitle);
    buffer_put(&out->text, "</desc>\n");
    svg_rect(out, (svg_box){0, 0, width, height}, "#ffffff", NULL);
    double room = width - 2 * SVG_MARGIN;
    double size =
        fmax(LEAST_TITLE_FONT, floor(room / fmax(svg_text_width(title) / SVG_FONT, room / TITLE_FONT) + 0.01));
    svg_text(out, SVG_MARGIN, 30, (svg_lettering){.bold = true, .size = size, .most_width = room}, title);
    svg_text(out, SVG_MARGIN, 54, (svg_lettering){.colour = SVG_FAINT_INK, .most_width = room}, subtitle);
}

void svg_close(report *out) {
    buffer_put(&out->text, "</svg>\n");
}

static bool add_to_stack(void *drawn, const char *bytes, size_t length) {
    buffer_add(drawn, bytes, length);
    return true;
}

static void end_stacked(svg_stack *stack) {
    if (stack->picture.write) {
        report_finish(&stack->picture);
        buffer_put(&stack->drawn, "</g>\n");
        stack->drawn.failed |= stack->picture.text.failed;
        stack->width = fmax(stack->width, stack->picture.picture_width);
        stack->height += round(stack->picture.picture_height);
    }
}

report *svg_stack_next(svg_stack *stack) {
    end_stacked(stack);
    buffer_format(&stack->drawn, "<g transform=\"translate(0 %.0f)\">\n", stack->height);
    stack->picture = (report){.form = MUSTER_SVG, .write = add_to_stack, .user = &stack->drawn};
    return &stack->picture;
}

void svg_stack_finish(svg_stack *stack, const char *title, bool shows_title, report *out) {
    end_stacked(stack);
    double top = shows_title ? STACK_TITLE : 0;
    svg_open(out, stack->width, top + stack->height, title, "");
    svg_rect(out, (svg_box){0, top, stack->width, stack->height}, "#ffffff", NULL);
    buffer_format(&out->text, "<g transform=\"translate(0 %.0f)\">\n%s</g>\n", top, buffer_text(&stack->drawn));
    svg_close(out);
    buffer_free_scratch(&stack->drawn, &out->text);
}

static void rect_with(report *out, svg_box box, const char *fill, const char *more, const char *tip) {
    buffer_put(&out->text, "<rect");
    attribute(out, "x", box.x);
    attribute(out, "y", box.y);
    attribute(out, "width", box.width);
    attribute(out, "height", box.height);
    buffer_format(&out->text, " fill=\"%s\"%s%s", fill, more, tip ? "><title>" : "/>\n");
    if (tip) {
        put_markup(&out->text, tip);
        buffer_put(&out->text, "</title></rect>\n");
    }
    report_flush(out);
}

void svg_rect(report *out, svg_box box, const char *fill, const char *tip) {
    rect_with(out, box, fill, "", tip);
}

void svg_line(report *out, double x1, double y1, double x2, double y2, const char *colour) {
    buffer_put(&out->text, "<line");
    attribute(out, "x1", x1);
    attribute(out, "y1", y1);
    attribute(out, "x2", x2);
    attribute(out, "y2", y2);
    buffer_format(&out->text, " stroke=\"%s\"/>\n", colour);
}

static void put_fitted(report *out, const char *text, size_t columns) {
    size_t length = 0;
    for (size_t used = 0; text[length];) {
        size_t bytes = 1;
        while (unicode_continues(text[length + bytes])) {
            bytes++;
        }
        used += unicode_width(text + length, bytes);
        if (used >= columns) {
            break;
        }
        length += bytes;
    }
    buffer cut = {0};
    buffer_add(&cut, text, length);
    buffer_put(&cut, "…");
    put_markup(&out->text, buffer_text(&cut));
    buffer_free_scratch(&cut, &out->text);
}

void svg_text(report *out, double x, double y, svg_lettering style, const char *text) {
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    if (!*text) {
        return;
    }
    double size = style.size > 0 ? style.size : SVG_FONT;
    buffer_put(&out->text, style.upright ? "<text transform=\"rotate(-90)\"" : "<text");
    attribute(out, "x", style.upright ? -y : x);
    attribute(out, "y", (style.upright ? x : y) + size * 0.35);
    if (style.size > 0) {
        attribute(out, "font-size", size);
    }
    buffer_format(&out->text, " fill=\"%s\"%s%s>", style.colour ? style.colour : SVG_INK, anchors[style.anchor],
                  style.bold ? " font-weight=\"bold\"" : "");
    size_t columns = (size_t)(fmax(style.most_width, 0) / (size * LETTER_WIDTH) + 0.01);
    if (style.most_width > 0 && text_width(text) > columns) {
        put_fitted(out, text, columns);
    } else {
        put_markup(&out->text, text);
    }
    buffer_put(&out->text, "</text>\n");
}

void svg_define_series(report *out, size_t count) {
    /* Colours from the Okabe-Ito and Tol sets, dark and light by turns. */
    static const char *const colours[SVG_SERIES] = {"#0072b2", "#f0e442", "#d55e00", "#88ccee", "#117733", "#eebbcc",
                                                    "#332288", "#e69f00", "#882255", "#dddddd", "#444444", "#99ddbb"};
    static const char *const hatchings[HATCHINGS] = {
        "", "", "M-2 2l4-4M0 8l8-8M6 10l4-4", "M3 4h2", "M-2 6l4 4M0 0l8 8M6-2l4 4", "M0 4h8"};
    buffer_put(&out->text, "<defs>\n");
    for (size_t i = 0; i < count && i < SVG_SERIES; i++) {
        const char *hatching = i < HATCHINGS ? hatchings[i]
                               : i / 2 == 3  ? "M4 0v8"
                               : i / 2 == 4  ? "M0 4h8M4 0v8"
                                             : "M0 0l8 8M0 8l8-8";
        buffer_format(&out->text,
                      "<pattern id=\"muster-series-%zu\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\">"
                      "<rect width=\"8\" height=\"8\" fill=\"%s\"/>",
                      i, colours[i]);
        if (*hatching) {
            buffer_format(&out->text, "<path d=\"%s\" stroke=\"%s\" stroke-opacity=\"0.55\" stroke-width=\"1.2\"/>",
                          hatching, i % 2 ? "#000000" : "#ffffff");
        }
        buffer_put(&out->text, "</pattern>\n");
    }
    buffer_put(&out->text, "</defs>\n");
}

void svg_series_rect(report *out, svg_box box, size_t series, const char *tip) {
    char fill[32];
    snprintf(fill, sizeof fill, "url(#muster-series-%zu)", series % SVG_SERIES);
    rect_with(out, box, fill, " stroke=\"" SVG_INK "\" stroke-width=\"0.5\"", tip);
}

static const char *open_path(report *out, const svg_point *points, size_t count, size_t series) {
    static const char *const colours[LINE_STYLES] = {"#0072b2", "#d55e00", "#117733", "#882255", "#444444", "#b8860b"};
    buffer_put(&out->text, "<path d=\"");
    for (size_t i = 0; i < count; i++) {
        buffer_put(&out->text, i ? "L" : "M");
        put_fixed(&out->text, points[i].x, 2);
        buffer_put(&out->text, " ");
        put_fixed(&out->text, points[i].y, 2);
    }
    buffer_put(&out->text, count == 1 ? "h1\"" : "\"");
    return colours[series % LINE_STYLES];
}

void svg_series_line(report *out, const svg_point *points, size_t count, size_t series) {
    static const char *const dashes[] = {"none", "9 6", "1 6", "10 6 1 6", "4 6"};
    const char *colour = open_path(out, points, count, series);
    buffer_format(&out->text,
                  " fill=\"none\" stroke=\"%s\" stroke-width=\"3\" stroke-linecap=\"round\" stroke-linejoin=\"round\" "
                  "stroke-dasharray=\"%s\"/>\n",
                  colour, dashes[series % COUNT_OF(dashes)]);
}

void svg_series_band(report *out, const svg_point *points, size_t count, size_t series) {
    const char *colour = open_path(out, points, count, series);
    buffer_format(&out->text, " fill=\"%s\" fill-opacity=\"0.16\"/>\n", colour);
}

const char *svg_shade(char colour[SVG_COLOUR_BYTES], double level) {
    static const double stops[3][3] = {{247, 251, 255}, {107, 174, 214}, {8, 48, 107}};
    double place = 2 * fmin(fmax(level, 0), 1);
    int from = place >= 1;
    unsigned mixed = 0;
    for (int channel = 0; channel < 3; channel++) {
        double start = stops[from][channel];
        mixed = mixed << 8 | (unsigned)(start + (stops[from + 1][channel] - start) * (place - from));
    }
    snprintf(colour, SVG_COLOUR_BYTES, "#%06x", mixed & 0xFFFFFF);
    return colour;
}

const char *svg_ink_on_shade(double level) {
    return level > 0.7 ? "#ffffff" : "#000000";
}

svg_scale svg_chance_scale(double largest) {
    static const double round_steps[] = {1, 2, 5, 10};
    double reach = fmax(largest, 1e-7) * (1 - 1e-9);
    double unit = pow(10, floor(log10(reach / MOST_STEPS_ON_AXIS)));
    size_t choice = 0;
    while (choice + 1 < COUNT_OF(round_steps) && round_steps[choice] * unit * MOST_STEPS_ON_AXIS < reach) {
        choice++;
    }
    double step = round_steps[choice] * unit;
    return (svg_scale){step, (int)ceil(reach / step)};
}

double svg_scale_top(svg_scale scale) {
    return scale.step * scale.steps;
}

void svg_chance_axis(report *out, svg_box plot, svg_scale scale, bool upright, const char *title) {
    svg_lettering faint = {.anchor = upright ? SVG_END : SVG_MIDDLE, .colour = SVG_FAINT_INK};
    double bottom = plot.y + plot.height;
    buffer label = {0};
    for (int step = 0; step <= scale.steps; step++) {
        double along = (double)step / scale.steps;
        double x = plot.x + plot.width * along;
        double y = bottom - plot.height * along;
        label.length = 0;
        put_fixed(&label, 100 * scale.step * step, 7);
        buffer_put(&label, "%");
        const char *colour = step ? SVG_RULE : SVG_FAINT_INK;
        if (upright) {
            svg_line(out, plot.x, y, plot.x + plot.width, y, colour);
            svg_text(out, plot.x - 8, y, faint, buffer_text(&label));
        } else {
            svg_line(out, x, plot.y, x, bottom, colour);
            svg_text(out, x, bottom + 14, faint, buffer_text(&label));
        }
    }
    svg_lettering heading = {.anchor = SVG_MIDDLE, .upright = upright};
    svg_text(out, upright ? SVG_MARGIN + 4 : plot.x + plot.width / 2, upright ? plot.y + plot.height / 2 : bottom + 38,
             heading, title);
    buffer_free_scratch(&label, &out->text);
}
