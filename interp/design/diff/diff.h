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
    estimate side[SIDES], change;
    bool moved; /* The change is surely not 0; or, after a simulation, is too large to be chance. */
} figure_shift;

typedef struct {
    const char *name, *label;
    figure_shift chance;
    word order; /* The natural one. */
} outcome_shift;

typedef enum { INPUTS_GIVEN, INPUTS_NONE, INPUTS_USUAL, INPUTS_LARGEST } inputs_choice;

/* The odds of one check, with one set of inputs, under both rulesets. */
typedef struct comparison {
    const char *name, *label; /* Of the check, or of the part. */
    setting_list inputs;
    inputs_choice chosen;
    size_t tried;                  /* The sets of inputs that were searched. */
    bool tried_all;                /* They were all that there are. */
    const char *obstacle;          /* Why there are no odds, or NULL. */
    bool too_large;                /* The obstacle is the budget. */
    LIST(outcome_shift) outcomes;  /* The largest shift first. */
    LIST(struct comparison) parts; /* Each that both answers have, alone. */
    uint64_t trials;               /* Of each simulation, or 0. */
    double within; /* The most by which a change that is not exact can be out, unless it was simulated. */
    bool differs;  /* Some figure has moved. */
    bool has_mean; /* Both means are known. */
    figure_shift mean;
    double shift;   /* The share of all results that has moved from one outcome to another. */
    double ranking; /* The largest shift of its check's, so that those stay together. */
    size_t place;
} comparison;

typedef struct {
    arena memory;
    const char *titles[SIDES], *given;
    uint64_t seed; /* Of the simulations. */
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
status diff_sweeps(sweep *const cases[SIDES], const solving *how, difference *out);

/* Both sweeps are open, with no inputs. Compares them at their defaults, and where the shift is largest. */
status diff_search(sweep *const cases[SIDES], odds_options options, difference *out);

/* Adds, by the name that asks for it and by its label, each check and scenario that a change can reach. */
bool diff_reach(const program *const code[SIDES], const changed_parts parts[SIDES], arena *memory, setting_list *out);

void diff_finish(difference *found); /* Puts the comparisons in order. */
void diff_free(difference *found);   /* Accepts NULL. */

/* ---- What the parts share ---- */

const char *diff_text(difference *out, const char *text); /* A copy, which is never NULL. */
bool diff_add(difference *out, comparison made);
bool diff_compare(difference *out, comparison made, case_table *const tables[SIDES], const size_t index[SIDES]);

#endif
