/* What `for`, count, sum and their like run over. */
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/typing/parts.h"
#include "lang/analysis/typing/piles.h"
#include "lang/analysis/wording.h"

#include <string.h>

static const model_type number = {.tag = TYPE_NUMBER};

static model_type over_range(checker *c, model_loop *loop, const ast_expr *range) {
    model_expr *ends[2];
    ends[0] = check_expr(c, range->left);
    ends[1] = check_expr(c, range->right);
    model_type type = make_alike(c->an, ends, 2, "the ends of a range");
    type = type.tag == TYPE_SCALE || type.tag == TYPE_UNKNOWN ? type : number;
    loop->over = OVER_RANGE;
    loop->from = check_fits(c->an, ends[0], type, "the start of a range to run over");
    loop->to = is_unknown(loop->from) ? ends[1] : check_fits(c->an, ends[1], type, "the end of a range to run over");
    return type;
}

/* Gives the type of each thing in turn. */
static model_type read_source(checker *c, model_loop *loop, const ast_expr *source) {
    analysis *an = c->an;
    if (source->kind == AST_RANGE) {
        return over_range(c, loop, source);
    }
    const name_meanings *meanings = source->kind == AST_NAME ? meanings_of(an, source->name.id) : NULL;
    bool holds_roll = meanings && work_of_name(meanings)->local &&
                      local_expr(c, work_of_name(meanings)->local - 1, source->where)->type.tag == TYPE_ROLL;
    if (meanings && (meanings->kind || meanings->scale) && is_pile_in_scope(c, source->name)) {
        /* A pile called `hand` is meant by that spelling, and a kind or a scale by `Hand`. */
        holds_roll = strcmp(source->name.text, meanings->kind ? meanings->kind->name : meanings->scale->name) != 0;
    }
    if (meanings && meanings->kind && !holds_roll) {
        *loop = (model_loop){OVER_KIND, .kind = meanings->kind};
        return (model_type){.tag = TYPE_UNIT, .kind = meanings->kind};
    }
    if (meanings && meanings->scale && !holds_roll) {
        model_type type = {.tag = TYPE_SCALE, .scale = meanings->scale};
        *loop = (model_loop){OVER_RANGE, .from = constant_expr(an, type, 0, source->where),
                             .to = constant_expr(an, type, (word)meanings->scale->values.count - 1, source->where)};
        return type;
    }
    const model_expr *units = subordinates_named(c, source);
    if (units) {
        *loop = (model_loop){OVER_SUBORDINATES, .from = units->unit, .kind = units->type.kind};
        return units->type;
    }
    *loop = (model_loop){OVER_ROLL, .from = check_expr(c, source)};
    if (loop->from->type.tag == TYPE_PILE) {
        loop->over = OVER_PILE;
        return type_of_face(loop->from->type.die);
    }
    if (loop->from->type.tag == TYPE_ROLL || is_unknown(loop->from)) {
        return type_as_outcome(loop->from->type);
    }
    problem_error(an->found, source->where, "%s is %s, so there is nothing in it to run over",
                  excerpt(an, source->where), type_words(an, loop->from->type));
    problem_detail(an->found, "\"in\" runs over dice, a pile, a range, a scale, subordinates or a kind of unit.");
    if (loop->from->type.tag == TYPE_NUMBER) {
        problem_advice(an->found, "to repeat something, write 1..%s.", excerpt(an, source->where));
    }
    return plain_type(TYPE_UNKNOWN);
}

/* `s in subordinates where s is Platoon and ...` runs over platoons, so their own fields can be read. */
static const model_kind *kind_in_filter(checker *c, ast_name name, const ast_expr *filter) {
    for (size_t i = 1; filter->kind == AST_CHAIN && i < filter->items.count; i++) {
        if (!filter->items.items[i]->after_and) {
            return NULL;
        }
    }
    const ast_expr *test = filter->kind == AST_CHAIN ? filter->items.items[0] : filter;
    return test->kind == AST_IS && test->left->kind == AST_NAME && test->left->name.id == name.id
               ? kind_meant(c, test->right)
               : NULL;
}

model_loop *open_loop(checker *c, ast_name name, const ast_expr *source, const ast_expr *filter) {
    model_loop loop = {0};
    model_type type = read_source(c, &loop, source);
    const model_kind *narrower = filter && loop.kind ? kind_in_filter(c, name, filter) : NULL;
    if (narrower && kind_takes_on(narrower, loop.kind)) {
        type.kind = loop.kind = narrower;
    }
    loop.local = declare_local(c, name, type);
    bind_local(c, name.id, loop.local, true);
    loop.filter = filter ? as_condition(c->an, check_expr(c, filter)) : NULL;
    return arena_copy(c->an->memory, &loop, sizeof loop);
}

static model_expr *gather_over(checker *c, expr_tag tag, model_loop *loop, model_expr *body, span where) {
    analysis *an = c->an;
    model_type flag = plain_type(TYPE_FLAG);
    model_expr *each = local_expr(c, loop->local, where);
    if (tag == EXPR_COUNT || tag == EXPR_THOSE || tag == EXPR_FIRST) {
        if (body) {
            body = as_condition(an, body);
            loop->filter = loop->filter ? binary_expr(an, EXPR_AND, flag, body->where, loop->filter, body) : body;
        }
        if (tag == EXPR_THOSE && loop->over != OVER_ROLL && loop->over != OVER_PILE) {
            return NULL;
        }
        return new_expr(an, tag,
                        tag == EXPR_COUNT   ? number
                        : tag == EXPR_FIRST ? each->type
                                            : as_roll(an, loop->from)->type,
                        where, 0);
    }
    if (tag == EXPR_ANY || tag == EXPR_ALL) {
        if (!body) {
            body = loop->filter || tag == EXPR_ALL ? loop->filter : constant_expr(an, flag, 1, where);
            loop->filter = NULL;
        }
        return body ? unary_expr(an, tag, flag, where, as_condition(an, body)) : NULL;
    }
    body = body ? body : each;
    if (tag == EXPR_SUM && body->type.shape) {
        return parts_add_up(an, body->type, where)
                   ? unary_expr(an, tag, type_as_outcome(body->type), where, as_outcome(an, body))
                   : unknown_expr(an, where);
    }
    body = tag == EXPR_SUM ? as_quantity(an, body) : as_outcome(an, body);
    if (tag == EXPR_SUM && is_unknown(body)) {
        return unary_expr(an, tag, number, where, body);
    }
    model_type type = tag == EXPR_WITH_HIGHEST || tag == EXPR_WITH_LOWEST ? each->type : body->type;
    return is_ordered(an, body->type, where) ? unary_expr(an, tag, type, where, body) : unknown_expr(an, where);
}

/* Gives NULL if the argument has the wrong shape. `count(r)` is short for `count(d in r)`. */
model_expr *check_gathering(checker *c, expr_tag tag, const ast_argument *argument, span where) {
    const ast_expr *value = argument->value;
    bool named = value->kind == AST_IN && value->left->kind == AST_NAME;
    if (!named && (argument->filter || argument->body || value->kind == AST_IN || is_comparison(value))) {
        return NULL;
    }
    size_t depth = c->scope.count;
    ast_name name = named ? value->left->name : (ast_name){"each", NOT_INTERNED, value->where};
    model_loop *loop = open_loop(c, name, named ? value->right : value, argument->filter);
    model_expr *body = argument->body ? check_expr(c, argument->body) : NULL;
    leave_scope(c, depth);
    if (!loop) {
        return unknown_expr(c->an, where);
    }
    model_expr *expr = gather_over(c, tag, loop, body, where);
    if (expr && expr->tag == tag) {
        expr->loop = loop;
    }
    return expr;
}
