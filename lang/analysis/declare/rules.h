/* The headers of rules, and what a block or a trigger is attached to. */
#ifndef MUSTER_ANALYSIS_DECLARE_RULES_H
#define MUSTER_ANALYSIS_DECLARE_RULES_H

#include "lang/analysis/analysis.h"

/* rules.c. These give NULL when memory runs out. */
rule_work *new_rule(analysis *an, rule_tag tag, const model_kind *owner, const char *name, span where);
rule_work *new_named_rule(analysis *an, rule_tag tag, const model_kind *owner, ast_name name);
rule_work *new_declared_rule(analysis *an, rule_tag tag, const model_kind *owner, const declared *declaration);
bool find_owner(analysis *an, const ast_declaration *ast, const model_kind **owner); /* False if it does not exist. */
rule_work *result_leader(const model_rule *rule);
void share_result(const model_rule *rule, const model_rule *other);

/* table_shape.c */
void declare_table(analysis *an, rule_work *work);

/* hooks.c. Reports a name that is not a check (or an event, if those are wanted) that `owner` has. */
enum { WANT_CHECK = 1, WANT_EVENT = 2 };
const model_rule *subject_named(analysis *an, ast_name name, const model_kind *owner, int wanted);
/* The type and value of `yes`, `no`, a number or a text, written as a result. TYPE_UNKNOWN for any other name. */
model_type literal_outcome(analysis *an, ast_name name, word *value);
void report_no_such_value(analysis *an, ast_name name);
/* Of the scales that share a value's name, a result means those that the unit's checks give. */
bool is_meant_value(const analysis *an, const name_meanings *meanings, size_t which, const model_kind *owner);

/* triggers.c */
int32_t reason_number(analysis *an, const char *label, bool may_add);

#endif
