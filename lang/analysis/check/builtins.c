/* The rules that are built in, such as min, round and count. */
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/declare/dice.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/typing/piles.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

enum { MANY = 1 << 30 };

typedef struct {
    analysis *an;
    expr_tag tag;
    model_expr **values;
    size_t count;
    span where;
} builtin_call;

static model_expr *check_extreme(const builtin_call *call) {
    analysis *an = call->an;
    return is_ordered(an, make_alike(an, call->values, call->count, "the values to choose among"), call->where)
               ? balanced_expr(an, call->tag, call->values, call->count)
               : unknown_expr(an, call->where);
}

static model_expr *check_abs(const builtin_call *call) {
    model_expr *value = as_quantity(call->an, call->values[0]);
    return unary_expr(call->an, call->tag, value->type, call->where, value);
}

static model_expr *check_remainder(const builtin_call *call) {
    analysis *an = call->an;
    model_type number = plain_type(TYPE_NUMBER);
    return binary_expr(an, call->tag, number, call->where, check_fits(an, call->values[0], number, "what is divided"),
                       check_fits(an, call->values[1], number, "what divides it"));
}

static model_expr *check_rounding(const builtin_call *call) {
    model_expr *value = as_quantity(call->an, call->values[0]);
    return value->type.tag == TYPE_NUMBER
               ? value
               : unary_expr(call->an, call->tag, plain_type(TYPE_NUMBER), call->where, value);
}

static model_expr *check_step(const builtin_call *call) {
    analysis *an = call->an;
    model_expr *start = as_outcome(an, decide_scale(an, call->values[0]));
    if (start->type.tag != TYPE_SCALE && !is_unknown(start)) {
        problem_error(an->found, start->where, "\"step\" moves along a scale, but %s is %s", excerpt(an, start->where),
                      type_words(an, start->type));
        return unknown_expr(an, call->where);
    }
    return binary_expr(an, EXPR_STEP, start->type, call->where, start,
                       check_fits(an, call->values[1], plain_type(TYPE_NUMBER), "the number of steps"));
}

static model_expr *check_two_rolls(const builtin_call *call) {
    analysis *an = call->an;
    model_expr **values = call->values;
    values[0] = as_roll(an, values[0]);
    model_type type = values[0]->type.tag == TYPE_ROLL ? values[0]->type : plain_type(TYPE_ROLL);
    for (size_t i = 0; i < call->count; i++) {
        model_expr *face = call->tag == EXPR_WITHOUT && i && values[i]->type.tag != TYPE_ROLL
                               ? try_converting(an, values[i], type_as_outcome(type))
                               : NULL;
        values[i] =
            face ? unary_expr(an, EXPR_TO_ROLL, type, face->where, face)
                 : check_fits(an, values[i], type,
                              call->tag == EXPR_WITHOUT ? "what \"without\" is given" : "what \"together\" joins");
    }
    return balanced_expr(an, call->tag, values, call->count);
}

static model_expr *check_figure(const builtin_call *call) {
    model_expr *value = (call->tag == EXPR_CHANCE ? as_condition : as_quantity)(call->an, call->values[0]);
    return unary_expr(call->an, call->tag, plain_type(TYPE_FRACTION), call->where, value);
}

typedef struct {
    const char *name;
    expr_tag tag;
    bool yields; /* To any rule or kind of its name, whatever the arguments. */
    size_t fewest, most;
    model_expr *(*check)(const builtin_call *call); /* NULL if it takes a die or a loop, and not values. */
    const char *sample;
} builtin;

static const builtin builtins[] = {
    {"min", EXPR_MIN, false, 2, MANY, check_extreme, "min(lost, 3)"},
    {"max", EXPR_MAX, false, 2, MANY, check_extreme, "max(0, figures - lost)"},
    {"abs", EXPR_ABS, false, 1, 1, check_abs, "abs(ours - theirs)"},
    {"remainder", EXPR_REMAINDER, false, 2, 2, check_remainder, "remainder(units, 20)"},
    {"round_down", EXPR_ROUND_DOWN, false, 1, 1, check_rounding, "round_down(figures / 2)"},
    {"round_up", EXPR_ROUND_UP, false, 1, 1, check_rounding, "round_up(figures / 2)"},
    {"round", EXPR_ROUND, false, 1, 1, check_rounding, "round(figures / 2)"},
    {"step", EXPR_STEP, false, 2, 2, check_step, "step(quality, -1)"},
    {"roll", EXPR_ROLL, false, 1, 2, NULL, "roll(Average, 2)"},
    {"draw", EXPR_DRAW, false, 1, 2, NULL, "draw(Deck, 2)"},
    {"together", EXPR_TOGETHER, false, 2, MANY, check_two_rolls, "together(2d6, d8)"},
    {"chance", EXPR_CHANCE, false, 1, 1, check_figure, "chance(2d6 >= 7)"},
    {"mean", EXPR_MEAN, false, 1, 1, check_figure, "mean(3d6)"},
    {"count", EXPR_COUNT, false, 1, 1, NULL, "count(d in 10d6 where d >= 4)"},
    {"those", EXPR_THOSE, false, 1, 1, NULL, "those(d in 4d6 where d > 1)"},
    {"any", EXPR_ANY, false, 1, 1, NULL, "any(d in 3d6 where d = 6)"},
    {"all", EXPR_ALL, false, 1, 1, NULL, "all(d in 3d6: d >= 2)"},
    {"sum", EXPR_SUM, false, 1, 1, NULL, "sum(i in 1..attacks: wound)"},
    {"highest", EXPR_HIGHEST, false, 1, 1, NULL, "highest(s in subordinates: s.lost)"},
    {"lowest", EXPR_LOWEST, false, 1, 1, NULL, "lowest(s in subordinates: s.lost)"},
    {"first", EXPR_FIRST, true, 1, 1, NULL, "first(u in Squad where u.lost > 0)"},
    {"with_highest", EXPR_WITH_HIGHEST, true, 1, 1, NULL, "with_highest(u in Squad: u.lost)"},
    {"with_lowest", EXPR_WITH_LOWEST, true, 1, 1, NULL, "with_lowest(u in Squad: u.lost)"},
    {"without", EXPR_WITHOUT, true, 2, 2, check_two_rolls, "without(3d6, 2d6)"},
    {"variance", EXPR_VARIANCE, true, 1, 1, check_figure, "variance(3d6)"},
    {"pile", EXPR_CONSTANT, true, 1, 1, NULL, "pile(Pack)"},
    {"deal", EXPR_DEAL, true, 1, 2, NULL, "deal(pack, 3)"},
};

static const builtin *builtin_named(const analysis *an, ast_name name) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (name_is(an, name, builtins[i].name)) {
            return &builtins[i];
        }
    }
    return NULL;
}

void offer_builtins(suggestion *guess) {
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        suggest_offer(guess, builtins[i].name);
    }
}

static const model_die *die_named(checker *c, const ast_expr *ast) {
    return ast->kind == AST_NAME ? meanings_of(c->an, ast->name.id)->die : NULL;
}

/* A ruleset's own rule comes first, except for arguments that only the built-in one could take. */
bool is_builtin_call(checker *c, ast_name name, const ast_arguments *arguments, bool has_rule) {
    const builtin *found = builtin_named(c->an, name);
    if (found && found->yields) {
        return !has_rule && !meanings_of(c->an, name.id)->kind && (arguments->count || !is_bound(c, name));
    }
    if (!found || !has_rule || !arguments->count) {
        return found && !has_rule;
    }
    const ast_expr *first = arguments->items[0].value;
    return tag_loops(found->tag) ? first->kind == AST_IN
                                 : (found->tag == EXPR_ROLL || found->tag == EXPR_DRAW) && die_named(c, first);
}

static model_expr *report_misuse(analysis *an, const builtin *called, const ast_arguments *arguments, span where) {
    problem_error(an->found, where, "\"%s\" cannot be given these values", called->name);
    problem_advice(an->found, "use it as in %s.", called->sample);
    const ast_expr *first =
        arguments->count && !arguments->items[0].body && !arguments->items[0].filter ? arguments->items[0].value : NULL;
    if (first && arguments->count > 1 && (called->tag == EXPR_HIGHEST || called->tag == EXPR_LOWEST)) {
        advise_line(an->found, (span){where.file, where.start, first->where.start}, "%s(",
                    called->tag == EXPR_HIGHEST ? "max" : "min");
    } else if (first && arguments->count == 1 && first->kind == AST_DICE &&
               (called->tag == EXPR_MAX || called->tag == EXPR_MIN)) {
        advise_line(an->found, where, "(%s).%s", excerpt(an, first->where),
                    called->tag == EXPR_MAX ? "highest" : "lowest");
    }
    return unknown_expr(an, where);
}

static model_expr *check_pile(checker *c, const builtin *called, const ast_arguments *arguments, span where) {
    const model_die *die = die_called(c->an, arguments->items[0].value, called->name);
    model_type type = die ? pile_type(c->an, die, where) : plain_type(TYPE_UNKNOWN);
    return constant_expr(c->an, type, type.die ? full_pile(c->an, die) : 0, where);
}

/* roll(score, 6) has a die for each of six answers of the check. */
static model_expr *roll_of_answers(checker *c, model_expr *call, model_expr *count, span where) {
    analysis *an = c->an;
    model_expr *face = as_outcome(an, call);
    if (face->type.tag != TYPE_NUMBER && !face->type.scale && !face->type.shape) {
        const char *text = excerpt(an, call->where);
        problem_error(an->found, call->where, "a die shows a whole number, a scale's value or parts, but %s gives %s",
                      text, type_words(an, face->type));
        problem_advice(an->found,
                       face->type.tag == TYPE_FLAG ? "count them, as in count(i in 1..%s where %s)"
                                                   : "add them up, as in sum(i in 1..%s: %s)",
                       count->where.start == where.start ? "1" : excerpt(an, count->where), text);
        return unknown_expr(an, where);
    }
    check_dice_count(an, count, where);
    model_loop loop = {OVER_RANGE, hidden_local(an, "die", count->type, where),
                       constant_expr(an, count->type, 1, where), .to = count};
    return loop_expr(an, EXPR_ROLL_OF, (model_type){TYPE_ROLL, .scale = face->type.scale, .shape = face->type.shape},
                     where, loop, face);
}

/* `roll` takes a die or a check, `draw` a die or a pile, and `deal` a pile. */
static model_expr *check_throw(checker *c, const builtin *called, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    const ast_expr *first = arguments->items[0].value;
    const model_die *die = called->tag != EXPR_ROLL && first->kind == AST_NAME && is_pile_in_scope(c, first->name)
                               ? NULL
                               : die_named(c, first);
    bool is_code = first->kind == AST_NAME ? is_bound(c, first->name) : first->kind != AST_DICE;
    model_expr *source = !die && is_code ? check_expr(c, first) : NULL;
    model_type number = plain_type(TYPE_NUMBER);
    model_expr *count = arguments->count > 1 ? check_as(c, arguments->items[1].value, number, "the number of dice")
                                             : constant_expr(an, number, 1, where);
    if (source && is_unknown(source)) {
        return unknown_expr(an, where);
    }
    if (source && source->type.tag == TYPE_PILE && called->tag != EXPR_ROLL) {
        return check_dealing(c, called->tag == EXPR_DEAL, first, source, count, where);
    }
    if (source && called->tag == EXPR_ROLL && (source->tag == EXPR_CALL || source->tag == EXPR_PART)) {
        return roll_of_answers(c, source, count, where);
    }
    if (called->tag == EXPR_DEAL) {
        const char *text = excerpt(an, first->where);
        problem_error(an->found, first->where, "\"deal\" takes cards out of a pile, and %s is %s", text,
                      die ? "a die" : "not one");
        problem_advice(an->found, "make a pile with \"let cards = pile(%s)\", and then write deal(cards).",
                       die ? text : "Pack");
        return unknown_expr(an, where);
    }
    die = die ? die : die_called(an, first, called->name);
    if (!die && first->kind == AST_DICE) {
        problem_advice(an->found, "ordinary dice need no \"%s\": write just 2d6.", called->name);
    }
    return die ? throw_die(c, called->tag, die, count, where) : unknown_expr(an, where);
}

model_expr *check_builtin(checker *c, ast_name name, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    const builtin *called = builtin_named(an, name);
    bool fits = arguments->count >= called->fewest && arguments->count <= called->most;
    for (size_t i = 0; i < arguments->count && !tag_loops(called->tag); i++) {
        fits &= !arguments->items[i].filter && !arguments->items[i].body;
    }
    if (!fits) {
        return report_misuse(an, called, arguments, where);
    }
    if (tag_loops(called->tag)) {
        model_expr *gathered = check_gathering(c, called->tag, &arguments->items[0], where);
        return gathered ? gathered : report_misuse(an, called, arguments, where);
    }
    if (!called->check) {
        return (called->tag == EXPR_CONSTANT ? check_pile : check_throw)(c, called, arguments, where);
    }
    model_expr **values = arena_array(an->memory, arguments->count, sizeof *values);
    if (!values) {
        return unknown_expr(an, where);
    }
    c->supposing += expr_is(called->tag, TRAIT_SUPPOSES);
    for (size_t i = 0; i < arguments->count; i++) {
        values[i] = check_expr(c, arguments->items[i].value);
    }
    c->supposing -= expr_is(called->tag, TRAIT_SUPPOSES);
    model_expr *expr = called->check(&(builtin_call){an, called->tag, values, arguments->count, where});
    expr->where = where;
    work_of_expr(expr)->bare = NULL;
    return expr;
}
