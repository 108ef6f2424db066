/* Scales, and dice with faces of their own. */
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/references.h"
#include "lang/analysis/declare/dice.h"
#include "lang/analysis/declare/files.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"

#include <string.h>

static void add_value(analysis *an, model_scale *scale, listed_row listed) {
    ast_name name = listed.row->name;
    word position;
    if (scale->values.count && scale_position(an, scale, name.id, &position)) {
        report_twice(an, name, scale->values.items[position].where);
        return;
    }
    model_scale_value value = {name.text, label_for(an, name, listed.row->label), name.where, listed.amended};
    if (ARENA_PUSH(an->memory, &scale->values, value)) {
        name_meanings *meanings = meanings_of(an, name.id);
        PUSH(an, &meanings->values, (scale_member){scale, (word)scale->values.count - 1});
    }
}

static void declare_scale(analysis *an, const declared *declaration) {
    model_scale *scale = ARENA_NEW(an->memory, model_scale);
    if (!scale) {
        return;
    }
    ast_name name = declaration->name;
    *scale = (model_scale){name.text, declaration->ast->ref.text, name.where, .index = an->rules->scales.count};
    listed_rows rows = amended_rows(an, declaration);
    for (size_t i = 0; i < rows.count; i++) {
        rows.items[i].amended |= declaration->replaced;
        add_value(an, scale, rows.items[i]);
    }
    if (!scale->values.count) {
        problem_error(an->found, name.where, "the scale \"%s\" has no values", name.text);
        problem_advice(an->found, "list them in order: scale %s { low, middling, high }", name.text);
        PUSH(an, &scale->values, (model_scale_value){.name = "?", .label = "?"});
    }
    PUSH(an, &an->rules->scales, scale);
    meanings_of(an, name.id)->scale = scale;
}

typedef struct {
    model_face face;
    size_t row;
} written_face;

typedef LIST(written_face) written_faces;

static int lower_face(const void *a, const void *b) {
    const written_face *left = a;
    const written_face *right = b;
    return left->face.value != right->face.value ? ORDER_OF(left->face.value, right->face.value)
                                                 : ORDER_OF(left->row, right->row);
}

/* Gives the die each face once, lowest first, and notes the order in which they were first written. */
static void list_faces(analysis *an, model_die *die, written_faces *written) {
    size_t *place_at_row = written->count ? arena_array(an->memory, written->count, sizeof *place_at_row) : NULL;
    if (!place_at_row) {
        return;
    }
    qsort(written->items, written->count, sizeof *written->items, lower_face);
    for (size_t i = 0; i < written->count && !an->memory->failed; i++) {
        model_face face = written->items[i].face;
        if (i && face.value == written->items[i - 1].face.value) {
            die->faces.items[die->faces.count - 1].copies += face.copies;
        } else {
            PUSH(an, &die->faces, face);
            place_at_row[written->items[i].row] = die->faces.count;
        }
    }
    for (size_t row = 0; row < written->count; row++) {
        if (place_at_row[row]) {
            PUSH(an, &die->declared, place_at_row[row] - 1);
        }
    }
}

static void add_face(analysis *an, model_die *die, const ast_row *row, const model_expr *face, written_faces *written) {
    model_type number = plain_type(TYPE_NUMBER);
    const model_expr *copies = row->amount ? check_literal(an, row->amount, number, "the count of a face") : NULL;
    word count = copies && !is_unknown(copies) ? copies->value : 1;
    if (count < 1) {
        problem_error(an->found, row->where, "a die must have at least 1 of each face that it lists");
    } else if (count > MOST_FACES - die->sides) {
        problem_error(an->found, row->where, "a die can have at most %d faces", MOST_FACES);
    } else if (!is_unknown(face)) {
        PUSH(an, written, (written_face){{face->value, count}, written->count});
        die->sides += count;
    }
}

static void read_faces(analysis *an, model_die *die, const ast_rows *rows) {
    model_expr **faces = arena_array(an->memory, rows->count, sizeof *faces);
    if (!faces) {
        return;
    }
    rule_work nowhere = {.rule.tag = RULE_DEFAULT};
    checker c = {.an = an, .work = &nowhere, .rule = &nowhere.rule};
    an->checker = &c;
    for (size_t i = 0; i < rows->count; i++) {
        const ast_expr *face = rows->items[i]->face;
        bool is_named = face->kind == AST_NAME || face->kind == AST_MEMBER || face->kind == AST_PARTS;
        faces[i] = is_named ? check_expr(&c, face) : check_literal(an, face, plain_type(TYPE_NUMBER), "a face");
        if (!is_unknown(faces[i]) && faces[i]->tag != EXPR_CONSTANT) {
            problem_error(an->found, face->where,
                          "a face must be a whole number or a scale's value, or parts that are written out");
            faces[i] = unknown_expr(an, face->where);
        }
    }
    model_type type = make_alike(an, faces, rows->count, "the faces of a die");
    die->scale = type.scale;
    die->shape = type.shape;
    report_undecided(&c);
    an->checker = NULL;
    written_faces written = {0};
    for (size_t i = 0; i < rows->count; i++) {
        add_face(an, die, rows->items[i], faces[i], &written);
    }
    list_faces(an, die, &written);
}

static void declare_die(analysis *an, const declared *declaration) {
    model_die *die = ARENA_NEW(an->memory, model_die);
    if (!die) {
        return;
    }
    ast_name name = declaration->name;
    *die = (model_die){name.text, declaration->ast->ref.text, name.where, .index = an->rules->dice.count};
    if (declaration->rows.count) {
        read_faces(an, die, &declaration->rows);
    } else {
        problem_error(an->found, name.where, "the die \"%s\" has no faces", name.text);
        problem_advice(an->found, "list them: die %s { 2, 3, 3, 4, 4, 5 }", name.text);
    }
    PUSH(an, &an->rules->dice, die);
    meanings_of(an, name.id)->die = die;
}

const model_die *marked_die(analysis *an, dice_marking marking) {
    static const struct {
        const char *name;
        word faces[6];
        size_t sides;
    } marked[] = {[MARKED_FUDGE] = {"Fudge", {-1, 0, 1}, 3}, [MARKED_AVERAGE] = {"Average", {2, 3, 3, 4, 4, 5}, 6}};
    model_die *die = an->marked_dice[marking] ? NULL : ARENA_NEW(an->memory, model_die);
    if (die) {
        *die = (model_die){marked[marking].name, .index = an->rules->dice.count, .sides = (word)marked[marking].sides};
        written_faces written = {0};
        for (size_t i = 0; i < marked[marking].sides; i++) {
            PUSH(an, &written, (written_face){{marked[marking].faces[i], 1}, i});
        }
        list_faces(an, die, &written);
        PUSH(an, &an->rules->dice, die);
        an->marked_dice[marking] = die;
    }
    return an->marked_dice[marking];
}

const model_die *die_called(analysis *an, const ast_expr *name, const char *wanting) {
    const model_die *die = name->kind == AST_NAME ? meanings_of(an, name->name.id)->die : NULL;
    if (die) {
        return die;
    }
    suggestion guess = {.typed = excerpt(an, name->where)};
    problem_error(an->found, name->where, "\"%s\" needs a die that is declared with \"die\", and %s is not one",
                  wanting, guess.typed);
    const model_scale *scale = name->kind == AST_NAME ? meanings_of(an, name->name.id)->scale : NULL;
    problem_advice(an->found, "declare one with its faces, as in: die Pack { 3 of %s, %s }",
                   scale ? scale->values.items[0].name : "1",
                   scale ? scale->values.items[scale->values.count - 1].name : "2");
    for (size_t i = 0; i < an->rules->dice.count && worth_guessing(an); i++) {
        if (an->rules->dice.items[i]->where.file) {
            suggest_offer(&guess, an->rules->dice.items[i]->name);
        }
    }
    advise_guess(an, &guess);
    return NULL;
}

void declare_scales_and_dice(analysis *an) {
    for (size_t i = 0; i < an->declarations.count; i++) {
        if (an->declarations.items[i]->ast->kind == DECLARE_SCALE) {
            declare_scale(an, an->declarations.items[i]);
        }
    }
    for (size_t i = 0; i < an->declarations.count && !an->memory->failed; i++) {
        if (an->declarations.items[i]->ast->kind == DECLARE_DIE) {
            declare_die(an, an->declarations.items[i]);
        }
    }
}
