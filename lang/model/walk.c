/* Visiting every expression. The trees are no deeper than a few times MOST_NESTING. */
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
