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
typedef struct model_shape model_shape;
typedef struct model_die model_die;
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
    TYPE_TEXT,
    TYPE_PARTS,
    TYPE_PILE
} type_tag;

typedef struct {
    type_tag tag;
    bool ranged;              /* A number or fraction from `low` to `high`. Only fields and parameters have ranges. */
    bool percent;             /* A fraction that was written with %, and reads best that way. */
    word low, high;           /* Words of this type. */
    const model_scale *scale; /* Of a scale; or of a roll whose faces are positions on that scale. */
    const model_kind *kind;   /* Of a unit. */
    const model_shape *shape; /* Of parts; or of a roll whose faces have parts. */
    const model_die *die;     /* Of a pile, which holds that die's faces. */
} model_type;

typedef struct {
    const char *name, *label;
    model_type type; /* A number, fraction, flag, scale or text. It has no range. */
} model_part;

/* The parts of a value such as (hits: 2, pins: 1), in the order written. There is one shape for each list of names and
 * types, so shapes are compared by address. Where two orders meet, analysis has turned one into the other. */
struct model_shape {
    size_t index;
    LIST(model_part) parts;
    bool adds_up; /* Every part is a number or a fraction. */
};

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
    word value; /* A number, a position on the die's scale, or a value of its shape. */
    word copies;
} model_face;

struct model_die {
    const char *name, *ref;
    span where;
    size_t index;
    const model_scale *scale; /* When its faces are numbers, this and `shape` are NULL. */
    const model_shape *shape;
    LIST(model_face) faces; /* Distinct, and the lowest word first. */
    LIST(size_t) declared;  /* Places in `faces`, in the order in which they were first written. */
    word sides;             /* All the copies. */
};

/* What a field or a parameter holds unless it is given something else. A flag, a text and a unit always have one, and
 * so does every stored field: 0 or the nearest end of its range, or its scale's first value. */
typedef struct {
    bool exists, written;
    bool percent;     /* `value` was written with %, whatever the type is. */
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

typedef LIST(model_field *) field_list;

/* `armour(spot: Spot)` is an ordinary field for each value of the scale, called "armour.head" and so on. They are
 * neighbours in every list of fields. Only what speaks of them as one needs this. */
typedef struct {
    const char *name, *label, *parameter; /* "armour", "Armour", "spot" */
    span parameter_where;
    const model_scale *scale;
    field_list fields; /* By position on the scale. */
} model_field_group;

/* A kind may declare again a field that it takes on, to change its default, label or formula, or to narrow `parent` or
 * `subordinates`. Both have the same `first`, which is what code names and what needs a place in a unit. */
struct model_field {
    const char *name, *label, *ref;
    span where;
    size_t index;
    bool amended, asked, shown;
    bool timed; /* Of a `first`: some rule sets it for a number of turns. */
    field_role role;
    field_reset reset;
    const model_kind *owner; /* NULL for the game's, and for `name`. */
    const model_field *first;
    model_type type;
    model_default initial;
    model_rule *rule;               /* Of a derived field. Like any rule, it may be overridden. */
    const model_field_group *group; /* NULL unless it is one of a field by scale, */
    word position;                  /* and then this says which. */
};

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

/* ---- types.c ---- */

bool type_same(model_type a, model_type b);      /* Whatever their ranges. */
model_type type_of_face(const model_die *die);   /* A number, its scale or its parts. */
model_type type_as_outcome(model_type type);     /* A roll becomes its total or its face, which have the same type. */
const char *type_declared_name(model_type type); /* That of its scale, kind or die; or NULL. */
size_t die_face_place(const model_die *die, word face); /* In `faces`; or their count, if it has no such face. */
bool type_adds_up(model_type type); /* A number, a fraction, parts that are all those, or a roll of such. */

static inline bool tag_is_numeric(type_tag tag) {
    return tag == TYPE_NUMBER || tag == TYPE_FRACTION;
}

#endif
