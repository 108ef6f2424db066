/* What a house rule changes, and what tuning found, in each form. */
#ifndef MUSTER_REPORT_DESIGN_DIFF_H
#define MUSTER_REPORT_DESIGN_DIFF_H

#include "interp/design/diff/diff.h"
#include "interp/design/tune/tune.h"
#include "interp/report/report.h"

void report_difference(const difference *found, report *out); /* Text, JSON, CSV, SVG */
void report_tuned(const tuned *found, report *out);           /* Text, JSON, CSV */

/* ---- What the forms share ---- */

enum { LONGEST_FRACTION_SHOWN = 17 };

void report_difference_json(const difference *found, report *out);
void report_difference_csv(const difference *found, report *out);
void draw_difference(const difference *found, report *out);

void put_settings(buffer *out, const setting_list *inputs); /* "stands=3 quality=green" */
void json_settings(report *out, const char *key, const setting_list *inputs);
const char *words_before_inputs(const char *label);
void put_mean_shift(buffer *line, const figure_shift *mean); /* "The mean goes from 7 to 6.5." */
void put_comparison_title(buffer *out, const comparison *compared);
/* The first `count` outcomes, which are those that move most, in their natural order. */
void order_outcomes(const comparison *compared, size_t count, const outcome_shift **out);
void put_points(buffer *out, double shift);        /* "+6.9" */
void json_bounds(report *out, estimate figure);    /* "low" and "high", rounded outwards, unless it is exact. */
void put_csv_bounds(buffer *out, estimate figure); /* The same, each after a comma. */

/* Parts are shown one by one, unless all that changes is how they go together. */
bool shows_whole(const comparison *compared);

#endif
