/* Odds and simulations in each form. */
#ifndef MUSTER_REPORT_ODDS_CASES_H
#define MUSTER_REPORT_ODDS_CASES_H

#include "interp/question/cases.h"
#include "interp/report/report.h"

void report_cases(const case_table *table, report *out); /* Text, JSON, CSV, SVG */
void put_exact(buffer *out, const case_table *table, exact fraction);

/* ---- What the forms share ---- */

void report_cases_json(const case_table *table, report *out);
void report_cases_csv(const case_table *table, report *out);
void report_bars(const case_table *table, report *out);  /* One case, as text. */
void report_sweep(const case_table *table, report *out); /* Several. */
void draw_bars(const case_table *table, report *out);
void draw_stacks(const case_table *table, report *out);
void draw_heat_map(const case_table *table, report *out); /* Two inputs are swept. */

const char *json_type(type_tag type); /* As JSON names it. */
void open_picture(const case_table *table, double width, double height, report *out);
double shown_chance(double chance); /* Of something that can happen: never 0. */

/* Neighbouring columns that are shown as one, when there are too many to show each. */
typedef struct {
    size_t first, last;
    const char *name, *label;
} band;

typedef struct {
    arena memory;
    LIST(band) all;
    size_t *of_column;
    word width; /* Of each band but the tails: in whole numbers, or else in columns. */
} band_list;

/* Makes about `wanted` bands if there are more than `most` columns. False when memory runs out. */
bool make_bands(const case_table *table, size_t most, size_t wanted, band_list *out);

/* Fills in a chance for each band: 0 only if nothing in it can happen. */
void band_chances(const case_table *table, const band_list *bands, size_t index, double *chances);

#endif
