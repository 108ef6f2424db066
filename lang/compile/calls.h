/* Calling rules. */
#ifndef MUSTER_COMPILE_CALLS_H
#define MUSTER_COMPILE_CALLS_H

#include "lang/compile/compiler.h"

int32_t unit_of(compiler *c, const model_expr *expr); /* Fails when it runs, if that is no unit. */
void emit_range_check(compiler *c, int32_t value, model_type type, const char *name);
int32_t evaluate_call(compiler *c, const model_expr *expr, int32_t to, function_sort what);
int32_t emit_rule_call(compiler *c, const model_rule *rule, int32_t unit, int32_t first_argument);
int32_t emit_call_like_rule(compiler *c, function_sort what, const model_rule *rule, int32_t unit,
                            int32_t first_argument);
int32_t emit_call_with_own(compiler *c, int32_t callee);
int32_t emit_default(compiler *c, const model_default *initial, int32_t unit);

#endif
