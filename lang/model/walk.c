/* Visiting and searching expressions and statements. The trees are no deeper than a few times MOST_NESTING. */
#include "lang/model/model.h"

static void loop_walk(const model_loop *loop, expr_visitor *visit, void *user) {
    expr_walk(loop->from, visit, user);
    expr_walk(loop->to, visit, user);
    expr_walk(loop->filter, visit, user);
}

void expr_walk(const model_expr *expr, expr_visitor *visit, void *user) {
    if (!expr || !visit(user, expr)) {
        return;
    }
    expr_walk(expr->unit, visit, user);
    if (tag_loops(expr->tag)) {
        loop_walk(expr->loop, visit, user);
    }
    for (size_t i = 0; i < expr->count; i++) {
        expr_walk(expr->operands[i], visit, user);
    }
}

static void block_walk(const model_block *block, expr_visitor *visit, void *user) {
    for (size_t i = 0; i < block->count; i++) {
        statement_walk(block->items[i], visit, user);
    }
}

void statement_walk(const model_statement *statement, expr_visitor *visit, void *user) {
    if (statement->target) {
        expr_walk(place_at(statement->target, 0)->unit, visit, user);
        expr_walk(statement->target->tag == EXPR_PICK ? statement->target->operands[0] : NULL, visit, user);
    }
    expr_walk(statement->value, visit, user);
    expr_walk(statement->turns, visit, user);
    for (size_t answer = 0; answer < statement->answers.count; answer++) {
        expr_walk(statement->answers.items[answer], visit, user);
    }
    if (statement->loop) {
        loop_walk(statement->loop, visit, user);
    }
    block_walk(&statement->body, visit, user);
    block_walk(&statement->otherwise, visit, user);
}

static void modifiers_walk(const modifier_list *rows, expr_visitor *visit, void *user) {
    for (size_t i = 0; i < rows->count; i++) {
        expr_walk(rows->items[i].condition, visit, user);
        expr_walk(rows->items[i].per, visit, user);
        expr_walk(rows->items[i].amount, visit, user);
        modifiers_walk(&rows->items[i].first_of, visit, user);
    }
}

static void rows_walk(const model_rule *rule, const model_row *rows, size_t count, expr_visitor *visit, void *user) {
    bool all_cells = rule->table->across.value || rule->column == NO_COLUMN;
    for (size_t i = 0; i < count; i++) {
        for (size_t cell = 0; cell < rule->table->cell_count; cell++) {
            if (all_cells || cell == (size_t)rule->column) {
                expr_walk(rows[i].cells[cell], visit, user);
            }
        }
    }
}

void rule_walk(const model_rule *rule, expr_visitor *visit, void *user) {
    block_walk(&rule->body, visit, user);
    modifiers_walk(&rule->modifiers, visit, user);
    const model_table *table = rule->table;
    if (table) {
        for (size_t i = 0; i < table->keys.count; i++) {
            expr_walk(table->keys.items[i].value, visit, user);
        }
        expr_walk(table->across.value, visit, user);
        rows_walk(rule, table->naturals.items, table->naturals.count, visit, user);
        rows_walk(rule, table->rows.items, table->rows.count, visit, user);
    }
}

void statements_walk(const model_block *block, statement_visitor *visit, void *user) {
    for (size_t i = 0; i < block->count; i++) {
        visit(user, block->items[i]);
        statements_walk(&block->items[i]->body, visit, user);
        statements_walk(&block->items[i]->otherwise, visit, user);
    }
}

bool any_statement(const model_block *block, statement_test *test, const void *about) {
    for (size_t i = 0; i < block->count; i++) {
        const model_statement *each = block->items[i];
        if (test(about, each) || any_statement(&each->body, test, about) ||
            any_statement(&each->otherwise, test, about)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    expr_test *test;
    const void *about;
    const model_expr *found;
} expr_search;

static bool search_expr(void *user, const model_expr *expr) {
    expr_search *search = user;
    search->found = !search->found && search->test(search->about, expr) ? expr : search->found;
    return !search->found;
}

const model_expr *expr_find(const model_expr *expr, expr_test *test, const void *about) {
    expr_search search = {test, about, NULL};
    expr_walk(expr, search_expr, &search);
    return search.found;
}

const model_expr *rule_find(const model_rule *rule, expr_test *test, const void *about) {
    expr_search search = {test, about, NULL};
    rule_walk(rule, search_expr, &search);
    return search.found;
}

bool expr_reads_local(const void *local, const model_expr *expr) {
    return expr->tag == EXPR_LOCAL && expr->local == *(const size_t *)local;
}

static void mark_target(void *marks, const model_statement *statement) {
    for (size_t i = 0; statement->tag == STATEMENT_SET_FIELD && i < place_count(statement->target); i++) {
        ((bool *)marks)[place_at(statement->target, i)->field->index] = true;
    }
}

void mark_fields_set(const model_block *block, bool *marks) {
    statements_walk(block, mark_target, marks);
}
