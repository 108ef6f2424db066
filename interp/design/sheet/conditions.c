/* Conditions in words, as they hold or as they fail. */
#include "interp/design/sheet/writer.h"

#include <string.h>

enum { MOST_VALUES_LISTED = 4 };

void prose_values(sheet_writer *w, model_type type, word first, word last) {
    word count = (first < last ? last - first : first - last) + 1;
    for (word i = 0; i < count; i++) {
        sheet_put(w, list_separator((size_t)i, (size_t)count, " or "));
        sheet_put_value(w, type, first < last ? first + i : first - i);
    }
}

/* A reader does not know a scale's order, so a short run of its values is spelt out. */
static bool prose_scale_run(sheet_writer *w, const model_expr *bound, expr_tag tag) {
    if (bound->type.tag != TYPE_SCALE || bound->tag != EXPR_CONSTANT) {
        return false;
    }
    word last = (word)bound->type.scale->values.count - 1;
    bool upwards = tag == EXPR_GREATER || tag == EXPR_GREATER_EQUAL;
    word low = upwards ? bound->value + (tag == EXPR_GREATER) : 0;
    word high = upwards ? last : bound->value - (tag == EXPR_LESS);
    word count = high - low + 1;
    bool by_the_rest = count > MOST_VALUES_LISTED || count == last;
    if (by_the_rest) {
        low = low ? 0 : high + 1;
        count = last + 1 - count;
    }
    if (count < 1 || count > MOST_VALUES_LISTED) {
        return false;
    }
    sheet_put(w, by_the_rest ? " is not " : " is ");
    prose_values(w, bound->type, low, low + count - 1);
    return true;
}

static void prose_comparison(sheet_writer *w, const model_expr *expr, bool truth) {
    static const struct {
        const char *verb;
        expr_tag opposite;
    } comparisons[] = {
        [EXPR_EQUAL] = {" is ", EXPR_NOT_EQUAL},          [EXPR_NOT_EQUAL] = {" is not ", EXPR_EQUAL},
        [EXPR_LESS] = {" is below ", EXPR_GREATER_EQUAL}, [EXPR_LESS_EQUAL] = {" is at most ", EXPR_GREATER},
        [EXPR_GREATER] = {" is above ", EXPR_LESS_EQUAL}, [EXPR_GREATER_EQUAL] = {" is at least ", EXPR_LESS}};
    expr_tag tag = truth ? expr->tag : comparisons[expr->tag].opposite;
    prose_within(w, expr->operands[0], BINDS_SUM);
    if (tag == EXPR_EQUAL || tag == EXPR_NOT_EQUAL || !prose_scale_run(w, expr->operands[1], tag)) {
        sheet_put(w, comparisons[tag].verb);
        prose_within(w, expr->operands[1], BINDS_SUM);
    }
}

static void prose_membership(sheet_writer *w, const model_expr *expr, bool truth) {
    prose_within(w, expr->operands[0], BINDS_SUM);
    sheet_put(w, truth ? " is " : " is not ");
    for (size_t i = 1; i < expr->count; i++) {
        if (expr->tag == EXPR_BETWEEN) {
            sheet_put(w, i == 1 ? "from " : " to ");
        } else {
            sheet_put(w, list_separator(i - 1, expr->count - 1, " or "));
        }
        prose_within(w, expr->operands[i], BINDS_SUM);
    }
}

/* A comma keeps "is A or B, and C" from being misread. */
static void prose_connective(sheet_writer *w, const model_expr *expr, bool truth) {
    bool both = (expr->tag == EXPR_AND) == truth;
    size_t start = w->text.length;
    for (size_t i = 0; i < expr->count; i++) {
        const model_expr *part = expr->operands[i];
        bool negated = part->tag == EXPR_NOT;
        const model_expr *inner = negated ? part->operands[0] : part;
        bool bracketed = prose_binding(inner) < BINDS_TEST && (negated || inner->tag != expr->tag);
        sheet_put(w, i && !w->text.failed && strstr(buffer_text(&w->text) + start, " or ") && both ? "," : "");
        sheet_put(w, !i ? "" : both ? " and " : " or ");
        sheet_put(w, bracketed ? "(" : "");
        prose_condition(w, part, truth);
        sheet_put(w, bracketed ? ")" : "");
    }
}

static void prose_quantifier(sheet_writer *w, const model_expr *expr, bool truth) {
    const model_expr *test = expr->operands[0];
    bool any = expr->tag == EXPR_ANY;
    if (any && test->tag == EXPR_CONSTANT) {
        sheet_put(w, truth ? "there is any " : "there is no ");
        prose_loop(w, expr->loop);
        return;
    }
    sheet_put(w, any == truth ? "for some " : "for every ");
    prose_loop(w, expr->loop);
    sheet_put(w, ", ");
    prose_condition(w, test, truth);
}

static void prose_flag(sheet_writer *w, const model_expr *expr, bool truth) {
    const model_expr *owner = prose_owner_of(expr);
    if (expr->tag == EXPR_CALL && expr->rule->tag == RULE_CHOICE) {
        prose_decision(w, expr);
        sheet_put(w, truth ? " is yes" : " is no");
        return;
    }
    if (owner) {
        prose_value(w, owner);
    }
    sheet_put_flag(w, prose_label(w, expr), truth, owner != NULL);
    prose_arguments(w, expr);
}

static void prose_presence(sheet_writer *w, const model_expr *expr, bool truth) {
    const model_expr *subject = expr->operands[0];
    if (expr->tag == EXPR_HAS && subject->tag == EXPR_FIELD && subject->unit && subject->unit->tag == EXPR_SELF) {
        sheet_put(w, truth ? "it has a " : "it has no ");
        sheet_put_lowered(w, subject->field->role == FIELD_PARENT ? subject->type.kind->label : subject->field->label);
        return;
    }
    prose_value(w, subject);
    if (expr->tag == EXPR_IS_KIND) {
        sheet_put(w, truth ? " is " : " is not ");
        sheet_put_text(w, expr->kind->label);
    } else if (expr->tag == EXPR_HAS) {
        sheet_put(w, truth ? " exists" : " does not exist");
    } else {
        sheet_put(w, truth ? " shows doubles" : " shows no doubles");
    }
}

void prose_condition(sheet_writer *w, const model_expr *expr, bool truth) {
    expr = prose_plain(w, expr);
    if (expr->tag == EXPR_NOT) {
        prose_condition(w, expr->operands[0], !truth);
    } else if (expr->tag == EXPR_AND || expr->tag == EXPR_OR) {
        prose_connective(w, expr, truth);
    } else if (tag_compares(expr->tag)) {
        prose_comparison(w, expr, truth);
    } else if (expr->tag == EXPR_ONE_OF || expr->tag == EXPR_BETWEEN) {
        prose_membership(w, expr, truth);
    } else if (expr->tag == EXPR_ANY || expr->tag == EXPR_ALL) {
        prose_quantifier(w, expr, truth);
    } else if (expr->tag == EXPR_CONSTANT) {
        sheet_put(w, (expr->value != 0) == truth ? "yes" : "no");
    } else if (expr->tag == EXPR_BECAUSE) {
        sheet_put(w, truth ? "taken for “" : "not taken for “");
        sheet_put_text(w, w->rules->reasons.items[expr->value]);
        sheet_put(w, "”");
    } else if (expr->tag == EXPR_IF) {
        sheet_put(w, truth ? "" : "not: ");
        prose_conditional(w, expr);
    } else if (prose_is_named(expr)) {
        prose_flag(w, expr, truth);
    } else if (expr->tag == EXPR_TURN_IS_ENDING) {
        sheet_put(w, truth ? "the turn is ending" : "the turn is not ending");
    } else if (tag_loops(expr->tag)) {
        prose_within(w, expr, BINDS_NAME);
        sheet_put(w, truth ? " is yes" : " is no");
    } else {
        prose_presence(w, expr, truth);
    }
}
