/* Checking the whole of a rule: its statements, its rows, or what it chooses among. */
#ifndef MUSTER_ANALYSIS_CHECK_BODIES_H
#define MUSTER_ANALYSIS_CHECK_BODIES_H

#include "lang/analysis/check/checker.h"

/* statements.c */
bool check_allowed(checker *c, bool allowed, span where, const char *what, const char *advice);
bool check_may_change(checker *c, span where, const char *what);
void check_body(checker *c, const ast_statements *body);
void check_formula(checker *c);

/* fixed.c */
/* Adds to `block` what encloses a statement that has `with dice` or `with choices`. Gives the block for the statement.
 */
model_block *check_fixed(checker *c, const ast_statement *ast, model_block *block);

/* rows.c */
void check_table(checker *c);
void check_modifiers(checker *c);
model_type whole_row_type(checker *c, const model_rule *table); /* TYPE_NOTHING if a column cannot be a part. */
void finish_whole_rows(checker *c);

/* choices.c */
void check_choice(checker *c);

#endif
