/* Variables, and assigning to a variable or a field. */
#include "lang/analysis/check/places.h"
#include "lang/analysis/check/bodies.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/typing/parts.h"
#include "lang/analysis/wording.h"

#include <inttypes.h>
#include <string.h>

size_t declare_local(checker *c, ast_name name, model_type type) {
    size_t local = c->rule->locals.count;
    type.ranged = false;
    PUSH(c->an, &c->rule->locals, (model_local){name.text, name.text, name.where, .type = type});
    return local;
}

size_t hidden_local(analysis *an, const char *name, model_type type, span where) {
    return declare_local(an->checker, (ast_name){name, NOT_INTERNED, where}, type);
}

void bind_local(checker *c, int32_t id, size_t local, bool fixed) {
    name_meanings *meanings = meanings_of(c->an, id);
    if (id >= 0 &&
        ARENA_PUSH(c->an->memory, &c->scope,
                   (binding){meanings, work_of_name(meanings)->local, work_of_name(meanings)->local_is_fixed})) {
        work_of_name(meanings)->local = local + 1;
        work_of_name(meanings)->local_is_fixed = fixed;
    }
}

void leave_scope(checker *c, size_t depth) {
    while (c->scope.count > depth) {
        binding last = c->scope.items[--c->scope.count];
        work_of_name(last.meanings)->local = last.hidden;
        work_of_name(last.meanings)->local_is_fixed = last.hidden_is_fixed;
    }
}

void forget_locals(checker *c) {
    for (size_t i = 0; i < c->lets_seen; i++) {
        variable *let = &c->lets.items[i];
        let->type = local_expr(c, let->local, c->rule->where)->type;
    }
    c->lets_seen = 0;
    c->rule->locals.count = c->rule->parameter_count;
}

/* A rule is checked again when a variable's type grows, and then the variable starts with the wider type. */
void check_let(checker *c, const ast_statement *ast, model_statement *out) {
    analysis *an = c->an;
    model_expr *value = decide_scale(an, check_expr(c, ast->value));
    size_t earlier = work_of_name(meanings_of(an, ast->name.id))->local;
    if (earlier && earlier <= c->rule->locals.count) {
        problem_error(an->found, ast->name.where, "there is already a variable called \"%s\", %s", ast->name.text,
                      place_words(an, c->rule->locals.items[earlier - 1].where, ast->name.where));
        problem_advice(an->found, "leave out \"let\" to change it, or choose another name.");
    }
    if (c->lets_seen == c->lets.count && !ARENA_PUSH(an->memory, &c->lets, (variable){0})) {
        return;
    }
    variable *let = &c->lets.items[c->lets_seen++];
    model_type type = value->type;
    join_types(an, let->type, type, &type);
    out->tag = STATEMENT_SET_LOCAL;
    out->local = let->local = declare_local(c, ast->name, type);
    out->value = check_fits(an, value, type, "\"%s\"", ast->name.text);
    bind_local(c, ast->name.id, out->local, false);
}

static bool takes_work(const void *unused, const model_expr *expr) {
    (void)unused;
    return expr->tag == EXPR_CALL || expr->tag == EXPR_NEW || tag_throws(expr->tag);
}

bool is_worked_for(const model_expr *expr) {
    return expr_find(expr, takes_work, NULL);
}

model_expr *settle_place(analysis *an, prelude *first, model_expr *expr) {
    for (; expr->tag == EXPR_LET; expr = expr->operands[1]) {
        PUSH(an, first, (held_value){expr->local, expr->operands[0]});
    }
    if (expr->tag == EXPR_PICK && is_worked_for(expr->operands[0])) {
        expr->operands[0] = hold_value(an, first, expr->operands[0], expr->field->group->parameter);
    } else if (expr->tag == EXPR_FIELD && is_worked_for(expr->unit)) {
        expr->unit = hold_value(an, first, expr->unit, "unit");
    }
    return expr->tag == EXPR_LOCAL || expr->tag == EXPR_FIELD || expr->tag == EXPR_PICK ? expr : NULL;
}

bool may_change_local(checker *c, const ast_expr *written, size_t local) {
    analysis *an = c->an;
    bool is_given = local < c->rule->parameter_count;
    c->work->changes_parameter |= is_given;
    if (written->kind != AST_NAME || !work_of_name(meanings_of(an, written->name.id))->local_is_fixed) {
        return true;
    }
    problem_error(an->found, written->where, "\"%s\" is given its value by %s, so it cannot be changed",
                  c->rule->locals.items[local].name,
                  is_given ? c->rule->subject->tag == RULE_EVENT ? "the event" : "the check" : "the loop");
    problem_advice(an->found, "%s",
                   is_given && name_is(an, written->name, "outcome")
                       ? "act on another result with \"become\", in a result block."
                       : "copy it with \"let\", and change the copy.");
    return false;
}

static const char *place_name(const model_expr *place) {
    return place->tag == EXPR_PICK ? place->field->group->name : place->field->name;
}

bool may_change_field(checker *c, const model_expr *place) {
    field_role role = place->field->role;
    if (role == FIELD_STORED || role == FIELD_PARENT || (c->rule->tag == RULE_EXAMPLE && role != FIELD_NAME)) {
        return true;
    }
    const char *why = role == FIELD_DERIVED  ? "is worked out from other things"
                      : role == FIELD_OPTION ? "is an option, fixed for the whole game"
                                             : "is kept by Muster";
    problem_error(c->an->found, place->where, "\"%s\" %s, so a rule cannot change it", place_name(place), why);
    return false;
}

static void assign_local(checker *c, const ast_statement *ast, model_expr *value, model_statement *out) {
    analysis *an = c->an;
    model_local *local = &c->rule->locals.items[out->local];
    may_change_local(c, ast->target, out->local);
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
    out->value = check_stored(an, value, local->type, local->name);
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
    if (check_may_change(c, out->where, message_text(c->an, "change the field \"%s\"", place_name(target)))) {
        may_change_field(c, target);
    }
    out->tag = STATEMENT_SET_FIELD;
    out->target = target;
    out->value = check_stored(c->an, value, field->type.ranged ? field->type : target->type, place_name(target));
    if (field->role == FIELD_PARENT) {
        check_new_parent(c, target, out->value);
    }
}

static void check_timer(checker *c, const ast_statement *ast, const model_expr *target, model_statement *out) {
    analysis *an = c->an;
    out->turns = check_as(c, ast->turns, plain_type(TYPE_NUMBER), "the number of turns");
    if (target->tag == EXPR_LOCAL || (target->field->role != FIELD_STORED && !has_errors(an))) {
        problem_error(an->found, ast->target->where,
                      "%s has no default to go back to, so it cannot be set for a number of turns",
                      excerpt(an, ast->target->where));
        problem_advice(an->found, "leave out \"for\" and the turns, or set a stored field.");
        return;
    }
    if (is_constant_expr(out->turns) && out->turns->value < 1) {
        problem_error(an->found, out->turns->where, "this must last at least 1 turn, but is given %" PRId64,
                      out->turns->value);
        problem_advice(an->found, "write \"for 1 turn\", which lasts until this turn ends.");
    }
    for (size_t i = 0; i < place_count(target); i++) {
        ((model_field *)place_at(target, i)->field)->timed = true;
    }
}

/* For `v.hits += 1`, it is `v = (hits: v.hits + 1, pins: v.pins)`. */
static void advise_whole_value(analysis *an, const ast_statement *assignment, const model_expr *whole) {
    const char *name = excerpt(an, whole->where);
    const char *value = excerpt(an, assignment->value->where);
    buffer parts = {0};
    for (size_t i = 0; i < whole->type.shape->parts.count; i++) {
        const char *part = whole->type.shape->parts.items[i].name;
        bool changed = name_is(an, assignment->target->name, part);
        buffer_format(&parts, "%s%s: ", i ? ", " : "", part);
        if (!changed || assignment->kind != AST_ASSIGN) {
            buffer_format(&parts, "%s.%s%s", name, part,
                          !changed                           ? ""
                          : assignment->kind == AST_INCREASE ? " + "
                                                             : " - ");
        }
        bool bracketed = assignment->kind != AST_ASSIGN && strchr(value, ' ');
        buffer_format(&parts, bracketed && changed ? "(%s)" : "%s", changed ? value : "");
    }
    problem_advice(an->found, "change all its parts at once, as in %s = (%s)", name, buffer_keep(&parts, an->memory));
}

static model_expr *check_place(checker *c, const ast_statement *assignment, prelude *first) {
    const ast_expr *ast = assignment->target;
    if (ast->kind == AST_NAME && !is_bound(c, ast->name) && !meanings_of(c->an, ast->name.id)->values.count) {
        report_unknown(c, ast->name, NAME_ASSIGNED);
        return NULL;
    }
    model_expr *expr = check_expr(c, ast);
    model_expr *place = settle_place(c->an, first, expr);
    if (!place && (!is_unknown(expr) || expr->tag == EXPR_CALL || work_of_expr(expr)->undecided)) {
        problem_error(c->an->found, ast->where, "%s is not a variable or a field, so it cannot be changed",
                      excerpt(c->an, ast->where));
        if (expr->tag == EXPR_PART && expr->operands[0]->tag == EXPR_LOCAL) {
            advise_whole_value(c->an, assignment, expr->operands[0]);
        }
    }
    return place;
}

void check_assignment(checker *c, const ast_statement *ast, prelude *first, model_statement *out) {
    analysis *an = c->an;
    model_expr *target = check_place(c, ast, first);
    model_expr *value = out->value = check_expr(c, ast->value);
    if (!target) {
        return;
    }
    if (ast->kind != AST_ASSIGN) {
        value = arithmetic_expr(an, ast->kind == AST_INCREASE ? EXPR_ADD : EXPR_SUBTRACT, ast->where, target, value);
        value->where = value->type.tag == TYPE_FRACTION ? ast->value->where : value->where;
    }
    if (target->tag == EXPR_LOCAL) {
        out->local = target->local;
        assign_local(c, ast, value, out);
    } else {
        assign_field(c, target, value, out);
    }
    if (ast->turns) {
        check_timer(c, ast, target, out);
    }
}
