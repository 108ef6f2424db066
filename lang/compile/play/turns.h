/* The order of due checks, the ends of turns, and what waits for the end of an event. */
#ifndef MUSTER_COMPILE_PLAY_TURNS_H
#define MUSTER_COMPILE_PLAY_TURNS_H

#include "lang/compile/compiler.h"

void compile_take_urgent(compiler *c);
void compile_resolve(compiler *c);
void compile_end_turn(compiler *c);
void compile_end_battle(compiler *c);

/* deferred.c */
void compile_remove(compiler *c, const model_statement *statement);
int32_t begin_acting(compiler *c); /* Gives what end_acting needs. */
void end_acting(compiler *c, int32_t outer);
void compile_remove_leaving(compiler *c);
void compile_finish(compiler *c);

#endif
