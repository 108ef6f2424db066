/* Calls. Arguments are checked by the caller, so that an error points at the one that is out of range. */
#include "lang/compile/calls.h"
#include "lang/base/fraction.h"
#include "lang/compile/dice.h"
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/kinds.h"

int32_t unit_of(compiler *c, const model_expr *expr) {
    int32_t unit = value_of(c, expr);
    if (expr->tag == EXPR_SELF || expr->tag == EXPR_NEW ||
        (expr->tag == EXPR_LOCAL && !c->locals.items[expr->local].may_be_none)) {
        return unit;
    }
    const char *text = span_text(expr->where, &c->code->memory);
    label end = open_if(c, unit, false);
    c->where = expr->where;
    if (expr->tag != EXPR_FIELD && expr->tag != EXPR_LOCAL) {
        emit_failure(c, arena_format(&c->code->memory, "\"%s\" gives no unit here", text));
    } else {
        const char *name = expr->tag == EXPR_FIELD ? expr->field->name : text;
        emit_failure(
            c, arena_format(&c->code->memory, "\"%s\" holds no unit here: test has_%s before using it", text, name));
    }
    place_label(c, end);
    return unit;
}

static bool is_within(const compiler *c, model_type type, word low, word high) {
    const value_store *values = &c->rules->values;
    return type_compare(values, &type, type.low, low) <= 0 && type_compare(values, &type, high, type.high) <= 0;
}

void emit_range_check(compiler *c, int32_t value, model_type type, const char *name) {
    if (type.ranged && !(value < 0 && is_within(c, type, constant_value(c, value), constant_value(c, value)))) {
        APPEND(c, &c->code->ranges, (range_check){type, name});
        emit_instruction(c, (instruction){.op = OP_CHECK_RANGE, .a = value, .b = (int32_t)c->code->ranges.count - 1});
    }
}

/* A stored field and a parameter were checked when they were set. */
static bool is_known_within(const compiler *c, const model_expr *expr, model_type wanted) {
    model_type declared = {0};
    if (expr->tag == EXPR_FIELD && field_is_stored(expr->field)) {
        declared = expr->field->type;
    } else if (expr->tag == EXPR_LOCAL && expr->local < c->now.rule->parameter_count) {
        declared = c->now.rule->locals.items[expr->local].type;
    }
    return declared.ranged && wanted.ranged && is_within(c, wanted, declared.low, declared.high);
}

/* An event, and a check that is taken, always have a first argument: the unit that it is about, or 0. */
int32_t evaluate_call(compiler *c, const model_expr *expr, int32_t to, function_sort what) {
    const model_rule *rule = expr->rule;
    size_t base = c->operands.count;
    if (expr->unit && (rule->owner || what == FUNCTION_TAKE)) {
        push_operand(c, unit_of(c, expr->unit));
    } else if (what == FUNCTION_TAKE || what == FUNCTION_RAISE) {
        push_operand(c, what == FUNCTION_TAKE ? c->now.self : ZERO);
    }
    for (size_t i = 0; i < expr->count; i++) {
        const model_local *parameter = &rule->locals.items[i];
        int32_t value = value_of(c, expr->operands[i]);
        if (!is_known_within(c, expr->operands[i], parameter->type)) {
            c->where = expr->operands[i]->where;
            emit_range_check(c, value, parameter->type, parameter->name);
        }
        push_operand(c, value);
    }
    c->where = expr->where;
    request wanted = {.what = what, .variant = what == FUNCTION_RULE && keeps_order(c, expr), .subject = rule};
    return emit_call_pushed(c, to, version_for(c, wanted, expr->unit ? expr->unit->type.kind : NULL), base);
}

/* Calls just this version, with arguments that lie in the registers from `first_argument` on. */
int32_t emit_call_like_rule(compiler *c, function_sort what, const model_rule *rule, int32_t unit,
                            int32_t first_argument) {
    size_t base = c->operands.count;
    if (rule->owner) {
        push_operand(c, unit);
    }
    for (size_t i = 0; i < rule->parameter_count; i++) {
        push_operand(c, first_argument + (int32_t)i);
    }
    c->where = rule->where;
    return emit_call_pushed(c, ANY_REGISTER, function_for(c, what, rule), base);
}

int32_t emit_rule_call(compiler *c, const model_rule *rule, int32_t unit, int32_t first_argument) {
    return emit_call_like_rule(c, FUNCTION_OUTCOME, rule, unit, first_argument);
}

/* Calls a function with this one's own arguments. */
int32_t emit_call_with_own(compiler *c, int32_t callee) {
    size_t base = c->operands.count;
    for (int32_t argument = 0; argument < c->now.parameter_count; argument++) {
        push_operand(c, argument);
    }
    return emit_call_pushed(c, ANY_REGISTER, callee, base);
}

int32_t emit_default(compiler *c, const model_default *initial, int32_t unit) {
    if (!initial->rule) {
        return constant(c, initial->value);
    }
    return emit_call(c, function_for(c, FUNCTION_RULE, initial->rule), initial->rule->owner != NULL, &unit);
}
