/* Fields, the units that have them, and their slots. */
#ifndef MUSTER_COMPILE_FIELDS_H
#define MUSTER_COMPILE_FIELDS_H

#include "lang/compile/compiler.h"

const field_entries *entries_of(const compiler *c, const model_field *field);
unsigned watchers_of(const compiler *c, const model_field *field); /* A bit for each watcher. */
void put_field(compiler *c, const model_field *field, int32_t unit, int32_t value);
void set_field(compiler *c, const model_field *field, int32_t unit, int32_t value); /* And marks its watchers dirty. */
int32_t evaluate_field(compiler *c, const model_expr *expr, int32_t to);
int32_t evaluate_pick(compiler *c, const model_expr *expr, int32_t to);
void assign_place(compiler *c, const model_expr *place, int32_t value, int32_t turns); /* With ZERO, for good. */
void assign_field(compiler *c, const model_statement *statement);
void return_if_given(compiler *c, const model_field *field);
void compile_setter(compiler *c, const model_field *field);
void compile_field_reset(compiler *c, const model_field *field);

/* units.c */
int32_t evaluate_new(compiler *c, const model_expr *expr, int32_t to);
bool field_resets(const model_field *field, field_reset when);
bool trigger_resets(const model_trigger *trigger, const model_kind *kind, field_reset when);
void compile_create(compiler *c, const model_kind *kind);
void compile_reset(compiler *c, const model_kind *kind);
void compile_name(compiler *c);
void compile_begin(compiler *c);

/* layout.c */
int32_t add_slot(compiler *c, bool of_game, slot made);
void lay_out(compiler *c);

#endif
