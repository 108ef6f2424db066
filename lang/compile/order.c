/* Finds the rolls whose order can change an answer. Exact odds merge throws that differ only in their order, which for
 * 10d6 leaves 3,003 of 60 million, so a roll keeps its order only where it must.
 *
 * This is a backward data-flow analysis. It starts from each loop that depends on order, and marks whatever its dice
 * can come from, through variables, parameters and answers, until nothing new is marked. A rule that gives a roll is
 * compiled twice if need be, so that one caller who wants order does not slow the others. */
#include "lang/compile/dice.h"
#include "lang/compile/locals.h"
#include "lang/compile/loops.h"

typedef struct {
    uintptr_t thing; /* An expression; or a rule's local; or a family, for its parameters. */
    uintptr_t parameter, in_order;
} order_key;

typedef struct {
    compiler *c;
    const model_rule *rule;
    const model_family *family; /* Whose parameters these are: a block or a trigger shares its subject's. */
    bool in_order;              /* The rule's answer is wanted in order. */
} marking;

static bool is_marked(const compiler *c, order_key key) {
    return intern_find(&c->ordered, &key, sizeof key) != NOT_INTERNED;
}

static bool is_roll_marked(const compiler *c, const model_expr *roll, bool in_order) {
    return is_marked(c, (order_key){(uintptr_t)roll, 0, in_order});
}

bool keeps_order(const compiler *c, const model_expr *roll) {
    return is_roll_marked(c, roll, c->compiling.variant);
}

static order_key local_key(const marking *m, size_t local) {
    if (local < m->rule->parameter_count && m->family) {
        return (order_key){(uintptr_t)m->family, local + 1, m->in_order};
    }
    return (order_key){(uintptr_t)&m->rule->locals.items[local], 0, m->in_order};
}

static void add_mark(const marking *m, order_key key) {
    m->c->failed |= intern(&m->c->ordered, &key, sizeof key, NULL) == NOT_INTERNED;
}

static void mark_roll(const marking *m, const model_expr *roll) {
    add_mark(m, (order_key){(uintptr_t)roll, 0, m->in_order});
    if (roll->type.tag != TYPE_ROLL || tag_throws(roll->tag) || roll->tag == EXPR_CALL || roll->tag == EXPR_ROLL_OF) {
        return;
    }
    if (roll->tag == EXPR_LOCAL) {
        add_mark(m, local_key(m, roll->local));
    } else if (roll->tag == EXPR_THOSE) {
        mark_roll(m, roll->loop->from);
    }
    for (size_t i = roll->tag == EXPR_LET; i < (roll->tag == EXPR_WITHOUT ? 1 : roll->count); i++) {
        mark_roll(m, roll->operands[i]);
    }
}

static bool is_over_dice(const model_loop *loop) {
    return loop && (loop->over == OVER_ROLL || loop->over == OVER_PILE);
}

static bool start_from_expr(void *user, const model_expr *expr) {
    if (tag_loops(expr->tag) && is_over_dice(expr->loop) && (picks_one(expr->tag) || loop_has_effects(expr))) {
        mark_roll(user, expr->loop->from);
    }
    return true;
}

static void start_from_statement(void *user, const model_statement *statement) {
    const marking *m = user;
    if (is_over_dice(statement->loop) &&
        (statement->tag == STATEMENT_CHOOSE ? !statement->value : !commutes(m->rule, statement))) {
        mark_roll(m, statement->loop->from);
    }
}

static void start(marking *m) {
    rule_walk(m->rule, start_from_expr, m);
    statements_walk(&m->rule->body, start_from_statement, m);
}

static bool spread_in_expr(void *user, const model_expr *expr) {
    const marking *m = user;
    if ((expr->tag == EXPR_LET || expr->tag == EXPR_KEEP) && is_marked(m->c, local_key(m, expr->local))) {
        mark_roll(m, expr->operands[0]);
    }
    for (size_t i = 0; expr->tag == EXPR_CALL && i < expr->count; i++) {
        bool in_order = is_roll_marked(m->c, expr, m->in_order);
        if (is_marked(m->c, (order_key){(uintptr_t)expr->rule->family, i + 1, in_order})) {
            mark_roll(m, expr->operands[i]);
        }
    }
    return true;
}

static void spread_in_statement(void *user, const model_statement *statement) {
    const marking *m = user;
    if (statement->tag == STATEMENT_SET_LOCAL ? is_marked(m->c, local_key(m, statement->local))
                                              : statement->tag == STATEMENT_RETURN && m->in_order) {
        mark_roll(m, statement->value);
    }
}

static void mark_cells(const marking *m, const model_row *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t cell = 0; cell < m->rule->table->cell_count; cell++) {
            mark_roll(m, rows[i].cells[cell]);
        }
    }
}

static void spread(marking *m) {
    const model_table *table = m->rule->table;
    rule_walk(m->rule, spread_in_expr, m);
    statements_walk(&m->rule->body, spread_in_statement, m);
    if (table && m->in_order) {
        mark_cells(m, table->rows.items, table->rows.count);
        mark_cells(m, table->naturals.items, table->naturals.count);
    }
}

static void each_rule(compiler *c, void (*visit)(marking *)) {
    for (size_t i = 0; i < c->rules->rules.count; i++) {
        const model_rule *rule = c->rules->rules.items[i];
        marking m = {c, rule, rule->subject ? rule->subject->family : rule->family, false};
        visit(&m);
        m.in_order = rule->result.tag == TYPE_ROLL;
        if (m.in_order) {
            visit(&m);
        }
    }
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        const model_trigger *trigger = c->rules->triggers.items[i];
        if (trigger->condition && trigger->tag == TRIGGER_ON_EVENT) {
            visit(&(marking){c, trigger->condition, trigger->event->family, false});
        }
    }
}

void find_ordered_rolls(compiler *c) {
    each_rule(c, start);
    for (size_t marked = 0; marked < intern_count(&c->ordered) && !c->failed;) {
        marked = intern_count(&c->ordered);
        each_rule(c, spread);
    }
}
