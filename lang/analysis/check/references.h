/* What a name stands for in code, and calling the rule that it names. */
#ifndef MUSTER_ANALYSIS_CHECK_REFERENCES_H
#define MUSTER_ANALYSIS_CHECK_REFERENCES_H

#include "lang/analysis/check/checker.h"

/* references.c. `arguments` is NULL without parentheses. */
model_expr *check_reference(checker *c, const ast_expr *ast, const ast_arguments *arguments, span where);
model_expr *without_arguments(checker *c, model_expr *expr, ast_name name, const ast_arguments *arguments);
model_expr *check_action(checker *c, const ast_expr *ast, int wanted); /* The call after `do` or `take`. */
model_expr *subordinates_named(checker *c, const ast_expr *ast); /* An EXPR_FIELD, or NULL if it is something else. */
bool is_bound(checker *c, ast_name name); /* To a local, a field or a rule that gives an answer. */

/* calls.c */
model_expr *check_call(checker *c, const model_rule *rule, model_expr *unit, const ast_arguments *arguments,
                       span where);
model_expr *call_rule(checker *c, const model_rule *rule, model_expr *unit, const ast_arguments *arguments, span where);
model_expr *check_stored(analysis *an, model_expr *value, model_type type, const char *name);
void take_inputs(checker *c); /* Makes the parameters of a lone expression, before a round of checking. */
bool can_call_bare(const checker *c, const model_rule *rule);
bool sets_the_scene(const checker *c); /* It is an example, a scenario or a lone expression. */
bool is_plain_argument(analysis *an, const ast_argument *argument); /* These two report what they find wrong. */
bool names_with_equals(analysis *an, const ast_argument *argument);

/* creation.c */
model_expr *check_creation(checker *c, const model_kind *kind, const ast_arguments *arguments, span where);

/* unknown.c */
typedef enum { NAME_READ, NAME_CALLED, NAME_ASSIGNED } name_use;
void report_unknown(checker *c, ast_name name, name_use use);
void report_unknown_member(checker *c, const model_kind *kind, ast_name name);
void report_out_of_reach(checker *c, const model_kind *kind, ast_name name, const model_kind *owner);
void report_undecided(checker *c);

#endif
