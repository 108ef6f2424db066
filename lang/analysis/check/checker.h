/* Resolving and typing the code of one rule. No function here gives NULL for an expression. */
#ifndef MUSTER_ANALYSIS_CHECK_CHECKER_H
#define MUSTER_ANALYSIS_CHECK_CHECKER_H

#include "lang/analysis/analysis.h"

typedef struct {
    name_uses *uses;
    size_t hidden; /* Its `local` before this. */
    bool hidden_is_fixed;
} binding;

/* What one `let` made: its local in this round, and its type when the last round ended. */
typedef struct {
    size_t local;
    model_type type;
} variable;

/* Values that are worked out once, in order, before what uses them. */
typedef struct {
    size_t local;
    model_expr *value;
} held_value;

typedef LIST(held_value) prelude;

/* A parameter that a lone expression has left out of a check. */
typedef struct {
    int32_t id;
    const model_local *parameter;
    bool disputed; /* Another check has one of that name, with another type or default. */
    size_t local;
} wanted_input;

struct checker {
    analysis *an;
    rule_work *work;
    model_rule *rule;
    LIST(binding) scope;
    LIST(variable) lets;
    size_t lets_seen;
    size_t supposing; /* How many of chance, mean and variance it is inside. */
    LIST(wanted_input) inputs;
    bool widened;                 /* A variable's type grew after it was read, so the rule must be checked again. */
    const ast_expr *column;       /* The member whose left side is being checked: it may name a table's column. */
    const ast_expr *answered;     /* That member, if it did. */
    const slot_list *cells_above; /* The earlier answers of the column whose cell is being checked. */
    LIST(expr_work *) undecided;
    LIST(int32_t) unknown; /* Names that it has reported. */
    bool lacks_unit;       /* It has said that the rule needs a `for`. */
    rule_list awaited;     /* Rules whose results are needed, and which have not been looked at. */
    bool tentative;        /* It used a result that may yet grow. */
};

static inline expr_work *work_of_expr(const model_expr *expr) {
    return (expr_work *)expr;
}

static inline bool is_unknown(const model_expr *expr) {
    return expr->type.tag == TYPE_UNKNOWN;
}

static inline bool is_constant_expr(const model_expr *expr) {
    return expr->tag == EXPR_CONSTANT && !is_unknown(expr);
}

/* nodes.c. A node with constant operands is worked out. One with an unknown operand is itself unknown, except while
 * `guessing`: so `total is lost + sum(s in subordinates: s.total)` is found to be a number. */
model_expr *new_expr(analysis *an, expr_tag tag, model_type type, span where, size_t count);
model_expr *unknown_expr(analysis *an, span where);
model_expr *constant_expr(analysis *an, model_type type, word value, span where);
model_expr *node_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *const *operands,
                      size_t count);
model_expr *worked_out(analysis *an, value_status result, model_type type, word value, span where);
model_expr *unary_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *a);
model_expr *binary_expr(analysis *an, expr_tag tag, model_type type, span where, model_expr *a, model_expr *b);
model_expr *balanced_expr(analysis *an, expr_tag tag, model_expr **items, size_t count);
model_expr *text_expr(analysis *an, const char *text, span where);
model_expr *local_expr(checker *c, size_t local, span where);
model_expr *loop_expr(analysis *an, expr_tag tag, model_type type, span where, model_loop loop, model_expr *body);
bool is_inert(const model_expr *value); /* It can be worked out at any moment, and any number of times. */
model_expr *hold(analysis *an, prelude *first, model_expr *value, const char *name); /* Gives an inert stand-in. */
model_expr *after_prelude(analysis *an, const prelude *first, model_expr *body);

/* parts.c */
model_type parts_type(analysis *an, const ast_name *names, const model_type *types, size_t count);
const model_shape *join_shapes(analysis *an, const model_shape *a, const model_shape *b); /* In a's order; or NULL. */
model_expr *parts_expr(analysis *an, model_type type, span where, model_expr *const *parts);
model_expr *reshape(analysis *an, model_expr *expr, model_type type); /* NULL if it has other parts. */
model_expr *check_parts(checker *c, const ast_expr *ast);
model_expr *check_part(analysis *an, model_expr *whole, ast_name name, span where);
model_expr *add_parts(analysis *an, expr_tag tag, span where, model_expr *left, model_expr *right);
const char *sample_parts(analysis *an, const model_shape *shape); /* "(hits: 0, pins: 0)" */
bool parts_add_up(analysis *an, model_type type, span where);     /* These two say why not. */
bool parts_have_order(analysis *an, const model_shape *shape, span where);

/* piles.c */
model_type pile_type(analysis *an, const model_die *die, span where);
word full_pile(analysis *an, const model_die *die);
bool is_pile_in_scope(checker *c, ast_name name);
model_expr *as_roll(analysis *an, model_expr *expr); /* A pile becomes a roll, and all else is left. */
model_expr *as_cards(analysis *an, model_expr *expr, const model_die *die); /* A roll of the die's faces; or NULL. */
model_expr *move_cards(analysis *an, expr_tag tag, span where, model_expr *pile, model_expr *moved); /* + or - */
model_expr *check_dealing(checker *c, bool leave, const ast_expr *written, model_expr *pile, model_expr *count,
                          span where);

/* choices.c */
void check_choice(checker *c);

/* fixed.c */
/* Adds to `block` what encloses a statement that has `with dice` or `with choices`. Gives the block for the statement.
 */
model_block *check_fixed(checker *c, const ast_statement *ast, model_block *block);

/* mismatches.c */
void report_wrong_type(analysis *an, const model_expr *expr, model_type type, const char *subject);
void report_not_a_quantity(analysis *an, const model_expr *expr);
void report_unlike(analysis *an, const model_expr *expr, model_type so_far, const model_expr *first, const char *whole);
void advise_simple_value(analysis *an, const model_expr *expr); /* How to get one from parts, a pile or a unit. */

/* convert.c */
bool is_quantity(model_type type); /* A number, a fraction or a roll of numbers. */
bool join_types(analysis *an, model_type a, model_type b, model_type *out);
bool expect_scale(analysis *an, model_expr *expr, const model_scale *scale); /* Reads a bare name as its value. */
model_expr *convert(analysis *an, model_expr *expr, model_type type);        /* NULL if it is not of that type. */
model_expr *need(analysis *an, model_expr *expr, model_type type, const char *role, ...) PRINTF_LIKE(4, 5);
model_expr *as_outcome(analysis *an, model_expr *expr);
model_expr *as_text(analysis *an, model_expr *expr);
model_expr *as_quantity(analysis *an, model_expr *expr); /* A number or a fraction. */
model_expr *as_unit(analysis *an, model_expr *expr);
model_expr *as_condition(analysis *an, model_expr *expr);
/* The type that all of them fit, starting from `so_far`. `whole` says what they are, for a message. With `is_final`,
 * nothing later will say which scale a name is of. */
model_type common_type(analysis *an, model_expr **const *slots, size_t count, model_type so_far, const char *whole,
                       bool is_final);
model_expr *decided(analysis *an,
                    model_expr *expr); /* Likewise, a value of several scales is taken from the file's own. */
void convert_slots(analysis *an, model_expr **const *slots, size_t count, model_type type);
model_type make_alike(analysis *an, model_expr **items, size_t count, const char *whole); /* Rolls become outcomes. */

/* expressions.c */
model_expr *check_expr(checker *c, const ast_expr *ast);
model_expr *check_as(checker *c, const ast_expr *ast, model_type type, const char *role);
model_expr *arithmetic_expr(analysis *an, expr_tag tag, span where, model_expr *left, model_expr *right);
bool is_literal(analysis *an, const ast_expr *ast, model_type type);
model_expr *check_literal(analysis *an, const ast_expr *ast, model_type type,
                          const char *role); /* type may be unknown */
bool is_ordered(analysis *an, model_type type, span where);

/* conditions.c */
const model_kind *kind_meant(checker *c, const ast_expr *ast); /* After `is`; or NULL. */
model_expr *check_chain(checker *c, const ast_expr *ast);
model_expr *check_comparison(checker *c, const ast_expr *ast);
model_expr *check_within(checker *c, const ast_expr *ast);
model_expr *check_because(checker *c, const ast_expr *ast);

/* references.c. `arguments` is NULL without parentheses. */
model_expr *check_reference(checker *c, const ast_expr *ast, const ast_arguments *arguments, span where);
model_expr *without_arguments(checker *c, model_expr *expr, ast_name name, const ast_arguments *arguments);
model_expr *check_action(checker *c, const ast_expr *ast, int wanted); /* The call after `do` or `take`. */
model_expr *subordinates_named(checker *c, const ast_expr *ast); /* An EXPR_FIELD, or NULL if it is something else. */
bool is_bound(checker *c, ast_name name); /* To a local, a field or a rule that gives an answer. */

/* unknown.c */
void report_unknown_name(checker *c, ast_name name);
void report_unknown_rule(checker *c, ast_name name);  /* Before parentheses. */
void report_unknown_place(checker *c, ast_name name); /* On the left of = */
void report_unknown_member(checker *c, const model_kind *kind, ast_name name);
void report_out_of_reach(checker *c, const model_kind *kind, ast_name name, const model_kind *owner);
void report_undecided(checker *c);

/* calls.c */
model_expr *check_call(checker *c, const model_rule *rule, model_expr *unit, const ast_arguments *arguments,
                       span where);
model_expr *check_creation(checker *c, const model_kind *kind, const ast_arguments *arguments, span where);
model_expr *call_rule(checker *c, const model_rule *rule, model_expr *unit, const ast_arguments *arguments, span where);
model_expr *check_stored(analysis *an, model_expr *value, model_type type, const char *name);
void take_inputs(checker *c); /* Makes the parameters of a lone expression, before a round of checking. */
bool can_call_bare(const checker *c, const model_rule *rule);
bool sets_the_scene(const checker *c); /* It is an example, a scenario or a lone expression. */

/* builtins.c */
bool is_builtin_call(checker *c, ast_name name, const ast_arguments *arguments, bool has_rule);
model_expr *check_builtin(checker *c, ast_name name, const ast_arguments *arguments, span where);
void offer_builtins(suggestion *guess);

/* dice.c */
void check_dice_count(analysis *an, const model_expr *count, span where);
model_expr *check_dice(checker *c, const ast_expr *ast);
model_expr *check_roll_member(checker *c, model_expr *roll, ast_name name, const ast_arguments *arguments, span where);
model_expr *throw_die(checker *c, expr_tag tag, const model_die *die, model_expr *count, span where);

/* loops.c. The loop's name stays in scope until the caller leaves it. */
model_loop *open_loop(checker *c, ast_name name, const ast_expr *source, const ast_expr *filter);
model_expr *check_gathering(checker *c, expr_tag tag, const ast_argument *argument, span where);

/* places.c */
size_t hidden_local(analysis *an, const char *name, model_type type, span where); /* One that no code can name. */
bool is_worked_for(const model_expr *expr); /* Working it out could throw, ask or make something. */
void forget_locals(checker *c);             /* Before each round of checking. */
void check_let(checker *c, const ast_statement *ast, model_statement *out);
void check_assignment(checker *c, const ast_statement *ast, prelude *first, model_statement *out);
/* Gives the place that `expr` reads, or NULL. What says which unit or which field is meant moves into `first`. */
model_expr *settle_place(analysis *an, prelude *first, model_expr *expr);
bool may_change_local(checker *c, const ast_expr *written, size_t local); /* These two say why not. */
bool may_change_field(checker *c, const model_expr *place);
size_t declare_local(checker *c, ast_name name, model_type type);
void bind_local(checker *c, int32_t id, size_t local, bool fixed);
void leave_scope(checker *c, size_t depth);

/* statements.c */
bool allow(checker *c, bool allowed, span where, const char *what, const char *advice);
bool allow_change(checker *c, span where, const char *what);
void check_body(checker *c, const ast_statements *body);
void check_formula(checker *c);

/* rows.c */
void check_table(checker *c);
void check_modifiers(checker *c);
model_type whole_row_type(checker *c, const model_rule *table); /* TYPE_NOTHING if a column cannot be a part. */
void finish_whole_rows(checker *c);

/* percentages.c */
void check_percentages(analysis *an, size_t first); /* In the rules from that one on. */

/* infer.c */
model_type result_of(checker *c, const model_rule *rule);

#endif
