/* A check as a plain roll table, for a virtual tabletop: one formula, and a result for each run of its rolls. */
#ifndef MUSTER_DESIGN_ROLL_TABLE_H
#define MUSTER_DESIGN_ROLL_TABLE_H

#include "interp/design/figures.h"

typedef struct {
    word low, high;
    word ways; /* Of rolling it. */
    const char *words;
} roll_table_row;

typedef struct {
    arena memory;
    const char *title;
    const char *formula; /* As Foundry writes it: "2d6", "1d6 * 10 + 1d6" */
    setting_list inputs;
    LIST(roll_table_row) rows;
} roll_table;

/* It has the chart's own dice if they alone settle the result. Otherwise it has one die, with a face for each way that
 * the check can go, and a warning says so. `out` starts zeroed, and the caller frees its memory. */
status roll_table_make(sweep *cases, odds_options options, roll_table *out);

#endif
