/* The types of values, and the declarations that make them: scales, dice, kinds of unit and their fields.
 *
 * Throughout the model, `name` is spelt as it was declared, `label` is never NULL (without one, half_move has
 * "Half move"), `ref` may be NULL, and `where.file` is the file that a thing came from, or NULL if it is built in.
 * `amended` marks what an `amend` or a `replace` brought in. `index` is a place in the model's list of such things. */
#ifndef MUSTER_MODEL_TYPES_H
#define MUSTER_MODEL_TYPES_H

#include "lang/base/fraction.h"
#include "lang/base/source.h"

typedef struct model_scale model_scale;
typedef struct model_kind model_kind;
typedef struct model_field model_field;
typedef struct model_rule model_rule;

typedef enum {
    TYPE_UNKNOWN, /* Never in a finished model. */
    TYPE_NOTHING,
    TYPE_NUMBER,
    TYPE_FRACTION,
    TYPE_FLAG,
    TYPE_SCALE,
    TYPE_ROLL,
    TYPE_UNIT,
    TYPE_TEXT
} type_tag;

typedef struct {
    type_tag tag;
    bool ranged;              /* A number or fraction from `low` to `high`. Only fields and parameters have ranges. */
    bool percent;             /* A fraction that was written with %, and reads best that way. */
    word low, high;           /* Words of this type. */
    const model_scale *scale; /* Of a scale; or of a roll whose faces are positions on that scale. */
    const model_kind *kind;   /* Of a unit. */
} model_type;

/* -1, 0 or 1, as `a` is below, at or above `b`. */
static inline int type_compare(const value_store *store, const model_type *type, word a, word b) {
    return type->tag == TYPE_FRACTION ? fraction_compare(store, a, b) : (a > b) - (a < b);
}

/* Whether the value is within the type's range, if it has one. */
static inline bool type_admits(const value_store *store, const model_type *type, word value) {
    if (!type->ranged) {
        return true;
    }
    return type->tag == TYPE_FRACTION
               ? fraction_compare(store, value, type->low) >= 0 && fraction_compare(store, value, type->high) <= 0
               : value >= type->low && value <= type->high;
}

typedef struct {
    const char *name, *label;
    span where;
    bool amended;
} model_scale_value;

struct model_scale {
    const char *name, *ref;
    span where;
    size_t index;
    LIST(model_scale_value) values;
};

typedef struct {
    word value; /* A number, or a position on the die's scale. */
    word copies;
} model_face;

typedef struct {
    const char *name, *ref;
    span where;
    size_t index;
    const model_scale *scale; /* NULL when its faces are numbers. */
    LIST(model_face) faces;   /* Distinct, lowest first. */
    word sides;               /* All the copies. */
} model_die;

/* What a field or a parameter holds unless it is given something else. A flag, a text and a unit always have one, and
 * so does every stored field: 0 or the nearest end of its range, or its scale's first value. */
typedef struct {
    bool exists, written;
    word value;       /* When there is no rule. */
    model_rule *rule; /* A RULE_DEFAULT with the same owner and no parameters, if it is not a constant. */
} model_default;

typedef enum {
    FIELD_STORED,
    FIELD_DERIVED, /* Given by `rule`, unless a question or an example has given the field a value. */
    FIELD_OPTION,
    FIELD_NAME,         /* One field, which every kind has. */
    FIELD_PARENT,       /* Stored. Several kinds may each declare their own. */
    FIELD_SUBORDINATES, /* Not stored, and only run over: the units whose parent this is. */
    FIELD_TURN,
    FIELD_BATTLE
} field_role;

typedef enum { RESET_NEVER, RESET_EACH_TURN, RESET_EACH_BATTLE } field_reset;

/* A kind may declare again a field that it takes on, to change its default, label or formula, or to narrow `parent` or
 * `subordinates`. Both have the same `first`, which is what code names and what needs a place in a unit. */
struct model_field {
    const char *name, *label, *ref;
    span where;
    size_t index;
    bool amended, asked;
    field_role role;
    field_reset reset;
    const model_kind *owner; /* NULL for the game's, and for `name`. */
    const model_field *first;
    model_type type;
    model_default initial;
    model_rule *rule; /* Of a derived field. Like any rule, it may be overridden. */
};

typedef LIST(model_field *) field_list;

struct model_kind {
    const char *name, *label, *ref;
    span where;
    size_t index;
    LIST(model_kind *) with; /* As written. */
    bool *takes_on;          /* By kind index: itself, and all that it takes on at any remove. */
    field_list fields;       /* All that a unit has, in the version that holds for it: `name`, its bases', its own. */
    field_list setup;        /* The stored ones but `name`, each after those that its default reads. */
    const model_field *parent, *subordinates; /* NULL if it has none. */
};

static inline bool kind_takes_on(const model_kind *kind, const model_kind *base) {
    return kind->takes_on[base->index];
}

#endif
