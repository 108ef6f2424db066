/* What an example settles in advance: `with dice 2, cups/7` and `with choices yes, evade`. */
#include "lang/analysis/check/bodies.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"
#include "lang/base/parts.h"

/* Reads cups/7, which was parsed as a division, as a value of the shape. */
static bool is_card(analysis *an, const ast_expr *ast, const model_shape *shape, word *out) {
    word parts[MOST_VALUE_PARTS];
    for (size_t i = shape->parts.count; i-- > 0; ast = ast->left) {
        if (i && ast->kind != AST_DIVIDE) {
            return false;
        }
        const ast_expr *written = i ? ast->right : ast;
        model_type type = shape->parts.items[i].type;
        bool is_name = written->kind == AST_NAME || written->kind == AST_MEMBER;
        model_expr *part =
            is_literal(an, written, type) && (written->kind != AST_DIVIDE || written->bracketed)
                ? try_converting(an, check_literal(an, written, is_name ? type : plain_type(TYPE_UNKNOWN), ""), type)
                : NULL;
        if (!part || !is_constant_expr(part)) {
            return false;
        }
        parts[i] = part->value;
    }
    an->memory->failed |= parts_make(&an->rules->values, parts, shape->parts.count, out) != VALUE_OK;
    return true;
}

/* Of the dice that could show it, the first. A name may be a value of several scales, and the one on a die is meant. */
static const model_die *die_showing(analysis *an, const ast_expr *ast, word *face) {
    for (size_t i = 0; i < an->rules->dice.count; i++) {
        const model_die *die = an->rules->dice.items[i];
        if (die->shape ? ast->kind == AST_DIVIDE && is_card(an, ast, die->shape, face) &&
                             die_face_place(die, *face) < die->faces.count
                       : die->scale && ast->kind == AST_NAME && scale_position(an, die->scale, ast->name.id, face)) {
            return die;
        }
    }
    return NULL;
}

static model_fixed_die fixed_die(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    word value = 0;
    const model_die *die = die_showing(an, ast, &value);
    if (die) {
        return (model_fixed_die){value, die->scale, ast->where, die->shape};
    }
    if (ast->kind == AST_DIVIDE && an->rules->shapes.count) {
        problem_error(an->found, ast->where, "no die has the face %s", excerpt(an, ast->where));
        problem_detail(an->found,
                       "A face with parts is written with / between them, in the order of the die's first face.");
        return (model_fixed_die){0};
    }
    const model_expr *face = check_expr(c, ast);
    if (!is_unknown(face) &&
        (face->tag != EXPR_CONSTANT || (face->type.tag != TYPE_NUMBER && !face->type.scale && !face->type.shape))) {
        problem_error(an->found, ast->where,
                      "a die's face must be written out as a number or a scale's value, but this is %s",
                      excerpt(an, ast->where));
    }
    bool is_double_zero = ast->kind == AST_NUMBER && !ast->number && ast->digits == 2;
    return (model_fixed_die){is_double_zero ? 100 : face->value, face->type.scale, ast->where, face->type.shape};
}

static model_expr *fixed_answer(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    word value = 0;
    const model_die *die = ast->kind == AST_DIVIDE ? die_showing(an, ast, &value) : NULL;
    if (die) {
        return constant_expr(an, type_of_face(die), value, ast->where);
    }
    model_expr *answer = check_expr(c, ast);
    /* A name is first sought among the values that choices give. */
    for (size_t i = 0; ast->kind == AST_NAME && answer->tag != EXPR_LOCAL && i < an->choices.count; i++) {
        const model_scale *scale = an->choices.items[i]->result.scale;
        if (scale && scale_position(an, scale, ast->name.id, &value) && expect_scale(an, answer, scale)) {
            break;
        }
    }
    if (!is_unknown(answer) && (answer->type.tag == TYPE_ROLL || is_worked_for(answer))) {
        problem_error(an->found, ast->where,
                      "an answer in this list cannot be worked out by dice or by a rule, as %s is",
                      excerpt(an, ast->where));
        problem_advice(an->found, "write the answer itself, such as yes or 3.");
    }
    return answer;
}

static model_block *enclose(checker *c, statement_tag tag, span where, const ast_exprs *list, model_block *block) {
    model_statement *outer = list->count ? ARENA_NEW(c->an->memory, model_statement) : NULL;
    if (!outer || !check_allowed(c, c->rule->tag == RULE_EXAMPLE, list->items[0]->where,
                                 tag == STATEMENT_WITH_DICE ? "fix its dice" : "fix its choices",
                                 "move this to an \"example\" block.")) {
        return block;
    }
    *outer = (model_statement){.tag = tag, .where = where};
    PUSH(c->an, block, outer);
    for (size_t i = 0; i < list->count; i++) {
        if (tag == STATEMENT_WITH_DICE) {
            model_fixed_die face = fixed_die(c, list->items[i]);
            PUSH(c->an, &outer->dice, face);
        } else {
            model_expr *answer = fixed_answer(c, list->items[i]);
            PUSH(c->an, &outer->answers, answer);
        }
    }
    return &outer->body;
}

model_block *check_fixed(checker *c, const ast_statement *ast, model_block *block) {
    block = enclose(c, STATEMENT_WITH_DICE, ast->where, &ast->dice, block);
    return enclose(c, STATEMENT_WITH_CHOICES, ast->where, &ast->choices, block);
}
