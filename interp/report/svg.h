/* The parts that pictures are made of. A picture stands alone: it has no script, style sheet or link. */
#ifndef MUSTER_REPORT_SVG_H
#define MUSTER_REPORT_SVG_H

#include "interp/report/report.h"

enum { SVG_MARGIN = 24, SVG_HEADING = 78, SVG_FONT = 13, SVG_SMALL_FONT = 11, SVG_SERIES = 12 };

/* To the left of a plot are the upright title of its axis, the labels of its rows, and a gap. */
enum { SVG_AXIS_TITLE = 24, SVG_LABEL_GAP = 10 };

#define SVG_INK "#1a1a1a"
#define SVG_FAINT_INK "#595959"
#define SVG_RULE "#d9d9d9"
#define SVG_BAR "#2166ac"
#define SVG_OTHER_BAR "#f0a848" /* Much lighter, so that the two differ without colour. */

typedef struct {
    double x, y, width, height;
} svg_box;

typedef struct {
    double x, y;
} svg_point;

typedef enum { SVG_START, SVG_MIDDLE, SVG_END } svg_anchor;

/* Zero is plain dark text that starts at its place. */
typedef struct {
    svg_anchor anchor;
    const char *colour;
    bool bold;
    bool upright;      /* It reads from the bottom up. */
    double size;       /* SVG_FONT by default. */
    double most_width; /* Longer text is cut short with an ellipsis. */
} svg_lettering;

/* The title and subtitle take the top SVG_HEADING of the picture. The subtitle may be empty. */
void svg_open(report *out, double width, double height, const char *title, const char *subtitle);
void svg_close(report *out);

/* Whole pictures, one below another in a single picture. A zeroed stack is empty. */
typedef struct {
    report picture; /* The one being drawn. */
    buffer drawn;
    double width, height;
} svg_stack;

report *svg_stack_next(svg_stack *stack); /* Where to draw the next. */
void svg_stack_finish(svg_stack *stack, const char *title, bool shows_title, report *out);

void svg_rect(report *out, svg_box box, const char *fill, const char *tip); /* `tip` shows on hover, or is NULL. */
void svg_line(report *out, double x1, double y1, double x2, double y2, const char *colour);
void svg_text(report *out, double x, double y, svg_lettering style, const char *text); /* `y` is its middle. */
double svg_text_width(const char *text);                                               /* An estimate, at SVG_FONT. */

/* Fills for series, which differ in lightness and in hatching as well as in hue. Call svg_define_series first. */
void svg_define_series(report *out, size_t count);
void svg_series_rect(report *out, svg_box box, size_t series, const char *tip);

/* Lines for series, which differ in their dashes too, and a faint area in the same colour. */
void svg_series_line(report *out, const svg_point *points, size_t count, size_t series);
void svg_series_band(report *out, const svg_point *points, size_t count, size_t series);

/* From white at 0 to dark blue at 1, darkening evenly. */
enum { SVG_COLOUR_BYTES = 8 };
const char *svg_shade(char colour[SVG_COLOUR_BYTES], double level);
const char *svg_ink_on_shade(double level);

/* An axis of chances, from 0 to a round number that is at least `largest`. */
typedef struct {
    double step;
    int steps;
} svg_scale;

svg_scale svg_chance_scale(double largest);
double svg_scale_top(svg_scale scale);

/* Grid lines within `plot`, with percentages and a title beneath it, or to its left if the axis is upright. */
void svg_chance_axis(report *out, svg_box plot, svg_scale scale, bool upright, const char *title);

#endif
