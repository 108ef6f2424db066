/* The code in a table's cells and in a list of modifiers. A table's keys are read later, by coverage. */
#include "lang/analysis/check/bodies.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/typing/parts.h"
#include "lang/analysis/wording.h"

static model_expr *as_key(analysis *an, model_expr *value) {
    value = as_outcome(an, value);
    if (value->type.tag == TYPE_UNIT) {
        problem_error(an->found, value->where, "a unit cannot be the key of a row");
        problem_advice(an->found, "look the row up by one of its fields, or write \"for %s\" in the first line.",
                       value->type.kind->name);
        return unknown_expr(an, value->where);
    }
    if (!type_is_simple(value->type) && !is_unknown(value)) {
        problem_error(an->found, value->where, "%s cannot be the key of a row", type_words(an, value->type));
        advise_simple_value(an, value);
        return unknown_expr(an, value->where);
    }
    return value;
}

static void check_axes(checker *c) {
    const ast_declaration *ast = c->work->declaration->ast;
    model_table *table = c->rule->table;
    if (ast->on) {
        table->keys.items[0].value = as_key(c->an, check_expr(c, ast->on));
    }
    for (size_t i = 0, key = 0; !ast->on && key < table->keys.count; i++) {
        if (!ast->across.text || c->work->parameter_names[i] != ast->across.id) {
            table->keys.items[key++].value = as_key(c->an, local_expr(c, i, c->rule->locals.items[i].where));
        }
    }
    ast_expr *across = ast->across.text ? ARENA_NEW(c->an->memory, ast_expr) : NULL;
    if (across) {
        *across = (ast_expr){.kind = AST_NAME, .where = ast->across.where, .name = ast->across};
        table->across.value = as_key(c->an, check_expr(c, across));
    }
}

typedef struct {
    model_expr *found;
    size_t count;
    bool takes_checks; /* A check that gives a number stands for its dice. */
} dice_search;

static bool seek_dice(void *user, const model_expr *expr) {
    dice_search *search = user;
    if (expr_is(expr->tag, TRAIT_ONE_NUMBER) ||
        (search->takes_checks && expr->tag == EXPR_CALL && expr->rule->tag == RULE_CHECK)) {
        search->found = (model_expr *)expr;
        search->count++;
    }
    return expr->tag == EXPR_TO_FRACTION || expr_is(expr->tag, TRAIT_CALCULATES);
}

/* Has the chart's key note what its dice showed. */
static void keep_natural(checker *c) {
    analysis *an = c->an;
    model_table *table = c->rule->table;
    dice_search search = {0};
    expr_walk(table->keys.items[0].value, seek_dice, &search);
    if (!search.count) {
        search.takes_checks = true;
        expr_walk(table->keys.items[0].value, seek_dice, &search);
    }
    if (search.count == 1) {
        model_expr *dice = search.found;
        model_expr *kept = unary_expr(an, EXPR_KEEP, dice->type, dice->where, dice);
        table->natural_local = kept->local = hidden_local(an, "natural", dice->type, dice->where);
        if (kept->count) {
            model_expr swapped = *dice;
            kept->operands[0] = kept;
            *dice = *kept;
            *kept = swapped;
        }
    } else if (!is_unknown(table->keys.items[0].value)) {
        problem_error(an->found, c->work->naturals.items[0]->cells.items[0]->where,
                      "a \"natural\" row looks at one throw, but %s has %s", table->keys.items[0].name,
                      search.count ? "several" : "none of its own");
        problem_advice(an->found, "%s",
                       search.count
                           ? "join them, as in together(d6, d8), or write a check that keeps the throw with \"let\"."
                           : "put the dice after \"on\", as in on 2d6 + bonus.");
    }
}

static model_expr *check_cell(checker *c, const ast_expr *cell) {
    if (cell->kind == AST_SUBTRACT && !cell->bracketed && cell->left->kind == AST_NUMBER &&
        cell->right->kind == AST_NUMBER) {
        const char *text = excerpt(c->an, cell->where);
        problem_error(c->an->found, cell->where, "%s looks like a range, but this cell is an answer", text);
        problem_advice(c->an->found, "write dice such as d3 + 1, or \"%s\" for text, or (%s) to subtract.", text, text);
        return unknown_expr(c->an, cell->where);
    }
    return check_expr(c, cell);
}

static model_row check_row(checker *c, const ast_row *ast) {
    const model_table *table = c->rule->table;
    model_row row = {.where = ast->where, .ref = ast->ref.text};
    row.amended = c->rule->amended || is_amendment(c->rule, ast->where);
    row.cells = arena_array(c->an->memory, table->cell_count, sizeof *row.cells);
    for (size_t i = 0; row.cells && i < table->cell_count; i++) {
        size_t at = table->keys.count + i < ast->cells.count ? table->keys.count + i : ast->cells.count - 1;
        rule_work *answered = table->answers.count ? work_of(table->answers.items[i]) : c->work;
        c->cells_above = &answered->answers;
        row.cells[i] = check_cell(c, ast->cells.items[at]);
        c->cells_above = NULL;
        PUSH(c->an, &answered->answers, &row.cells[i]);
    }
    return row;
}

void check_table(checker *c) {
    model_table *table = c->rule->table;
    table->rows.count = table->naturals.count = 0;
    for (size_t i = 0; i < table->answers.count; i++) {
        work_of(table->answers.items[i])->answers.count = 0;
    }
    check_axes(c);
    if (c->work->naturals.count && !c->an->memory->failed) {
        keep_natural(c);
    }
    for (size_t i = 0; i < c->work->naturals.count; i++) {
        model_row row = check_row(c, c->work->naturals.items[i]);
        PUSH(c->an, &table->naturals, row);
    }
    for (size_t i = 0; i < c->work->rows.count; i++) {
        model_row row = check_row(c, c->work->rows.items[i]);
        PUSH(c->an, &table->rows, row);
    }
}

model_type whole_row_type(checker *c, const model_rule *rule) {
    const model_table *table = rule->table;
    ast_name names[MOST_VALUE_PARTS];
    model_type types[MOST_VALUE_PARTS];
    for (size_t i = 0; i < table->answers.count; i++) {
        model_type type = type_as_outcome(result_of(c, table->answers.items[i]));
        if (i == MOST_VALUE_PARTS || (type.tag != TYPE_UNKNOWN && !type_is_simple(type))) {
            return plain_type(TYPE_NOTHING);
        }
        names[i] = work_of(rule)->heading->cells.items[table->keys.count + i]->name;
        types[i] = type;
    }
    return parts_type(c->an, names, types, table->answers.count);
}

void finish_whole_rows(checker *c) {
    model_table *table = c->rule->table;
    c->rule->result = whole_row_type(c, c->rule);
    for (size_t i = 0; c->rule->result.shape && i < table->rows.count + table->naturals.count; i++) {
        model_row *row = i < table->rows.count ? &table->rows.items[i] : &table->naturals.items[i - table->rows.count];
        model_expr *parts[MOST_VALUE_PARTS];
        for (size_t cell = 0; cell < table->cell_count; cell++) {
            parts[cell] = as_outcome(c->an, row->cells[cell]);
        }
        row->whole = parts_expr(c->an, c->rule->result, row->where, parts, table->cell_count);
    }
    for (size_t i = 0; i < table->answers.count; i++) {
        table->answers.items[i]->locals = c->rule->locals;
    }
}

static void check_amount(checker *c, const ast_expr *ast, model_expr **slot) {
    *slot = as_quantity(c->an, check_expr(c, ast));
    PUSH(c->an, &c->work->answers, slot);
}

static modifier_list check_modifier_rows(checker *c, const listed_rows *rows) {
    modifier_list list = {0};
    if (!rows->count || !ARENA_RESERVE(c->an->memory, &list, rows->count)) {
        return list;
    }
    for (; list.count < rows->count; list.count++) {
        const listed_row *listed = &rows->items[list.count];
        const ast_row *ast = listed->row;
        model_modifier *row = &list.items[list.count];
        *row = (model_modifier){ast->label.text, ast->ref.text, ast->where,
                                .amended = listed->amended || c->rule->amended};
        row->first_of = check_modifier_rows(c, &listed->inner);
        row->condition = ast->condition ? as_condition(c->an, check_expr(c, ast->condition)) : NULL;
        if (ast->kind == ROW_MODIFIER) {
            check_amount(c, ast->amount, &row->amount);
        }
        if (ast->per) {
            check_amount(c, ast->per, &row->per);
        }
    }
    return list;
}

void check_modifiers(checker *c) {
    c->rule->modifiers = check_modifier_rows(c, &c->work->modifiers);
}
