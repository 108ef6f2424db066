/* Loops, and what is worked out over them. */
#ifndef MUSTER_COMPILE_LOOPS_H
#define MUSTER_COMPILE_LOOPS_H

#include "lang/compile/emit.h"

typedef struct {
    loop_labels labels;
    label next;
    int32_t counter, step, following; /* It steps by `step`, or else along subordinates. */
} running_loop;

running_loop begin_loop(compiler *c, const model_loop *loop, int32_t going, bool may_change);
running_loop open_every_unit(compiler *c);
running_loop open_subordinates(compiler *c, int32_t unit);
running_loop open_dice(compiler *c, int32_t roll, int32_t each); /* Puts each die in that register, as they fell. */
bool is_over_units(const model_loop *over);
void end_loop(compiler *c, running_loop loop);

/* aggregates.c */
bool picks_one(expr_tag tag);                  /* first, with_highest or with_lowest */
bool loop_has_effects(const model_expr *expr); /* In its filter, or in what it works out for each. */
void find_first(compiler *c, const model_loop *over, int32_t found, int32_t missing, bool may_change);
opcode push_fold_source(compiler *c, const model_loop *over);
int32_t evaluate_over_loop(compiler *c, const model_expr *expr, int32_t to);
int32_t evaluate_chance_or_mean(compiler *c, const model_expr *expr, int32_t to);

/* summing.c */
bool commutes(const model_rule *rule, const model_statement *statement); /* A `for` whose passes may go in any order. */
bool compile_as_sum(compiler *c, const model_statement *statement); /* False, with nothing done, if it is not one. */

#endif
