/* Values with several parts. */
#ifndef MUSTER_ANALYSIS_TYPING_PARTS_H
#define MUSTER_ANALYSIS_TYPING_PARTS_H

#include "lang/analysis/check/checker.h"

model_type parts_type(analysis *an, const ast_name *names, const model_type *types, size_t count);
const model_shape *join_shapes(analysis *an, const model_shape *a, const model_shape *b); /* In a's order; or NULL. */
model_expr *parts_expr(analysis *an, model_type type, span where, model_expr *const *parts, size_t count);
model_expr *reshape(analysis *an, model_expr *expr, model_type type); /* NULL if it has other parts. */
model_expr *check_parts(checker *c, const ast_expr *ast);
model_expr *check_part(analysis *an, model_expr *whole, ast_name name, span where);
model_expr *add_parts(analysis *an, expr_tag tag, span where, model_expr *left, model_expr *right);
const char *sample_parts(analysis *an, const model_shape *shape); /* "(hits: 0, pins: 0)" */
bool parts_add_up(analysis *an, model_type type, span where);     /* These two say why not. */
bool parts_have_order(analysis *an, const model_shape *shape, span where);

#endif
