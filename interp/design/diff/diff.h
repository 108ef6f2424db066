/* What one ruleset changes in another: the rows, and the odds. It holds its own copy of everything. */
#ifndef MUSTER_DESIGN_DIFF_H
#define MUSTER_DESIGN_DIFF_H

#include "interp/design/figures.h"

typedef enum { BEFORE, AFTER, SIDES } diff_side;

typedef struct {
    const char *section; /* "chart failure" */
    const char *text;    /* A row; or a whole declaration, on several lines. */
    diff_side side;      /* The only one that has it. */
} changed_row;

typedef struct {
    const char *exact[SIDES], *change; /* In lowest terms. */
    double decimal[SIDES], shift;
} figure_shift;

typedef struct {
    const char *name, *label;
    figure_shift chance;
    word order; /* The natural one. */
} outcome_shift;

typedef enum { INPUTS_GIVEN, INPUTS_NONE, INPUTS_USUAL, INPUTS_LARGEST } inputs_choice;

/* The odds of one check, with one set of inputs, under both rulesets. */
typedef struct {
    const char *name, *label;
    setting_list inputs;
    inputs_choice chosen;
    size_t tried;                 /* The sets of inputs that were searched. */
    bool tried_all;               /* They were all that there are. */
    const char *obstacle;         /* Why there are no odds, or NULL. */
    LIST(outcome_shift) outcomes; /* The largest shift first. */
    bool has_mean;
    figure_shift mean;
    double shift;   /* The share of all results that has moved from one outcome to another. */
    double ranking; /* The largest shift of its check's, so that those stay together. */
    size_t place;
} comparison;

typedef struct {
    arena memory;
    const char *titles[SIDES], *given;
    LIST(changed_row) rows;
    LIST(comparison) comparisons; /* The largest shift first. */
} difference;

/* What the rows that differ are parts of, in one ruleset. */
typedef struct {
    bool *rules, *fields;  /* By index. */
    bool triggers, values; /* Any trigger; any scale or die. */
} changed_parts;

/* Each of these is false, or STATUS_NO_MEMORY, when memory runs out. */

bool diff_rows(const model *const rules[SIDES], difference *out, changed_parts parts[SIDES]);

/* Both sweeps are open. One of them has every input that the other has. */
status diff_sweeps(sweep *const cases[SIDES], odds_options options, difference *out);

/* Both sweeps are open, with no inputs. Compares them at their defaults, and where the shift is largest. */
status diff_search(sweep *const cases[SIDES], odds_options options, difference *out);

/* The same for each check and scenario that a change can reach. */
status diff_every_check(const program *const code[SIDES], const changed_parts parts[SIDES], odds_options options,
                        difference *out);

void diff_finish(difference *found); /* Puts the comparisons in order. */
void diff_free(difference *found);   /* Accepts NULL. */

/* ---- What the parts share ---- */

const char *diff_text(difference *out, const char *text); /* A copy, which is never NULL. */
bool diff_add(difference *out, comparison made);
bool diff_compare(difference *out, comparison made, case_table *const tables[SIDES], const size_t index[SIDES]);

#endif
