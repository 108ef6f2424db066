/* Variables, and assigning to a variable or a field. */
#ifndef MUSTER_ANALYSIS_CHECK_PLACES_H
#define MUSTER_ANALYSIS_CHECK_PLACES_H

#include "lang/analysis/typing/nodes.h"

size_t hidden_local(analysis *an, const char *name, model_type type, span where); /* One that no code can name. */
bool is_worked_for(const model_expr *expr); /* Working it out could throw, ask or make something. */
void forget_locals(checker *c);             /* Before each round of checking. */
void check_let(checker *c, const ast_statement *ast, model_statement *out);
void check_assignment(checker *c, const ast_statement *ast, prelude *first, model_statement *out);
/* Gives the place that `expr` reads, or NULL. What says which unit or which field is meant moves into `first`. */
model_expr *settle_place(analysis *an, prelude *first, model_expr *expr);
bool may_change_local(checker *c, const ast_expr *written, size_t local); /* These two say why not. */
bool may_change_field(checker *c, const model_expr *place);
size_t declare_local(checker *c, ast_name name, model_type type);
void bind_local(checker *c, int32_t id, size_t local, bool fixed);
void leave_scope(checker *c, size_t depth);

#endif
