/* Taking a check. */
#ifndef MUSTER_COMPILE_PLAY_TAKING_H
#define MUSTER_COMPILE_PLAY_TAKING_H

#include "lang/compile/compiler.h"

typedef struct {
    const model_rule *rule, *subject;
} hook_of;

word answer_hook_applies(const void *hook, const model_kind *kind);
bool is_only_rolled(const compiler *c, const model_rule *check); /* Nothing makes it due or follows from it. */
void set_if_present(compiler *c, int32_t game_slot, int32_t held);
void compile_roll(compiler *c, const model_rule *check);
void compile_take(compiler *c, const model_rule *check);
void compile_taking(compiler *c, const model_rule *check);
void compile_take_due(compiler *c, const model_rule *check);
void compile_act(compiler *c, const model_rule *check);

#endif
