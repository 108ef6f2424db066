/* Values with several parts, such as (hits: 2, pins: 1): their shapes, making and reading them, and adding them. */
#include "lang/analysis/typing/parts.h"
#include "lang/analysis/check/expressions.h"
#include "lang/analysis/check/places.h"
#include "lang/analysis/names.h"
#include "lang/analysis/typing/convert.h"
#include "lang/analysis/typing/nodes.h"
#include "lang/analysis/wording.h"
#include "lang/base/parts.h"

typedef struct {
    model_shape shape;
    int32_t ids[MOST_VALUE_PARTS];
} shape_work;

static int32_t part_id(const model_shape *shape, size_t part) {
    return ((const shape_work *)shape)->ids[part];
}

/* The count of parts, if it has none of that name. */
static size_t part_named(const model_shape *shape, int32_t id) {
    size_t part = 0;
    while (part < shape->parts.count && part_id(shape, part) != id) {
        part++;
    }
    return part;
}

model_type parts_type(analysis *an, const ast_name *names, const model_type *types, size_t count) {
    struct {
        int32_t id, tag, percent, scale;
    } key[MOST_VALUE_PARTS];
    for (size_t i = 0; i < count; i++) {
        if (types[i].tag == TYPE_UNKNOWN) {
            return types[i];
        }
        key[i].id = names[i].id;
        key[i].tag = (int32_t)types[i].tag;
        key[i].percent = types[i].percent;
        key[i].scale = types[i].scale ? (int32_t)types[i].scale->index : 0;
    }
    bool added = false;
    int32_t number = intern(&an->shapes, key, count * sizeof *key, &added);
    shape_work *work = added ? ARENA_NEW(an->memory, shape_work) : NULL;
    if (work) {
        work->shape = (model_shape){.index = (size_t)number, .adds_up = true};
        for (size_t i = 0; i < count; i++) {
            model_type type = {types[i].tag, .percent = types[i].percent, .scale = types[i].scale};
            PUSH(an, &work->shape.parts, (model_part){names[i].text, label_for(an, names[i], (ast_label){0}), type});
            work->shape.adds_up &= type_adds_up(type);
            work->ids[i] = names[i].id;
        }
        PUSH(an, &an->rules->shapes, &work->shape);
    }
    an->memory->failed |= number < 0;
    return an->memory->failed ? plain_type(TYPE_UNKNOWN)
                              : (model_type){TYPE_PARTS, .shape = an->rules->shapes.items[number]};
}

const model_shape *join_shapes(analysis *an, const model_shape *a, const model_shape *b) {
    ast_name names[MOST_VALUE_PARTS];
    model_type types[MOST_VALUE_PARTS];
    size_t count = a->parts.count;
    for (size_t i = 0; i < count; i++) {
        size_t other = part_named(b, part_id(a, i));
        if (b->parts.count != count || other == count ||
            !join_types(an, a->parts.items[i].type, b->parts.items[other].type, &types[i])) {
            return NULL;
        }
        names[i] = (ast_name){a->parts.items[i].name, .id = part_id(a, i)};
    }
    return parts_type(an, names, types, count).shape;
}

model_expr *parts_expr(analysis *an, model_type type, span where, model_expr *const *parts, size_t count) {
    word values[MOST_VALUE_PARTS];
    if (!type.shape) {
        return unknown_expr(an, where);
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_constant_expr(parts[i])) {
            return node_expr(an, EXPR_PARTS, type, where, parts, count);
        }
        values[i] = parts[i]->value;
    }
    word value = 0;
    value_status result = parts_make(&an->rules->values, values, count, &value);
    return worked_out(an, result, type, value, where);
}

static model_expr *part_expr(analysis *an, model_expr *whole, size_t part, span where) {
    model_type type = whole->type.shape->parts.items[part].type;
    if (whole->tag == EXPR_CONSTANT) {
        return constant_expr(an, type, parts_get(&an->rules->values, whole->value, part), where);
    }
    model_expr *expr = unary_expr(an, EXPR_PART, type, where, whole);
    expr->part = part;
    return expr;
}

model_expr *reshape(analysis *an, model_expr *expr, model_type type) {
    const model_shape *from = expr->type.shape;
    const model_shape *joined = join_shapes(an, type.shape, from);
    for (size_t i = 0; joined && i < joined->parts.count; i++) {
        joined = type_same(joined->parts.items[i].type, type.shape->parts.items[i].type) ? joined : NULL;
    }
    if (!joined) {
        return NULL;
    }
    if (type.tag == TYPE_ROLL) {
        model_type face = type_as_outcome(expr->type);
        model_loop loop = {OVER_ROLL, hidden_local(an, "die", face, expr->where), .from = expr};
        model_expr *each = reshape(an, local_expr(an->checker, loop.local, expr->where), type_as_outcome(type));
        return loop_expr(an, EXPR_ROLL_OF, type, expr->where, loop, each);
    }
    prelude first = {0};
    model_expr *whole = hold_value(an, &first, as_outcome(an, expr), "value");
    if (is_unknown(whole)) {
        return whole;
    }
    model_expr *parts[MOST_VALUE_PARTS];
    for (size_t i = 0; i < from->parts.count; i++) {
        parts[i] = check_fits(an, part_expr(an, whole, part_named(from, part_id(type.shape, i)), expr->where),
                              type.shape->parts.items[i].type, "this");
    }
    return after_prelude(an, &first, parts_expr(an, type, expr->where, parts, from->parts.count));
}

static bool is_fit_part(analysis *an, const ast_name *names, size_t at, const model_expr *part) {
    for (size_t earlier = 0; earlier < at; earlier++) {
        if (names[earlier].id == names[at].id) {
            problem_error(an->found, names[at].where, "the part \"%s\" is given twice", names[at].text);
            problem_advice(an->found, "rename one of them, or remove one.");
            return false;
        }
    }
    if (!type_is_simple(part->type) && !is_unknown(part)) {
        problem_error(an->found, part->where, "the part \"%s\" cannot be %s", names[at].text,
                      type_words(an, part->type));
        problem_detail(an->found, "A part is a number, a fraction, yes or no, a scale's value or text.");
        advise_simple_value(an, part);
        return false;
    }
    return true;
}

model_expr *check_parts(checker *c, const ast_expr *ast) {
    analysis *an = c->an;
    size_t count = ast->arguments.count;
    if (count > MOST_VALUE_PARTS) {
        problem_error(an->found, ast->where, "a value can have at most %d parts, but this has %zu", MOST_VALUE_PARTS,
                      count);
        return unknown_expr(an, ast->where);
    }
    ast_name names[MOST_VALUE_PARTS];
    model_type types[MOST_VALUE_PARTS];
    model_expr *parts[MOST_VALUE_PARTS];
    for (size_t i = 0; i < count; i++) {
        names[i] = ast->arguments.items[i].value->name;
        parts[i] = as_outcome(an, decide_scale(an, check_expr(c, ast->arguments.items[i].body)));
        types[i] = is_fit_part(an, names, i, parts[i]) ? parts[i]->type : plain_type(TYPE_UNKNOWN);
    }
    return parts_expr(an, parts_type(an, names, types, count), ast->where, parts, count);
}

model_expr *check_part(analysis *an, model_expr *whole, ast_name name, span where) {
    const model_shape *shape = whole->type.shape;
    size_t part = part_named(shape, name.id);
    if (part < shape->parts.count) {
        whole = as_outcome(an, whole);
        return is_unknown(whole) ? whole : part_expr(an, whole, part, where);
    }
    problem_error(an->found, name.where, "%s has no part called \"%s\"", excerpt(an, whole->where), name.text);
    problem_detail(an->found, "It is %s.", type_words(an, whole->type));
    suggestion guess = {.typed = name.text};
    for (size_t i = 0; i < shape->parts.count; i++) {
        suggest_offer(&guess, shape->parts.items[i].name);
    }
    problem_advice(an->found, "write %s.%s", excerpt(an, whole->where),
                   guess.best ? guess.best : shape->parts.items[0].name);
    return unknown_expr(an, where);
}

const char *sample_parts(analysis *an, const model_shape *shape) {
    buffer text = {0};
    for (size_t i = 0; i < shape->parts.count; i++) {
        const model_part *part = &shape->parts.items[i];
        buffer_format(&text, "%s%s: %s", i ? ", " : "(", part->name, value_words(an, part->type, 0));
    }
    buffer_put(&text, ")");
    return buffer_keep(&text, an->memory);
}

bool parts_add_up(analysis *an, model_type type, span where) {
    for (size_t i = 0; i < type.shape->parts.count; i++) {
        const model_part *part = &type.shape->parts.items[i];
        if (!type_adds_up(part->type)) {
            problem_error(an->found, where, "parts can be added only if they are all numbers, and \"%s\" is %s",
                          part->name, type_words(an, part->type));
            problem_advice(an->found, "add up one part at a time, naming it after a dot.");
            return false;
        }
    }
    return true;
}

model_expr *add_parts(analysis *an, expr_tag tag, span where, model_expr *left, model_expr *right) {
    model_expr *sides[] = {left, right};
    if (an->guessing && (!left->type.shape || !right->type.shape)) {
        return new_expr(an, EXPR_CONSTANT, type_as_outcome(sides[!left->type.shape]->type), where, 0);
    }
    model_type type = make_alike(an, sides, COUNT_OF(sides), tag == EXPR_ADD ? "what is added" : "the two sides of -");
    if (is_unknown(sides[0]) || is_unknown(sides[1]) || !parts_add_up(an, type, where)) {
        return unknown_expr(an, where);
    }
    return node_expr(an, tag, type, where, sides, COUNT_OF(sides));
}

bool parts_have_order(analysis *an, const model_shape *shape, span where) {
    const char *why = NULL;
    for (size_t i = 0; i < shape->parts.count; i++) {
        const model_part *part = &shape->parts.items[i];
        if (part->type.tag == TYPE_FRACTION || part->type.tag == TYPE_TEXT) {
            why = message_text(an, "their part \"%s\" is %s", part->name, type_words(an, part->type));
        }
    }
    for (size_t i = 0; i < an->rules->dice.count; i++) {
        const model_die *die = an->rules->dice.items[i];
        for (size_t face = 0; !why && die->shape == shape && face < die->faces.count; face++) {
            why = parts_are_packed(die->faces.items[face].value) ? NULL : "their parts are too large";
        }
    }
    if (why) {
        problem_error(an->found, where, "these dice cannot be sorted, because %s", why);
        problem_advice(an->found, "say what to go by, as in with_highest(d in r: d.%s).", shape->parts.items[0].name);
    }
    return !why;
}
