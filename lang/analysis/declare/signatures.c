/* The types and defaults that are written for fields and parameters. */
#include "lang/analysis/declare/signatures.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/declare/dice.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/piles.h"
#include "lang/analysis/wording.h"
#include "lang/base/fraction.h"

#include <string.h>

static const struct {
    const char *name;
    type_tag tag;
} plain_types[] = {
    {"number", TYPE_NUMBER}, {"fraction", TYPE_FRACTION}, {"flag", TYPE_FLAG}, {"text", TYPE_TEXT}, {"roll", TYPE_ROLL},
};

static void report_unknown_type(analysis *an, ast_name name) {
    problem_error(an->found, name.where, "there is no type called \"%s\"", name.text);
    problem_detail(an->found,
                   "A type is number, a range such as 0..20, fraction, flag, text, roll, a scale or a kind of unit.");
    static const char *const borrowed[][2] = {{"bool", "flag"},      {"boolean", "flag"}, {"int", "number"},
                                              {"integer", "number"}, {"string", "text"},  {"percent", "0%..100%"}};
    for (size_t i = 0; i < COUNT_OF(borrowed); i++) {
        if (name_is(an, name, borrowed[i][0])) {
            problem_advice(an->found, "write %s.", borrowed[i][1]);
            return;
        }
    }
    problem_advice(an->found, "declare its values, as in: scale %s { low, high }", name.text);
    suggestion guess = {.typed = name.text};
    for (size_t i = 0; i < COUNT_OF(plain_types); i++) {
        suggest_offer(&guess, plain_types[i].name);
    }
    for (size_t i = 0; i < an->rules->scales.count && worth_guessing(an); i++) {
        suggest_offer(&guess, an->rules->scales.items[i]->name);
    }
    for (size_t i = 0; i < an->rules->kinds.count && worth_guessing(an); i++) {
        suggest_offer(&guess, an->rules->kinds.items[i]->name);
    }
    advise_guess(an, &guess);
}

static model_type named_type(analysis *an, ast_name name) {
    const name_meanings *meanings = meanings_of(an, name.id);
    for (size_t i = 0; i < COUNT_OF(plain_types); i++) {
        /* A scale may be called Flag or Roll, and then the way that it is spelt tells them apart. */
        bool is_declared = (meanings->scale || meanings->kind) && strcmp(name.text, plain_types[i].name) != 0;
        if (!is_declared && name_is(an, name, plain_types[i].name)) {
            return plain_type(plain_types[i].tag);
        }
    }
    if (meanings->scale) {
        return (model_type){.tag = TYPE_SCALE, .scale = meanings->scale};
    }
    if (meanings->kind) {
        return (model_type){.tag = TYPE_UNIT, .kind = meanings->kind};
    }
    if (meanings->die) {
        return (model_type){.tag = TYPE_ROLL, .scale = meanings->die->scale, .shape = meanings->die->shape};
    }
    report_unknown_type(an, name);
    return plain_type(TYPE_UNKNOWN);
}

static model_type range_type(analysis *an, const ast_expr *written) {
    model_expr *ends[2];
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const ast_expr *end = i ? written->right : written->left;
        ends[i] = as_quantity(an, check_literal(an, end, plain_type(TYPE_UNKNOWN), "each end of a range"));
    }
    model_type type = make_alike(an, ends, COUNT_OF(ends), "the ends of a range");
    if (is_unknown(ends[0]) || is_unknown(ends[1])) {
        return plain_type(TYPE_UNKNOWN);
    }
    if (type_compare(&an->rules->values, &type, ends[0]->value, ends[1]->value) > 0) {
        problem_error(an->found, written->where, "the range %s runs backwards", excerpt(an, written->where));
        problem_advice(an->found, "write %s..%s", excerpt(an, written->right->where),
                       excerpt(an, written->left->where));
        return type;
    }
    type.ranged = true;
    type.low = ends[0]->value;
    type.high = ends[1]->value;
    return type;
}

model_type written_type(analysis *an, const ast_field *field) {
    const ast_expr *written = field->type;
    if (field->is_pile) {
        const model_die *die = die_called(an, written, "pile of");
        return die ? pile_type(an, die, written->where) : plain_type(TYPE_UNKNOWN);
    }
    if (written->kind == AST_NAME) {
        return named_type(an, written->name);
    }
    if (written->kind == AST_RANGE) {
        return range_type(an, written);
    }
    problem_error(an->found, written->where, "%s is not a type", excerpt(an, written->where));
    problem_advice(an->found, "write number, flag, a scale's name, or a range such as 0..20.");
    return plain_type(TYPE_UNKNOWN);
}

model_default written_default(analysis *an, const ast_field *field, model_type type, const model_kind *owner) {
    const ast_expr *written = field->value;
    if (type.die && (!written || (written->kind == AST_NAME && name_is(an, written->name, "none")))) {
        return (model_default){true, written != NULL, .value = written ? 0 : full_pile(an, type.die)};
    }
    if (!written) {
        return (model_default){.exists = type.tag == TYPE_FLAG || type.tag == TYPE_TEXT || type.tag == TYPE_UNIT ||
                                         type.tag == TYPE_UNKNOWN};
    }
    model_default initial = {.exists = true, .written = true};
    if (type.tag == TYPE_UNKNOWN) {
        return initial;
    }
    if (!type.die && is_literal(an, written, type)) {
        const model_expr *value =
            check_stored(an, check_literal(an, written, type, "the default"), type, field->name.text);
        initial.value = value->value;
        initial.percent = value->type.percent;
        return initial;
    }
    rule_work *work = new_rule(an, RULE_DEFAULT, owner, field->name.text, written->where);
    if (work) {
        work->formula = written;
        work->wanted = type;
        initial.rule = &work->rule;
    }
    return initial;
}

void add_parameter(analysis *an, rule_work *work, ast_name name, model_local parameter) {
    size_t count = work->rule.parameter_count;
    if (!work->parameter_names) {
        work->parameter_names = arena_array(an->memory, MOST_PARAMETERS + 2, sizeof *work->parameter_names);
    }
    if (work->parameter_names && ARENA_PUSH(an->memory, &work->rule.locals, parameter)) {
        work->parameter_names[count] = name.id;
        work->rule.parameter_count++;
    }
}

void copy_parameters(analysis *an, rule_work *work, const model_rule *from) {
    for (size_t i = 0; i < from->parameter_count; i++) {
        add_parameter(an, work, (ast_name){.id = work_of(from)->parameter_names[i]}, from->locals.items[i]);
    }
}

void add_outcome(analysis *an, rule_work *work, const model_rule *check) {
    model_local outcome = {.name = "outcome", .label = "Outcome", .type = type_as_outcome(check->result)};
    add_parameter(an, work, make_name(an, outcome.name), outcome);
}

static bool is_plain_parameter(analysis *an, const rule_work *work, const ast_field *field) {
    size_t earlier = parameter_named(&work->rule, field->name.id);
    if (earlier < work->rule.parameter_count) {
        report_twice(an, field->name, work->rule.locals.items[earlier].where);
        return false;
    }
    if (!field->type) {
        problem_error(an->found, field->name.where, "the parameter \"%s\" needs a type", field->name.text);
        problem_advice(an->found, "write %s: number", field->name.text);
    } else if (field->reset != AST_RESET_NEVER || field->asked) {
        problem_error(an->found, field->where, "only a field can be marked \"%s\", and \"%s\" is a parameter",
                      field->asked ? "asked" : "each", field->name.text);
    }
    return field->type != NULL;
}

void declare_parameters(analysis *an, rule_work *work, const ast_fields *parameters) {
    if (parameters->count > MOST_PARAMETERS) {
        problem_error(an->found, work->rule.where, "a rule can have at most %d parameters", MOST_PARAMETERS);
        work->broken = true;
        return;
    }
    for (size_t i = 0; i < parameters->count; i++) {
        const ast_field *field = parameters->items[i];
        if (!is_plain_parameter(an, work, field)) {
            work->broken = true;
            continue;
        }
        model_local parameter = {field->name.text, label_for(an, field->name, field->label), field->name.where,
                                 .type = written_type(an, field)};
        parameter.initial = written_default(an, field, parameter.type, work->rule.owner);
        if (parameter.initial.rule) {
            work_of(parameter.initial.rule)->fellows = parameters;
        }
        add_parameter(an, work, field->name, parameter);
    }
}
