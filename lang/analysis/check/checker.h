/* Resolving and typing the code of one rule. No function here gives NULL for an expression. */
#ifndef MUSTER_ANALYSIS_CHECK_CHECKER_H
#define MUSTER_ANALYSIS_CHECK_CHECKER_H

#include "lang/analysis/analysis.h"

typedef struct {
    name_meanings *meanings;
    size_t hidden; /* Its `local` before this. */
    bool hidden_is_fixed;
} binding;

/* What one `let` made: its local in this round, and its type when the last round ended. */
typedef struct {
    size_t local;
    model_type type;
} variable;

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
    model_expr *implied_self; /* Shared by every name of the unit's that stands alone. */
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

/* What the name at this place in `scope` now stands for, or NULL. */
static inline const model_local *variable_in_scope(const checker *c, size_t place) {
    size_t local = work_of_name(c->scope.items[place].meanings)->local;
    return local && local <= c->rule->locals.count ? &c->rule->locals.items[local - 1] : NULL;
}

static inline bool is_unknown(const model_expr *expr) {
    return expr->type.tag == TYPE_UNKNOWN;
}

static inline bool is_constant_expr(const model_expr *expr) {
    return expr->tag == EXPR_CONSTANT && !is_unknown(expr);
}

model_type result_of(checker *c, const model_rule *rule); /* In infer.c. It may not be known yet. */

#endif
