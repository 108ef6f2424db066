/* Looking up what a name stands for. */
#ifndef MUSTER_ANALYSIS_NAMES_H
#define MUSTER_ANALYSIS_NAMES_H

#include "lang/analysis/analysis.h"

name_meanings *meanings_of(analysis *an, int32_t id);
int32_t intern_folded(analysis *an, interner *set, const char *text, bool *added); /* Whatever its letter case. */
size_t parameter_named(const model_rule *rule, int32_t id); /* The count of parameters, if it has none of that name. */
void offer_scale_values(const analysis *an, suggestion *guess);
ast_name make_name(analysis *an, const char *text);
ast_name dotted_name(analysis *an, const char *whole, const char *part, span where); /* "armour.head" */
const char *typed_form(analysis *an, const char *text); /* Folded, with _ for a space or a hyphen. */
bool is_typed_as(analysis *an, const char *a, const char *b);
bool name_is(const analysis *an, ast_name name, const char *folded);
const char *label_for(analysis *an, ast_name name, ast_label label);
bool scale_position(analysis *an, const model_scale *scale, int32_t id, word *out);
model_kind *kind_named(analysis *an, ast_name name); /* Reports one that does not exist. */

#endif
