/* `asked` fields: the question that is put when one is read, and the checklist that comes before a check's throw.
 *
 * A rule's checklist is a function of the same arguments that follows its calls, with no regard to conditions, and
 * names each asked field that a list of modifiers reads. It can follow a unit only from `self` or a parameter. */
#include "lang/compile/play/asked.h"
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"
#include "lang/compile/kinds.h"

/* A checklist's variant is its depth in calls, doubled, plus whether it lies within a list of modifiers. */
enum { IN_MODIFIERS = 1, ONE_DEEPER = 2, DEEPEST = 6 * ONE_DEEPER };

static bool is_asked(const compiler *c, const model_expr *expr) {
    if (c->passing.watching == NO_SLOT || expr->field->asked || !expr->unit) {
        return expr->field->asked;
    }
    const model_field *version = model_find_field(c->rules, expr->unit->type.kind, expr->field->name);
    return version && version->asked;
}

static void emit_ask(compiler *c, opcode op, const model_expr *read, int32_t unit) {
    emit_instruction(c, (instruction){.op = op, .a = unit == THE_GAME ? ZERO : unit, .c = (int32_t)read->field->index});
}

void ask_if_asked(compiler *c, const model_expr *read, int32_t unit) {
    if (is_asked(c, read)) {
        label heard = open_if_listening(c);
        label watching = open_if(c, emit_load(c, ANY_REGISTER, THE_GAME, c->passing.watching), false);
        emit_ask(c, OP_ASK, read, unit);
        place_label(c, watching);
        place_label(c, heard);
    }
}

void set_watching(compiler *c, bool watching) {
    if (c->passing.watching != NO_SLOT) {
        label heard = open_if_listening(c);
        emit_store(c, THE_GAME, c->passing.watching, watching ? ONE : ZERO);
        place_label(c, heard);
    }
}

typedef struct {
    compiler *c;
    const model_rule *rule;
    unsigned variant;
} listing;

static bool reads_asked(const void *c, const model_expr *expr) {
    return expr->tag == EXPR_FIELD && is_asked(c, expr);
}

void find_rules_that_ask(compiler *c) {
    const rule_list *rules = &c->rules->rules;
    bool changed = c->passing.watching != NO_SLOT;
    for (size_t i = 0; changed && i < rules->count; i++) {
        c->facts[i].asks = rule_find(rules->items[i], reads_asked, c);
    }
    while (changed) {
        changed = false;
        for (size_t i = 0; i < rules->count; i++) {
            for (size_t j = 0; !c->facts[i].asks && j < rules->items[i]->calls.count; j++) {
                c->facts[i].asks = c->facts[rules->items[i]->calls.items[j]->index].asks;
                changed |= c->facts[i].asks;
            }
        }
    }
}

/* The unit, if it can be known beforehand; otherwise none. */
static int32_t known_unit(const listing *list, const model_expr *unit) {
    compiler *c = list->c;
    if (unit->tag == EXPR_SELF) {
        return 0;
    }
    if (unit->tag == EXPR_LOCAL && unit->local < list->rule->parameter_count) {
        return (int32_t)unit->local + (list->rule->owner != NULL);
    }
    if (unit->tag != EXPR_FIELD || !field_is_stored(unit->field)) {
        return ZERO;
    }
    int32_t holder = unit->unit ? known_unit(list, unit->unit) : THE_GAME;
    int32_t held = copy_of(c, ZERO);
    label end = open_if(c, unit->unit ? holder : ONE, true);
    emit_load(c, held, holder, c->code->entries.fields[unit->field->index].slot);
    place_label(c, end);
    return held;
}

static void list_through(const listing *list, const model_expr *expr, const model_rule *callee, int32_t unit) {
    compiler *c = list->c;
    size_t base = c->operands.count;
    if (callee->owner) {
        push_operand(c, unit);
    }
    for (size_t i = 0; i < expr->count; i++) {
        push_operand(c, expr->operands[i]->type.tag == TYPE_UNIT ? known_unit(list, expr->operands[i]) : ZERO);
    }
    request wanted = {.what = FUNCTION_CHECKLIST, .variant = list->variant + ONE_DEEPER, .subject = callee};
    emit_call_pushed(c, ANY_REGISTER, version_for(c, wanted, expr->unit ? expr->unit->type.kind : NULL), base);
}

static bool list_asked(void *user, const model_expr *expr) {
    const listing *list = user;
    compiler *c = list->c;
    const model_rule *callee = rule_run_by(expr);
    bool follows = callee && (callee->overridden || c->facts[callee->index].asks) && list->variant < DEEPEST;
    if (follows || (expr->tag == EXPR_FIELD && list->variant & IN_MODIFIERS && is_asked(c, expr))) {
        int32_t top = c->now.top;
        int32_t unit = expr->unit ? known_unit(list, expr->unit) : THE_GAME;
        label end = open_if(c, expr->unit ? unit : ONE, true);
        if (follows) {
            list_through(list, expr, callee, unit);
        } else {
            emit_ask(c, OP_ASK_LATER, expr, unit);
        }
        place_label(c, end);
        c->now.top = top;
    }
    return !expr_is(expr->tag, TRAIT_SUPPOSES);
}

void compile_checklist(compiler *c, const model_rule *rule) {
    rule_walk(rule, list_asked,
              &(listing){c, rule, c->compiling.variant | (rule->tag == RULE_MODIFIERS ? IN_MODIFIERS : 0)});
}

void emit_checklist(compiler *c, const model_rule *check) {
    if (c->facts[check->index].asks && rule_is(check->tag, SORT_TAKEN)) {
        label heard = open_if_listening(c);
        emit_call_like_rule(c, FUNCTION_CHECKLIST, check, 0, 1);
        emit_instruction(c, (instruction){.op = OP_CHECKLIST, .c = (int32_t)check->index});
        place_label(c, heard);
    }
}
