/* The rules that are built in, such as min, round and count. */
#include "lang/analysis/check/checker.h"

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
    return binary_expr(an, call->tag, number, call->where, need(an, call->values[0], number, "what is divided"),
                       need(an, call->values[1], number, "what divides it"));
}

static model_expr *check_rounding(const builtin_call *call) {
    model_expr *value = as_quantity(call->an, call->values[0]);
    return value->type.tag == TYPE_NUMBER
               ? value
               : unary_expr(call->an, call->tag, plain_type(TYPE_NUMBER), call->where, value);
}

static model_expr *check_step(const builtin_call *call) {
    analysis *an = call->an;
    model_expr *start = as_outcome(an, call->values[0]);
    if (start->type.tag != TYPE_SCALE && !is_unknown(start)) {
        problem_error(an->found, start->where, "\"step\" moves along a scale, but %s is %s", excerpt(an, start->where),
                      type_words(an, start->type));
        return unknown_expr(an, call->where);
    }
    return binary_expr(an, EXPR_STEP, start->type, call->where, start,
                       need(an, call->values[1], plain_type(TYPE_NUMBER), "the number of steps"));
}

static model_expr *check_together(const builtin_call *call) {
    analysis *an = call->an;
    model_expr **values = call->values;
    model_type type = {.tag = TYPE_ROLL, .scale = values[0]->type.tag == TYPE_ROLL ? values[0]->type.scale : NULL};
    for (size_t i = 0; i < call->count; i++) {
        values[i] = need(an, values[i], type, "what \"together\" joins");
    }
    return balanced_expr(an, EXPR_TOGETHER, values, call->count);
}

static model_expr *check_figure(const builtin_call *call) {
    model_expr *value = (call->tag == EXPR_CHANCE ? as_condition : as_quantity)(call->an, call->values[0]);
    return unary_expr(call->an, call->tag, plain_type(TYPE_FRACTION), call->where, value);
}

typedef struct {
    const char *name;
    expr_tag tag;
    size_t fewest, most;
    model_expr *(*check)(const builtin_call *call); /* NULL if it takes a die or a loop, and not values. */
    const char *sample;
} builtin;

static const builtin builtins[] = {
    {"min", EXPR_MIN, 2, MANY, check_extreme, "min(lost, 3)"},
    {"max", EXPR_MAX, 2, MANY, check_extreme, "max(0, figures - lost)"},
    {"abs", EXPR_ABS, 1, 1, check_abs, "abs(ours - theirs)"},
    {"remainder", EXPR_REMAINDER, 2, 2, check_remainder, "remainder(units, 20)"},
    {"round_down", EXPR_ROUND_DOWN, 1, 1, check_rounding, "round_down(figures / 2)"},
    {"round_up", EXPR_ROUND_UP, 1, 1, check_rounding, "round_up(figures / 2)"},
    {"round", EXPR_ROUND, 1, 1, check_rounding, "round(figures / 2)"},
    {"step", EXPR_STEP, 2, 2, check_step, "step(quality, -1)"},
    {"roll", EXPR_ROLL, 1, 2, NULL, "roll(Average, 2)"},
    {"draw", EXPR_DRAW, 1, 2, NULL, "draw(Deck, 2)"},
    {"together", EXPR_TOGETHER, 2, MANY, check_together, "together(2d6, d8)"},
    {"chance", EXPR_CHANCE, 1, 1, check_figure, "chance(2d6 >= 7)"},
    {"mean", EXPR_MEAN, 1, 1, check_figure, "mean(3d6)"},
    {"count", EXPR_COUNT, 1, 1, NULL, "count(d in 10d6 where d >= 4)"},
    {"those", EXPR_THOSE, 1, 1, NULL, "those(d in 4d6 where d > 1)"},
    {"any", EXPR_ANY, 1, 1, NULL, "any(d in 3d6 where d = 6)"},
    {"all", EXPR_ALL, 1, 1, NULL, "all(d in 3d6: d >= 2)"},
    {"sum", EXPR_SUM, 1, 1, NULL, "sum(i in 1..attacks: wound)"},
    {"highest", EXPR_HIGHEST, 1, 1, NULL, "highest(s in subordinates: s.lost)"},
    {"lowest", EXPR_LOWEST, 1, 1, NULL, "lowest(s in subordinates: s.lost)"},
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
    return ast->kind == AST_NAME ? uses_of(c->an, ast->name.id)->die : NULL;
}

/* A ruleset's own rule comes first, except for arguments that only the built-in one could take. */
bool is_builtin_call(checker *c, ast_name name, const ast_arguments *arguments, bool has_rule) {
    const builtin *found = builtin_named(c->an, name);
    if (!found || !has_rule || !arguments->count) {
        return found && !has_rule;
    }
    const ast_expr *first = arguments->items[0].value;
    return tag_loops(found->tag) ? first->kind == AST_IN
                                 : (found->tag == EXPR_ROLL || found->tag == EXPR_DRAW) && die_named(c, first);
}

static model_expr *report_misuse(analysis *an, const builtin *called, span where) {
    problem_error(an->found, where, "\"%s\" cannot be given these values", called->name);
    problem_advice(an->found, "use it as in %s.", called->sample);
    if (called->tag == EXPR_HIGHEST || called->tag == EXPR_LOWEST) {
        problem_detail(an->found, "For the %s of a few values there is %s(a, b).", called->name,
                       called->tag == EXPR_HIGHEST ? "max" : "min");
    }
    return unknown_expr(an, where);
}

static model_expr *check_named_die(checker *c, const builtin *called, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    const ast_expr *first = arguments->items[0].value;
    const model_die *die = die_named(c, first);
    if (!die) {
        problem_error(an->found, first->where, "\"%s\" needs a die that is declared with \"die\", and %s is not one",
                      called->name, excerpt(an, first->where));
        problem_advice(an->found, "ordinary dice need no \"%s\": write just 2d6.", called->name);
        suggestion guess = {.typed = excerpt(an, first->where)};
        for (size_t i = 0; i < an->rules->dice.count && worth_guessing(an); i++) {
            suggest_offer(&guess, an->rules->dice.items[i]->name);
        }
        advise_guess(an, &guess);
        return unknown_expr(an, where);
    }
    model_type number = plain_type(TYPE_NUMBER);
    model_expr *count = arguments->count > 1 ? check_as(c, arguments->items[1].value, number, "the number of dice")
                                             : constant_expr(an, number, 1, where);
    return throw_die(c, called->tag, die, count, where);
}

model_expr *check_builtin(checker *c, ast_name name, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    const builtin *called = builtin_named(an, name);
    bool fits = arguments->count >= called->fewest && arguments->count <= called->most;
    for (size_t i = 0; i < arguments->count && !tag_loops(called->tag); i++) {
        fits &= !arguments->items[i].filter && !arguments->items[i].body;
    }
    if (!fits) {
        return report_misuse(an, called, where);
    }
    if (tag_loops(called->tag)) {
        model_expr *gathered = check_gathering(c, called->tag, &arguments->items[0], where);
        return gathered ? gathered : report_misuse(an, called, where);
    }
    if (!called->check) {
        return check_named_die(c, called, arguments, where);
    }
    model_expr **values = arena_array(an->memory, arguments->count, sizeof *values);
    if (!values) {
        return unknown_expr(an, where);
    }
    for (size_t i = 0; i < arguments->count; i++) {
        values[i] = check_expr(c, arguments->items[i].value);
    }
    model_expr *expr = called->check(&(builtin_call){an, called->tag, values, arguments->count, where});
    expr->where = where;
    work_of_expr(expr)->bare = NULL;
    return expr;
}
