/* Checking each kind of expression. */
#ifndef MUSTER_ANALYSIS_CHECK_EXPRESSIONS_H
#define MUSTER_ANALYSIS_CHECK_EXPRESSIONS_H

#include "lang/analysis/check/checker.h"

/* expressions.c */
model_expr *check_expr(checker *c, const ast_expr *ast);
model_expr *check_as(checker *c, const ast_expr *ast, model_type type, const char *role);
model_expr *arithmetic_expr(analysis *an, expr_tag tag, span where, model_expr *left, model_expr *right);
bool is_literal(analysis *an, const ast_expr *ast, model_type type);
model_expr *check_literal(analysis *an, const ast_expr *ast, model_type type,
                          const char *role); /* type may be unknown */
bool is_ordered(analysis *an, model_type type, span where);

/* conditions.c */
const model_kind *kind_meant(checker *c, const ast_expr *ast); /* After `is`; or NULL. */
model_expr *check_chain(checker *c, const ast_expr *ast);
model_expr *check_comparison(checker *c, const ast_expr *ast);
model_expr *check_within(checker *c, const ast_expr *ast);
model_expr *check_because(checker *c, const ast_expr *ast);

/* dice.c */
void check_dice_count(analysis *an, const model_expr *count, span where);
model_expr *check_dice(checker *c, const ast_expr *ast);
model_expr *check_roll_member(checker *c, model_expr *roll, ast_name name, const ast_arguments *arguments, span where);
model_expr *throw_die(checker *c, expr_tag tag, const model_die *die, model_expr *count, span where);

/* loops.c. The loop's name stays in scope until the caller leaves it. */
model_loop *open_loop(checker *c, ast_name name, const ast_expr *source, const ast_expr *filter);
model_expr *check_gathering(checker *c, expr_tag tag, const ast_argument *argument, span where);

/* builtins.c */
bool is_builtin_call(checker *c, ast_name name, const ast_arguments *arguments, bool has_rule);
model_expr *check_builtin(checker *c, ast_name name, const ast_arguments *arguments, span where);
void offer_builtins(suggestion *guess);

#endif
