/* The bodies of rules, of each sort. */
#ifndef MUSTER_COMPILE_STATEMENTS_H
#define MUSTER_COMPILE_STATEMENTS_H

#include "lang/compile/compiler.h"

bool is_playing(const compiler *c); /* The rule stands in for a player. */
void compile_block(compiler *c, const model_block *block);
void compile_rule(compiler *c, const model_rule *rule);
void compile_expect(compiler *c, const model_statement *statement);
void compile_with_dice(compiler *c, const model_statement *statement);
void compile_with_choices(compiler *c, const model_statement *statement);
void compile_table(compiler *c, const model_rule *rule);
void compile_modifiers(compiler *c, const model_rule *rule);

void compile_choose(compiler *c, const model_statement *statement);
void compile_allowed(compiler *c, const model_rule *choice);

#endif
