/* The answer to a question of odds, exact or simulated: for each combination of inputs, the chance of each outcome.
 * It holds its own copy of everything, so it outlives the machine and the rules that it came from. */
#ifndef MUSTER_QUESTION_CASES_H
#define MUSTER_QUESTION_CASES_H

#include "interp/muster.h"
#include "interp/odds/decision/best.h"

typedef struct {
    const char *name, *label;
    const char *figure; /* For programs: the name, but a percentage is a fraction in lowest terms. */
} named_value;

typedef struct {
    const char *name, *label;
    type_tag type;
    bool swept;
    LIST(named_value) values;
    size_t stride; /* The cases from one value to the next. */
} case_input;

/* A fraction in lowest terms. Its parts are places in the table's `numbers`, so that equal ones are printed once. */
typedef struct {
    int32_t numerator, denominator;
    double decimal; /* It has the fraction's sign, even when it is too small to be anything but 0. */
} exact;

/* An outcome that some case has. */
typedef struct {
    const char *name, *label, *figure;
    word value;    /* In the table's store. Of parts, only their place among the columns. */
    word order;    /* Of a text: where the rules wrote it, or the largest word if they built it. */
    double number; /* Of a number or a fraction. */
    size_t *parts; /* Of parts: the column that each has in its own table. */
} case_column;

typedef struct {
    size_t column;
    exact chance;   /* Under REST_ANYWHERE, the least that it can be. */
    uint64_t count; /* Of trials. */
} case_outcome;

/* What best play answers to one choice: a strategy_table that outlives its rules. */
typedef struct {
    const char *name, *label, *unit;
    choice_aim aim;
    const char **headings;
    size_t width, row_count;
    strategy_row *rows;
    bool too_large; /* The table would have taken too long to make, so it has no rows. */
} case_strategy;

typedef struct {
    size_t first, count; /* Among the table's outcomes, in their natural order. */
    uint64_t trials;
    const char *failure; /* Why it has no outcomes, or NULL. */
    bool has_left_over, has_never_ends;
    odds_rest rest;        /* Where what is left over lies. */
    bool has_mean, has_sd; /* They are known and finite. */
    bool infinite_mean;
    bool has_mean_interval; /* From `mean_low` to `mean_high`, for a simulation or bounds. Otherwise both are the mean.
                             */
    exact mean, left_over, never_ends;
    double sd, mean_low, mean_high;
    double within;  /* Above 0 for bounds: the most that any chance falls short. It is also `left_over`. */
    double playing; /* For BY_TURN, the chance that the scenario gets to the end of this turn. */
    case_strategy *strategies;
    size_t strategy_count;
    bool sees_cards; /* Best play has seen every card that was dealt. */
} case_odds;

/* For BY_CHANGE, the cases in which one input is changed. */
typedef struct {
    const char *name, *label;
    named_value usual;
    LIST(named_value) tried; /* One for each case, from `first`. */
    size_t first;
    double effect; /* The largest that any of them has. See statistics.h. */
} varied_input;

/* What tells the cases apart. For all but the first, the table's last input stands for it, and is no real input. */
typedef enum { BY_INPUTS, BY_QUESTION, BY_CHANGE, BY_TURN } case_series;

typedef struct case_table {
    arena memory;
    const char *name, *label; /* Of the check or the part; or both are the expression. */
    const char *given;        /* NULL without one. */
    model_type type;          /* Of outcomes. Its scale and shape are only for adding cases. */
    bool simulated, stopped_early;
    uint64_t seed;
    case_series series;
    LIST(case_input) inputs;   /* In `memory`. */
    LIST(varied_input) varied; /* The same. The largest effect comes first. */
    LIST(case_odds) cases;     /* A simulation that was stopped may have fewer than the inputs make. */
    LIST(case_outcome) outcomes;
    LIST(case_column) columns;
    LIST(struct case_table *) parts; /* For an answer with parts, the same cases for each part alone. */
    interner numbers, column_of_value;
    value_store values;
} case_table;

case_table *cases_new(const char *name, const char *label, model_type type); /* NULL when memory runs out. */
void cases_free(case_table *table);                                          /* Accepts NULL. */

/* Each adds the next case, and is false when memory runs out. `store` holds the values, which are distinct. `engine` is
 * NULL unless the denominator is that of its latest answer. */
bool cases_add_exact(case_table *table, odds_engine *engine, const value_store *store, const odds_answer *answer);
bool cases_add_counts(case_table *table, const value_store *store, const word *values, const uint64_t *counts,
                      size_t count);
bool cases_add_failure(case_table *table, const char *reason);
bool cases_bound_mean(case_table *table, case_odds *odds, double low, double high); /* Its `mean` is their middle. */

bool cases_finish(case_table *table); /* Puts columns and outcomes in their natural order. */
size_t cases_bytes(const case_table *table);

/* A value in each style. All are NULL when memory runs out. */
named_value name_value(arena *memory, const value_store *store, model_type type, word value);

static inline const case_outcome *outcomes_of(const case_table *table, size_t index) {
    return table->outcomes.items + table->cases.items[index].first;
}

static inline size_t input_position(const case_input *axis, size_t index) {
    return index / axis->stride % axis->values.count;
}

static inline named_value input_in_case(const case_input *axis, size_t index) {
    return axis->values.items[input_position(axis, index)];
}

static inline const case_input *series_input(const case_table *table) {
    return table->series == BY_INPUTS ? NULL : &table->inputs.items[table->inputs.count - 1];
}

static inline bool cases_are_numeric(const case_table *table) {
    return tag_is_numeric(table->type.tag);
}

size_t swept_inputs(const case_table *table);
mpz_srcptr cases_number(const case_table *table, int32_t place, mpz_t view); /* `view` needs no init or clear. */
void cases_fraction(const case_table *table, exact fraction, mpq_t out);
const char *fraction_text(arena *memory, const mpq_t fraction); /* Empty when memory runs out. */

/* The range that holds the true chance 95 times in 100, by Wilson's formula. */
void trial_interval(uint64_t count, uint64_t trials, double *low, double *high);

#endif
