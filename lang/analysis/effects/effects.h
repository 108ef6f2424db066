/* What an expression does besides giving its value. These hold once trace_effects has run. */
#ifndef MUSTER_ANALYSIS_EFFECTS_EFFECTS_H
#define MUSTER_ANALYSIS_EFFECTS_EFFECTS_H

#include "lang/analysis/analysis.h"

/* effects.c */
bool call_throws(const model_expr *expr);
const model_expr *first_throw(const model_expr *expr); /* NULL if it throws nothing. */

/* percentages.c */
void check_percentages(analysis *an, size_t first); /* In the rules from that one on. */

#endif
