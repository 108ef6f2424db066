/* Code that depends on a unit's kind. */
#ifndef MUSTER_COMPILE_KINDS_H
#define MUSTER_COMPILE_KINDS_H

#include "lang/compile/compiler.h"

/* What is known of a unit before the rules run. */
typedef struct {
    int32_t unit;
    const model_kind *base;    /* It takes this on, unless it is NULL. */
    const model_rule *version; /* It has this version of a rule, unless it is NULL. */
    bool may_be_game, may_be_removed;
} unit_view;

typedef word kind_answer(const void *about, const model_kind *kind); /* `kind` is NULL for the game. */

int32_t by_kind(compiler *c, unit_view who, kind_answer *answer, const void *about);
bool open_for_kinds(compiler *c, unit_view who, kind_answer *answer, const void *about, label *end); /* False: none */
word answer_takes_on(const void *base, const model_kind *kind);
int32_t version_for(compiler *c, request wanted, const model_kind *kind); /* The version that such a unit has. */
void compile_dispatch(compiler *c, request wanted);

#endif
