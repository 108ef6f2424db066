/* The layouts that report_cases chooses among, and what they share. */
#ifndef MUSTER_REPORT_ODDS_LAYOUTS_H
#define MUSTER_REPORT_ODDS_LAYOUTS_H

#include "interp/question/statistics.h"
#include "interp/report/odds/cases.h"

/* ---- bands.c: neighbouring columns that are shown as one, when there are too many to show each ---- */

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

/* Fills in a chance for each band: 0 only if the case lists nothing in it. */
void band_chances(const case_table *table, const band_list *bands, size_t index, double *chances);
double add_chance(double sum, double chance); /* It never rounds to 0, nor a sum of several to 1. */

/* ---- grid.c: figures set out by two inputs, or by two parts ---- */

enum { MOST_PANELS = 16 };

typedef struct {
    const char *name, *label;
    double *cells; /* Row by row. NAN where the figure is not known. */
} grid_panel;

typedef struct {
    band_list bands; /* Its arena holds all of the grid. */
    case_input down, across;
    bool means;    /* Otherwise the figures are chances. */
    bool complete; /* A chance of 0 is an impossibility. */
    grid_panel panels[MOST_PANELS];
    size_t panel_count;
} figure_grid;

/* These are false when memory runs out. Either way, free the arena. */
bool grid_of_sweep(const case_table *table, figure_grid *out); /* Of the mean, or of each outcome's chance. */
bool grid_of_parts(const case_table *table, size_t most_down, size_t most_across, figure_grid *out);

/* ---- cases.c: wording ---- */

/* A cell's chance. One of 0 is "-" where that means never, and otherwise "~0%", which claims no bound. */
const char *chance_text(char text[PERCENT_BYTES], double chance, bool complete, int places);
void put_percent_range(buffer *out, muster_interval range, int places); /* Rounded outwards: "41.2% to 41.9%" */
void put_decimal_beside(buffer *out, const case_column *column,
                        type_tag type); /* "about 0.4167" for 5/12; else nothing. */
void open_picture(const case_table *table, double width, double height, report *out);

/* ---- The layouts ---- */

bool is_one_pair(const case_table *table); /* It is BY_QUESTION, with no sweep, and both sides have an answer. */

void report_cases_json(const case_table *table, report *out);
void report_cases_csv(const case_table *table, report *out);

void report_bars(const case_table *table, report *out);  /* One case. */
void report_sweep(const case_table *table, report *out); /* Several. */
void report_grid(const figure_grid *grid, report *out);
void report_side_by_side(const case_table *table, report *out); /* The two cases of BY_QUESTION. */
void report_changes(const case_table *table, report *out);

void report_strategies(const case_table *table, report *out);
void report_strategies_json(const case_odds *odds, report *out);
void put_play(buffer *out, const case_odds *odds); /* "again chosen for the best" */

void draw_bars(const case_table *table, report *out); /* One case, or the two of BY_QUESTION. */
void draw_stacks(const case_table *table, report *out);
void draw_heat_map(const case_table *table, const figure_grid *grid, report *out);
void draw_changes(const case_table *table, report *out);
void draw_turns(const case_table *table, report *out);

/* A change as BY_CHANGE shows it: "+0.35" of a mean, "-16.7" percentage points, or "12.5%" of results. */
void put_change(buffer *out, case_measure measure, double change);
void put_measured(buffer *out, case_measure measure, double figure); /* A mean, or a chance of yes. */

#endif
