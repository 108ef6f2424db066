/* Expressions, and conditions as jumps. */
#ifndef MUSTER_COMPILE_EXPRESSIONS_H
#define MUSTER_COMPILE_EXPRESSIONS_H

#include "lang/compile/compiler.h"

/* Works an expression out, and gives where its value is: `to`, a constant, or a local's own register. */
typedef int32_t evaluator(compiler *c, const model_expr *expr, int32_t to);

int32_t evaluate_expr(compiler *c, const model_expr *expr, int32_t to);
int32_t value_by(compiler *c, evaluator *how, const model_expr *expr); /* In a new register, if it needs one. */
void into_by(compiler *c, evaluator *how, const model_expr *expr, int32_t to);
int32_t value_of(compiler *c, const model_expr *expr);
int32_t evaluate_if(compiler *c, evaluator *how, const model_expr *expr, int32_t to);
int32_t emit_arithmetic(compiler *c, expr_tag tag, model_type type, int32_t to, int32_t left, int32_t right);
int32_t emit_extreme(compiler *c, bool highest, model_type type, int32_t to, int32_t left, int32_t right);
bool has_fractions(model_type type); /* Itself, or among its parts. */
int32_t emit_clamp(compiler *c, int32_t to, int32_t value, word last);
int32_t emit_text(compiler *c, int32_t to, int32_t value, model_type type);
bool is_constant(compiler *c, const model_expr *expr, word *out);
void emit_return_of(compiler *c, const model_expr *expr);

enum { MOST_SIDES = 3 };

size_t sides_of(const model_expr *expr); /* How many operands a comparison works out; 0 if it is not one. */
int32_t compare_sides(compiler *c, const model_expr *expr, int32_t to, const int32_t *sides);
int32_t emit_ordering(compiler *c, opcode op, model_type type, int32_t to, int32_t low,
                      int32_t high); /* LESS or AT_MOST */
int32_t evaluate_condition(compiler *c, const model_expr *expr, int32_t to);
void emit_branch(compiler *c, const model_expr *condition, bool truth, label to, label join);

#endif
