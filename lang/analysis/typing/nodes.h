/* Making the nodes of expressions. */
#ifndef MUSTER_ANALYSIS_TYPING_NODES_H
#define MUSTER_ANALYSIS_TYPING_NODES_H

#include "lang/analysis/check/checker.h"

/* Values that are worked out once, in order, before what uses them. */
typedef struct {
    size_t local;
    model_expr *value;
} held_value;

typedef LIST(held_value) prelude;

/* A node with constant operands is worked out. One with an unknown operand is itself unknown, except while
 * `guessing`: so `total is lost + sum(s in subordinates: s.total)` is found to be a number. */
model_expr *new_expr(analysis *an, expr_tag tag, model_type type, span where, size_t count);
model_expr *unknown_expr(analysis *an, span where);
model_expr *constant_expr(analysis *an, model_type type, word value, span where);
model_expr *node_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *const *operands,
                      size_t count);
model_expr *worked_out(analysis *an, value_status result, model_type type, word value, span where);
model_expr *unary_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *a);
model_expr *binary_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *a, model_expr *b);
model_expr *balanced_expr(analysis *an, expr_tag tag, model_expr **items, size_t count);
model_expr *text_expr(analysis *an, const char *text, span where);
model_expr *local_expr(checker *c, size_t local, span where);
model_expr *loop_expr(analysis *an, expr_tag tag, model_type type, span where, model_loop loop, model_expr *body);
bool is_inert(const model_expr *value); /* It can be worked out at any moment, and any number of times. */
model_expr *hold_value(analysis *an, prelude *first, model_expr *value,
                       const char *name); /* Gives an inert stand-in. */
model_expr *after_prelude(analysis *an, const prelude *first, model_expr *body);

/* Adds, subtracts, multiplies or divides. */
value_status calculate(value_store *store, expr_tag tag, type_tag type, word a, word b, word *out);

#endif
