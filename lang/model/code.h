/* Expressions and statements, with every name resolved and every conversion explicit.
 * Operands are evaluated left to right. A node may be shared, so the trees are read and never changed. */
#ifndef MUSTER_MODEL_CODE_H
#define MUSTER_MODEL_CODE_H

#include "lang/model/types.h"

typedef struct model_expr model_expr;
typedef struct model_statement model_statement;
typedef LIST(model_statement *) model_block;

/* a, b and c are operands 0, 1 and 2. */
typedef enum {
    EXPR_CONSTANT, /* `value` */
    EXPR_LOCAL,    /* `local` */
    EXPR_SELF,
    EXPR_FIELD,   /* `field` of `unit`, or of the game if that is NULL. It may be derived. No unit is an error. */
    EXPR_CALL,    /* `rule` for `unit` (NULL if it has no owner), with an operand for each parameter */
    EXPR_NEW,     /* a unit of `type.kind`, whose `fields[i]` is operand i. They may be derived, `name` or `parent`. */
    EXPR_HAS,     /* whether a is a unit, and not none */
    EXPR_IS_KIND, /* whether a is a unit that takes on `kind` */
    EXPR_BECAUSE, /* whether the check is being taken for reason number `value` */
    EXPR_KEEP,    /* a, which is also put in `local` */
    EXPR_LET,     /* b, once a has been put in `local` */

    EXPR_TOTAL,       /* roll of numbers -> number */
    EXPR_FACE,        /* roll of a scale's values -> that scale. Any count of dice but one is an error. */
    EXPR_TO_FRACTION, /* number -> fraction */
    EXPR_TO_TEXT,     /* number, fraction, flag, scale (its label) or unit (its name) -> text */
    EXPR_JOIN,        /* any number of texts */

    EXPR_ADD, /* These have operands of their own type, a number or a fraction. */
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE, /* Always fractions. */
    EXPR_NEGATE,
    EXPR_ABS,
    EXPR_REMAINDER, /* Always numbers. It has the sign of b: a - b * round_down(a / b). */
    EXPR_MIN,       /* Two operands, which may also be of one scale. */
    EXPR_MAX,
    EXPR_ROUND_DOWN, /* fraction -> number */
    EXPR_ROUND_UP,
    EXPR_ROUND,
    EXPR_STEP, /* a, moved b places along its scale, stopping at the ends */

    EXPR_EQUAL, /* These have two operands of one type, which is never a roll. */
    EXPR_NOT_EQUAL,
    EXPR_LESS, /* Numbers, fractions or scales. */
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,
    EXPR_ONE_OF,  /* whether a equals any later operand; those are constants */
    EXPR_BETWEEN, /* b <= a and a <= c, with all three evaluated */
    EXPR_AND,     /* Two operands; stops early. */
    EXPR_OR,
    EXPR_NOT,
    EXPR_IF, /* if a then b, else c */

    EXPR_DICE,         /* a dice of b faces, which may `explode` */
    EXPR_D66,          /* a dice, each thrown as a d6 of tens and a d6 of units */
    EXPR_ROLL,         /* a throws of `die` */
    EXPR_DRAW,         /* the same, without putting back */
    EXPR_KEEP_HIGHEST, /* the b highest dice of roll a */
    EXPR_KEEP_LOWEST,
    EXPR_TOGETHER, /* the dice of rolls a and b */
    EXPR_DICE_COUNT,
    EXPR_HIGHEST_DIE, /* No dice is an error. */
    EXPR_LOWEST_DIE,
    EXPR_DOUBLES,
    EXPR_SORTED, /* die b of roll a, where 1 is the highest. Beyond the dice is an error. */

    EXPR_COUNT,   /* These run over `loop`. How many pass its filter. */
    EXPR_THOSE,   /* the dice of a roll that pass */
    EXPR_ANY,     /* whether a holds for any that pass; stops early */
    EXPR_ALL,     /* whether a holds for all that pass; stops early */
    EXPR_SUM,     /* of a, for each that passes */
    EXPR_HIGHEST, /* of a: numbers, fractions or a scale. Of nothing, it is an error. */
    EXPR_LOWEST,

    EXPR_CHANCE, /* of the flag a, which may read locals */
    EXPR_MEAN    /* of the number or fraction a */
} expr_tag;

/* The groups that the order above makes. */
static inline bool tag_throws(expr_tag tag) {
    return tag >= EXPR_DICE && tag <= EXPR_DRAW;
}

static inline bool tag_compares(expr_tag tag) {
    return tag >= EXPR_EQUAL && tag <= EXPR_GREATER_EQUAL;
}

static inline bool tag_loops(expr_tag tag) {
    return tag >= EXPR_COUNT && tag <= EXPR_LOWEST;
}

typedef enum {
    OVER_ROLL,         /* the dice of `from`, highest first */
    OVER_RANGE,        /* the numbers, or the values of a scale, from `from` to `to`; a whole scale is one of these */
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
        size_t local;
        const model_field *field; /* Always a `first`. */
        const model_field **fields;
        const model_rule *rule; /* If it is `overridden`, the unit's kind picks the version. */
        const model_die *die;
        const model_kind *kind;
        model_loop *loop;
    };
};

typedef enum {
    STATEMENT_SET_LOCAL, /* `local` = `value`; `let` and += come to this. A parameter keeps to its range. */
    STATEMENT_SET_FIELD, /* `target`, an EXPR_FIELD, = `value`. Only an example sets a derived field or an option. */
    STATEMENT_IF,        /* if `value` then `body`, else `otherwise` */
    STATEMENT_WHILE,     /* while `value`, `body` */
    STATEMENT_FOR,       /* `body`, over `loop` */
    STATEMENT_RETURN,    /* `value`, which is NULL in a rule that gives nothing */
    STATEMENT_EVALUATE,  /* `value`, an EXPR_NEW whose unit is not kept */
    STATEMENT_SAY,       /* the text `value` */
    STATEMENT_REFUSE,    /* with the text `value` */
    STATEMENT_DO,        /* `value` is the EXPR_CALL of an event */
    STATEMENT_TAKE,      /* `value` is the EXPR_CALL of a check */
    STATEMENT_CANCEL,    /* Only in a `before`. */
    STATEMENT_BECOME,    /* `value`, of the type that this `result` is for */
    STATEMENT_RESOLVE,
    STATEMENT_END_TURN,
    STATEMENT_END_BATTLE,
    STATEMENT_EXPECT,   /* the flag `value`; or, if that is NULL, that `body` is refused */
    STATEMENT_WITH_DICE /* `body`, one statement, must throw exactly `dice` */
} statement_tag;

/* A face that an example fixes: a number, or a position on `scale`. */
typedef struct {
    word value;
    const model_scale *scale;
    span where;
} model_fixed_die;

struct model_statement {
    statement_tag tag;
    span where;
    size_t local;
    model_expr *target, *value;
    model_loop *loop;
    model_block body, otherwise;
    LIST(model_fixed_die) dice;
};

#endif
