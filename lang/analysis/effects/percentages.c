/* Comparisons of a percentage with a whole number, which look right and are not: `d100 <= skill` is never true when
 * skill is 40%, and `lost >= 50%` is true at one loss.
 *
 * A type says whether it was written with %, but `skill: fraction = 40%` and `skill / 2` are percentages too. So this
 * is a small data-flow analysis: each field, local and answer is marked with where its values come from, until no mark
 * is added. It is a percentage if they come from percentages alone. `figures * 50%` also comes from a whole number. */
#include "lang/analysis/effects/effects.h"
#include "lang/analysis/lint/lint.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

#include <string.h>

enum { FROM_PERCENTAGE = 1, FROM_WHOLE = 2, MOST_ROUNDS = 10 };

typedef unsigned char origin;

typedef struct {
    analysis *an;
    const model_rule *rule;
    origin *of_fields, *of_answers; /* By index. */
    origin **of_locals;             /* By the index of the rule, and then of the local. */
    bool marked;                    /* In this round. */
    bool suspected;                 /* Some comparison has a whole number on one side and a fraction on the other. */
} tracing;

static bool has_percent_sign(span where) {
    return where.file && memchr(where.file->text + where.start, '%', where.end - where.start);
}

/* A whole number that was made a fraction to be compared. 0 and 1 are also the ends of every share, so are not counted.
 */
static bool is_whole(const analysis *an, const model_expr *expr) {
    word whole;
    if (expr->tag != EXPR_CONSTANT || expr->type.tag != TYPE_FRACTION) {
        return expr->tag == EXPR_TO_FRACTION;
    }
    value_store *store = &an->rules->values;
    word again;
    return fraction_round(store, expr->value, ROUND_DOWN, &whole) == VALUE_OK && (whole > 1 || whole < -1) &&
           fraction_make(store, whole, 1, &again) == VALUE_OK && again == expr->value &&
           !(expr->type.percent && has_percent_sign(expr->where));
}

static origin origin_of(const tracing *t, const model_expr *expr) {
    if (!expr || expr->type.tag != TYPE_FRACTION) {
        return 0;
    }
    if (is_whole(t->an, expr)) {
        return expr->type.percent ? 0 : FROM_WHOLE;
    }
    origin from = expr->type.percent ? FROM_PERCENTAGE : 0;
    switch (expr->tag) {
    case EXPR_LOCAL:
        return from | t->of_locals[t->rule->index][expr->local];
    case EXPR_FIELD:
        return from | (expr->field->rule ? t->of_answers[expr->field->rule->index] : t->of_fields[expr->field->index]);
    case EXPR_CALL:
        return from | t->of_answers[expr->rule->index];
    case EXPR_CHANCE:
        return FROM_PERCENTAGE;
    case EXPR_MULTIPLY: {
        origin a = origin_of(t, expr->operands[0]);
        origin b = origin_of(t, expr->operands[1]);
        return (a & b) | ((a | b) & FROM_WHOLE);
    }
    case EXPR_DIVIDE:
        return is_whole(t->an, expr->operands[1]) ? origin_of(t, expr->operands[0]) : FROM_WHOLE;
    case EXPR_SUM:
    case EXPR_VARIANCE:
        return FROM_WHOLE;
    default:
        for (size_t i = expr->tag == EXPR_LET; i < expr->count; i++) {
            from |= origin_of(t, expr->operands[i]);
        }
        return from;
    }
}

static void mark(tracing *t, origin *place, origin from) {
    t->marked |= (from & ~*place) != 0;
    *place |= from;
}

static bool trace_expr(void *user, const model_expr *expr) {
    tracing *t = user;
    for (size_t i = 0; i < expr->count; i++) {
        origin *place = expr->tag == EXPR_CALL        ? &t->of_locals[expr->rule->index][i]
                        : expr->tag == EXPR_NEW       ? &t->of_fields[expr->fields[i]->index]
                        : expr->tag == EXPR_LET && !i ? &t->of_locals[t->rule->index][expr->local]
                                                      : NULL;
        if (place) {
            mark(t, place, origin_of(t, expr->operands[i]));
        }
    }
    return true;
}

static void trace_statement(void *user, const model_statement *statement) {
    tracing *t = user;
    if (statement->tag == STATEMENT_SET_LOCAL) {
        mark(t, &t->of_locals[t->rule->index][statement->local], origin_of(t, statement->value));
    } else if (statement->tag == STATEMENT_RETURN && statement->value) {
        mark(t, &t->of_answers[t->rule->index], origin_of(t, statement->value));
    }
    for (size_t at = 0; statement->target && at < place_count(statement->target); at++) {
        mark(t, &t->of_fields[place_at(statement->target, at)->field->index], origin_of(t, statement->value));
    }
}

static origin origin_of_default(const tracing *t, const model_default *initial) {
    return initial->rule ? t->of_answers[initial->rule->index] : initial->percent ? FROM_PERCENTAGE : 0;
}

static void trace_round(tracing *t) {
    const model *rules = t->an->rules;
    for (size_t i = 0; i < rules->fields.count; i++) {
        const model_field *field = rules->fields.items[i];
        mark(t, &t->of_fields[field->first->index], origin_of_default(t, &field->initial));
    }
    for (size_t i = 0; i < rules->rules.count; i++) {
        const model_rule *rule = t->rule = rules->rules.items[i];
        if (work_of(rule)->checker->broken) {
            continue;
        }
        for (size_t at = 0; at < rule->parameter_count; at++) {
            mark(t, &t->of_locals[i][at],
                 origin_of_default(t, &rule->locals.items[at].initial) |
                     (rule->subject && at < rule->subject->parameter_count ? t->of_locals[rule->subject->index][at]
                                                                           : 0));
        }
        for (size_t at = 0; rule->table && at < work_of(rule)->answers.count; at++) {
            mark(t, &t->of_answers[i], origin_of(t, *work_of(rule)->answers.items[at]));
        }
        rule_walk(rule, trace_expr, t);
        statements_walk(&rule->body, trace_statement, t);
    }
}

/* A field or a parameter of 0%..300% may well be compared with 2. */
static bool is_within_range(const tracing *t, const model_expr *share, const model_expr *whole) {
    const model_type *type = share->tag == EXPR_FIELD   ? &share->field->type
                             : share->tag == EXPR_LOCAL ? &t->rule->locals.items[share->local].type
                                                        : NULL;
    return whole->tag == EXPR_CONSTANT && type && type->ranged &&
           type_admits(&t->an->rules->values, type, whole->value);
}

/* For `lost >= 50%`, the unit's first count but `lost` that starts above 0: most likely its full strength. */
static const char *total_beside(const tracing *t, const model_expr *count) {
    const model_kind *kind =
        count->tag == EXPR_FIELD && count->unit && count->unit->tag == EXPR_SELF ? t->rule->owner : NULL;
    for (size_t i = 0; kind && i < kind->fields.count; i++) {
        const model_field *field = kind->fields.items[i];
        if (field->first != count->field && field->type.tag == TYPE_NUMBER && field->initial.value > 0 &&
            !field->group) {
            return field->name;
        }
    }
    return NULL;
}

/* Whether a whole number is added to a percentage, as in `skill + 10`, so that no one change would mend it. */
static bool is_mixed_sum(const tracing *t, const model_expr *share) {
    return (share->tag == EXPR_ADD || share->tag == EXPR_SUBTRACT) &&
           (is_whole(t->an, share->operands[0]) || is_whole(t->an, share->operands[1]) ||
            is_mixed_sum(t, share->operands[0]));
}

static void report(const tracing *t, const model_expr *share, const model_expr *whole) {
    analysis *an = t->an;
    const char *percentage = excerpt(an, share->where);
    const char *number = excerpt(an, whole->where);
    problem_error(an->found, share->tag == EXPR_CONSTANT ? share->where : whole->where,
                  "%s is a whole number and %s is a percentage, so they cannot be compared", number, percentage);
    problem_detail(an->found, "A percentage is a share of 1: 40%% is 0.4, and not 40.");
    const char *bracketed = strpbrk(percentage, "+-{") ? message_text(an, "(%s)", percentage) : percentage;
    bool is_plain_figure = share->tag == EXPR_CONSTANT && strspn(percentage, "0123456789") + 1 == strlen(percentage);
    const char *total = whole->tag != EXPR_CONSTANT && !first_throw(whole) ? total_beside(t, whole->operands[0]) : NULL;
    if (is_mixed_sum(t, share)) {
        problem_advice(an->found, "use whole numbers throughout, with no %%: %s adds the one to the other.",
                       percentage);
    } else if (whole->tag == EXPR_CONSTANT) {
        advise_line(an->found, whole->where, strpbrk(number, " (+*/") ? "(%s) * 1%%" : "%s%%", number);
    } else if (total) {
        advise_line(an->found, share->where, "%s * %s", total, bracketed);
        problem_detail(an->found, "A percentage is a share of 1, so multiply it by what it is a share of.");
    } else if (first_throw(whole) && is_plain_figure) {
        advise_line(an->found, share->where, "%.*s", (int)strlen(percentage) - 1, percentage);
    } else if (first_throw(whole) || share->tag != EXPR_CONSTANT) {
        advise_line(an->found, share->where, "%s * 100", bracketed);
    } else {
        problem_advice(an->found, "say what it is a share of, as in 10 * %s for ten figures.", bracketed);
    }
}

/* Either side may be an `if`, and then either of its answers counts. */
static bool check_sides(tracing *t, const model_expr *share, const model_expr *whole) {
    if (whole->tag == EXPR_IF && !origin_of(t, whole)) {
        return check_sides(t, share, whole->operands[1]) || check_sides(t, share, whole->operands[2]);
    }
    if (!is_whole(t->an, whole) || (share->tag == EXPR_CONSTANT && (!share->value || whole->tag == EXPR_CONSTANT))) {
        return false;
    }
    if (origin_of(t, share) == FROM_PERCENTAGE && !is_within_range(t, share, whole)) {
        report(t, share, whole);
        return true;
    }
    return share->tag == EXPR_IF &&
           (check_sides(t, share->operands[1], whole) || check_sides(t, share->operands[2], whole));
}

/* `skill + 10` is 1040% if skill is 40%. */
static void check_sum(tracing *t, const model_expr *share, const model_expr *whole) {
    analysis *an = t->an;
    bool is_figure = whole->tag == EXPR_CONSTANT && share->tag != EXPR_CONSTANT && is_whole(an, whole);
    t->suspected |= is_figure;
    if (is_figure && t->of_locals && origin_of(t, share) == FROM_PERCENTAGE && !is_mixed_sum(t, share) &&
        !is_within_range(t, share, whole) && !has_errors(an) && is_linted(an, whole->where)) {
        const char *number = excerpt(an, whole->where);
        problem_warning(an->found, whole->where, "%s is a percentage, so %s here counts as %s00%%",
                        excerpt(an, share->where), number, number);
        advise_line(an->found, whole->where, "%s%%", number);
    }
}

static bool check_comparison_of_shares(void *user, const model_expr *expr) {
    tracing *t = user;
    if ((expr->tag == EXPR_ADD || expr->tag == EXPR_SUBTRACT) && expr->type.tag == TYPE_FRACTION) {
        check_sum(t, expr->operands[0], expr->operands[1]);
        check_sum(t, expr->operands[1], expr->operands[0]);
    }
    bool compares = tag_matches(expr->tag);
    for (size_t i = 1; compares && expr->operands[0]->type.tag == TYPE_FRACTION && i < expr->count; i++) {
        const model_expr *a = expr->operands[0];
        const model_expr *b = expr->operands[i];
        if (b->tag == EXPR_CONSTANT && expr->count > 2 && b->where.file && !has_percent_sign(b->where) &&
            !is_whole(t->an, b)) {
            continue; /* The 1 of `d100 in 1..skill` has only taken on the type of its neighbour. */
        }
        t->suspected |= is_whole(t->an, a) || is_whole(t->an, b);
        compares = !t->of_locals || !(check_sides(t, b, a) || check_sides(t, a, b));
    }
    return true;
}

static void check_comparisons(tracing *t, size_t first) {
    for (size_t i = first; i < t->an->rules->rules.count; i++) {
        t->rule = t->an->rules->rules.items[i];
        if (!work_of(t->rule)->checker->broken) {
            rule_walk(t->rule, check_comparison_of_shares, t);
        }
    }
}

void check_percentages(analysis *an, size_t first) {
    const rule_list *rules = &an->rules->rules;
    tracing t = {.an = an};
    check_comparisons(&t, first);
    if (!t.suspected) {
        return;
    }
    t.of_fields = arena_array(an->memory, an->rules->fields.count, sizeof *t.of_fields);
    t.of_answers = arena_array(an->memory, rules->count, sizeof *t.of_answers);
    t.of_locals = arena_array(an->memory, rules->count, sizeof *t.of_locals);
    for (size_t i = 0; t.of_locals && i < rules->count; i++) {
        t.of_locals[i] = arena_array(an->memory, rules->items[i]->locals.count + 1, sizeof **t.of_locals);
    }
    if (!t.of_locals || an->memory->failed) {
        return;
    }
    t.marked = true;
    for (int round = 0; t.marked && round < MOST_ROUNDS; round++) {
        t.marked = false;
        trace_round(&t);
    }
    check_comparisons(&t, first);
}
