/* A rules file as it was written. Nothing here knows what a name means.
 *
 * Every node lies in the arena given to the parser, and points only to other nodes and to texts. A member
 * that a kind does not use is zero. No tree is deeper than MOST_NESTING, counting blocks, `else if` and operators, so
 * a walk over one needs no depth guard of its own. */
#ifndef MUSTER_SYNTAX_AST_H
#define MUSTER_SYNTAX_AST_H

#include "lang/base/list.h"
#include "lang/base/source.h"

#include <stdint.h>

typedef struct ast_expr ast_expr;
typedef struct ast_statement ast_statement;
typedef struct ast_field ast_field;
typedef struct ast_row ast_row;
typedef struct ast_declaration ast_declaration;

typedef LIST(ast_expr *) ast_exprs;
typedef LIST(ast_statement *) ast_statements;
typedef LIST(ast_field *) ast_fields;
typedef LIST(ast_row *) ast_rows;

typedef struct {
    const char *text; /* As written. NULL where an optional name is absent. */
    int32_t id;       /* The number of its folded form in the parser's `names`: the same name has the same id. */
    span where;
} ast_name;

typedef LIST(ast_name) ast_names;

/* Text in quotes with nothing worked out inside it: a title, a label or a `ref`. */
typedef struct {
    const char *text; /* Without its quotes and escapes. NULL where absent. */
    span where;
} ast_label;

typedef enum {
    AST_NUMBER,   /* number, digits: `08` is 8 with 2 digits, and `00` is 0 with 2. Never negative. */
    AST_FRACTION, /* number / denominator, not reduced: `25%`, `1.5`, `½`. But `1/3` is an AST_DIVIDE. */
    AST_FLAG,     /* number: 1 for `yes`, 0 for `no` */
    AST_TEXT,     /* text */
    AST_TEMPLATE, /* items: text with `{ }` inside. The words between are AST_TEXT, none of them empty. */
    AST_NAME,     /* name. `self`, `outcome`, `any` and `otherwise` are names like any other. */
    AST_MEMBER,   /* left.name */
    AST_CALL,     /* left(arguments), where left is an AST_NAME or an AST_MEMBER */
    AST_PARTS,    /* (arguments): `(hits: 2, pins: 1)`. Each has an AST_NAME as its value, and a body. */
    AST_DICE,     /* dice */
    AST_IF,       /* if condition { left } else { right }; after `else if`, right is another AST_IF */
    AST_BECAUSE,  /* because "text" */

    AST_PLUS, /* +left */
    AST_NEGATE,
    AST_NOT,

    AST_ADD, /* left + right. These group to the left. */
    AST_SUBTRACT,
    AST_MULTIPLY,
    AST_DIVIDE,
    AST_EQUAL,
    AST_NOT_EQUAL,
    AST_LESS,
    AST_LESS_OR_EQUAL,
    AST_GREATER,
    AST_GREATER_OR_EQUAL,
    AST_IS,     /* left is right, where right is a single value */
    AST_IS_NOT, /* left is not right */
    AST_IN,     /* left in right. `x not in y` is an AST_NOT around one. */
    AST_RANGE,  /* left..right, or left to right. In `25% to under 50%`, right is an AST_UNDER. */

    /* items: two or more, joined by `and` and `or` and not yet grouped; see `after_and`. `x is a or b and c` is
     * [x is a, b, c], and `not x is a or b` is [not (x is a), b]. A chain is an item only if it is `bracketed`. */
    AST_CHAIN,

    /* These are found only in a table's cells. */
    AST_AT_LEAST, /* left: `9+`, `9 or more`, `>= 9` */
    AST_AT_MOST,  /* left: `4-`, `4 or less`, `<= 4` */
    AST_UNDER,    /* left: `under 25%`, `< 25%` */
    AST_OVER,     /* left: `over 50%`, `> 50%` */
    AST_RATIO,    /* left:right */
    AST_LIST,     /* items: `1, 3, 5-6` */
    AST_NATURAL,  /* natural left, around the whole cell: left may be a range or a list */
    AST_BLANK,    /* nothing between two bars */
} expr_kind;

/* Every argument has the shape `value [where filter] [: body]`, and only the callee decides what that means:
 *
 *   f(3)                          value 3
 *   f(shift: -1)                  value shift (an AST_NAME), body -1
 *   count(d in r where d > 3)     value `d in r` (an AST_IN), filter `d > 3`
 *   sum(i in 1..n: wound)         value `i in 1..n`, body wound */
typedef struct {
    ast_expr *value, *filter, *body;
} ast_argument;

typedef LIST(ast_argument) ast_arguments;

typedef enum { KEEP_ALL, KEEP_HIGHEST, KEEP_LOWEST } dice_keep;

/* `dF` shows -1, 0 or 1, and `dAv` shows 2, 3, 3, 4, 4 or 5. */
typedef enum { MARKED_PLAIN, MARKED_FUDGE, MARKED_AVERAGE } dice_marking;

typedef struct {
    ast_expr *count; /* NULL for one die. */
    ast_expr *faces; /* `d%` has the number 100. Unless the marking is plain, it is the number 0. */
    dice_marking marking;
    bool tens_and_units; /* `d66`, whose `faces` is 66; never `d(66)`. */
    bool explodes;
    dice_keep keep;
    ast_expr *kept; /* With `keep`: a bare `kh` has the number 1, and `kh(n)` has n. */
    bool drops;     /* `kept` is how many are not kept, as in `(n)d6dl1`. But `4d6dl1` arrives as `4d6kh3`. */
} ast_dice;

struct ast_expr {
    expr_kind kind;
    uint16_t depth; /* Of the tree from here down: 1 for a leaf. */
    bool bracketed; /* It was written in parentheses, which `where` includes. */
    bool after_and; /* As an item of a chain: `and` comes before it, and not `or`. */
    span where;
    ast_expr *left, *right;
    union {
        struct {
            int64_t number, denominator;
            int digits;
        };
        const char *text;
        ast_name name;
        ast_exprs items;
        ast_arguments arguments;
        ast_dice *dice;
        ast_expr *condition;
    };
};

typedef enum {
    AST_LET,          /* let name = value */
    AST_ASSIGN,       /* target = value [for turns turns]; target is an AST_NAME, AST_MEMBER or AST_CALL */
    AST_INCREASE,     /* target += value */
    AST_DECREASE,     /* target -= value */
    AST_IF_STATEMENT, /* if value { body } else { otherwise }; after `else if`, otherwise is one AST_IF_STATEMENT */
    AST_FOR,          /* for name in value [where filter] { body } */
    AST_WHILE,        /* while value { body } */
    AST_RETURN,       /* return [value] */
    AST_SAY,          /* say value */
    AST_REFUSE,       /* refuse value */
    AST_DO,           /* do value: an AST_NAME, AST_MEMBER or AST_CALL */
    AST_TAKE,         /* take value: the same */
    AST_CREATE,       /* value: an AST_CALL, which should make a unit */
    AST_REMOVE,       /* remove value */
    AST_BECOME,       /* become value */
    AST_CANCEL,
    AST_RESOLVE,
    AST_END_TURN,
    AST_END_BATTLE,
    AST_EXPECT, /* expect value; or `expect refused`, with no value and one statement as its body */
} statement_kind;

struct ast_statement {
    statement_kind kind;
    uint16_t depth;
    span where;
    ast_name name;
    ast_expr *target, *value, *filter, *turns;
    ast_statements body, otherwise;
    ast_exprs dice;    /* `with dice 2, 4`, after any statement that has no block. A face may be any expression. */
    ast_exprs choices; /* `with choices yes, evade`, likewise */
    ast_label ref;
};

typedef enum { AST_RESET_NEVER, AST_RESET_EACH_TURN, AST_RESET_EACH_BATTLE } ast_reset;

/* A field, an option or a parameter: `name: type [= value]`, then a label, `each turn`, `asked`, `shown` and `ref`
 * in any order; or `name is value`. `a, b: flag` arrives as two, which share their expressions. */
struct ast_field {
    ast_name name;
    span where;
    ast_field *index; /* `spot: Spot` in `armour(spot: Spot)`, with only a name and a type. Never in a parameter. */
    ast_expr *type;   /* An AST_NAME (`number`, `flag`, `Quality`) or an AST_RANGE. NULL for a derived field. */
    ast_expr *value;  /* The default, or what a derived field is. */
    ast_label label, ref;
    ast_reset reset;
    bool asked, shown;
    bool is_pile; /* `pile of Pack`, whose type is the AST_NAME of the die. */
};

typedef enum {
    /* cells. A row's outer bars and a `|---|` line are dropped, and the row above such a line is `above_line`. With
     * `across`, the first row is the heading whether or not it has a line, and it is not marked. Keys and answers
     * share one grammar, so the key `2-4` is an AST_SUBTRACT, and `-3 to -1` is a range of two AST_NEGATE. */
    ROW_CELLS,
    ROW_MODIFIER, /* amount "label" [per per] [if condition] */
    ROW_FIRST_OF, /* first of ["label"] { rows } */

    /* Triggers, each with `once`, `each_turn` and `now`. */
    ROW_WHEN,           /* "label" when watched [if condition] */
    ROW_ON_EVENT,       /* "label" on name [if condition] */
    ROW_ON_SUBORDINATE, /* "label" on subordinate names [if condition]; several are joined by `or` or commas */

    ROW_FIELD,   /* field */
    ROW_REQUIRE, /* require condition "label" */
    ROW_VALUE,   /* A scale's value: name ["label"] */
    ROW_FACE,    /* A die's face: [amount of] face */

    /* Only in `amend`. */
    ROW_ADD,    /* add name ["label"] [after|before neighbour] */
    ROW_REMOVE, /* remove "label", or remove name */
} row_kind;

struct ast_row {
    row_kind kind;
    bool above_line, once, now;
    bool each_turn;   /* `once each turn`, which sets `once` too. */
    bool goes_before; /* Its neighbour, and not after it. */
    span where;
    const ast_declaration *amendment; /* The `amend` that holds it, or NULL. */
    ast_label label, ref;
    ast_expr *amount, *per, *watched, *condition, *face;
    ast_name name, neighbour;
    union {
        ast_exprs cells;
        ast_rows rows;
        ast_names names;
        ast_field *field;
    };
};

typedef enum {
    DECLARE_RULESET, /* ruleset "label" */
    DECLARE_SOURCE,  /* source "label" */
    DECLARE_USE,     /* use name; `use a, b` arrives as two. In `use "my rules"`, name.text is what the quotes hold. */
    DECLARE_SCALE,   /* rows: ROW_VALUE */
    DECLARE_DIE,     /* rows: ROW_FACE */
    DECLARE_GAME,    /* rows: ROW_FIELD and ROW_REQUIRE */
    DECLARE_OPTION,  /* rows: ROW_FIELD. It has no name of its own. */
    DECLARE_UNIT,    /* with; rows: ROW_FIELD and ROW_REQUIRE */
    DECLARE_TABLE,   /* rows: ROW_CELLS */
    DECLARE_CHART,   /* on; rows: ROW_CELLS */
    DECLARE_MODIFIERS, /* rows: ROW_MODIFIER and ROW_FIRST_OF */
    DECLARE_CHECK,     /* body; `= value` arrives as one AST_RETURN */
    DECLARE_CHOICE,    /* [among among.value [where among.filter]] [usually usually] */
    DECLARE_EVENT,     /* body, which may be left out */
    DECLARE_TRIGGERS,  /* name is the check; rows: ROW_WHEN, ROW_ON_EVENT and ROW_ON_SUBORDINATE */
    DECLARE_BEFORE,    /* body */
    DECLARE_AFTER,     /* body */
    DECLARE_RESULT,    /* values [of of_check]; body. `result a, b` has two values, and name is the first. */
    DECLARE_EXAMPLE,   /* label; body */
    DECLARE_SCENARIO,  /* body */
    DECLARE_AMEND,     /* name [for owner] [with with]; rows of any kind, since only the name says what is amended */
} declaration_kind;

/* A header is: name, `for`, parameters, `on`, `across`, `ref`. A label may follow the name. */
struct ast_declaration {
    declaration_kind kind;
    bool replaces, is_private;
    span where;
    ast_name name, owner, across, of_check;
    ast_label label, ref;
    ast_names with;
    ast_names values; /* Of a result. `yes`, `no`, numbers and 'text' (so quoted) arrive as names here. */
    ast_fields parameters;
    ast_expr *on, *usually;
    ast_argument among; /* Its value is an AST_RANGE, an AST_IN (`t in Troop`) or anything else, such as a scale. */
    ast_rows rows;
    ast_statements body;
    ast_declaration *next_heading; /* `after a, b { }` arrives as two, which share their rows or their body. */
};

typedef struct {
    const source_file *source;
    LIST(ast_declaration *) declarations;
} ast_file;

#endif
