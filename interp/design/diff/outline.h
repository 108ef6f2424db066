/* A ruleset as it stands after every amendment, as rows of text that can be compared. */
#ifndef MUSTER_DESIGN_OUTLINE_H
#define MUSTER_DESIGN_OUTLINE_H

#include "lang/model/model.h"

typedef struct {
    const char *section, *text;
    bool *changed; /* What to set if the other ruleset does not have this row. */
    bool of_module;
    bool in_order; /* Its place among the section's other such rows matters. */
} outline_row;

typedef struct {
    const model *rules;
    arena memory;
    LIST(outline_row) rows;
    bool *changed_rules, *changed_fields, *changed_triggers, *changed_values;
} outline;

bool outline_fill(outline *made); /* All but `memory` and `rows` is set. False when memory runs out. */

#endif
