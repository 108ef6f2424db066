/* Reading what is written in a key's column as a set of values. */
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/lint/coverage.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/base/fraction.h"

#include <string.h>

typedef struct {
    coverage *cover;
    analysis *an;
    set_space *sets;
    key_axis *axis;
    bool fractions;
    value_set ratios; /* A point for each ratio in the column. */
    const char *role; /* For a message. */
    bool failed, reported_fraction;
} key_reader;

static const cut lowest = {0, CUT_LOWEST};
static const cut highest = {0, CUT_HIGHEST};

static word ratio_value(key_reader *r, const ast_expr *ratio) {
    model_type fraction = plain_type(TYPE_FRACTION);
    model_expr *left = check_literal(r->an, ratio->left, fraction, "each side of a ratio");
    model_expr *value = binary_expr(r->an, EXPR_DIVIDE, fraction, ratio->where, left,
                                    check_literal(r->an, ratio->right, fraction, "each side of a ratio"));
    r->failed |= is_unknown(value);
    return value->value;
}

/* On percentile dice 00 is 100, unless it starts a range or the key can only be 0. */
static word zeros_value(const key_reader *r, const ast_expr *ast, bool ends_range) {
    enum { MOST_ZEROS = 4 };
    word full = 1;
    for (int i = 0; i < ast->digits && i < MOST_ZEROS; i++) {
        full *= 10;
    }
    forecast_keys(r->cover);
    bool means_zero = !ends_range && set_has(r->sets, r->axis->domain, 0) && !set_has(r->sets, r->axis->domain, full);
    return means_zero ? 0 : full;
}

static bool is_zeros(const key_reader *r, const ast_expr *ast) {
    return ast->kind == AST_NUMBER && !ast->number && ast->digits > 1 && r->axis->type.tag == TYPE_NUMBER;
}

static word key_value(key_reader *r, const ast_expr *ast) {
    model_type type = r->axis->type;
    if (ast->kind == AST_NUMBER && type.tag == TYPE_NUMBER) {
        return ast->number;
    }
    if (ast->kind == AST_RATIO && r->fractions) {
        return ratio_value(r, ast);
    }
    if (ast->kind == AST_BLANK || ast->kind == AST_RATIO) {
        problem_error(r->an->found, ast->where, "%s",
                      ast->kind == AST_BLANK ? "this key is empty"
                                             : "a ratio can be a key only where the key is a fraction");
        problem_advice(r->an->found, "%s",
                       ast->kind == AST_BLANK ? "write the key out on every row, or \"any\" if it does not matter."
                                              : "look the row up by a division, such as attack / defence.");
        r->failed = true;
        return 0;
    }
    if (ast->kind == AST_FRACTION && type.tag == TYPE_NUMBER) {
        if (!r->reported_fraction) {
            problem_error(r->an->found, ast->where, "%s is a whole number, so %s cannot be its key", r->axis->name,
                          excerpt(r->an, ast->where));
            problem_advice(r->an->found, "write whole numbers without %%, or look the row up by a fraction.");
        }
        r->failed = r->reported_fraction = true;
        return 0;
    }
    const model_expr *value = check_literal(r->an, ast, type, r->role);
    if (!is_literal(r->an, ast, type) && (type.tag == TYPE_NUMBER || r->fractions)) {
        problem_advice(r->an->found, "write a key such as 3, 2-4, 4 or less, 9 or more, under 25%%, or otherwise.");
    }
    r->axis->type.percent |= value->type.percent;
    r->failed |= is_unknown(value);
    return value->value;
}

static cut start_of(key_reader *r, const ast_expr *ast) {
    return ast->kind == AST_OVER ? cut_above(r->fractions, key_value(r, ast->left))
                                 : (cut){key_value(r, ast), CUT_BELOW};
}

static cut end_of(key_reader *r, const ast_expr *ast) {
    if (ast->kind == AST_UNDER) {
        return (cut){key_value(r, ast->left), CUT_BELOW};
    }
    return cut_above(r->fractions, is_zeros(r, ast) ? zeros_value(r, ast, true) : key_value(r, ast));
}

static interval range_of(key_reader *r, const ast_expr *ast) {
    interval part = {start_of(r, ast->left), end_of(r, ast->right)};
    if (!r->failed && cut_compare(r->sets, r->fractions, part.from, part.to) >= 0) {
        problem_error(r->an->found, ast->where, "the range %s runs backwards", excerpt(r->an, ast->where));
        const char *left = excerpt(r->an, ast->left->where);
        const char *right = excerpt(r->an, ast->right->where);
        if (ast->left->kind == AST_NUMBER && strchr(right, '%')) {
            problem_advice(r->an->found, "give both ends their %% sign: %s%% to %s", left, right);
        } else {
            problem_advice(r->an->found, "put the lower end first: %s to %s", right, left);
        }
        r->failed = true;
    }
    return part;
}

/* A ratio reaches up to the next, and the first takes all that is below it. */
static interval reach_of_ratio(key_reader *r, const ast_expr *ratio) {
    word value = ratio_value(r, ratio);
    size_t next = 0;
    for (size_t high = r->ratios.parts.count; next < high;) {
        size_t middle = next + (high - next) / 2;
        if (fraction_compare(r->sets->store, r->ratios.parts.items[middle].from.value, value) <= 0) {
            next = middle + 1;
        } else {
            high = middle;
        }
    }
    return (interval){next > 1 ? (cut){value, CUT_BELOW} : lowest,
                      next < r->ratios.parts.count ? r->ratios.parts.items[next].from : highest};
}

static bool is_word(const key_reader *r, const ast_expr *ast, const char *word_meant) {
    return ast->kind == AST_NAME && name_is(r->an, ast->name, word_meant) && !is_literal(r->an, ast, r->axis->type);
}

static interval interval_of(key_reader *r, const ast_expr *ast) {
    bool is_open_ratio =
        (ast->kind == AST_AT_LEAST || ast->kind == AST_AT_MOST) && ast->left->kind == AST_RATIO && r->fractions;
    bool has_order = ast->kind == AST_RANGE || ast->kind == AST_SUBTRACT || ast->kind == AST_AT_LEAST ||
                     ast->kind == AST_AT_MOST || ast->kind == AST_UNDER || ast->kind == AST_OVER;
    if (has_order && r->axis->type.tag == TYPE_TEXT) {
        r->failed |= !is_ordered(r->an, r->axis->type, ast->where);
    }
    switch (ast->kind) {
    case AST_AT_LEAST:
        return (interval){is_open_ratio ? reach_of_ratio(r, ast->left).from : start_of(r, ast->left), highest};
    case AST_AT_MOST:
        return (interval){lowest, is_open_ratio ? reach_of_ratio(r, ast->left).to : end_of(r, ast->left)};
    case AST_OVER:
        return (interval){start_of(r, ast), highest};
    case AST_UNDER:
        return (interval){lowest, end_of(r, ast)};
    case AST_RANGE:
    case AST_SUBTRACT:
        return range_of(r, ast);
    default:
        break;
    }
    if (ast->kind == AST_RATIO && r->fractions) {
        return reach_of_ratio(r, ast);
    }
    if (is_word(r, ast, "any") || is_word(r, ast, "otherwise")) {
        return (interval){lowest, highest};
    }
    word value = is_zeros(r, ast) ? zeros_value(r, ast, false) : key_value(r, ast);
    return (interval){{value, CUT_BELOW}, cut_above(r->fractions, value)};
}

static bool is_list(const ast_expr *ast) {
    for (size_t i = 0; ast->kind == AST_CHAIN && i < ast->items.count; i++) {
        if (ast->items.items[i]->after_and) {
            return false;
        }
    }
    return ast->kind == AST_LIST || ast->kind == AST_CHAIN;
}

static void add_key(key_reader *r, const ast_expr *ast, value_set *set) {
    if (ast->kind == AST_NATURAL) {
        add_key(r, ast->left, set);
    } else if (is_list(ast)) {
        for (size_t i = 0; i < ast->items.count; i++) {
            add_key(r, ast->items.items[i], set);
        }
    } else {
        set_add(r->sets, set, interval_of(r, ast));
    }
}

static void note_ratios(key_reader *r, const ast_expr *ast) {
    if (ast->kind == AST_RATIO) {
        word value = ratio_value(r, ast);
        set_add(r->sets, &r->ratios, (interval){{value, CUT_BELOW}, {value, CUT_ABOVE}});
    } else if (ast->kind == AST_AT_LEAST || ast->kind == AST_AT_MOST) {
        note_ratios(r, ast->left);
    }
    for (size_t i = 0; is_list(ast) && i < ast->items.count; i++) {
        note_ratios(r, ast->items.items[i]);
    }
}

bool read_keys(coverage *cover, size_t axis) {
    analysis *an = cover->sets->an;
    model_type type = cover->axes[axis].type;
    key_reader r = {cover, an, cover->sets, &cover->axes[axis], type.tag == TYPE_FRACTION, .ratios.fractions = true};
    r.role = message_text(an, "a key for %s", r.axis->name);
    for (size_t i = 0; r.fractions && i < cover->count; i++) {
        note_ratios(&r, cover->all[i].written[axis]);
    }
    set_tidy(r.sets, &r.ratios);
    value_set whole = set_of_type(r.sets, type);
    bool failed = r.failed;
    for (size_t i = 0; i < cover->count; i++) {
        keyed_row *row = &cover->all[i];
        const ast_expr *written = row->written[axis];
        value_set set = {.fractions = r.fractions};
        r.failed = false;
        add_key(&r, written, &set);
        failed |= r.failed;
        set_tidy(r.sets, &set);
        row->sets[axis] = type.tag == TYPE_SCALE || type.tag == TYPE_FLAG ? set_common(r.sets, set, whole) : set;
        span where = written->kind == AST_NATURAL ? written->left->where : written->where;
        row->keys[axis] =
            (model_key){span_text(where, an->memory), where, .otherwise = is_word(&r, written, "otherwise")};
        row->otherwise |= row->keys[axis].otherwise;
    }
    return !failed;
}
