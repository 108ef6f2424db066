/* Expressions and statements, with every name resolved and every conversion explicit.
 * Operands are evaluated left to right. A node may be shared, so the trees are read and never changed. */
#ifndef MUSTER_MODEL_CODE_H
#define MUSTER_MODEL_CODE_H

#include "lang/model/expressions.h"
#include "lang/model/types.h"

typedef struct model_expr model_expr;
typedef struct model_statement model_statement;
typedef LIST(model_statement *) model_block;

typedef enum {
    OVER_ROLL,         /* the dice of `from`, in the order thrown or dealt */
    OVER_PILE,         /* the cards of `from`, as its die declares them */
    OVER_RANGE,        /* the numbers, flags or values of a scale from `from` to `to`; a whole scale is one of these */
    OVER_SUBORDINATES, /* those of the unit `from` that take on `kind` */
    OVER_KIND          /* every unit that takes on `kind`, in roster order */
} loop_source;

typedef struct {
    loop_source over;
    size_t local; /* Holds each in turn. Nothing assigns to it. */
    model_expr *from, *to;
    const model_kind *kind;
    model_expr *filter; /* May be NULL. */
} model_loop;

struct model_expr {
    expr_tag tag;
    bool explode;
    span where;
    model_type type;
    model_expr **operands;
    size_t count;
    model_expr *unit;
    union {
        word value;
        size_t local, part;
        const model_field *field; /* Always a `first`. */
        const model_field **fields;
        const model_rule *rule; /* If it is `overridden`, the unit's kind picks the version. */
        const model_die *die;
        const model_kind *kind;
        model_loop *loop;
    };
};

/* The rule that a call or a derived field runs. NULL for any other expression. */
static inline const model_rule *rule_run_by(const model_expr *expr) {
    return expr->tag == EXPR_CALL ? expr->rule : expr->tag == EXPR_FIELD ? expr->field->rule : NULL;
}

/* A place is what can be changed: an EXPR_LOCAL, an EXPR_FIELD, or an EXPR_PICK, which is one of several fields. These
 * list the locals or fields that it may be. */
static inline size_t place_count(const model_expr *place) {
    return place->tag == EXPR_PICK ? place->count - 1 : 1;
}

static inline const model_expr *place_at(const model_expr *place, size_t index) {
    return place->tag == EXPR_PICK ? place->operands[index + 1] : place;
}

typedef enum {
    STATEMENT_SET_LOCAL, /* `local` = `value`; `let` and += come to this. A parameter keeps to its range. */
    STATEMENT_SET_FIELD, /* The place `target` = `value`, perhaps for `turns`. Only an example sets a derived field or
                            an option. */
    STATEMENT_IF,        /* if `value` then `body`, else `otherwise` */
    STATEMENT_WHILE,     /* while `value`, `body` */
    STATEMENT_FOR,       /* `body`, over `loop` */
    STATEMENT_RETURN,    /* `value`, which is NULL in a rule that gives nothing */
    STATEMENT_CHOOSE,    /* Returns the one of `loop` that the player chooses; equal ones count once. The usual one is
                            `value`, or if that is NULL the first. It is the whole body of a RULE_CHOICE. */
    STATEMENT_EVALUATE,  /* `value`, an EXPR_NEW or an EXPR_DEAL, which is not kept */
    STATEMENT_REMOVE,    /* the unit `value`, which may be `deferred` */
    STATEMENT_SAY,       /* the text `value` */
    STATEMENT_REFUSE,    /* with the text `value` */
    STATEMENT_DO,        /* `value` is the EXPR_CALL of an event */
    STATEMENT_TAKE,      /* `value` is the EXPR_CALL of a check */
    STATEMENT_CANCEL,    /* Only in a `before`. */
    STATEMENT_BECOME,    /* `value`, of the type that this `result` is for */
    STATEMENT_RESOLVE,
    STATEMENT_END_TURN, /* It may be `deferred`. */
    STATEMENT_END_BATTLE,
    STATEMENT_EXPECT,      /* the flag `value`; or, if that is NULL, that `body` is refused */
    STATEMENT_WITH_DICE,   /* `body` must throw exactly `dice` */
    STATEMENT_WITH_CHOICES /* `body` must ask for exactly `answers` */
} statement_tag;

/* A face that an example fixes: a number, a position on `scale`, or a value of `shape`. */
typedef struct {
    word value;
    const model_scale *scale;
    span where;
    const model_shape *shape;
} model_fixed_die;

struct model_statement {
    statement_tag tag;
    bool deferred; /* It is in an event, a result or the like, and takes effect when that has finished. */
    span where;
    size_t local;
    model_expr *target, *value;
    model_expr *turns; /* A number, worked out after `value`. Less than 1 is an error. */
    model_loop *loop;
    model_block body, otherwise;
    LIST(model_fixed_die) dice;
    LIST(model_expr *) answers; /* Flags, numbers, values of scales, parts or units. None throws or chooses. */
};

#endif
