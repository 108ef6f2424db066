/* Loops that are reductions: each pass only adds to a total, raises a highest, or the like.
 *
 * The passes of such a loop commute, so the order of its dice cannot matter. With one total it is compiled as a sum,
 * so that exact odds can take a power: `for i in 1..100 { hits += wound }` is `hits += sum(i in 1..100: wound)`. */
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/locals.h"
#include "lang/compile/loops.h"
#include "lang/compile/statements.h"

enum { MOST_ASSIGNED = 32 };

/* A local that the loop assigns. */
typedef struct {
    size_t local;
    const model_expr *first; /* The first value that it is given. */
    size_t writes, writes_in_rule, reads;
    bool mixed;    /* They are not all reductions of one sort. */
    int32_t place; /* Outside the loop. */
} assigned;

typedef struct {
    const model_rule *rule;
    assigned locals[MOST_ASSIGNED];
    size_t count;
    const model_expr *returned; /* The one constant that it may return. */
    bool says, fits;
} reduction;

static assigned *find_assigned(reduction *loop, size_t local) {
    for (size_t i = 0; i < loop->count; i++) {
        if (loop->locals[i].local == local) {
            return &loop->locals[i];
        }
    }
    return NULL;
}

static bool is_local(const model_expr *expr, size_t local) {
    return expr->tag == EXPR_LOCAL && expr->local == local;
}

static bool is_same_constant(const model_expr *a, const model_expr *b) {
    return a && a->tag == EXPR_CONSTANT && b->tag == EXPR_CONSTANT && a->value == b->value;
}

static expr_tag sort_of(const model_expr *value) {
    return value->tag == EXPR_SUBTRACT ? EXPR_ADD : value->tag;
}

/* Whether it is `local + ...`, `max(local, ...)`, `min(local, ...)` or a constant, like the first. */
static bool reduces(const assigned *total, const model_expr *value) {
    expr_tag sort = sort_of(total->first);
    if (sort != EXPR_ADD && sort != EXPR_MIN && sort != EXPR_MAX) {
        return is_same_constant(total->first, value);
    }
    while (sort_of(value) == sort) {
        value = value->operands[value->tag != EXPR_SUBTRACT && is_local(value->operands[1], total->local)];
    }
    return is_local(value, total->local);
}

static void see_statement(void *user, const model_statement *statement) {
    reduction *loop = user;
    statement_tag tag = statement->tag;
    if (tag == STATEMENT_SET_LOCAL) {
        assigned *total = find_assigned(loop, statement->local);
        if (!total && loop->count < MOST_ASSIGNED) {
            total = &loop->locals[loop->count++];
            *total = (assigned){.local = statement->local, .first = statement->value};
        }
        loop->fits &= total != NULL;
        if (total) {
            total->writes++;
            total->mixed |= !reduces(total, statement->value);
        }
    } else if (tag == STATEMENT_RETURN) {
        loop->returned = loop->returned ? loop->returned : statement->value;
        loop->fits &= !loop->rule->changes && is_same_constant(statement->value, loop->returned);
    } else {
        loop->says |= tag == STATEMENT_SAY;
        loop->fits &= tag == STATEMENT_IF || tag == STATEMENT_FOR || tag == STATEMENT_WHILE || tag == STATEMENT_SAY;
    }
}

static void count_write(void *user, const model_statement *statement) {
    assigned *total = statement->tag == STATEMENT_SET_LOCAL ? find_assigned(user, statement->local) : NULL;
    if (total) {
        total->writes_in_rule++;
    }
}

static bool see_expr(void *user, const model_expr *expr) {
    reduction *loop = user;
    assigned *total = expr->tag == EXPR_LOCAL ? find_assigned(loop, expr->local) : NULL;
    if (total) {
        total->reads++;
    }
    loop->fits &= !is_effect(expr);
    return true;
}

/* Any other local that the loop assigns is declared inside it. */
static bool outlives(const reduction *loop, const assigned *each) {
    return each->local < loop->rule->parameter_count || each->writes < each->writes_in_rule;
}

static bool is_reduction(reduction *loop, const model_rule *rule, const model_statement *statement) {
    *loop = (reduction){.rule = rule, .fits = true};
    statements_walk(&statement->body, see_statement, loop);
    if (loop->fits) {
        statements_walk(&rule->body, count_write, loop);
        rule_walk(&(model_rule){.body = statement->body}, see_expr, loop);
        expr_walk(statement->loop->filter, see_expr, loop);
    }
    for (size_t i = 0; i < loop->count; i++) {
        const assigned *each = &loop->locals[i];
        bool ranged = each->local < rule->parameter_count && rule->locals.items[each->local].type.ranged;
        size_t own_reads = each->first->tag == EXPR_CONSTANT ? 0 : each->writes;
        loop->fits &= !outlives(loop, each) || (!each->mixed && !ranged && each->reads == own_reads);
    }
    return loop->fits;
}

bool commutes(const model_rule *rule, const model_statement *statement) {
    reduction loop;
    return is_reduction(&loop, rule, statement);
}

/* The loop's only total, if it has just one and does nothing else. */
static const assigned *sole_total(const reduction *loop) {
    const assigned *total = NULL;
    for (size_t i = 0; i < loop->count; i++) {
        if (outlives(loop, &loop->locals[i])) {
            if (total) {
                return NULL;
            }
            total = &loop->locals[i];
        }
    }
    bool adds = total && sort_of(total->first) == EXPR_ADD && !has_fractions(total->first->type);
    return adds && !loop->says && !loop->returned ? total : NULL;
}

/* The total starts from 0 in each pass, which gives what the pass added. */
static int32_t compile_pass(compiler *c, reduction *loop, size_t total, const model_statement *statement) {
    for (size_t i = 0; i < loop->count; i++) {
        loop->locals[i].place = c->locals.items[loop->locals[i].local].place;
        c->locals.items[loop->locals[i].local].place = NO_PLACE;
    }
    closure body = {0};
    closure_capture(c, &body, statement->loop->filter);
    closure_capture_block(c, &body, &statement->body);
    open_closure(c, &body, 1);
    c->locals.items[statement->loop->local].place = 0;
    for (size_t i = 0; i < loop->count; i++) {
        c->locals.items[loop->locals[i].local].place = new_register(c);
    }
    int32_t added = c->locals.items[total].place;
    emit_move(c, added, ZERO);
    label end = new_label(c);
    if (statement->loop->filter) {
        emit_branch(c, statement->loop->filter, false, end, end);
    }
    compile_block(c, &statement->body);
    place_label(c, end);
    emit_return(c, added);
    close_closure(c, &body, "each");
    c->locals.items[statement->loop->local].place = NO_PLACE;
    for (size_t i = 0; i < loop->count; i++) {
        c->locals.items[loop->locals[i].local].place = loop->locals[i].place;
    }
    return body.function;
}

bool compile_as_sum(compiler *c, const model_statement *statement) {
    reduction loop;
    const assigned *total =
        !is_over_units(statement->loop) && is_reduction(&loop, c->now.rule, statement) ? sole_total(&loop) : NULL;
    if (total) {
        model_type type = total->first->type;
        size_t base = c->operands.count;
        opcode op = push_fold_source(c, statement->loop);
        int32_t pass = compile_pass(c, &loop, total->local, statement);
        int32_t sum = new_register(c);
        c->where = statement->where;
        emit_instruction(c, (instruction){op, sum, pass, pop_list(c, base), type.shape ? FOLD_PARTS : FOLD_SUM});
        emit_move(c, total->place, emit_arithmetic(c, EXPR_ADD, type, total->place, total->place, sum));
    }
    return total;
}
