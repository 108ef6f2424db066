/* Gives a rule's locals their registers, and passes them on to its closures. */
#include "lang/compile/locals.h"
#include "lang/compile/emit.h"
#include "lang/compile/loops.h"
#include "lang/compile/statements.h"

#include <string.h>

bool is_effect(const model_expr *expr) {
    return expr->tag == EXPR_NEW || expr->tag == EXPR_DEAL ||
           (expr->tag == EXPR_CALL && (expr->rule->changes || expr->rule->chooses));
}

static bool see_effect(void *found, const model_expr *expr) {
    *(bool *)found |= is_effect(expr);
    return !expr_is(expr->tag, TRAIT_SUPPOSES);
}

bool has_effects(const model_expr *expr) {
    bool found = false;
    expr_walk(expr, see_effect, &found);
    return found;
}

static void count_outcome_read(compiler *c, const model_expr *roll) {
    if (roll && roll->tag == EXPR_LOCAL) {
        c->locals.items[roll->local].outcome_reads++;
    }
}

static bool survey_expr(void *user, const model_expr *expr) {
    compiler *c = user;
    if (expr->tag == EXPR_LOCAL || expr->tag == EXPR_KEEP) { /* What is kept is then read from its local. */
        c->locals.items[expr->local].reads++;
    } else if (expr->tag == EXPR_TOTAL || expr->tag == EXPR_FACE) {
        count_outcome_read(c, expr->operands[0]);
    } else if (expr->tag == EXPR_LET) {
        c->locals.items[expr->local].reads++; /* It is given a whole roll. */
        c->locals.items[expr->local].may_be_none = true;
    } else if (expr->tag == EXPR_DEAL && expr->operands[1]->tag == EXPR_LOCAL) {
        c->locals.items[expr->operands[1]->local].dealt_from = true;
    } else if (tag_loops(expr->tag)) {
        c->locals.items[expr->loop->local].scoped = true;
        c->locals.items[expr->loop->local].reads += picks_one(expr->tag) || expr->tag == EXPR_THOSE;
    }
    return true;
}

static void survey_statement(void *user, const model_statement *statement) {
    compiler *c = user;
    if (statement->loop) {
        c->locals.items[statement->loop->local].scoped = true;
        c->locals.items[statement->loop->local].reads += statement->tag == STATEMENT_CHOOSE;
    } else if (statement->tag == STATEMENT_SET_LOCAL) {
        c->locals.items[statement->local].may_be_none |= statement->value->tag != EXPR_NEW;
    } else if (statement->tag == STATEMENT_RETURN && c->now.as_outcome) {
        count_outcome_read(c, statement->value);
    }
}

/* A loop's local has a register only while its loop is being compiled. */
void place_locals(compiler *c) {
    const model_rule *rule = c->now.rule;
    if (!LIST_RESERVE(&c->locals, rule->locals.count + 1)) {
        c->failed = true;
        return;
    }
    memset(c->locals.items, 0, rule->locals.count * sizeof *c->locals.items);
    if (rule->locals.count) {
        rule_walk(rule, survey_expr, c);
        statements_walk(&rule->body, survey_statement, c);
    }
    c->now.self = rule->owner ? 0 : ZERO;
    name_register(c, c->now.self, "self", (model_type){.tag = TYPE_UNIT, .kind = rule->owner}, true);
    for (size_t i = 0; i < rule->locals.count; i++) {
        local_state *local = &c->locals.items[i];
        local->may_be_none |= i < rule->parameter_count || (c->has_removal && is_playing(c));
        if (i < rule->parameter_count) {
            local->place = (int32_t)i + (rule->owner != NULL);
        } else {
            local->place = local->scoped ? NO_PLACE : new_register(c);
            local->reduced =
                !local->scoped && rule->locals.items[i].type.tag == TYPE_ROLL && local->reads == local->outcome_reads;
        }
        const model_local *named = &rule->locals.items[i];
        name_register(c, local->place, named->name, local->reduced ? type_as_outcome(named->type) : named->type, true);
    }
}

typedef struct {
    compiler *c;
    closure *made;
} capturing;

static bool capture_expr(void *user, const model_expr *expr) {
    compiler *c = ((capturing *)user)->c;
    closure *made = ((capturing *)user)->made;
    made->uses_self |= expr->tag == EXPR_SELF;
    if (expr->tag == EXPR_LOCAL || expr->tag == EXPR_LET) {
        local_state *local = &c->locals.items[expr->local];
        if (local->place != NO_PLACE && !local->captured) {
            local->captured =
                APPEND(c, &made->locals, (captured_local){expr->local, local->place, expr->tag == EXPR_LOCAL});
            made->passed += local->captured && expr->tag == EXPR_LOCAL;
        }
    }
    return true;
}

void closure_capture(compiler *c, closure *made, const model_expr *expr) {
    expr_walk(expr, capture_expr, &(capturing){c, made});
}

void closure_capture_block(compiler *c, closure *made, const model_block *block) {
    rule_walk(&(model_rule){.body = *block}, capture_expr, &(capturing){c, made});
}

void open_closure(compiler *c, closure *made, size_t own_parameters) {
    int32_t self = c->now.self;
    made->function = closure_function(c);
    made->outside = open_function(c, c->now.rule, own_parameters + made->uses_self + made->passed);
    int32_t next = (int32_t)own_parameters;
    if (made->uses_self) {
        push_operand(c, self);
        c->now.self = next++;
    }
    for (size_t i = 0; i < made->locals.count; i++) {
        local_state *local = &c->locals.items[made->locals.items[i].local];
        if (made->locals.items[i].passed) {
            push_operand(c, local->place);
        }
        local->place = made->locals.items[i].passed ? next++ : new_register(c);
        local->captured = false;
    }
}

void drop_closure(compiler *c, closure *made) {
    for (size_t i = 0; i < made->locals.count; i++) {
        local_state *local = &c->locals.items[made->locals.items[i].local];
        local->place = made->locals.items[i].place;
        local->captured = false;
    }
    LIST_FREE(&made->locals);
}

void close_closure(compiler *c, closure *made, const char *name) {
    close_function(c, made->function, name, made->outside);
    drop_closure(c, made);
}
