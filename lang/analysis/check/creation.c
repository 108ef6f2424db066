/* Matching arguments to the fields of a new unit. */
#include "lang/analysis/check/bodies.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

/* `lost`, or `armour.head`. It has no text if it is neither. */
static ast_name field_name_in(analysis *an, const ast_expr *written) {
    if (written->kind != AST_MEMBER || written->left->kind != AST_NAME) {
        return written->kind == AST_NAME ? written->name : (ast_name){0};
    }
    return dotted_name(an, written->left->name.text, written->name.text, written->where);
}

static const model_field *field_given(checker *c, const model_kind *kind, const ast_argument *argument) {
    analysis *an = c->an;
    if (names_with_equals(an, argument)) {
        return NULL;
    }
    ast_name name = field_name_in(an, argument->value);
    if (!argument->body && !name.text) {
        problem_error(an->found, argument->value->where, "say which field of %s this is for", kind->name);
        problem_advice(an->found, "write the field's name first, as in %s(name: \"Alpha\").", kind->name);
        return NULL;
    }
    const ast_expr *called = argument->value;
    if (called->kind == AST_CALL && called->left->kind == AST_NAME && called->arguments.count == 1 &&
        group_among(meanings_of(an, called->left->name.id), kind)) {
        problem_error(an->found, called->where, "a new unit's field is named with a dot, and not with parentheses");
        advise_line(an->found, called->where, "%s.%s", called->left->name.text,
                    excerpt(an, called->arguments.items[0].value->where));
        return NULL;
    }
    if ((!name.text || argument->filter) && !is_plain_argument(an, argument)) {
        return NULL;
    }
    const model_field *field = field_among(meanings_of(an, name.id), kind);
    const ast_expr *whole = argument->value->kind == AST_MEMBER ? argument->value->left : argument->value;
    const model_field_group *group = group_among(meanings_of(an, whole->name.id), kind);
    if (!field && group && whole != argument->value) {
        report_not_a_value(an, argument->value->name, group->scale);
    } else if (!field && group) {
        problem_error(an->found, name.where, "there is one \"%s\" for each value of %s, so say which", group->name,
                      group->scale->name);
        problem_advice(an->found, "write %s here.", group->fields.items[0]->name);
    } else if (!field) {
        report_unknown_member(c, kind, name);
    } else if (field->role == FIELD_SUBORDINATES) {
        problem_error(an->found, name.where,
                      "a unit's subordinates are not given: they are the units whose parent it is");
        return NULL;
    } else if (field->rule && !sets_the_scene(c)) {
        problem_error(an->found, name.where, "\"%s\" is worked out from other things, so a rule cannot give it a value",
                      name.text);
        return NULL;
    } else if (!argument->body && field->type.tag != TYPE_FLAG && !field->rule &&
               !work_of_name(meanings_of(an, name.id))->local) {
        problem_error(an->found, name.where, "\"%s\" needs a value", name.text);
        problem_advice(an->found, "write it after a colon: %s: ...", name.text);
        return NULL;
    }
    return field;
}

model_expr *check_creation(checker *c, const model_kind *kind, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    if (!sets_the_scene(c) && !check_may_change(c, where, "create a unit")) {
        return unknown_expr(an, where);
    }
    model_expr *expr = new_expr(an, EXPR_NEW, (model_type){.tag = TYPE_UNIT, .kind = kind}, where, arguments->count);
    const model_field **fields = arena_array(an->memory, arguments->count + 1, sizeof *fields);
    if (an->memory->failed) {
        return unknown_expr(an, where);
    }
    expr->fields = fields;
    for (size_t i = 0; i < arguments->count; i++) {
        const ast_argument *argument = &arguments->items[i];
        const model_field *field = field_given(c, kind, argument);
        for (size_t earlier = 0; field && earlier < i; earlier++) {
            if (fields[earlier] == field->first) {
                problem_error(an->found, argument->value->where, "\"%s\" is given twice", field->name);
                field = NULL;
            }
        }
        if (!field) {
            return unknown_expr(an, where);
        }
        /* A flag's name alone sets it, as it does on the command line, unless a variable has that name. */
        bool sets_flag = !argument->body && (argument->value->kind != AST_NAME ||
                                             !work_of_name(meanings_of(an, argument->value->name.id))->local);
        model_expr *value = sets_flag ? constant_expr(an, plain_type(TYPE_FLAG), 1, argument->value->where)
                                      : check_expr(c, argument->body ? argument->body : argument->value);
        fields[i] = field->first;
        expr->operands[i] =
            check_stored(c->an, value, field->rule ? result_of(c, field->rule) : field->type, field->name);
    }
    return expr;
}
