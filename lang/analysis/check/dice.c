/* Throws, and what can be asked of a roll. */
#include "lang/analysis/declare/dice.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/typing/parts.h"
#include "lang/analysis/typing/piles.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/errors/advice.h"

#include <inttypes.h>

static const model_type number = {.tag = TYPE_NUMBER};
static const model_type roll_of_numbers = {.tag = TYPE_ROLL};

static bool is_constant_outside(const model_expr *expr, word low, word high) {
    return is_constant_expr(expr) && (expr->value < low || expr->value > high);
}

void check_dice_count(analysis *an, const model_expr *count, span where) {
    if (is_constant_outside(count, 0, MOST_DICE)) {
        problem_error(an->found, where, "a throw can be of 0 to %d dice, but this is of %" PRId64, MOST_DICE,
                      count->value);
    }
}

static void check_faces(analysis *an, const model_expr *faces, bool explodes, span where) {
    if (is_constant_outside(faces, 1, MOST_FACES)) {
        problem_error(an->found, where, "a die can have 1 to %d faces, but this has %" PRId64, MOST_FACES,
                      faces->value);
    } else if (explodes && is_constant_outside(faces, 2, MOST_FACES)) {
        problem_error(an->found, where, "a die with one face always shows its top face, so d1! would never stop");
    }
}

static model_expr *keep_dice(checker *c, bool highest, model_expr *roll, model_expr *kept, span where) {
    if (is_constant_outside(kept, 0, LARGEST_NUMBER)) {
        problem_error(c->an->found, where, "%" PRId64 " dice cannot be kept", kept->value);
    }
    return binary_expr(c->an, highest ? EXPR_KEEP_HIGHEST : EXPR_KEEP_LOWEST, roll->type, where, roll, kept);
}

model_expr *check_dice(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    const ast_dice *dice = ast->dice;
    model_expr *count =
        dice->count ? check_as(c, dice->count, number, "the number of dice") : constant_expr(an, number, 1, ast->where);
    check_dice_count(an, count, ast->where);
    prelude first = {0};
    count = dice->drops ? hold_value(an, &first, count, "dice") : count;
    model_expr *roll;
    if (dice->marking != MARKED_PLAIN) {
        const model_die *die = marked_die(an, dice->marking);
        roll = die ? throw_die(c, EXPR_ROLL, die, count, ast->where) : unknown_expr(an, ast->where);
    } else if (dice->tens_and_units) {
        roll = unary_expr(an, EXPR_D66, roll_of_numbers, ast->where, count);
        if (dice->explodes) {
            problem_error(an->found, ast->where, "d66 is read as tens and units, so it cannot explode");
            problem_advice(an->found, "for one die with 66 faces, write d(66)!");
        }
    } else {
        model_expr *faces = check_as(c, dice->faces, number, "the number of faces");
        check_faces(an, faces, dice->explodes, ast->where);
        roll = binary_expr(an, EXPR_DICE, roll_of_numbers, ast->where, count, faces);
        roll->explode = dice->explodes;
    }
    if (dice->keep == KEEP_ALL) {
        return roll;
    }
    model_expr *kept =
        check_as(c, dice->kept, number, dice->drops ? "the number of dice to drop" : "the number of dice to keep");
    if (dice->drops) {
        model_expr *none = constant_expr(an, number, 0, kept->where);
        model_expr *left = binary_expr(an, EXPR_SUBTRACT, number, kept->where, count, kept);
        kept = !is_constant_expr(left) ? binary_expr(an, EXPR_MAX, number, left->where, none, left)
               : left->value > 0       ? left
                                       : none;
    }
    return after_prelude(an, &first, keep_dice(c, dice->keep == KEEP_HIGHEST, roll, kept, ast->where));
}

model_expr *throw_die(checker *c, expr_tag tag, const model_die *die, model_expr *count, span where) {
    check_dice_count(c->an, count, where);
    if (tag == EXPR_DRAW && die->sides && is_constant_outside(count, -LARGEST_NUMBER, die->sides) &&
        count->value <= MOST_DICE) {
        problem_error(c->an->found, where, "%s has only %" PRId64 " to draw from, but this draws %" PRId64, die->name,
                      die->sides, count->value);
    }
    model_expr *roll =
        unary_expr(c->an, tag, (model_type){.tag = TYPE_ROLL, .scale = die->scale, .shape = die->shape}, where, count);
    roll->die = die;
    return roll;
}

static const struct {
    const char *name;
    expr_tag tag;
} roll_members[] = {
    {"total", EXPR_TOTAL},     {"count", EXPR_DICE_COUNT}, {"highest", EXPR_HIGHEST_DIE}, {"lowest", EXPR_LOWEST_DIE},
    {"doubles", EXPR_DOUBLES}, {"sorted", EXPR_SORTED},    {"best", EXPR_KEEP_HIGHEST},   {"worst", EXPR_KEEP_LOWEST},
};

static model_expr *roll_member(checker *c, expr_tag tag, model_expr *roll, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    model_type face = type_as_outcome(roll->type);
    size_t given = arguments ? arguments->count : 0;
    bool keeps = tag == EXPR_KEEP_HIGHEST || tag == EXPR_KEEP_LOWEST;
    if (given != (keeps || tag == EXPR_SORTED) || (given && (arguments->items[0].filter || arguments->items[0].body))) {
        problem_error(an->found, where, "%s",
                      tag == EXPR_SORTED ? "\"sorted\" needs to be told which die: sorted(1) is the highest"
                      : keeps            ? "this needs to be told how many dice: best(3) is the three highest"
                                         : "this takes no values in parentheses");
        if (tag == EXPR_DICE_COUNT && given == 1 && arguments->items[0].value->kind != AST_IN) {
            advise_line(an->found, where, "count(each in %s where each = %s)", excerpt(an, roll->where),
                        excerpt(an, arguments->items[0].value->where));
        }
        return unknown_expr(an, where);
    }
    if (face.shape && (tag == EXPR_TOTAL ? !parts_add_up(an, face, where)
                                         : tag != EXPR_DOUBLES && tag != EXPR_DICE_COUNT &&
                                               !parts_have_order(an, face.shape, where))) {
        return unknown_expr(an, where);
    }
    if (keeps) {
        return keep_dice(c, tag == EXPR_KEEP_HIGHEST, roll,
                         check_as(c, arguments->items[0].value, number, "the number of dice to keep"), where);
    }
    if (tag == EXPR_SORTED) {
        return binary_expr(an, tag, face, where, roll,
                           check_as(c, arguments->items[0].value, number, "the place of a die"));
    }
    if (tag == EXPR_TOTAL && face.scale) {
        problem_error(an->found, where, "these dice show values of %s, which have no total", face.scale->name);
        problem_advice(an->found, "count them, as in count(d in %s where d is %s).", excerpt(an, roll->where),
                       face.scale->values.items[0].name);
        return unknown_expr(an, where);
    }
    return unary_expr(an, tag,
                      tag == EXPR_DOUBLES      ? plain_type(TYPE_FLAG)
                      : tag == EXPR_DICE_COUNT ? number
                                               : face,
                      where, roll);
}

model_expr *check_roll_member(checker *c, model_expr *roll, ast_name name, const ast_arguments *arguments, span where) {
    analysis *an = c->an;
    if (is_unknown(roll)) {
        return unknown_expr(an, where);
    }
    suggestion guess = {.typed = name.text};
    bool has_dice = roll->type.tag == TYPE_ROLL || roll->type.tag == TYPE_PILE;
    for (size_t i = 0; i < COUNT_OF(roll_members); i++) {
        if (has_dice && name_is(an, name, roll_members[i].name)) {
            return roll_member(c, roll_members[i].tag, as_roll(an, roll), arguments, where);
        }
    }
    if (roll->type.shape) {
        return without_arguments(c, check_part(an, roll, name, where), name, arguments);
    }
    problem_error(an->found, name.where, "%s is %s, which has no \"%s\"", excerpt(an, roll->where),
                  type_words(an, roll->type), name.text);
    if (roll->type.tag == TYPE_PILE &&
        (name_is(an, name, "deal") || name_is(an, name, "draw") || name_is(an, name, "top"))) {
        problem_advice(an->found, "take a card out with deal(%s).", excerpt(an, roll->where));
    } else if (has_dice) {
        problem_detail(an->found, "A %s has total, count, highest, lowest, doubles, sorted(1), best(2) and worst(2).",
                       type_name(roll->type.tag));
        for (size_t i = 0; i < COUNT_OF(roll_members); i++) {
            suggest_offer(&guess, roll_members[i].name);
        }
        advise_guess(an, &guess);
    } else if (roll->type.tag == TYPE_NUMBER) {
        problem_detail(an->found, "Dice become their total once they are added to, or share a variable with a number.");
    }
    return unknown_expr(an, where);
}
