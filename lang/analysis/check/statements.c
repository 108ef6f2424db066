/* Variables, statements, and which sorts of rule may have each. */
#include "lang/analysis/check/checker.h"

#include <string.h>

/* A rule is checked again when a variable's type grows, and then the variable starts with the wider type. */
size_t declare_local(checker *c, ast_name name, model_type type) {
    size_t local = c->next_local++;
    type.ranged = false;
    if (local < c->rule->locals.count) {
        join_types(c->an, c->rule->locals.items[local].type, type, &type);
        c->rule->locals.items[local].type = type;
    } else {
        PUSH(c->an, &c->rule->locals, (model_local){name.text, name.text, name.where, .type = type});
    }
    return local;
}

void bind_local(checker *c, int32_t id, size_t local, bool fixed) {
    name_uses *uses = uses_of(c->an, id);
    if (id >= 0 && ARENA_PUSH(c->an->memory, &c->scope, (binding){uses, uses->local, uses->local_is_fixed})) {
        uses->local = local + 1;
        uses->local_is_fixed = fixed;
    }
}

void leave_scope(checker *c, size_t depth) {
    while (c->scope.count > depth) {
        binding last = c->scope.items[--c->scope.count];
        last.uses->local = last.hidden;
        last.uses->local_is_fixed = last.hidden_is_fixed;
    }
}

static bool allow(checker *c, bool allowed, span where, const char *what, const char *advice) {
    if (!allowed) {
        const char *sort = rule_words(c->rule);
        problem_error(c->an->found, where, "%s %s cannot %s", strchr("ae", sort[0]) ? "an" : "a", sort, what);
        problem_advice(c->an->found, "%s", advice);
    }
    return allowed;
}

static bool allow_change(checker *c, span where, const char *what) {
    return allow(c, c->rule->changes, where, what,
                 "have it give an answer, and act on that in a \"result\" or \"after\" block.");
}

static void check_let(checker *c, const ast_statement *ast, model_statement *out) {
    analysis *an = c->an;
    model_expr *value = check_expr(c, ast->value);
    size_t earlier = uses_of(an, ast->name.id)->local;
    if (earlier && earlier <= c->rule->locals.count) {
        problem_error(an->found, ast->name.where, "there is already a variable called \"%s\", %s", ast->name.text,
                      place_words(an, c->rule->locals.items[earlier - 1].where, ast->name.where));
        problem_advice(an->found, "leave out \"let\" to change it, or choose another name.");
    }
    out->tag = STATEMENT_SET_LOCAL;
    out->local = declare_local(c, ast->name, value->type);
    out->value = need(an, value, local_expr(c, out->local, ast->where)->type, "\"%s\"", ast->name.text);
    bind_local(c, ast->name.id, out->local, false);
}

static void assign_local(checker *c, const ast_statement *ast, model_expr *value, model_statement *out) {
    analysis *an = c->an;
    model_local *local = &c->rule->locals.items[out->local];
    if (uses_of(an, ast->target->name.id)->local_is_fixed) {
        bool is_given = out->local < c->rule->parameter_count;
        problem_error(an->found, ast->target->where, "\"%s\" is given its value by %s, so it cannot be changed",
                      local->name,
                      is_given ? c->rule->subject->tag == RULE_EVENT ? "the event" : "the check" : "the loop");
        problem_advice(an->found, "%s",
                       is_given && name_is(an, ast->target->name, "outcome")
                           ? "act on another result with \"become\", in a result block."
                           : "copy it with \"let\", and change the copy.");
    }
    model_type wider;
    if (local->type.scale) {
        expect_scale(an, value, local->type.scale);
    }
    if (out->local >= c->rule->parameter_count && local->type.tag && join_types(an, local->type, value->type, &wider) &&
        !type_same(wider, local->type)) {
        local->type = wider;
        c->widened = true;
    }
    out->tag = STATEMENT_SET_LOCAL;
    out->value = check_stored(c->an, value, local->type, local->name);
}

/* A unit of the target's kind may be of a more particular one, which allows fewer kinds of parent. */
static void check_new_parent(checker *c, const model_expr *target, const model_expr *value) {
    const model *rules = c->an->rules;
    const model_kind *holder = target->unit->type.kind;
    for (size_t i = 0; holder && value->type.kind && value->tag != EXPR_CONSTANT && i < rules->kinds.count; i++) {
        const model_kind *kind = rules->kinds.items[i];
        const model_kind *wanted = kind_takes_on(kind, holder) && kind->parent ? kind->parent->type.kind : NULL;
        if (wanted && !kind_takes_on(value->type.kind, wanted)) {
            problem_error(c->an->found, value->where,
                          "this could be a unit of kind %s, whose parent must be of kind %s", kind->name, wanted->name);
            problem_advice(c->an->found,
                           "give the parent when the unit is created, or in a rule for a more particular kind.");
            return;
        }
    }
}

static void assign_field(checker *c, model_expr *target, model_expr *value, model_statement *out) {
    const model_field *field = target->field;
    bool is_free = field->role == FIELD_STORED || field->role == FIELD_PARENT || c->rule->tag == RULE_EXAMPLE;
    if (allow_change(c, out->where, words(c->an, "change the field \"%s\"", field->name)) &&
        (!is_free || field->role == FIELD_NAME)) {
        const char *why = field->role == FIELD_DERIVED  ? "is worked out from other things"
                          : field->role == FIELD_OPTION ? "is an option, fixed for the whole game"
                                                        : "is kept by Muster";
        problem_error(c->an->found, target->where, "\"%s\" %s, so a rule cannot change it", field->name, why);
    }
    out->tag = STATEMENT_SET_FIELD;
    out->target = target;
    out->value = check_stored(c->an, value, field->type.ranged ? field->type : target->type, field->name);
    if (field->role == FIELD_PARENT) {
        check_new_parent(c, target, out->value);
    }
}

static void check_assignment(checker *c, const ast_statement *ast, model_statement *out) {
    analysis *an = c->an;
    model_expr *target = check_place(c, ast->target);
    model_expr *value = check_expr(c, ast->value);
    if (ast->kind != AST_ASSIGN) {
        value = arithmetic_expr(an, ast->kind == AST_INCREASE ? EXPR_ADD : EXPR_SUBTRACT, ast->where,
                                as_quantity(an, target), as_quantity(an, value));
        value->where = value->type.tag == TYPE_FRACTION ? ast->value->where : value->where;
    }
    out->value = value;
    if (target->tag == EXPR_LOCAL) {
        out->local = target->local;
        assign_local(c, ast, value, out);
    } else if (target->tag == EXPR_FIELD) {
        assign_field(c, target, value, out);
    }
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
        allow(c, !ast->value, ast->where, "give an answer", "write \"return\" alone, to stop here.");
    }
}

static model_block check_block(checker *c, const ast_statements *body);

static void check_expect(checker *c, const ast_statement *ast, model_statement *out) {
    out->tag = STATEMENT_EXPECT;
    allow(c, c->rule->tag == RULE_EXAMPLE, ast->where, "\"expect\" anything", "move this to an \"example\" block.");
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
        uses_of(an, c->work->declaration->name.id)->values.count > 1) {
        problem_advice(an->found, "several scales have \"%s\", so name the check: result %s of ...", c->rule->name,
                       c->rule->name);
    }
    return value;
}

/* A call on a line of its own can only be the making of a unit. */
static model_expr *check_created(checker *c, const ast_expr *call) {
    const ast_expr *callee = call->left;
    if (callee->kind == AST_NAME && uses_of(c->an, callee->name.id)->kind) {
        model_expr *made = check_expr(c, call);
        if (!made || made->tag == EXPR_NEW || made->type.tag == TYPE_UNKNOWN) {
            return made;
        }
    }
    problem_error(c->an->found, callee->where, "this line does not say what to do with \"%s\"", callee->name.text);
    problem_advice(c->an->found, "begin with \"do\" for an event, \"take\" for a check or \"return\" for an answer.");
    return NULL;
}

static void check_play(checker *c, const ast_statement *ast, model_statement *out) {
    switch (ast->kind) {
    case AST_SAY:
    case AST_REFUSE:
        out->tag = ast->kind == AST_SAY ? STATEMENT_SAY : STATEMENT_REFUSE;
        allow_change(c, ast->where, ast->kind == AST_SAY ? "\"say\" anything" : "\"refuse\"");
        out->value = as_text(c->an, check_expr(c, ast->value));
        break;
    case AST_DO:
    case AST_TAKE:
        out->tag = ast->kind == AST_DO ? STATEMENT_DO : STATEMENT_TAKE;
        allow_change(c, ast->where, ast->kind == AST_DO ? "raise an event" : "\"take\" a check");
        out->value = check_action(c, ast->value, ast->kind == AST_DO ? WANT_EVENT : WANT_CHECK);
        break;
    case AST_CREATE:
        out->tag = STATEMENT_EVALUATE;
        out->value = check_created(c, ast->value);
        break;
    case AST_BECOME:
        out->tag = STATEMENT_BECOME;
        if (allow(c, c->rule->tag == RULE_RESULT, ast->where, "\"become\" another result",
                  "move this to a \"result\" block.")) {
            out->value = check_become(c, ast->value);
        }
        break;
    case AST_CANCEL:
        out->tag = STATEMENT_CANCEL;
        allow(c, c->rule->tag == RULE_BEFORE, ast->where, "\"cancel\" a check",
              "move this to a \"before\" block, or write \"return\" to stop here.");
        break;
    default:
        out->tag = ast->kind == AST_RESOLVE    ? STATEMENT_RESOLVE
                   : ast->kind == AST_END_TURN ? STATEMENT_END_TURN
                                               : STATEMENT_END_BATTLE;
        allow(c, sets_the_scene(c), ast->where, "resolve, or end a turn or a battle",
              "leave that to the player, an example or a scenario.");
    }
}

static void check_statement(checker *c, const ast_statement *ast, model_statement *out) {
    size_t depth = c->scope.count;
    switch (ast->kind) {
    case AST_LET:
        check_let(c, ast, out);
        break;
    case AST_ASSIGN:
    case AST_INCREASE:
    case AST_DECREASE:
        check_assignment(c, ast, out);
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

static model_fixed_die fixed_die(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    const name_uses *uses = ast->kind == AST_NAME ? uses_of(an, ast->name.id) : NULL;
    /* Of the scales that have this value, the one on a die is meant. */
    for (size_t i = 0; uses && i < an->rules->dice.count; i++) {
        const model_scale *scale = an->rules->dice.items[i]->scale;
        word position;
        if (scale && scale_position(an, scale, ast->name.id, &position)) {
            return (model_fixed_die){position, scale, .where = ast->where};
        }
    }
    const model_expr *face = check_expr(c, ast);
    if (!is_unknown(face) && (face->tag != EXPR_CONSTANT || (face->type.tag != TYPE_NUMBER && !face->type.scale))) {
        problem_error(an->found, ast->where,
                      "a die's face must be written out as a number or a scale's value, but this is %s",
                      excerpt(an, ast->where));
    }
    bool is_double_zero = ast->kind == AST_NUMBER && !ast->number && ast->digits == 2;
    return (model_fixed_die){is_double_zero ? 100 : face->value, face->type.scale, .where = ast->where};
}

static model_statement *with_dice(checker *c, const ast_statement *ast, model_statement *inner) {
    model_statement *outer = ARENA_NEW(c->an->memory, model_statement);
    if (!outer || !allow(c, c->rule->tag == RULE_EXAMPLE, ast->dice.items[0]->where, "fix its dice",
                         "move this to an \"example\" block.")) {
        return inner;
    }
    *outer = (model_statement){.tag = STATEMENT_WITH_DICE, .where = ast->where};
    PUSH(c->an, &outer->body, inner);
    for (size_t i = 0; i < ast->dice.count; i++) {
        model_fixed_die face = fixed_die(c, ast->dice.items[i]);
        PUSH(c->an, &outer->dice, face);
    }
    return outer;
}

static model_block check_block(checker *c, const ast_statements *body) {
    model_block block = {0};
    size_t depth = c->scope.count;
    for (size_t i = 0; i < body->count && !c->an->memory->failed; i++) {
        const ast_statement *ast = body->items[i];
        model_statement *statement = ARENA_NEW(c->an->memory, model_statement);
        if (statement) {
            statement->where = ast->where;
            check_statement(c, ast, statement);
            statement = ast->dice.count ? with_dice(c, ast, statement) : statement;
            PUSH(c->an, &block, statement);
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
    c->rule->result = (model_type){wanted.tag, .percent = wanted.percent, .scale = wanted.scale, .kind = wanted.kind};
}
