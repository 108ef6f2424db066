/* Asking the player for facts. */
#ifndef MUSTER_COMPILE_PLAY_ASKED_H
#define MUSTER_COMPILE_PLAY_ASKED_H

#include "lang/compile/compiler.h"

void find_rules_that_ask(compiler *c);
void ask_if_asked(compiler *c, const model_expr *read, int32_t unit);
void set_watching(compiler *c, bool watching);
void emit_checklist(compiler *c, const model_rule *check);
void compile_checklist(compiler *c, const model_rule *rule);

#endif
