/* Making a value fit where it is used, or saying why it does not. */
#ifndef MUSTER_ANALYSIS_TYPING_CONVERT_H
#define MUSTER_ANALYSIS_TYPING_CONVERT_H

#include "lang/analysis/check/checker.h"

/* convert.c */
bool is_quantity(model_type type); /* A number, a fraction or a roll of numbers. */
bool join_types(analysis *an, model_type a, model_type b, model_type *out);
bool expect_scale(analysis *an, model_expr *expr, const model_scale *scale); /* Reads a bare name as its value. */
model_expr *try_converting(analysis *an, model_expr *expr, model_type type); /* NULL if it is not of that type. */
model_expr *check_fits(analysis *an, model_expr *expr, model_type type, const char *role, ...) PRINTF_LIKE(4, 5);
model_expr *as_outcome(analysis *an, model_expr *expr);
model_expr *as_text(analysis *an, model_expr *expr);
model_expr *as_quantity(analysis *an, model_expr *expr); /* A number or a fraction. */
model_expr *as_unit(analysis *an, model_expr *expr);
model_expr *as_condition(analysis *an, model_expr *expr);
/* The type that all of them fit, starting from `so_far`. `whole` says what they are, for a message. With `is_final`,
 * nothing later will say which scale a name is of. */
model_type common_type(analysis *an, model_expr **const *slots, size_t count, model_type so_far, const char *whole,
                       bool is_final);
model_expr *decide_scale(analysis *an,
                         model_expr *expr); /* Likewise, a value of several scales is taken from the file's own. */
void convert_slots(analysis *an, model_expr **const *slots, size_t count, model_type type);
model_type make_alike(analysis *an, model_expr **items, size_t count, const char *whole); /* Rolls become outcomes. */

/* mismatches.c */
void report_wrong_type(analysis *an, const model_expr *expr, model_type type, const char *subject);
void report_not_a_quantity(analysis *an, const model_expr *expr);
void report_unlike(analysis *an, const model_expr *expr, model_type so_far, const model_expr *first, const char *whole);
void advise_simple_value(analysis *an, const model_expr *expr); /* How to get one from parts, a pile or a unit. */

#endif
