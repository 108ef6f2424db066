/* The search among the places where a chart's rows could begin. */
#ifndef MUSTER_DESIGN_LAYOUTS_H
#define MUSTER_DESIGN_LAYOUTS_H

#include "interp/design/tune/tune.h"

enum { MOST_BANDS = 100 };

#define LARGEST_KEY INT64_C(1000000000000)

/* A run of numbers that one row takes. */
typedef struct {
    key_range range;
    size_t row;
} row_band;

typedef struct {
    tuning measured;
    word moved; /* How far the boundaries are from where they were, added up. */
    int32_t number;
    bool left;
} layout;

typedef struct {
    model *rules;
    sweep *cases;
    const char *const *words;
    const model_rule *chart;
    solving asked;
    tuned *out;
    row_band bands[MOST_BANDS];
    size_t count;
    word lowest, highest; /* Where the first band and the last may start. */
    interner starts;      /* Of each layout: where each band starts. */
    LIST(layout) layouts;
    double spent, spent_now;
} chart_search;

/* Given the bands, fills in `starts` and `layouts`, the nearest first. */
status search_layouts(chart_search *s);

#endif
