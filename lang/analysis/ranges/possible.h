/* Forecasting the values that code can give, by abstract interpretation: the code is run on sets of values in place of
 * values. With `bonus` in 0..2, `d6 + bonus` is 1..8, so a chart on it needs those rows and no others. A forecast may
 * hold values that cannot happen, and lacks none that can. */
#ifndef MUSTER_ANALYSIS_RANGES_POSSIBLE_H
#define MUSTER_ANALYSIS_RANGES_POSSIBLE_H

#include "lang/analysis/ranges/sets.h"

/* One for each part of a value, or of the faces of a roll. None if there are no parts, or no such value can occur. */
typedef struct {
    value_set *sets;
    size_t count;
} part_sets;

typedef struct {
    value_set values;        /* Of a roll, its totals. */
    value_set faces, counts; /* Of a roll. */
    part_sets parts;
} possible;

typedef struct {
    enum { RESULT_UNSOUGHT, RESULT_SOUGHT, RESULT_KNOWN } state;
    bool recurs;
    possible result; /* Whatever its arguments. */
} known_result;

typedef struct {
    set_space sets;
    known_result *results;  /* By rule index. */
    value_set natural_keys; /* What a chart's natural rows take away from its dice. */
    value_set natural_dice; /* What those dice could show. */
    size_t most_work, depth, calls;
    size_t guesses; /* Rules whose unfinished results have been used. Until none has, nothing is remembered. */
    bool cut_short; /* Some statements of the rule being followed were passed over. */
} forecaster;

/* A rule at one point in its code. */
typedef struct {
    const model_rule *rule;
    possible *locals; /* NULL where the code cannot be reached. */
} forecast_frame;

bool forecaster_start(forecaster *f, analysis *an);
void forecaster_end(forecaster *f);
value_set possible_values(forecaster *f, const model_rule *rule, const model_expr *expr); /* Of a key or a row. */
value_set possible_outcomes(forecaster *f, const model_rule *rule);

/* possible.c */
possible forecast_expr(forecaster *f, forecast_frame *frame, const model_expr *expr);
possible forecast_loop(forecaster *f, forecast_frame *frame, const model_loop *loop); /* Its faces and counts. */
possible anything_of(forecaster *f, model_type type);
possible either_of(forecaster *f, possible a, possible b);
possible one_die_of(possible roll);
bool is_exhausted(const forecaster *f);

/* possible_parts.c */
part_sets new_part_sets(forecaster *f, size_t count);
part_sets either_parts(forecaster *f, part_sets a, part_sets b);
part_sets parts_of_faces(forecaster *f, const model_shape *shape, const model_face *faces, size_t count);
part_sets sums_of_parts(forecaster *f, part_sets each, value_set counts);
part_sets forecast_parts(forecaster *f, forecast_frame *frame, const model_expr *expr); /* Of EXPR_PARTS, + or -. */

/* possible_flow.c */
expr_tag opposite_comparison(expr_tag comparison); /* That which holds when it does not: >= for <. */
possible forecast_call(forecaster *f, forecast_frame *frame, const model_rule *rule, const model_expr *call);
forecast_frame assuming(forecaster *f, const forecast_frame *frame, const model_expr *condition, bool holds);
value_set values_that_pass(set_space *space, expr_tag comparison, value_set other); /* Each x with x < other, say. */

#endif
