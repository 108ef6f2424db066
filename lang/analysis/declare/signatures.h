/* The types and defaults that are written for fields and parameters. */
#ifndef MUSTER_ANALYSIS_DECLARE_SIGNATURES_H
#define MUSTER_ANALYSIS_DECLARE_SIGNATURES_H

#include "lang/analysis/analysis.h"

model_type written_type(analysis *an, const ast_field *field);
model_default written_default(analysis *an, const ast_field *field, model_type type, const model_kind *owner);
void declare_parameters(analysis *an, rule_work *work, const ast_fields *parameters);
void add_parameter(analysis *an, rule_work *work, ast_name name, model_local parameter);
void copy_parameters(analysis *an, rule_work *work, const model_rule *from);
void add_outcome(analysis *an, rule_work *work, const model_rule *check);

#endif
