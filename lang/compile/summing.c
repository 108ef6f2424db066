/* A `for` loop that only adds to one total is a sum, and is compiled as one, so that exact odds can take its power. */
#include "lang/compile/compiler.h"

typedef struct {
    size_t local, writes;
    int32_t place; /* Outside the loop. */
} assigned;

typedef struct {
    compiler *c;
    LIST(assigned) locals;
    const assigned *total;
    size_t total_reads;
    bool fits;
} summing;

enum { MOST_ASSIGNED = 32 };

static void note_assignment(void *user, const model_statement *statement) {
    summing *loop = user;
    if (statement->tag != STATEMENT_SET_LOCAL) {
        loop->fits &=
            statement->tag == STATEMENT_IF || statement->tag == STATEMENT_FOR || statement->tag == STATEMENT_WHILE;
        return;
    }
    for (size_t i = 0; i < loop->locals.count; i++) {
        if (loop->locals.items[i].local == statement->local) {
            loop->locals.items[i].writes++;
            return;
        }
    }
    assigned first = {statement->local, 1, loop->c->locals.items[statement->local].place};
    loop->fits &= loop->locals.count < MOST_ASSIGNED && STACK(loop->c, &loop->locals, first);
}

/* Any other local that the loop assigns is declared inside it. */
static void find_total(summing *loop) {
    const model_rule *rule = loop->c->now.rule;
    for (size_t i = 0; i < loop->locals.count; i++) {
        const assigned *each = &loop->locals.items[i];
        if (each->local < rule->parameter_count || each->writes < loop->c->locals.items[each->local].writes) {
            model_type type = rule->locals.items[each->local].type;
            loop->fits &=
                !loop->total && type.tag == TYPE_NUMBER && !(type.ranged && each->local < rule->parameter_count);
            loop->total = each;
        }
    }
    loop->fits &= loop->total != NULL;
}

static bool is_total(const summing *loop, const model_expr *expr) {
    return expr->tag == EXPR_LOCAL && expr->local == loop->total->local;
}

static void check_addition(void *user, const model_statement *statement) {
    summing *loop = user;
    if (statement->tag == STATEMENT_SET_LOCAL && statement->local == loop->total->local) {
        const model_expr *first = statement->value;
        while (first->tag == EXPR_ADD || first->tag == EXPR_SUBTRACT) {
            first = first->operands[first->tag == EXPR_ADD && is_total(loop, first->operands[1])];
        }
        loop->fits &= is_total(loop, first);
    }
}

static bool count_read(void *user, const model_expr *expr) {
    summing *loop = user;
    loop->total_reads += is_total(loop, expr);
    return true;
}

static bool is_sum(summing *loop, const model_statement *statement) {
    loop->fits = statement->loop->over == OVER_ROLL || statement->loop->over == OVER_RANGE;
    statements_walk(&statement->body, note_assignment, loop);
    find_total(loop);
    if (loop->fits) {
        statements_walk(&statement->body, check_addition, loop);
        rule_walk(&(model_rule){.body = statement->body}, count_read, loop);
        if (statement->loop->filter) {
            expr_walk(statement->loop->filter, count_read, loop);
        }
    }
    closure trial = {0};
    capture(loop->c, &trial, statement->loop->filter);
    capture_block(loop->c, &trial, &statement->body);
    drop_closure(loop->c, &trial);
    return loop->fits && !trial.changes && loop->total_reads == loop->total->writes;
}

/* The total starts from 0 in each pass, which gives what the pass added. */
static int32_t compile_pass(summing *loop, const model_statement *statement) {
    compiler *c = loop->c;
    for (size_t i = 0; i < loop->locals.count; i++) {
        c->locals.items[loop->locals.items[i].local].place = NO_PLACE;
    }
    closure body = {0};
    capture(c, &body, statement->loop->filter);
    capture_block(c, &body, &statement->body);
    open_closure(c, &body, 1);
    c->locals.items[statement->loop->local].place = 0;
    for (size_t i = 0; i < loop->locals.count; i++) {
        c->locals.items[loop->locals.items[i].local].place = new_register(c);
    }
    int32_t added = c->locals.items[loop->total->local].place;
    move(c, added, ZERO);
    label end = new_label(c);
    if (statement->loop->filter) {
        branch(c, statement->loop->filter, false, end, end);
    }
    compile_block(c, &statement->body);
    place_label(c, end);
    return_value(c, added);
    close_closure(c, &body, "each");
    c->locals.items[statement->loop->local].place = NO_PLACE;
    for (size_t i = 0; i < loop->locals.count; i++) {
        c->locals.items[loop->locals.items[i].local].place = loop->locals.items[i].place;
    }
    return body.function;
}

bool compile_as_sum(compiler *c, const model_statement *statement) {
    summing loop = {.c = c};
    bool sums = is_sum(&loop, statement);
    if (sums) {
        size_t base = c->operands.count;
        opcode op = push_fold_source(c, statement->loop);
        int32_t pass = compile_pass(&loop, statement);
        int32_t sum = new_register(c);
        c->where = statement->where;
        emit_step(c, (instruction){.op = op, .a = sum, .b = pass, .c = pop_list(c, base), .d = FOLD_SUM});
        move(c, loop.total->place, operate(c, OP_ADD, loop.total->place, loop.total->place, sum));
    }
    LIST_FREE(&loop.locals);
    return sums;
}
