/* Keeping track of which `when` conditions must be polled again. */
#ifndef MUSTER_COMPILE_PLAY_DIRTY_H
#define MUSTER_COMPILE_PLAY_DIRTY_H

#include "lang/compile/compiler.h"

void find_watchers(compiler *c);
void mark_dirty(compiler *c, unsigned watchers, int32_t unit);
void compile_mark_dirty(compiler *c);
void compile_mark_all_dirty(compiler *c);

#endif
