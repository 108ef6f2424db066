/* Searches a check's inputs, or a chart's row boundaries, for the odds that a designer wants. */
#ifndef MUSTER_DESIGN_TUNE_H
#define MUSTER_DESIGN_TUNE_H

#include "interp/design/figures.h"

enum { MOST_WANTS = 8, MOST_SUGGESTIONS = 5 };

/* One thing that is wanted: the chance of some outcomes, or the mean. */
typedef struct {
    const char *typed; /* "rout or hold" */
    const char *part;  /* Of an answer with parts, or NULL. */
    model_type type;   /* Of that part or answer. It is only for reading what is wanted. */
    bool is_mean;
    LIST(const char *) names; /* Of outcomes; or if there are none, the numbers from `low` to `high`. */
    word low, high;
    estimate target;
    estimate least, most; /* Of all that was tried. */
} want;

typedef struct {
    const char *key, *cells;
} amended_row;

typedef struct {
    const char *inputs;     /* "stands=3 quality=green", or NULL when a chart is tuned. */
    setting_list settings;  /* The same, one by one. */
    LIST(amended_row) rows; /* None if the chart is best as it is. */
    estimate gives[MOST_WANTS];
    double distance; /* From each target, added up. */
    bool on_target;
    bool may_be_on_target; /* Each figure is exactly right, or has the target within its bounds. */
} tuning;

/* It holds its own copy of everything. */
typedef struct tuned {
    arena memory;
    setting each;       /* The input that has a search for each of its values, and its value here. Or NULLs. */
    struct tuned *next; /* For the next of those. */
    const char *name, *label, *circumstances;
    const char *chart; /* As an `amend` names it, or NULL. */
    want wants[MOST_WANTS];
    size_t want_count, tried;
    size_t without_mean;      /* Cases that were passed over, because a mean was wanted and theirs is not known. */
    uint64_t trials, seed;    /* Of each simulation, if they are simulated. */
    estimate now[MOST_WANTS]; /* With the chart as it is. */
    tuning nearest[MOST_SUGGESTIONS]; /* The nearest first. */
    size_t nearest_count;
} tuned;

/* Each of these adds its problems to the sweep's machine's. */

status tune_read_wants(const sweep *cases, const char *typed, tuned *out);
status tune_inputs(sweep *cases, const solving *how, tuned *out);

/* `rules` is the model of the open sweep, which was given `words`. It is changed while the search lasts. */
status tune_chart(model *rules, sweep *cases, const char *const *words, const model_rule *chart, const solving *how,
                  tuned *out);

void tuned_free(tuned *found); /* With those that follow it. Accepts NULL. */

/* ---- What the searches share ---- */

/* Refuses a wanted text that is neither among these outcomes nor written in the rules. */
status tune_check_texts(const sweep *cases, const case_table *table, const tuned *out);

/* Judges one case, and widens what each want has been seen to reach. False if it lacks a mean that is wanted. */
bool tune_measure(tuned *out, const case_table *table, size_t index, tuning *measured);
status tune_refuse_mean(const tuned *out, problems *found);

/* Keeps it if it is among the nearest, and gives its place there, or else NULL. Of equals, the first stays ahead. */
tuning *tune_offer(tuned *out, const tuning *measured);

const char *tune_inputs_text(tuned *out, const case_table *table, size_t index, bool swept);

#endif
