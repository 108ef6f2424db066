/* The passes of analysis, which analyse.c runs in this order. */
#ifndef MUSTER_ANALYSIS_PASSES_H
#define MUSTER_ANALYSIS_PASSES_H

#include "lang/analysis/analysis.h"

void load_files(analysis *an);
void gather_declarations(analysis *an);
void declare_scales_and_dice(analysis *an);
void declare_kinds(analysis *an);
void declare_fields(analysis *an);
void declare_rules(analysis *an);
void link_overrides(analysis *an);
void infer_rules(analysis *an); /* All that are new since it last ran. */
void declare_hooks(analysis *an);
void declare_triggers(analysis *an);
void trace_effects(analysis *an); /* Likewise. */
void order_defaults(analysis *an);
void cover_tables(analysis *an);
void refuse_misleading_rules(analysis *an);
void find_warnings(analysis *an);

bool is_amendment(const model_rule *rule, span where); /* Whether a row was written outside its table. */

#endif
