/* Piles of cards: making one, dealing from it, and putting cards in or taking them out. */
#include "lang/analysis/typing/piles.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"
#include "lang/base/roll.h"

#include <inttypes.h>

static model_type roll_of_faces(const model_die *die) {
    return (model_type){TYPE_ROLL, .scale = die->scale, .shape = die->shape};
}

model_type pile_type(analysis *an, const model_die *die, span where) {
    if (die->sides > MOST_CARDS) {
        problem_error(an->found, where, "a pile can hold at most %d cards, but %s has %" PRId64, MOST_CARDS, die->name,
                      die->sides);
    }
    return die->sides > MOST_CARDS || !die->sides ? plain_type(TYPE_UNKNOWN) : (model_type){TYPE_PILE, .die = die};
}

word full_pile(analysis *an, const model_die *die) {
    word *cards = malloc((size_t)die->sides * sizeof *cards);
    size_t count = 0;
    for (size_t i = 0; cards && i < die->faces.count; i++) {
        for (word copy = 0; copy < die->faces.items[i].copies; copy++) {
            cards[count++] = die->faces.items[i].value;
        }
    }
    word pile = 0;
    an->memory->failed |= !cards || roll_make(&an->rules->values, cards, count, &pile) != VALUE_OK;
    free(cards);
    return pile;
}

bool is_pile_in_scope(checker *c, ast_name name) {
    const name_meanings *meanings = meanings_of(c->an, name.id);
    if (work_of_name(meanings)->local) {
        return local_expr(c, work_of_name(meanings)->local - 1, name.where)->type.tag == TYPE_PILE;
    }
    const model_field *field = c->rule->owner ? field_among(meanings, c->rule->owner) : NULL;
    field = field ? field : field_among(meanings, NULL);
    bool is_mistaken = field && !field->rule && field->type.tag == TYPE_UNKNOWN; /* That has been reported. */
    return is_mistaken || (field && (field->rule ? result_of(c, field->rule) : field->type).tag == TYPE_PILE);
}

model_expr *as_roll(analysis *an, model_expr *expr) {
    return expr->type.die ? unary_expr(an, EXPR_TO_ROLL, roll_of_faces(expr->type.die), expr->where, expr) : expr;
}

model_expr *as_cards(analysis *an, model_expr *expr, const model_die *die) {
    if (expr->type.tag == TYPE_ROLL || expr->type.tag == TYPE_PILE) {
        return try_converting(an, expr, roll_of_faces(die));
    }
    model_expr *card = try_converting(an, expr, type_of_face(die));
    if (card && is_constant_expr(card) && die_face_place(die, card->value) == die->faces.count) {
        problem_error(an->found, card->where, "%s has no card %s, so a pile of it cannot hold one", die->name,
                      excerpt(an, card->where));
        problem_advice(an->found, "name one of its cards, or add this one to \"die %s\".", die->name);
    }
    return card ? unary_expr(an, EXPR_TO_ROLL, roll_of_faces(die), card->where, card) : NULL;
}

/* Whether it is a deal from what may be the same pile. */
static bool deals_from(const void *about, const model_expr *expr) {
    const model_expr *pile = about;
    const model_expr *from = expr->tag == EXPR_DEAL ? expr->operands[1] : NULL;
    if (from && (from->tag == EXPR_LOCAL || pile->tag == EXPR_LOCAL)) {
        return from->tag == pile->tag && from->local == pile->local;
    }
    return from && (from->tag != EXPR_FIELD || pile->tag != EXPR_FIELD || from->field == pile->field);
}

model_expr *move_cards(analysis *an, expr_tag tag, span where, model_expr *pile, model_expr *moved) {
    const model_die *die = pile->type.die;
    model_expr *cards = as_cards(an, moved, die);
    if (!cards) {
        cards = check_fits(an, moved, type_of_face(die), "what is %s a pile of %s",
                           tag == EXPR_ADD ? "put into" : "taken from", die->name);
    }
    /* In `pack += deal(pack)` the card must have left before the pile is read. */

    prelude first = {0};
    cards = expr_find(cards, deals_from, pile) ? hold_value(an, &first, cards, "cards") : cards;
    return after_prelude(
        an, &first, binary_expr(an, tag == EXPR_ADD ? EXPR_PUT_IN : EXPR_TAKE_OUT, pile->type, where, pile, cards));
}

static bool may_deal_from(checker *c, const ast_expr *written, const model_expr *pile) {
    if (pile->tag == EXPR_LOCAL) {
        return may_change_local(c, written, pile->local);
    }
    c->rule->changes |= !c->supposing && c->rule == c->an->rules->expression;
    if (!c->supposing && !c->rule->changes) {
        const char *text = excerpt(c->an, written->where);
        problem_error(c->an->found, written->where, "%s cannot deal from the field %s, which would change it",
                      with_article(c->an, rule_words(c->rule)), text);
        problem_advice(c->an->found,
                       rule_is(c->rule->tag, SORT_CERTAIN)
                           ? "deal in an event. To look at what might come, write chance(draw(%s) ...)."
                           : "write draw(%s), which leaves the cards in; or deal from a copy, made with \"let\".",
                       text);
        return false;
    }
    return may_change_field(c, pile);
}

model_expr *check_dealing(checker *c, bool leave, const ast_expr *written, model_expr *pile, model_expr *count,
                          span where) {
    analysis *an = c->an;
    prelude first = {0};
    model_expr *place = leave ? settle_place(an, &first, pile) : NULL;
    if (place && !may_deal_from(c, written, place)) {
        return unknown_expr(an, where);
    }
    check_dice_count(an, count, where);
    const model_die *die = pile->type.die;
    model_expr *cards =
        binary_expr(an, place ? EXPR_DEAL : EXPR_PEEK, roll_of_faces(die), where, count, place ? place : pile);
    cards->die = die;
    return place ? after_prelude(an, &first, cards) : cards;
}
