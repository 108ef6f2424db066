/* The answers that a choice allows, and its usual one. */
#include "lang/analysis/check/bodies.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

/* `among stand or evade` and `among number`, which would each get several messages about other things. */
static bool misnames_answers(analysis *an, const ast_expr *source) {
    bool is_type = source->kind == AST_NAME && !meanings_of(an, source->name.id)->scale &&
                   !meanings_of(an, source->name.id)->kind && !meanings_of(an, source->name.id)->fields.count &&
                   !work_of_name(meanings_of(an, source->name.id))->local && !meanings_of(an, source->name.id)->family;
    if (source->kind == AST_CHAIN) {
        problem_error(an->found, source->where, "a choice's answers cannot be listed with \"or\"");
        problem_advice(an->found, "name their scale after \"among\", or give a range such as 1..3. To allow only some,"
                                  " write: among o in Order where o is hold or charge");
    } else if (is_type && name_is(an, source->name, "number")) {
        problem_error(an->found, source->where, "a choice among numbers must say which are allowed");
        advise_line(an->found, source->where, "0..10");
    } else if (is_type && name_is(an, source->name, "flag")) {
        problem_error(an->found, source->where, "a choice of yes or no needs no \"among\"");
        problem_advice(an->found, "leave out \"among flag\".");
    } else {
        return false;
    }
    return true;
}

static model_loop *allowed_answers(checker *c, const ast_argument *among) {
    analysis *an = c->an;
    const ast_expr *source = among->value;
    ast_name name = {"answer", NOT_INTERNED, source ? source->where : c->rule->where};
    if (!source) {
        model_type flag = plain_type(TYPE_FLAG);
        model_loop loop = {OVER_RANGE, declare_local(c, name, flag), constant_expr(an, flag, 0, name.where),
                           .to = constant_expr(an, flag, 1, name.where)};
        return arena_copy(an->memory, &loop, sizeof loop);
    }
    if (misnames_answers(an, source)) {
        return NULL;
    }
    bool named = source->kind == AST_IN && source->left->kind == AST_NAME;
    return open_loop(c, named ? source->left->name : name, named ? source->right : source, among->filter);
}

static void check_usual_is_allowed(analysis *an, const model_loop *loop, const model_expr *usual) {
    if (loop->over != OVER_RANGE || !is_constant_expr(usual)) {
        return;
    }
    const model_expr *passed = is_constant_expr(loop->from) && usual->value < loop->from->value ? loop->from
                               : is_constant_expr(loop->to) && usual->value > loop->to->value   ? loop->to
                                                                                                : NULL;
    if (passed) {
        const char *end = value_words(an, passed->type, passed->value);
        problem_error(an->found, usual->where, "the usual answer is %s, but the answers allowed %s at %s",
                      value_words(an, usual->type, usual->value), passed == loop->from ? "start" : "stop", end);
        problem_advice(an->found, "write \"usually %s\", or allow more answers.", end);
    }
}

void check_choice(checker *c) {
    analysis *an = c->an;
    const ast_declaration *ast = c->work->declaration->ast;
    size_t depth = c->scope.count;
    model_loop *loop = allowed_answers(c, &ast->among);
    leave_scope(c, depth);
    model_statement *choose = ARENA_NEW(an->memory, model_statement);
    if (!loop || !choose) {
        return;
    }
    c->work->chosen = local_expr(c, loop->local, c->rule->where);
    PUSH(an, &c->work->answers, &c->work->chosen);
    *choose = (model_statement){.tag = STATEMENT_CHOOSE, .where = c->rule->where, .loop = loop};
    if (ast->usually) {
        size_t errors = an->found->errors;
        model_expr *usual = check_expr(c, ast->usually);
        choose->value = check_fits(an, usual, c->work->chosen->type, "the usual answer");
        check_usual_is_allowed(an, loop, choose->value);
        if (!ast->among.value && usual->type.scale && an->found->errors > errors) {
            problem_advice(an->found, "say what is chosen among, before \"usually\": among %s",
                           usual->type.scale->name);
        }
    }
    c->rule->body = (model_block){0};
    PUSH(an, &c->rule->body, choose);
}
