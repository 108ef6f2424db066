/* Messages about a value of the wrong type, and what to write in its place. */
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/parts.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

#include <string.h>

/* Without the parentheses around all of it, as in (n / 2)d6. */
static span unbracketed(span where) {
    const char *text = where.file ? where.file->text : NULL;
    if (!text || where.end - where.start < 2 || text[where.start] != '(') {
        return where;
    }
    uint32_t at = where.start + 1;
    for (int depth = 1; depth && at < where.end; at++) {
        depth += (text[at] == '(') - (text[at] == ')');
    }
    return at == where.end ? (span){where.file, where.start + 1, where.end - 1} : where;
}

static const char *words_for(analysis *an, const model_expr *expr) {
    return work_of_expr(expr)->undecided ? "a scale's value" : type_words(an, expr->type);
}

void advise_simple_value(analysis *an, const model_expr *expr) {
    const char *text = excerpt(an, expr->where);
    if (expr->type.shape) {
        problem_advice(an->found, "name one of its parts, as in %s.%s", text, expr->type.shape->parts.items[0].name);
    } else if (expr->type.die) {
        problem_advice(an->found, "write %s.count, for how many cards it has.", text);
    } else if (expr->type.kind) {
        problem_advice(an->found, "name one of its fields, as in %s.name", text);
    }
}

static void advise_unquoting(analysis *an, const model_expr *text, const model_scale *scale) {
    const char *quoted = text->tag == EXPR_CONSTANT
                             ? message_text(an, "%s", (const char *)store_bytes(&an->rules->values, text->value, NULL))
                             : "";
    suggestion guess = {.typed = quoted};
    const char *labelled = NULL;
    for (size_t i = 0; i < scale->values.count && worth_guessing(an); i++) {
        suggest_offer(&guess, scale->values.items[i].name);
        labelled =
            !labelled && is_typed_as(an, quoted, scale->values.items[i].label) ? scale->values.items[i].name : labelled;
    }
    if (labelled || guess.best) {
        advise_line(an->found, text->where, "%s", labelled ? labelled : guess.best);
    } else if (*quoted && !quoted[strspn(quoted, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_ ")]) {
        const char *name = typed_form(an, quoted);
        advise_new_value(an, scale, name, text->where);
        problem_detail(an->found, "A scale's value has no quotes, so this would be %s, which %s does not have yet.",
                       name, scale->name);
    } else {
        problem_advice(an->found, "write one of its values, without quotes, such as %s.", scale->values.items[0].name);
    }
}

/* The name of the nearest variable or field that holds a value of the scale, or NULL. */
static const char *holder_of(const analysis *an, const model_scale *scale) {
    const checker *c = an->checker;
    for (size_t i = c && c->rule ? c->scope.count : 0; i-- > 0;) {
        const model_local *local = variable_in_scope(c, i);
        if (local && local->type.scale == scale) {
            return local->name;
        }
    }
    const field_list *lists[] = {c && c->rule && c->rule->owner ? &c->rule->owner->fields : NULL,
                                 &an->rules->game_fields};
    for (size_t list = !lists[0]; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            const model_field *field = lists[list]->items[i];
            if (!field->group && (field->rule ? result_leader(field->rule)->rule.result : field->type).scale == scale) {
                return field->name;
            }
        }
    }
    return NULL;
}

/* `if veteran`, where a field can be veteran. */
static void advise_testing(analysis *an, const model_expr *value) {
    const ast_name *bare = work_of_expr(value)->bare;
    const name_meanings *meanings = bare ? meanings_of(an, bare->id) : NULL;
    const model_scale *scale = value->type.scale;
    const char *holder = scale ? holder_of(an, scale) : NULL;
    for (size_t i = 0; !holder && meanings && i < meanings->values.count; i++) {
        scale = meanings->values.items[i].scale;
        holder = holder_of(an, scale);
    }
    const char *text = excerpt(an, value->where);
    if (holder) {
        advise_line(an->found, value->where, "%s is %s", holder, text);
    } else if (scale) {
        const char *name = typed_form(an, scale->name);
        problem_advice(an->found, "declare a field or a parameter \"%s: %s\", and write %s is %s.", name, scale->name,
                       name, text);
    }
}

/* 1 for 1, "yes" and "true"; 0 for their opposites; otherwise -1. */
static int flag_meant(analysis *an, const model_expr *expr) {
    if (!is_constant_expr(expr) || expr->type.tag != TYPE_TEXT) {
        return is_constant_expr(expr) && expr->type.tag == TYPE_NUMBER && (expr->value == 0 || expr->value == 1)
                   ? (int)expr->value
                   : -1;
    }
    const char *text = message_text(an, "%s", (const char *)store_bytes(&an->rules->values, expr->value, NULL));
    return is_typed_as(an, text, "yes") || is_typed_as(an, text, "true")   ? 1
           : is_typed_as(an, text, "no") || is_typed_as(an, text, "false") ? 0
                                                                           : -1;
}

static void advise_on_flag(analysis *an, const model_expr *expr, const char *text) {
    if (flag_meant(an, expr) >= 0) {
        advise_line(an->found, expr->where, "%s", flag_meant(an, expr) ? "yes" : "no");
    } else if (expr->tag == EXPR_CONSTANT && (expr->type.scale || is_unknown(expr))) {
        advise_testing(an, expr);
    } else if (expr->tag == EXPR_CONSTANT) {
        problem_advice(an->found, "write yes or no, or a whole comparison such as d6 >= 4.");
    } else if (is_quantity(expr->type)) {
        problem_advice(an->found, "compare it with something, as in %s > 0.", text);
    } else if (expr->type.scale) {
        problem_advice(an->found, "test it, as in %s is %s.", text, expr->type.scale->values.items[0].name);
    } else if (expr->type.kind || expr->type.die) {
        problem_advice(an->found, "test it, as in %s is not none.", text);
    }
}

static void advise_on_quantity(analysis *an, const model_expr *expr, const char *text) {
    if (expr->type.tag == TYPE_FRACTION) {
        problem_detail(an->found, "Dividing gives an exact fraction, and a rule must say how it rounds.");
        problem_advice(an->found, "write round_down(%s), round_up(%s) or round(%s).", text, text, text);
    } else if (expr->type.tag == TYPE_FLAG) {
        problem_advice(an->found, "write (if %s { 1 } else { 0 }).", text);
    } else if (expr->type.scale && expr->type.tag == TYPE_ROLL) {
        problem_advice(an->found, "count them, as in count(d in %s where d is %s).", text,
                       expr->type.scale->values.items[0].name);
    } else if (expr->type.scale && expr->tag == EXPR_CONSTANT && holder_of(an, expr->type.scale)) {
        problem_advice(an->found, "write a number here, or test for that value with %s is %s.",
                       holder_of(an, expr->type.scale), text);
    } else if (expr->type.scale) {
        problem_advice(an->found, "give each value its number in a table, or move along the scale with step(%s, 1).",
                       text);
    } else if (expr->type.tag == TYPE_TEXT) {
        problem_advice(an->found, "write a number, without quotes.");
    }
}

static void advise_conversion(analysis *an, const model_expr *expr, model_type type) {
    const char *text = excerpt(an, unbracketed(expr->where));
    if (type.shape) {
        problem_advice(an->found, "give it just those parts, as in %s.", sample_parts(an, type.shape));
    } else if (type.tag == TYPE_FLAG && !expr->type.shape) {
        advise_on_flag(an, expr, text);
    } else if (type_is_simple(type) && (expr->type.shape || expr->type.die)) {
        advise_simple_value(an, expr);
    } else if (is_quantity(type)) {
        advise_on_quantity(an, expr, text);
    } else if (type.tag == TYPE_TEXT && expr->tag == EXPR_CONSTANT && expr->type.scale) {
        problem_advice(an->found, "write every value of %s without quotes, as %s is; or put them all in quotes.",
                       expr->type.scale->name, text);
    } else if (type.tag == TYPE_TEXT) {
        problem_advice(an->found,
                       expr->tag == EXPR_CONSTANT ? "put it in quotes: \"%s\"." : "put it in quotes: \"{%s}\".", text);
    } else if (type.tag == TYPE_SCALE && expr->type.tag == TYPE_TEXT) {
        advise_unquoting(an, expr, type.scale);
    } else if (type.tag == TYPE_SCALE && expr->tag == EXPR_CONSTANT) {
        problem_advice(an->found, "write one of its values by name, such as %s.", type.scale->values.items[0].name);
    }
}

/* Whether it is a name alone that was taken for a value of another scale. If so, it has been reported. */
static bool is_of_another_scale(analysis *an, const model_expr *expr, const model_scale *scale) {
    const ast_name *bare = work_of_expr(expr)->bare;
    if (scale && bare && expr->tag == EXPR_CONSTANT) {
        report_not_a_value(an, *bare, scale);
    }
    return scale && bare && expr->tag == EXPR_CONSTANT;
}

void report_wrong_type(analysis *an, const model_expr *expr, model_type type, const char *subject) {
    if (!is_of_another_scale(an, expr, type.tag == TYPE_SCALE ? type.scale : NULL)) {
        problem_error(an->found, expr->where, "%s must be %s, but %s is %s", subject, type_words(an, type),
                      excerpt(an, unbracketed(expr->where)), words_for(an, expr));
        advise_conversion(an, expr, type);
    }
}

void report_not_a_quantity(analysis *an, const model_expr *expr) {
    problem_error(an->found, expr->where, "a number is needed here, but %s is %s", excerpt(an, expr->where),
                  words_for(an, expr));
    advise_conversion(an, expr, plain_type(TYPE_NUMBER));
}

void report_unlike(analysis *an, const model_expr *expr, model_type so_far, const model_expr *first,
                   const char *whole) {
    if (is_of_another_scale(an, expr, so_far.scale)) {
        return;
    }
    problem_error(an->found, expr->where, "%s must be alike, but %s is %s and %s is %s", whole,
                  first ? excerpt(an, first->where) : "that of the rule it overrides", type_words(an, so_far),
                  excerpt(an, expr->where), words_for(an, expr));
    bool starts_plain = first && !so_far.shape && (first->tag == EXPR_CONSTANT || first->tag == EXPR_LOCAL);
    if (first && (so_far.die || (so_far.shape && first->tag != EXPR_PARTS && first->tag != EXPR_CONSTANT)) &&
        type_is_simple(expr->type)) {
        advise_simple_value(an, first);
    } else if (expr->type.shape && starts_plain) {
        problem_advice(an->found, "give both the same parts. To start from nothing, write %s.",
                       sample_parts(an, expr->type.shape));
    } else {
        advise_conversion(an, expr, type_as_outcome(so_far));
    }
}
