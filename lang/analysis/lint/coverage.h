/* Checking that every key that can occur has exactly one row, and building the search that finds it. */
#ifndef MUSTER_ANALYSIS_LINT_COVERAGE_H
#define MUSTER_ANALYSIS_LINT_COVERAGE_H

#include "lang/analysis/declare/files.h"
#include "lang/analysis/ranges/possible.h"
#include "lang/analysis/wording.h"

typedef struct {
    const char *name;
    model_type type;
    value_set domain; /* What can occur. */
    bool is_roll;
    const model_expr *unforecast; /* The key, while `domain` is still all of its type. */
} key_axis;

/* A row, or a column of `across`. */
typedef struct {
    span where;
    const ast_expr *const *written; /* One for each axis, as are the next two. */
    model_key *keys;
    value_set *sets;
    const model_row *row;         /* NULL for a column. */
    const ast_declaration *layer; /* The amendment that it belongs to, or NULL. */
    bool otherwise;
    bool wins, is_reached, narrowed, changes;
    int number; /* Once those that are gone are left out. */
} keyed_row;

typedef struct {
    forecaster *forecasts;
    set_space *sets;
    const model_rule *rule;
    const char *noun; /* "row" or "column" */
    bool may_have_gaps;
    key_axis *axes;
    size_t axis_count;
    keyed_row *all;
    size_t count;

    LIST(model_branch *) leaves;
    interval *path;   /* The keys being looked at, on each axis so far. */
    bool overlapping; /* What is being reported is an overlap, and not a gap. */
    size_t work, reported;
} coverage;

/* coverage.c. Narrows each domain to what its key can take. Rows that cover every value have no need of it. */
void forecast_keys(coverage *cover);

/* keys.c. Fills in the keys and sets of one axis; false after a mistake. */
bool read_keys(coverage *cover, size_t axis);

/* search.c. Choices are places in `all`. */
const model_branch *build_search(coverage *cover);

/* coverage_reports.c. The place is `path`; a neighbour may be NULL. */
void report_gap(coverage *cover, const keyed_row *below, const keyed_row *above);
void report_overlap(coverage *cover, const keyed_row *first, const keyed_row *second);
void warn_of_idle_rows(coverage *cover);

#endif
