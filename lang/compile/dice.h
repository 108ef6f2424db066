/* Throws, rolls and piles, and which of them keep their order. */
#ifndef MUSTER_COMPILE_DICE_H
#define MUSTER_COMPILE_DICE_H

#include "lang/compile/compiler.h"

int32_t evaluate_dice(compiler *c, const model_expr *expr, int32_t to);
int32_t evaluate_outcome(compiler *c, const model_expr *expr, int32_t to); /* A roll becomes its total or face. */
int32_t evaluate_as_roll(compiler *c, const model_expr *expr, int32_t to); /* A pile becomes a roll of its cards. */
int32_t evaluate_pile_change(compiler *c, const model_expr *expr, int32_t to);
int32_t emit_together(compiler *c, int32_t to, int32_t first, int32_t second, bool in_order);

void find_ordered_rolls(compiler *c);
bool keeps_order(const compiler *c, const model_expr *roll);

#endif
