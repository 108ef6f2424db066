/* What can be done with a value of any type. Each of these goes through the one table of types, in values.c. */
#ifndef MUSTER_MODEL_VALUES_H
#define MUSTER_MODEL_VALUES_H

#include "lang/base/problems.h"
#include "lang/model/types.h"

const char *type_name(type_tag tag);   /* For programs: "number", "scale", "parts", "pile" */
bool type_is_simple(model_type type);  /* A number, fraction, flag, scale or text: it can be a part, a key or asked. */
bool type_is_ordered(model_type type); /* Rules can put < between two of them. */
void type_describe(model_type type, buffer *out); /* In a message: "a whole number", "a value of Quality" */

/* -1, 0 or 1, as `a` is below, at or above `b`. Parts go by the first, then by the next. Texts go by their words. */
int value_compare(const value_store *store, const model_type *type, word a, word b);

static inline int type_compare(const value_store *store, const model_type *type, word a, word b) {
    return type->tag == TYPE_NUMBER ? ORDER_OF(a, b) : value_compare(store, type, a, b);
}

/* Whether the value is within the type's range, if it has one. */
static inline bool type_admits(const value_store *store, const model_type *type, word value) {
    return !type->ranged ||
           (type_compare(store, type, value, type->low) >= 0 && type_compare(store, type, value, type->high) <= 0);
}

/* Four ways to write a value. Only a game knows a unit's name, so here a unit is its number.
 *
 *             as it is typed    as it is read         for programs      as it is saved
 *   fraction  25%               25%                   1/4               1/4
 *   flag      yes               Yes                   yes               yes
 *   scale     half_move         Half move             half_move         half_move
 *   text      bare              bare                  bare              with \t, \n and \\
 *   parts     won=no left=2     Won: No, Left: 2      won=no left=2     no/2
 *   pile      3 of blue, red    3 of Blue, Red        3 of blue, red    3 of blue, red       When empty, "none". */
typedef enum { AS_TYPED, AS_LABEL, AS_PLAIN, AS_SAVED } value_style;

void value_write_as(const value_store *store, model_type type, word value, value_style style, buffer *out);
void value_write(const value_store *store, model_type type, word value, buffer *out); /* As it is typed. */
void face_write(const value_store *store, model_type type, word face, buffer *out);   /* The same, but cups/2. */
void value_example(const value_store *store, model_type type, buffer *out);           /* One that could be typed. */

/* Reads all of a value that was written in AS_SAVED. STATUS_FAULT if it was not. A unit may not exist. */
status value_load(value_store *store, model_type type, const char *text, size_t length, word *out);

/* Gives the unit that a player means, or 0 after adding a problem. It also checks that it takes on `kind`. */
typedef word unit_finder(void *user, const char *typed, const model_kind *kind, problems *found);

typedef struct {
    value_store *values; /* Takes what does not fit in a word. */
    problems *found;
    unit_finder *find_unit; /* Without one, no unit can be named. */
    void *user;
} value_reader;

/* Reads a value as a player types it or a spreadsheet saves it, and sees that it is in range. Messages call it `name`.
 * NULL is a bare name, which sets a flag. */
status value_parse(const value_reader *reader, const char *name, model_type type, const char *typed, word *out);
status value_check_range(const value_store *values, const char *name, model_type type, word value, problems *found);
void value_complain_of_range(const value_store *values, const char *name, model_type type, word value, buffer *out);

#endif
