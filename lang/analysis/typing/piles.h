/* Piles of cards. */
#ifndef MUSTER_ANALYSIS_TYPING_PILES_H
#define MUSTER_ANALYSIS_TYPING_PILES_H

#include "lang/analysis/check/checker.h"

model_type pile_type(analysis *an, const model_die *die, span where);
word full_pile(analysis *an, const model_die *die);
bool is_pile_in_scope(checker *c, ast_name name);
model_expr *as_roll(analysis *an, model_expr *expr); /* A pile becomes a roll, and all else is left. */
model_expr *as_cards(analysis *an, model_expr *expr, const model_die *die); /* A roll of the die's faces; or NULL. */
model_expr *move_cards(analysis *an, expr_tag tag, span where, model_expr *pile, model_expr *moved); /* + or - */
model_expr *check_dealing(checker *c, bool leave, const ast_expr *written, model_expr *pile, model_expr *count,
                          span where);

#endif
