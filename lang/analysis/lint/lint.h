/* The passes that look for rules that are legal, and probably not what was meant. */
#ifndef MUSTER_ANALYSIS_LINT_LINT_H
#define MUSTER_ANALYSIS_LINT_LINT_H

#include "lang/analysis/declare/files.h"
#include "lang/analysis/effects/effects.h"
#include "lang/analysis/names.h"
#include "lang/analysis/ranges/possible.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

enum { MOST_COMPARED = 50 }; /* Of the things that a pass compares with one another. */

/* warnings.c. Whether the user wrote this, in a file or as a question, and wants to hear of it. */
bool is_linted(const analysis *an, span where);

/* conditions.c */
void lint_conditions(forecaster *f, const model_rule *rule);
/* For `losses >= 50%`, gives what is tested and the values that pass; otherwise NULL. */
const model_expr *simple_test(set_space *sets, const model_expr *condition, value_set *passing);

/* expressions.c */
void lint_expressions(analysis *an, const model_rule *rule);
void lint_second_throw(analysis *an, const model_expr *first, const model_expr *second); /* d6 = 1, or else d6 = 6 */

void lint_statements(analysis *an, const model_rule *rule); /* statements.c */
void lint_rows(forecaster *f, const model_rule *rule);      /* rows.c */
void lint_triggers(forecaster *f);                          /* rows.c */

#endif
