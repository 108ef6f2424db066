/* Making a value fit where it is used, and finding the one type that several values share. */
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/declare/files.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/typing/parts.h"
#include "lang/analysis/typing/piles.h"
#include "lang/analysis/wording.h"

bool is_quantity(model_type type) {
    return tag_is_numeric(type.tag) || (type.tag == TYPE_ROLL && !type.scale && !type.shape);
}

/* The nearest kind that both take on. */
static const model_kind *shared_kind(const analysis *an, const model_kind *a, const model_kind *b) {
    const model_kind *best = NULL;
    for (size_t i = 0; i < an->rules->kinds.count; i++) {
        const model_kind *kind = an->rules->kinds.items[i];
        if (kind_takes_on(a, kind) && kind_takes_on(b, kind) && (!best || kind_takes_on(kind, best))) {
            best = kind;
        }
    }
    return best;
}

/* The least upper bound: the narrowest type that both fit. A number and a fraction join as a fraction, and a Platoon
 * and a Company as the nearest kind that both take on. False if there is none. */
bool join_types(analysis *an, model_type a, model_type b, model_type *out) {
    if (a.tag == TYPE_UNKNOWN || b.tag == TYPE_UNKNOWN) {
        a = b = a.tag == TYPE_UNKNOWN ? b : a;
    }
    model_type joined = without_range(a);
    joined.percent |= b.percent;
    if (type_same(a, b)) {
        *out = joined;
        return true;
    }
    if (is_quantity(a) && is_quantity(b)) {
        joined.tag = a.tag == TYPE_FRACTION || b.tag == TYPE_FRACTION ? TYPE_FRACTION : TYPE_NUMBER;
    } else if (a.scale && a.scale == b.scale) {
        joined.tag = TYPE_SCALE;
    } else if (a.shape && b.shape && (joined.shape = join_shapes(an, a.shape, b.shape))) {
        joined.tag = a.tag == b.tag ? a.tag : TYPE_PARTS;
    } else if ((a.die && b.tag == TYPE_ROLL) || (b.die && a.tag == TYPE_ROLL)) {
        joined = a.die ? a : b;
        if (!type_same(type_of_face(joined.die), type_as_outcome(a.die ? b : a))) {
            return false;
        }
    } else if (!a.kind || !b.kind || !(joined.kind = shared_kind(an, a.kind, b.kind))) {
        return false;
    }
    *out = joined;
    return true;
}

static bool could_be(analysis *an, const model_expr *expr, const model_scale *scale) {
    const ast_name *bare = work_of_expr(expr)->bare;
    word position;
    if (expr->type.scale == scale || (bare && scale_position(an, scale, bare->id, &position))) {
        return true;
    }
    return expr->tag == EXPR_IF && could_be(an, expr->operands[1], scale) && could_be(an, expr->operands[2], scale);
}

static void become_constant(model_expr *expr, model_type type, word value) {
    *work_of_expr(expr) =
        (expr_work){.expr = {.tag = EXPR_CONSTANT, .where = expr->where, .type = type, .value = value}};
}

bool expect_scale(analysis *an, model_expr *expr, const model_scale *scale) {
    expr_work *work = work_of_expr(expr);
    model_type type = {.tag = TYPE_SCALE, .scale = scale};
    word position;
    if (expr->type.scale == scale) {
        return true;
    }
    if (work->bare && scale_position(an, scale, work->bare->id, &position)) {
        become_constant(expr, type, position);
        return true;
    }
    if (expr->tag == EXPR_IF && (work->undecided || could_be(an, expr, scale))) {
        bool fits = expect_scale(an, expr->operands[1], scale);
        fits &= expect_scale(an, expr->operands[2], scale);
        expr->operands[1] = as_outcome(an, expr->operands[1]);
        expr->operands[2] = as_outcome(an, expr->operands[2]);
        expr->type = fits ? type : plain_type(TYPE_UNKNOWN);
        work->undecided = false;
        return fits;
    }
    if (work->undecided && work->bare) {
        report_not_a_value(an, *work->bare, scale);
        work->undecided = false;
    }
    return false;
}

static void expect_type(analysis *an, model_expr *expr, model_type type) {
    const ast_name *bare = work_of_expr(expr)->bare;
    if (type.scale) {
        expect_scale(an, expr, type.scale);
    } else if ((type.kind || type.die) && bare && !expr->type.kind && !expr->type.die && name_is(an, *bare, "none")) {
        become_constant(expr, type, 0);
    }
}

model_expr *as_outcome(analysis *an, model_expr *expr) {
    if (expr->type.tag != TYPE_ROLL) {
        return expr;
    }
    return unary_expr(an, type_adds_up(expr->type) ? EXPR_TOTAL : EXPR_FACE, type_as_outcome(expr->type), expr->where,
                      expr);
}

static const ast_name *first_undecided(const model_expr *expr) {
    while (expr->tag == EXPR_IF) {
        expr = expr->operands[work_of_expr(expr->operands[1])->undecided ? 1 : 2];
    }
    return work_of_expr(expr)->bare;
}

model_expr *try_converting(analysis *an, model_expr *expr, model_type type) {
    expect_type(an, expr, type);
    if (type.die && !type_same(expr->type, type) && (!is_unknown(expr) || work_of_expr(expr)->undecided)) {
        model_expr *cards = as_cards(an, expr, type.die);
        return cards ? binary_expr(an, EXPR_PUT_IN, type, expr->where, constant_expr(an, type, 0, expr->where), cards)
                     : NULL;
    }
    expr = type.tag == TYPE_ROLL ? as_roll(an, expr) : expr;
    if (work_of_expr(expr)->undecided && type.tag != TYPE_UNKNOWN) {
        return meanings_of(an, first_undecided(expr)->id)->values.count ? NULL : expr;
    }
    if (is_unknown(expr) || type.tag == TYPE_UNKNOWN || type_same(expr->type, type)) {
        return expr;
    }
    if (type.tag == TYPE_UNIT) {
        return expr->type.kind && kind_takes_on(expr->type.kind, type.kind) ? expr : NULL;
    }
    model_type outcome = type_as_outcome(expr->type);
    if (type.shape && outcome.shape && type.shape != outcome.shape) {
        return type.tag == TYPE_PARTS || expr->type.tag == TYPE_ROLL ? reshape(an, expr, type) : NULL;
    }
    if (type.tag == TYPE_FRACTION && outcome.tag == TYPE_NUMBER) {
        return unary_expr(an, EXPR_TO_FRACTION, type, expr->where, as_outcome(an, expr));
    }
    return type_same(outcome, type) ? as_outcome(an, expr) : NULL;
}

model_expr *check_fits(analysis *an, model_expr *expr, model_type type, const char *role, ...) {
    model_expr *converted = try_converting(an, expr, type);
    if (converted) {
        return converted;
    }
    va_list arguments;
    va_start(arguments, role);
    const char *subject = arena_vformat(an->memory, role, arguments);
    va_end(arguments);
    report_wrong_type(an, expr, type, subject ? subject : "this");
    return unknown_expr(an, expr->where);
}

model_expr *as_text(analysis *an, model_expr *expr) {
    if (expr->type.tag == TYPE_TEXT) {
        return expr;
    }
    return unary_expr(an, EXPR_TO_TEXT, plain_type(TYPE_TEXT), expr->where, as_outcome(an, decide_scale(an, expr)));
}

model_expr *as_quantity(analysis *an, model_expr *expr) {
    if (is_quantity(expr->type) || (is_unknown(expr) && !work_of_expr(expr)->undecided)) {
        return as_outcome(an, expr);
    }
    if (try_converting(an, expr, plain_type(TYPE_NUMBER))) {
        return expr;
    }
    report_not_a_quantity(an, expr);
    return unknown_expr(an, expr->where);
}

model_expr *as_unit(analysis *an, model_expr *expr) {
    if (expr->type.tag == TYPE_UNIT || is_unknown(expr)) {
        return expr;
    }
    problem_error(an->found, expr->where, "%s is %s, not a unit", excerpt(an, expr->where), type_words(an, expr->type));
    return unknown_expr(an, expr->where);
}

model_expr *as_condition(analysis *an, model_expr *expr) {
    return check_fits(an, expr, plain_type(TYPE_FLAG), "a condition");
}

/* The one scale that has all the values named, if there is exactly one. With `own`, bundled scales count only in
 * bundled files, and the user's only in the user's. */
static const model_scale *only_scale(analysis *an, model_expr **const *slots, size_t count, const model_expr *undecided,
                                     bool own) {
    const name_meanings *meanings = meanings_of(an, first_undecided(undecided)->id);
    const model_scale *only = NULL;
    for (size_t i = 0; i < meanings->values.count; i++) {
        scale_member member = meanings->values.items[i];
        if (own &&
            is_bundled(an, member.scale->values.items[member.position].where) != is_bundled(an, undecided->where)) {
            continue;
        }
        size_t fitting = 0;
        while (fitting < count && could_be(an, *slots[fitting], member.scale)) {
            fitting++;
        }
        if (fitting == count && only) {
            return NULL;
        }
        only = fitting == count ? member.scale : only;
    }
    return only;
}

static model_type expected_among(analysis *an, model_expr **const *slots, size_t count, model_type so_far,
                                 bool is_final) {
    const model_expr *undecided = NULL;
    for (size_t i = 0; i < count && !type_declared_name(so_far); i++) {
        so_far = (*slots[i])->type;
        undecided = work_of_expr(*slots[i])->undecided ? *slots[i] : undecided;
    }
    if (!type_declared_name(so_far) && undecided) {
        const model_scale *only = only_scale(an, slots, count, undecided, false);
        return (model_type){TYPE_SCALE,
                            .scale = only || !is_final ? only : only_scale(an, slots, count, undecided, true)};
    }
    return so_far;
}

model_expr *decide_scale(analysis *an, model_expr *expr) {
    if (work_of_expr(expr)->undecided) {
        expect_type(an, expr, expected_among(an, (model_expr * *[]){&expr}, 1, plain_type(TYPE_UNKNOWN), true));
    }
    return expr;
}

model_type common_type(analysis *an, model_expr **const *slots, size_t count, model_type so_far, const char *whole,
                       bool is_final) {
    model_type expected = expected_among(an, slots, count, so_far, is_final);
    const model_expr *first = NULL;
    bool reported = false;
    for (size_t i = 0; i < count; i++) {
        model_expr *expr = *slots[i];
        expect_type(an, expr, expected);
        first = so_far.tag == TYPE_UNKNOWN ? expr : first;
        if (!join_types(an, so_far, expr->type, &so_far)) {
            if (!reported) {
                report_unlike(an, expr, so_far, first, whole);
            }
            reported = true;
            *slots[i] = unknown_expr(an, expr->where);
        }
    }
    return so_far;
}

void convert_slots(analysis *an, model_expr **const *slots, size_t count, model_type type) {
    for (size_t i = 0; i < count && type.tag != TYPE_UNKNOWN; i++) {
        *slots[i] = check_fits(an, *slots[i], type, "this");
    }
}

model_type make_alike(analysis *an, model_expr **items, size_t count, const char *whole) {
    model_expr ***slots = arena_array(an->memory, count, sizeof *slots);
    if (!slots) {
        return plain_type(TYPE_UNKNOWN);
    }
    for (size_t i = 0; i < count; i++) {
        slots[i] = &items[i];
    }
    model_type type = type_as_outcome(common_type(an, slots, count, plain_type(TYPE_UNKNOWN), whole, true));
    convert_slots(an, slots, count, type);
    return type;
}
