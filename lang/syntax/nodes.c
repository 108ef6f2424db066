/* Makes expressions and statements, and keeps count of their depth. */
#include "lang/base/limits.h"
#include "lang/syntax/build.h"

static int deeper(int depth, const ast_expr *part) {
    return part && part->depth > depth ? part->depth : depth;
}

static uint16_t one_more_than(parser *p, int depth, span where) {
    if (depth >= MOST_NESTING) {
        report_too_deep(p, where);
        return MOST_NESTING;
    }
    return (uint16_t)(depth + 1);
}

static int deepest_part(const ast_expr *node) {
    int depth = deeper(deeper(0, node->left), node->right);
    if (node->kind == AST_IF) {
        depth = deeper(depth, node->condition);
    } else if (node->kind == AST_CALL || node->kind == AST_PARTS) {
        for (size_t i = 0; i < node->arguments.count; i++) {
            const ast_argument *argument = &node->arguments.items[i];
            depth = deeper(deeper(deeper(depth, argument->value), argument->filter), argument->body);
        }
    } else if (node->kind == AST_TEMPLATE || node->kind == AST_LIST) {
        for (size_t i = 0; i < node->items.count; i++) {
            depth = deeper(depth, node->items.items[i]);
        }
    }
    return depth;
}

ast_expr *build_expr(parser *p, const ast_expr *draft) {
    ast_expr *node = arena_copy(p->memory, draft, sizeof *draft);
    if (node) {
        node->depth = one_more_than(p, deepest_part(node), node->where);
    }
    return node;
}

ast_expr *finish_dice(parser *p, ast_expr *dice, span where) {
    const ast_dice *parts = dice->dice;
    dice->where = where;
    dice->depth = one_more_than(p, deeper(deeper(deeper(0, parts->count), parts->faces), parts->kept), where);
    return dice;
}

ast_expr *build_chain(parser *p, ast_expr *left, ast_expr *item, bool after_and) {
    ast_expr *chain = left;
    if (left->kind != AST_CHAIN || left->bracketed) {
        chain = build_expr(p, &(ast_expr){.kind = AST_CHAIN, .where = left->where});
        if (!chain || !ARENA_PUSH(p->memory, &chain->items, left)) {
            return NULL;
        }
        chain->depth = one_more_than(p, left->depth, left->where);
    }
    item->after_and = after_and;
    chain->where.end = item->where.end;
    chain->depth = one_more_than(p, deeper(chain->depth - 1, item), chain->where);
    return ARENA_PUSH(p->memory, &chain->items, item) ? chain : NULL;
}

static int deepest_statement(int depth, const ast_statements *block) {
    for (size_t i = 0; i < block->count; i++) {
        const ast_statement *inner = block->items[i];
        depth = inner && inner->depth > depth ? inner->depth : depth;
    }
    return depth;
}

static void check_named(parser *p, const ast_statement *statement) {
    const ast_expr *value = statement->value;
    if (value->kind == AST_NAME || value->kind == AST_MEMBER || value->kind == AST_CALL) {
        return;
    }
    bool raises = statement->kind == AST_DO;
    parse_error(p, value->where, "\"%s\" is followed by the name of %s, not by %.*s", raises ? "do" : "take",
                raises ? "an event" : "a check", QUOTED(value->where));
}

ast_statement *build_statement(parser *p, const ast_statement *draft) {
    ast_statement *node = arena_copy(p->memory, draft, sizeof *draft);
    if (!node) {
        return NULL;
    }
    if (node->kind == AST_DO || node->kind == AST_TAKE) {
        check_named(p, node);
    }
    int depth = deeper(deeper(deeper(deeper(0, node->target), node->value), node->filter), node->turns);
    depth = deepest_statement(deepest_statement(depth, &node->body), &node->otherwise);
    node->depth = one_more_than(p, depth, node->where);
    return node;
}

void set_list_once(parser *p, ast_exprs *slot, ast_exprs list, span word) {
    if (slot->count && parse_error(p, word, "this line already says \"with %.*s\"", QUOTED(word))) {
        problem_advice(p->found, "list them all after the first, with commas between.");
    }
    *slot = list;
}
