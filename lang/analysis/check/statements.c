/* Statements, and which sorts of rule may have each. */
#include "lang/analysis/check/bodies.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"

bool check_allowed(checker *c, bool allowed, span where, const char *what, const char *advice) {
    if (!allowed) {
        problem_error(c->an->found, where, "%s cannot %s", with_article(c->an, rule_words(c->rule)), what);
        problem_advice(c->an->found, "%s", advice);
    }
    return allowed;
}

bool check_may_change(checker *c, span where, const char *what) {
    return check_allowed(c, c->rule->changes, where, what,
                         "have it give an answer, and act on that in a \"result\" or \"after\" block.");
}

static void check_return(checker *c, const ast_statement *ast, model_statement *out) {
    bool gives = c->rule->tag == RULE_CHECK || c->rule->tag == RULE_SCENARIO;
    out->tag = STATEMENT_RETURN;
    if (gives && ast->value) {
        out->value = check_expr(c, ast->value);
        PUSH(c->an, &c->work->answers, &out->value);
    } else if (gives) {
        problem_error(c->an->found, ast->where, "the %s \"%s\" must give an answer, so \"return\" needs a value",
                      rule_words(c->rule), c->rule->name);
    } else {
        check_allowed(c, !ast->value, ast->where, "give an answer", "write \"return\" alone, to stop here.");
    }
}

static model_block check_block(checker *c, const ast_statements *body);

static void check_expect(checker *c, const ast_statement *ast, model_statement *out) {
    out->tag = STATEMENT_EXPECT;
    check_allowed(c, c->rule->tag == RULE_EXAMPLE, ast->where, "\"expect\" anything",
                  "move this to an \"example\" block.");
    if (ast->value) {
        out->value = as_condition(c->an, check_expr(c, ast->value));
    } else {
        out->body = check_block(c, &ast->body);
    }
}

static model_expr *check_become(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    size_t errors = an->found->errors;
    model_expr *value = check_as(c, ast, c->rule->value_type, "what a result becomes");
    if (an->found->errors > errors && !c->rule->subject &&
        meanings_of(an, c->work->declaration->name.id)->values.count > 1) {
        problem_advice(an->found, "several scales have \"%s\", so name the check: result %s of ...", c->rule->name,
                       c->rule->name);
    }
    return value;
}

/* A call on a line of its own can only be the making of a unit, or the dealing of cards that nobody looks at. */
static model_expr *check_created(checker *c, const ast_expr *call) {
    const ast_expr *callee = call->left;
    if (callee->kind == AST_NAME &&
        (meanings_of(c->an, callee->name.id)->kind || name_is(c->an, callee->name, "deal"))) {
        model_expr *made = check_expr(c, call);
        if (made->tag != EXPR_CALL) {
            return made;
        }
    }
    problem_error(c->an->found, callee->where, "this line does not say what to do with \"%s\"", callee->name.text);
    problem_advice(c->an->found, "%s",
                   name_is(c->an, callee->name, "shuffle")
                       ? "leave it out, as a pile is always shuffled. To gather all its cards, write: pack = pile(Pack)"
                   : name_is(c->an, callee->name, "draw")
                       ? "write \"deal\" to take cards out of a pile: \"draw\" only looks at them."
                       : "begin with \"do\" for an event, \"take\" for a check or \"return\" for an answer.");
    return NULL;
}

static void check_play(checker *c, const ast_statement *ast, model_statement *out) {
    switch (ast->kind) {
    case AST_SAY:
    case AST_REFUSE:
        out->tag = ast->kind == AST_SAY ? STATEMENT_SAY : STATEMENT_REFUSE;
        check_may_change(c, ast->where, ast->kind == AST_SAY ? "\"say\" anything" : "\"refuse\"");
        out->value = as_text(c->an, check_expr(c, ast->value));
        break;
    case AST_DO:
    case AST_TAKE:
        out->tag = ast->kind == AST_DO ? STATEMENT_DO : STATEMENT_TAKE;
        check_may_change(c, ast->where, ast->kind == AST_DO ? "raise an event" : "\"take\" a check");
        out->value = check_action(c, ast->value, ast->kind == AST_DO ? WANT_EVENT : WANT_CHECK);
        break;
    case AST_CREATE:
        out->tag = STATEMENT_EVALUATE;
        out->value = check_created(c, ast->value);
        break;
    case AST_BECOME:
        out->tag = STATEMENT_BECOME;
        if (check_allowed(c, c->rule->tag == RULE_RESULT, ast->where, "\"become\" another result",
                          "move this to a \"result\" block.")) {
            out->value = check_become(c, ast->value);
        }
        break;
    case AST_CANCEL:
        out->tag = STATEMENT_CANCEL;
        check_allowed(c, c->rule->tag == RULE_BEFORE, ast->where, "\"cancel\" a check",
                      "move this to a \"before\" block, or write \"return\" to stop here.");
        break;
    case AST_REMOVE:
        out->tag = STATEMENT_REMOVE;
        out->deferred = !sets_the_scene(c);
        check_may_change(c, ast->where, "remove a unit");
        out->value = as_unit(c->an, check_expr(c, ast->value));
        break;
    case AST_END_TURN:
        out->tag = STATEMENT_END_TURN;
        out->deferred = !sets_the_scene(c);
        check_may_change(c, ast->where, "end the turn");
        break;
    default:
        out->tag = ast->kind == AST_RESOLVE ? STATEMENT_RESOLVE : STATEMENT_END_BATTLE;
        check_allowed(c, sets_the_scene(c), ast->where, ast->kind == AST_RESOLVE ? "resolve" : "end a battle",
                      "leave that to the player, an example or a scenario.");
    }
}

static void check_statement(checker *c, const ast_statement *ast, prelude *first, model_statement *out) {
    size_t depth = c->scope.count;
    switch (ast->kind) {
    case AST_LET:
        check_let(c, ast, out);
        break;
    case AST_ASSIGN:
    case AST_INCREASE:
    case AST_DECREASE:
        check_assignment(c, ast, first, out);
        break;
    case AST_IF_STATEMENT:
    case AST_WHILE:
        out->tag = ast->kind == AST_WHILE ? STATEMENT_WHILE : STATEMENT_IF;
        out->value = as_condition(c->an, check_expr(c, ast->value));
        out->body = check_block(c, &ast->body);
        out->otherwise = check_block(c, &ast->otherwise);
        break;
    case AST_FOR:
        out->tag = STATEMENT_FOR;
        out->loop = open_loop(c, ast->name, ast->value, ast->filter);
        out->body = check_block(c, &ast->body);
        leave_scope(c, depth);
        break;
    case AST_RETURN:
        check_return(c, ast, out);
        break;
    case AST_EXPECT:
        check_expect(c, ast, out);
        break;
    default:
        check_play(c, ast, out);
    }
}

static model_statement *new_statement(analysis *an, model_statement statement) {
    return arena_copy(an->memory, &statement, sizeof statement);
}

/* What had to be worked out first becomes statements of its own. */
static void add_statement(checker *c, const ast_statement *ast, const prelude *first, model_statement *last,
                          model_block *block) {
    block = check_fixed(c, ast, block);
    for (size_t i = 0; i < first->count; i++) {
        held_value held = first->items[i];
        model_statement *let = new_statement(
            c->an, (model_statement){STATEMENT_SET_LOCAL, .where = held.value->where, held.local, .value = held.value});
        PUSH(c->an, block, let);
    }
    PUSH(c->an, block, last);
}

static model_block check_block(checker *c, const ast_statements *body) {
    analysis *an = c->an;
    model_block block = {0};
    size_t depth = c->scope.count;
    for (size_t i = 0; i < body->count && !an->memory->failed; i++) {
        const ast_statement *ast = body->items[i];
        model_statement *statement = new_statement(an, (model_statement){.where = ast->where});
        prelude first = {0};
        if (statement) {
            check_statement(c, ast, &first, statement);
            add_statement(c, ast, &first, statement, &block);
        }
    }
    leave_scope(c, depth);
    return block;
}

static bool always_ends(const model_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        const model_statement *statement = block->items[i];
        const model_expr *condition = statement->value;
        if (statement->tag == STATEMENT_RETURN || statement->tag == STATEMENT_REFUSE ||
            (statement->tag == STATEMENT_IF && always_ends(&statement->body) && always_ends(&statement->otherwise)) ||
            (statement->tag == STATEMENT_WHILE && condition->tag == EXPR_CONSTANT && condition->value)) {
            return true;
        }
    }
    return false;
}

void check_body(checker *c, const ast_statements *body) {
    model_rule *rule = c->rule;
    rule->body = check_block(c, body);
    if ((rule->tag == RULE_CHECK || rule->tag == RULE_SCENARIO) && !c->an->memory->failed &&
        !always_ends(&rule->body)) {
        problem_error(c->an->found, rule->where, "the %s \"%s\" can reach its end without giving an answer",
                      rule_words(rule), rule->name);
        const ast_statement *last = body->count ? body->items[body->count - 1] : NULL;
        if (last && last->kind == AST_IF_STATEMENT && !last->otherwise.count) {
            problem_detail(c->an->found, "Nothing says what it gives when %s does not hold.",
                           excerpt(c->an, last->value->where));
        }
        problem_advice(c->an->found, "end it with a \"return\" for the cases that are left.");
    }
}

void check_formula(checker *c) {
    const ast_expr *formula = c->work->formula;
    model_statement *only = ARENA_NEW(c->an->memory, model_statement);
    if (!only) {
        return;
    }
    *only = (model_statement){.tag = STATEMENT_RETURN, .where = formula->where, .value = check_expr(c, formula)};
    c->rule->body = (model_block){0};
    PUSH(c->an, &c->rule->body, only);
    model_type wanted = c->work->wanted;
    if (wanted.tag == TYPE_UNKNOWN) {
        only->value = c->rule->tag == RULE_DERIVED ? as_outcome(c->an, only->value) : only->value;
        PUSH(c->an, &c->work->answers, &only->value);
        return;
    }
    only->value = c->rule->tag == RULE_DEFAULT ? check_stored(c->an, only->value, wanted, c->rule->name)
                                               : as_condition(c->an, only->value);
    c->rule->result = without_range(wanted);
}
