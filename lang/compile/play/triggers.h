/* Events, and what makes a check due. */
#ifndef MUSTER_COMPILE_PLAY_TRIGGERS_H
#define MUSTER_COMPILE_PLAY_TRIGGERS_H

#include "lang/compile/compiler.h"

int32_t new_urgent_flag(compiler *c);        /* A register for `urgent`, which starts as no. */
void emit_poll(compiler *c, int32_t urgent); /* Sets the register `urgent` if a check falls due `now`. */
void take_urgent_if(compiler *c, int32_t urgent);
void note_urgent(compiler *c, int32_t urgent, int32_t more);
void compile_raise(compiler *c, const model_rule *event);
void compile_report(compiler *c, const model_type *type);
void compile_poll_unit(compiler *c);
void compile_poll(compiler *c);
void compile_settle(compiler *c);
void compile_after_edit(compiler *c);

#endif
