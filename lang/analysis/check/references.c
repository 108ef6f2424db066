/* What a name stands for in code, alone or after a dot. */
#include "lang/analysis/check/references.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"

#include <string.h>

static const char has_prefix[] = "has_";

static model_expr *self_expr(checker *c, span where) {
    return new_expr(c->an, EXPR_SELF, (model_type){.tag = TYPE_UNIT, .kind = c->rule->owner}, where, 0);
}

static model_expr *implied_self(checker *c, span where) {
    c->implied_self = c->implied_self ? c->implied_self : self_expr(c, where);
    return c->implied_self;
}

static const model_rule *owned_rule(const name_meanings *meanings, const model_kind *kind) {
    if (!meanings->family) {
        return NULL;
    }
    return !kind                        ? meanings->family->general
           : meanings->family->versions ? meanings->family->versions[kind->index]
                                        : NULL;
}

static const model_rule *answering_rule(const name_meanings *meanings, const model_kind *kind) {
    const model_rule *rule = owned_rule(meanings, kind);
    return rule && rule->tag != RULE_EVENT ? rule : NULL;
}

/* The meanings of `parent`, given has_parent. */
static const name_meanings *tested_by_has(analysis *an, ast_name name) {
    const char *key = intern_key(&an->rules->names, name.id);
    size_t skipped = sizeof has_prefix - 1;
    int32_t id = strncmp(key, has_prefix, skipped)
                     ? NOT_INTERNED
                     : intern_find(&an->rules->names, key + skipped, strlen(key + skipped));
    return id < 0 ? NULL : meanings_of(an, id);
}

static bool has_member(const name_meanings *meanings, const model_kind *kind) {
    return field_among(meanings, kind) || group_among(meanings, kind) || answering_rule(meanings, kind);
}

static bool is_index(const checker *c, ast_name name) {
    return c->work->index.scale && c->work->index_name == name.id;
}

bool is_bound(checker *c, ast_name name) {
    const name_meanings *meanings = meanings_of(c->an, name.id);
    const name_meanings *tested = tested_by_has(c->an, name);
    const model_kind *owner = c->rule->owner;
    return work_of_name(meanings)->local || is_index(c, name) ||
           (owner && (has_member(meanings, owner) || name_is(c->an, name, "self"))) || has_member(meanings, NULL) ||
           (tested && (work_of_name(tested)->local || tested->fields.count)) ||
           (!meanings->values.count && name_is(c->an, name, "turn_is_ending"));
}

static model_expr *field_expr(checker *c, const model_field *field, model_expr *unit, span where) {
    model_type type = field->rule ? result_of(c, field->rule) : field->type;
    model_expr *expr = new_expr(c->an, EXPR_FIELD, type, where, 0);
    expr->field = field->first;
    expr->unit = unit;
    return expr;
}

static model_expr *read_field(checker *c, const model_field *field, model_expr *unit, span where) {
    if (field->role == FIELD_SUBORDINATES) {
        problem_error(c->an->found, where, "\"subordinates\" are several units, and one value is needed here");
        problem_advice(c->an->found,
                       "run over them, as in count(s in subordinates where ...) or for s in subordinates.");
        return unknown_expr(c->an, where);
    }
    return field_expr(c, field, unit, where);
}

model_expr *without_arguments(checker *c, model_expr *expr, ast_name name, const ast_arguments *arguments) {
    if (!arguments) {
        return expr;
    }
    problem_error(c->an->found, name.where, "\"%s\" is not a rule with parameters, so it takes no parentheses",
                  name.text);
    problem_advice(c->an->found, "write just %s, or put * before the parenthesis to multiply.", name.text);
    return unknown_expr(c->an, name.where);
}

static model_expr *has_expr(checker *c, model_expr *held, span where) {
    return unary_expr(c->an, EXPR_HAS, plain_type(TYPE_FLAG), where, held);
}

static model_expr *has_field(checker *c, const model_field *field, model_expr *unit, span where) {
    analysis *an = c->an;
    if (field->role != FIELD_SUBORDINATES) {
        model_expr *held = field_expr(c, field, unit, where);
        return held->type.tag == TYPE_UNIT || is_unknown(held) ? has_expr(c, held, where) : NULL;
    }
    if (!field->type.kind) {
        return unknown_expr(an, where);
    }
    model_loop loop = {OVER_SUBORDINATES, hidden_local(an, field->name, field->type, where), unit,
                       .kind = field->type.kind};
    model_type flag = plain_type(TYPE_FLAG);
    return loop_expr(an, EXPR_ANY, flag, where, loop, constant_expr(an, flag, 1, where));
}

static model_expr *check_index(checker *c, const model_field_group *group, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    const ast_argument *only = arguments && arguments->count == 1 ? &arguments->items[0] : NULL;
    if (only && !only->filter && (!only->body || same_wording(only->value->where, group->parameter_where))) {
        const ast_expr *index = only->body ? only->body : only->value;
        if (index->kind == AST_NAME && !is_bound(c, index->name) && !meanings_of(an, index->name.id)->values.count &&
            !meanings_of(an, index->name.id)->die) {
            report_not_a_value(an, index->name, group->scale);
            return unknown_expr(an, where);
        }
        return check_fits(an, check_expr(c, index), (model_type){TYPE_SCALE, .scale = group->scale}, "the %s of \"%s\"",
                          group->parameter, group->name);
    }
    const char *value = c->column && !arguments && scale_position(an, group->scale, c->column->name.id, &(word){0})
                            ? c->column->name.text
                            : group->scale->values.items[0].name;
    problem_error(an->found, where, "there is one \"%s\" for each value of %s, so say which", group->name,
                  group->scale->name);
    problem_advice(an->found, "write %s(%s).", group->name, value);
    return unknown_expr(an, where);
}

/* armour(head) is one field. armour(spot) picks among them all. */
static model_expr *check_field_by_scale(checker *c, const model_field_group *group, model_expr *unit,
                                        const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    model_expr *index = check_index(c, group, arguments, where);
    if (index->tag == EXPR_CONSTANT) {
        return is_unknown(index) ? index : field_expr(c, group->fields.items[index->value], unit, where);
    }
    prelude first = {0};
    unit = unit ? hold_value(an, &first, unit, "unit") : NULL;
    model_expr *pick = new_expr(an, EXPR_PICK, plain_type(TYPE_UNKNOWN), where, group->fields.count + 1);
    for (size_t i = 1; i < pick->count; i++) {
        pick->operands[i] = field_expr(c, group->fields.items[i - 1], unit, where);
        join_types(an, pick->type, pick->operands[i]->type, &pick->type);
    }
    if (an->memory->failed) {
        return unknown_expr(an, where);
    }
    pick->operands[0] = index;
    pick->field = pick->operands[1]->field;
    return after_prelude(an, &first, pick);
}

/* Among the fields and rules of a unit of `kind`, or with NULL the game's. Gives NULL if there is none. */
static model_expr *member_of(checker *c, const model_kind *kind, model_expr *unit, ast_name name,
                             const ast_arguments *arguments, span where) {
    const name_meanings *meanings = meanings_of(c->an, name.id);
    const model_field_group *group = group_among(meanings, kind);
    if (group) {
        return check_field_by_scale(c, group, unit || !kind ? unit : implied_self(c, name.where), arguments, where);
    }
    const model_field *field = field_among(meanings, kind);
    const model_rule *rule = field ? NULL : answering_rule(meanings, kind);
    const name_meanings *tested = field || rule ? NULL : tested_by_has(c->an, name);
    const model_field *held = tested ? field_among(tested, kind) : NULL;
    if (!field && !rule && !held) {
        return NULL;
    }
    unit = unit || !kind ? unit : implied_self(c, name.where);
    if (rule) {
        return check_call(c, rule, unit, arguments, where);
    }
    model_expr *expr = field ? read_field(c, field, unit, where) : has_field(c, held, unit, where);
    return expr ? without_arguments(c, expr, name, arguments) : NULL;
}

static const model_rule *rule_in_scope(const checker *c, const name_meanings *meanings) {
    const model_rule *rule = c->rule->owner ? answering_rule(meanings, c->rule->owner) : NULL;
    return rule ? rule : answering_rule(meanings, NULL);
}

static model_expr *in_scope(checker *c, ast_name name, const ast_arguments *arguments, span where) {
    const name_meanings *meanings = meanings_of(c->an, name.id);
    const model_kind *owner = c->rule->owner;
    const model_rule *rule = rule_in_scope(c, meanings);
    const model_kind *holder = owner && group_among(meanings, owner) ? owner : NULL;
    if (arguments && (holder || (!rule && group_among(meanings, NULL)))) {
        return member_of(c, holder, NULL, name, arguments, where);
    }
    if (arguments && rule && rule->tag != RULE_DERIVED) {
        return check_call(c, rule, rule->owner ? implied_self(c, name.where) : NULL, arguments, where);
    }
    if (work_of_name(meanings)->local) {
        return without_arguments(c, local_expr(c, work_of_name(meanings)->local - 1, where), name, arguments);
    }
    if (is_index(c, name)) {
        model_type type = {TYPE_SCALE, .scale = c->work->index.scale};
        return without_arguments(c, constant_expr(c->an, type, c->work->index.position, where), name, arguments);
    }
    if (owner && name_is(c->an, name, "self")) {
        return without_arguments(c, self_expr(c, where), name, arguments);
    }
    if (!arguments && (rule ? !can_call_bare(c, rule) : meanings->groups.count) && meanings->values.count &&
        !field_among(meanings, owner) && (rule || !field_among(meanings, NULL))) {
        return NULL;
    }
    const name_meanings *tested = tested_by_has(c->an, name);
    if (tested && work_of_name(tested)->local && !has_member(meanings, owner) && !has_member(meanings, NULL)) {
        model_expr *held = local_expr(c, work_of_name(tested)->local - 1, where);
        if (held->type.tag == TYPE_UNIT || is_unknown(held)) {
            return has_expr(c, held, where);
        }
    }
    model_expr *expr = owner ? member_of(c, owner, NULL, name, arguments, where) : NULL;
    return expr ? expr : member_of(c, NULL, NULL, name, arguments, where);
}

static model_expr *value_named(checker *c, const ast_expr *ast) {
    const name_meanings *meanings = meanings_of(c->an, ast->name.id);
    if (meanings->values.count == 1) {
        scale_member only = meanings->values.items[0];
        return constant_expr(c->an, (model_type){.tag = TYPE_SCALE, .scale = only.scale}, only.position, ast->where);
    }
    if (!meanings->values.count && meanings->die) {
        return throw_die(c, EXPR_ROLL, meanings->die, constant_expr(c->an, plain_type(TYPE_NUMBER), 1, ast->where),
                         ast->where);
    }
    if (!meanings->values.count && name_is(c->an, ast->name, "turn_is_ending")) {
        return new_expr(c->an, EXPR_TURN_IS_ENDING, plain_type(TYPE_FLAG), ast->where, 0);
    }
    model_expr *expr = unknown_expr(c->an, ast->where);
    if (meanings->values.count || name_is(c->an, ast->name, "none")) {
        work_of_expr(expr)->undecided = true;
        PUSH(c->an, &c->undecided, work_of_expr(expr));
    } else {
        report_unknown(c, ast->name, NAME_READ);
    }
    return expr;
}

/* In `(lost: number = lost)` the default is the field. Any other parameter is not known yet. */
static bool is_fellow_parameter(checker *c, ast_name name) {
    const ast_fields *fellows = c->work->fellows;
    for (size_t i = 0; fellows && i < fellows->count; i++) {
        if (fellows->items[i]->name.id == name.id && fellows->items[i]->value != c->work->formula) {
            problem_error(c->an->found, name.where, "the default of \"%s\" cannot use the parameter \"%s\"",
                          c->rule->name, name.text);
            problem_advice(c->an->found, "give it a plain default, and do the working inside the rule.");
            return true;
        }
    }
    return false;
}

static model_expr *check_name(checker *c, const ast_expr *ast, const ast_arguments *arguments, span where) {
    const name_meanings *meanings = meanings_of(c->an, ast->name.id);
    if (!arguments && !work_of_name(meanings)->local && !meanings->values.count && is_fellow_parameter(c, ast->name)) {
        return unknown_expr(c->an, where);
    }
    const model_rule *rule = arguments ? rule_in_scope(c, meanings) : NULL;
    bool has_rule = (rule && (rule->parameter_count || work_of(rule)->broken)) ||
                    group_among(meanings, c->rule->owner) || group_among(meanings, NULL);
    if (arguments && is_builtin_call(c, ast->name, arguments, has_rule)) {
        return check_builtin(c, ast->name, arguments, where);
    }
    if (arguments && meanings->kind && !has_rule) {
        return check_creation(c, meanings->kind, arguments, where);
    }
    model_expr *expr = in_scope(c, ast->name, arguments, where);
    if (!expr && arguments) {
        report_unknown(c, ast->name, NAME_CALLED);
        return unknown_expr(c->an, where);
    }
    expr = expr ? expr : value_named(c, ast);
    work_of_expr(expr)->bare = arguments ? NULL : &ast->name;
    return expr;
}

static model_expr *qualified_value(checker *c, const model_scale *scale, ast_name name, span where) {
    word position;
    if (scale_position(c->an, scale, name.id, &position)) {
        return constant_expr(c->an, (model_type){.tag = TYPE_SCALE, .scale = scale}, position, where);
    }
    report_not_a_value(c->an, name, scale);
    return unknown_expr(c->an, where);
}

static bool means_game(checker *c, const ast_expr *ast) {
    return ast->kind == AST_NAME && name_is(c->an, ast->name, "game") && !is_bound(c, ast->name);
}

static model_expr *check_member(checker *c, const ast_expr *ast, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    const model_scale *scale = ast->left->kind == AST_NAME ? meanings_of(an, ast->left->name.id)->scale : NULL;
    word position;
    if (scale && !arguments && (scale_position(an, scale, ast->name.id, &position) || !is_bound(c, ast->left->name))) {
        return qualified_value(c, scale, ast->name, where);
    }
    model_expr *left = NULL;
    const ast_expr *outer = c->column;
    if (!means_game(c, ast->left)) {
        c->column = ast;
        left = check_expr(c, ast->left);
        c->column = outer;
        if (left->tag == EXPR_CALL && c->answered == ast) {
            left->where = where;
            work_of_expr(left)->bare = NULL;
            return without_arguments(c, left, ast->name, arguments);
        }
        if (left->type.tag != TYPE_UNIT) {
            return check_roll_member(c, left, ast->name, arguments, where);
        }
    }
    const model_kind *kind = left ? left->type.kind : NULL;
    model_expr *expr = member_of(c, kind, left, ast->name, arguments, where);
    const model_rule *general = expr ? NULL : answering_rule(meanings_of(an, ast->name.id), NULL);
    if (general && left && left->tag != EXPR_NEW) {
        return check_call(c, general, NULL, arguments, where);
    }
    if (!expr) {
        report_unknown_member(c, kind, ast->name);
    }
    return expr ? expr : unknown_expr(an, where);
}

model_expr *check_reference(checker *c, const ast_expr *ast, const ast_arguments *arguments, span where) {
    return ast->kind == AST_NAME ? check_name(c, ast, arguments, where) : check_member(c, ast, arguments, where);
}

model_expr *check_action(checker *c, const ast_expr *ast, int wanted) {
    analysis *an = c->an;
    const ast_expr *callee = ast->kind == AST_CALL ? ast->left : ast;
    if (callee->kind != AST_NAME && callee->kind != AST_MEMBER) {
        problem_error(an->found, ast->where, "the name of %s is needed here",
                      wanted == WANT_EVENT ? "an event" : "a check");
        return unknown_expr(an, ast->where);
    }
    model_expr *unit = callee->kind == AST_NAME && c->rule->owner ? self_expr(c, callee->where) : NULL;
    if (callee->kind == AST_MEMBER && !means_game(c, callee->left)) {
        unit = as_unit(an, check_expr(c, callee->left));
        if (is_unknown(unit)) {
            return unknown_expr(an, ast->where);
        }
    }
    const model_kind *kind = unit ? unit->type.kind : NULL;
    const model_family *family = meanings_of(an, callee->name.id)->family;
    if (family && family->members.count && !family_version(family, kind)) {
        report_out_of_reach(c, kind, callee->name, family->members.items[0]->owner);
        return unknown_expr(an, ast->where);
    }
    const model_rule *rule = subject_named(an, callee->name, kind, wanted);
    if (!rule) {
        const model_rule *other = family && family->members.count ? family_version(family, kind) : NULL;
        if (other && (other->tag == RULE_EVENT) != (wanted == WANT_EVENT)) {
            problem_advice(an->found, "write \"%s %s\".", wanted == WANT_EVENT ? "take" : "do",
                           excerpt(an, ast->where));
        }
        return unknown_expr(an, ast->where);
    }
    if (rule == an->rules->turn_ends || rule == an->rules->battle_ends) {
        problem_error(an->found, ast->where, "\"%s\" happens by itself, and cannot be raised", rule->name);
        problem_advice(an->found, "in an example or a scenario, write \"end %s\".",
                       rule == an->rules->turn_ends ? "turn" : "battle");
    }
    bool by_unit = rule->owner || wanted == WANT_CHECK;
    return call_rule(c, rule, by_unit ? unit : NULL, ast->kind == AST_CALL ? &ast->arguments : NULL, ast->where);
}

model_expr *subordinates_named(checker *c, const ast_expr *ast) {
    if ((ast->kind != AST_NAME && ast->kind != AST_MEMBER) || !name_is(c->an, ast->name, "subordinates")) {
        return NULL;
    }
    if (ast->kind == AST_NAME && (!c->rule->owner || work_of_name(meanings_of(c->an, ast->name.id))->local)) {
        return NULL;
    }
    model_expr *unit = ast->kind == AST_NAME ? self_expr(c, ast->where) : check_expr(c, ast->left);
    const model_field *field = unit->type.kind ? unit->type.kind->subordinates : NULL;
    if (field) {
        return field_expr(c, field, unit, ast->where);
    }
    if (!is_unknown(unit)) {
        problem_error(c->an->found, ast->name.where, "%s has no subordinates", type_words(c->an, unit->type));
        problem_advice(c->an->found, "give its kind a field such as \"subordinates: Platoon\".");
    }
    return unknown_expr(c->an, ast->where);
}
