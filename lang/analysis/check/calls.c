/* Matching arguments to parameters. */
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/declare/signatures.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"

#include <string.h>

bool sets_the_scene(const checker *c) {
    return c->rule->tag == RULE_EXAMPLE || c->rule->tag == RULE_SCENARIO || c->rule == c->an->rules->expression;
}

bool can_call_bare(const checker *c, const model_rule *rule) {
    for (size_t i = 0; i < rule->parameter_count; i++) {
        if (!rule->locals.items[i].initial.exists) {
            return false;
        }
    }
    return rule->tag != RULE_SCENARIO || sets_the_scene(c);
}

model_expr *check_stored(analysis *an, model_expr *value, model_type type, const char *name) {
    value = check_fits(an, value, type, "\"%s\"", name);
    if (value->tag == EXPR_CONSTANT && !is_unknown(value) && !type_admits(&an->rules->values, &type, value->value)) {
        problem_error(an->found, value->where, "\"%s\" can be from %s to %s, but is given %s", name,
                      value_words(an, type, type.low), value_words(an, type, type.high),
                      value_words(an, type, value->value));
        bool lacks_sign = type.percent && !strchr(excerpt(an, value->where), '%');
        problem_advice(an->found, "%s",
                       lacks_sign ? "put % after the number." : "give it a value in that range, or widen the range.");
    }
    return value;
}

static const char *parameter_list(analysis *an, const model_rule *rule) {
    buffer list = {0};
    for (size_t i = 0; i < rule->parameter_count; i++) {
        buffer_format(&list, "%s%s", i ? ", " : "", rule->locals.items[i].name);
    }
    return buffer_keep(&list, an->memory);
}

bool is_plain_argument(analysis *an, const ast_argument *argument) {
    if (argument->filter || (argument->body && argument->value->kind != AST_NAME)) {
        problem_error(an->found, argument->value->where,
                      "only count, sum and their like can run over things with \"in\" and \"where\"");
        problem_advice(an->found, "give a plain value, or name it as in \"bonus: 2\".");
        return false;
    }
    return true;
}

/* The parameter that an argument is for, or the count of parameters after a mistake. */
static size_t parameter_for(analysis *an, const model_rule *rule, const ast_argument *argument, size_t position) {
    size_t count = rule->parameter_count;
    if (!is_plain_argument(an, argument)) {
        return count;
    }
    if (!argument->body) {
        if (position >= count) {
            problem_error(an->found, argument->value->where, "\"%s\" is given too many values: it takes %s", rule->name,
                          count ? parameter_list(an, rule) : "none");
        }
        return position < count ? position : count;
    }
    ast_name name = argument->value->name;
    if (parameter_named(rule, name.id) < count) {
        return parameter_named(rule, name.id);
    }
    problem_error(an->found, name.where, "\"%s\" has no parameter called \"%s\"", rule->name, name.text);
    problem_detail(an->found, "It takes %s.", count ? parameter_list(an, rule) : "none");
    suggestion guess = {.typed = name.text};
    for (size_t i = 0; i < count; i++) {
        suggest_offer(&guess, rule->locals.items[i].name);
    }
    advise_guess(an, &guess);
    if (name_is(an, name, "shift")) {
        problem_advice(an->found, "only a table with \"across\" has columns to shift.");
    } else if (rule->owner && field_among(meanings_of(an, name.id), rule->owner)) {
        problem_advice(an->found, "\"%s\" is a field, so set it on the unit.", name.text);
    }
    return count;
}

/* The unit of a call, for a default that reads it. It is worked out only once. */
static model_expr *unit_again(checker *c, model_expr *call) {
    model_expr *unit = call->unit;
    if (unit->tag == EXPR_SELF || unit->tag == EXPR_LOCAL) {
        return unit;
    }
    if (unit->tag != EXPR_KEEP) {
        call->unit = unary_expr(c->an, EXPR_KEEP, unit->type, unit->where, unit);
        call->unit->local = hidden_local(c->an, "unit", unit->type, unit->where);
    }
    return local_expr(c, call->unit->local, unit->where);
}

static model_expr *default_argument(checker *c, const model_local *parameter, model_expr *outer) {
    span where = outer->where;
    if (!parameter->initial.rule) {
        return constant_expr(c->an, parameter->type, parameter->initial.value, where);
    }
    model_expr *call = new_expr(c->an, EXPR_CALL, parameter->type, where, 0);
    call->rule = parameter->initial.rule;
    call->unit = call->rule->owner && outer->unit ? unit_again(c, outer) : NULL;
    return call;
}

/* Operands are evaluated in the order of the parameters, and dice must be thrown in the order in which they were
 * written. Where those differ, the first operand works them all out. */
static void keep_written_order(checker *c, model_expr *call, const size_t *written, size_t count) {
    bool in_order = true;
    for (size_t i = 1; i < count; i++) {
        in_order &= written[i - 1] < written[i];
    }
    if (in_order) {
        return;
    }
    prelude first = {0};
    for (size_t i = 0; i < count; i++) {
        call->operands[written[i]] =
            hold_value(c->an, &first, call->operands[written[i]], call->rule->locals.items[written[i]].name);
    }
    call->operands[0] = after_prelude(c->an, &first, call->operands[0]);
}

/* A lone expression takes the parameters that it leaves out of its checks, so that `'combat is destroys' uphill=all`
 * can be asked. They are noted in one round of checking, and become its first locals in the next. It does not take one
 * that would hide a field, or about which two checks differ: for those this gives NULL. */
static model_expr *passed_on(checker *c, const model_expr *call, size_t which) {
    analysis *an = c->an;
    const model_local *parameter = &call->rule->locals.items[which];
    int32_t id = work_of(call->rule)->parameter_names[which];
    const name_meanings *meanings = meanings_of(an, id);
    if (c->rule != an->rules->expression || field_among(meanings, NULL) || field_among(meanings, c->rule->owner) ||
        (parameter->initial.rule && call->unit && call->unit->tag != EXPR_SELF)) {
        return NULL;
    }
    for (size_t i = 0; i < c->inputs.count; i++) {
        wanted_input *input = &c->inputs.items[i];
        if (input->id != id) {
            continue;
        }
        const model_default *initial = &input->parameter->initial;
        if (!input->disputed &&
            (!type_same(input->parameter->type, parameter->type) || initial->exists != parameter->initial.exists ||
             initial->rule != parameter->initial.rule || initial->value != parameter->initial.value)) {
            input->disputed = c->widened = true;
        }
        return input->disputed ? NULL
               : c->widened    ? constant_expr(an, parameter->type, 0, call->where)
                               : local_expr(c, input->local, call->where);
    }
    if (c->inputs.count == MOST_PARAMETERS) {
        return NULL;
    }
    PUSH(an, &c->inputs, (wanted_input){id, .parameter = parameter});
    c->widened = true;
    return constant_expr(an, parameter->type, 0, call->where);
}

void take_inputs(checker *c) {
    c->rule->parameter_count = c->rule->locals.count = 0;
    for (size_t i = 0; i < c->inputs.count; i++) {
        wanted_input *input = &c->inputs.items[i];
        input->local = c->rule->parameter_count;
        if (!input->disputed) {
            add_parameter(c->an, c->work, (ast_name){.id = input->id}, *input->parameter);
        }
    }
}

/* The command line writes name=value, and people carry the habit into rules. */
bool names_with_equals(analysis *an, const ast_argument *argument) {
    const ast_expr *written = argument->value;
    if (argument->body || written->kind != AST_EQUAL || written->left->kind != AST_NAME) {
        return false;
    }
    problem_error(an->found, written->where, "between these brackets, \"=\" compares and does not set");
    problem_advice(an->found, "write %s: %s", written->left->name.text, excerpt(an, written->right->where));
    return true;
}

static bool match_arguments(checker *c, model_expr *call, const ast_arguments *arguments) {
    analysis *an = c->an;
    const model_rule *rule = call->rule;
    size_t written[MOST_PARAMETERS + 1];
    size_t count = 0;
    for (size_t i = 0; arguments && i < arguments->count; i++) {
        const ast_argument *argument = &arguments->items[i];
        size_t at = parameter_for(an, rule, argument, i);
        if (at == rule->parameter_count) {
            return false;
        }
        model_local parameter = rule->locals.items[at];
        if (call->operands[at]) {
            problem_error(an->found, argument->value->where, "\"%s\" is given twice", parameter.name);
            return false;
        }
        if (parameter.type.tag != TYPE_FLAG && parameter.type.tag != TYPE_UNKNOWN && names_with_equals(an, argument)) {
            return false;
        }
        model_expr *value = check_expr(c, argument->body ? argument->body : argument->value);
        call->operands[at] = check_stored(c->an, value, parameter.type, parameter.name);
        if (!is_inert(call->operands[at])) {
            written[count++] = at;
        }
    }
    for (size_t i = 0; i < call->count; i++) {
        const model_local *parameter = &rule->locals.items[i];
        call->operands[i] = call->operands[i] ? call->operands[i] : passed_on(c, call, i);
        if (!call->operands[i] && !parameter->initial.exists) {
            problem_error(an->found, call->where, "\"%s\" needs to be told \"%s\"", rule->name, parameter->name);
            problem_advice(an->found, "write %s(%s).", rule->name, parameter_list(an, rule));
            return false;
        }
        call->operands[i] = call->operands[i] ? call->operands[i] : default_argument(c, parameter, call);
    }
    keep_written_order(c, call, written, count);
    return true;
}

model_expr *call_rule(checker *c, const model_rule *rule, model_expr *unit, const ast_arguments *arguments,
                      span where) {
    analysis *an = c->an;
    if (work_of(rule)->broken) {
        return unknown_expr(an, where);
    }
    model_type result = result_of(c, rule);
    if (result.tag == TYPE_NOTHING && rule->table) {
        problem_error(an->found, where, "a row of \"%s\" cannot be one value, so say which column", rule->name);
        problem_detail(an->found,
                       "One value can have up to %d parts: numbers, fractions, flags, values of scales and texts.",
                       MOST_VALUE_PARTS);
        problem_advice(an->found, "write %s.%s", excerpt(an, where),
                       rule->table->headings.items[rule->table->keys.count]);
        return unknown_expr(an, where);
    }
    model_expr *call = new_expr(an, EXPR_CALL, result, where, rule->parameter_count);
    if (an->memory->failed) {
        return unknown_expr(an, where);
    }
    call->rule = rule;
    call->unit = unit;
    return match_arguments(c, call, arguments) ? call : unknown_expr(an, where);
}

static const model_rule *named_answer(checker *c, const model_rule *table, const ast_expr *member, span where) {
    analysis *an = c->an;
    const ast_exprs *heading = &work_of(table)->heading->cells;
    size_t keys = table->table->keys.count;
    suggestion guess = {.typed = member->name.text};
    for (size_t i = 0; i < table->table->answers.count; i++) {
        if (heading->items[keys + i]->name.id == member->name.id) {
            return table->table->answers.items[i];
        }
        suggest_offer(&guess, heading->items[keys + i]->name.text);
    }
    problem_error(an->found, member->name.where, "the %s \"%s\" has no column called \"%s\"", rule_words(table),
                  table->name, member->name.text);
    problem_advice(an->found, "write %s.%s", excerpt(an, where),
                   guess.best ? guess.best : heading->items[keys]->name.text);
    return NULL;
}

static bool names_only_answer(const model_rule *rule, const ast_expr *member) {
    const ast_row *heading = rule->table && !rule->table->across.name ? work_of(rule)->heading : NULL;
    const ast_expr *last = heading ? heading->cells.items[heading->cells.count - 1] : NULL;
    return last && last->kind == AST_NAME && last->name.id == member->name.id;
}

model_expr *check_call(checker *c, const model_rule *rule, model_expr *unit, const ast_arguments *arguments,
                       span where) {
    const ast_expr *member =
        c->column && c->column->left->where.start == where.start && c->column->left->where.end == where.end ? c->column
                                                                                                            : NULL;
    if (rule->tag == RULE_SCENARIO && !sets_the_scene(c)) {
        problem_error(c->an->found, where, "\"%s\" is a scenario, so only an example or another scenario can use it",
                      rule->name);
        return unknown_expr(c->an, where);
    }
    bool picks = false;
    if (member && rule->column == NO_COLUMN && !work_of(rule)->broken) {
        rule = named_answer(c, rule, member, where);
        picks = true;
    } else if (member && !work_of(rule)->broken) {
        picks = names_only_answer(rule, member);
    }
    model_expr *call = rule ? call_rule(c, rule, unit, arguments, where) : unknown_expr(c->an, where);
    c->answered = picks ? member : NULL;
    return call;
}
