/* Scales, and dice with faces of their own. */
#include "lang/analysis/check/checker.h"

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
        name_uses *uses = uses_of(an, name.id);
        PUSH(an, &uses->values, (scale_member){scale, (word)scale->values.count - 1});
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
    uses_of(an, name.id)->scale = scale;
}

static int lower_face(const void *a, const void *b) {
    word left = ((const model_face *)a)->value;
    word right = ((const model_face *)b)->value;
    return (left > right) - (left < right);
}

static void merge_faces(model_die *die) {
    if (!die->faces.count) {
        return;
    }
    qsort(die->faces.items, die->faces.count, sizeof *die->faces.items, lower_face);
    size_t kept = 1;
    for (size_t i = 1; i < die->faces.count; i++) {
        if (die->faces.items[i].value == die->faces.items[kept - 1].value) {
            die->faces.items[kept - 1].copies += die->faces.items[i].copies;
        } else {
            die->faces.items[kept++] = die->faces.items[i];
        }
    }
    die->faces.count = kept;
}

static void add_face(analysis *an, model_die *die, const ast_row *row, const model_expr *face) {
    model_type number = plain_type(TYPE_NUMBER);
    const model_expr *copies = row->amount ? check_literal(an, row->amount, number, "the count of a face") : NULL;
    word count = copies && !is_unknown(copies) ? copies->value : 1;
    if (count < 1) {
        problem_error(an->found, row->where, "a die must have at least 1 of each face that it lists");
    } else if (count > MOST_FACES - die->sides) {
        problem_error(an->found, row->where, "a die can have at most %d faces", MOST_FACES);
    } else if (!is_unknown(face)) {
        PUSH(an, &die->faces, (model_face){face->value, count});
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
    for (size_t i = 0; i < rows->count; i++) {
        const ast_expr *face = rows->items[i]->face;
        bool is_named = face->kind == AST_NAME || face->kind == AST_MEMBER;
        faces[i] = is_named ? check_expr(&c, face) : check_literal(an, face, plain_type(TYPE_NUMBER), "a face");
        if (!is_unknown(faces[i]) && faces[i]->tag != EXPR_CONSTANT) {
            problem_error(an->found, face->where, "a face must be a whole number or a scale's value");
            faces[i] = unknown_expr(an, face->where);
        }
    }
    die->scale = make_alike(an, faces, rows->count, "the faces of a die").scale;
    report_undecided(&c);
    for (size_t i = 0; i < rows->count; i++) {
        add_face(an, die, rows->items[i], faces[i]);
    }
    merge_faces(die);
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
    uses_of(an, name.id)->die = die;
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
