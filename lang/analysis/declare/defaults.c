/* The order in which fields get their defaults, when one default reads another field: a topological sort, by
 * depth-first search. `nerve: number = figures` puts `figures` first, and meeting a field that is on the way is a
 * circle. */
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"

enum { MOST_LINKS = 50 };

typedef enum { UNSEEN, ON_THE_WAY, PLACED } progress;

typedef struct {
    analysis *an;
    const model_kind *kind; /* NULL for the game. */
    field_list *order;
    unsigned char *progress; /* By the index of a field's `first`. */
    const model_field *asking;
    size_t visit;
    int links;
} ordering;

static bool follow(void *user, const model_expr *expr);

static void follow_rule(ordering *o, const model_rule *rule) {
    if (rule->family && rule->owner && o->kind) {
        rule = family_version(rule->family, o->kind);
    }
    if (work_of(rule)->visit == o->visit) {
        return;
    }
    work_of(rule)->visit = o->visit;
    if (o->links == MOST_LINKS) {
        problem_error(o->an->found, o->asking->where,
                      "the default of \"%s\" goes through more than %d rules and fields", o->asking->name, MOST_LINKS);
        return;
    }
    o->links++;
    rule_walk(rule, follow, o);
    o->links--;
}

static void place(ordering *o, model_field *field) {
    unsigned char *state = &o->progress[field->first->index];
    if (*state == ON_THE_WAY && !has_errors(o->an)) {
        problem_error(o->an->found, field->where, "the default of \"%s\" depends on \"%s\" itself", field->name,
                      field->name);
        problem_advice(o->an->found, "give it a plain value, or one worked out from other fields.");
    }
    if (*state != UNSEEN) {
        return;
    }
    *state = ON_THE_WAY;
    if (field->initial.rule) {
        ordering inner = *o;
        inner.asking = field;
        inner.visit = ++o->an->visits;
        follow_rule(&inner, field->initial.rule);
    }
    *state = PLACED;
    PUSH(o->an, o->order, field);
}

static bool follow(void *user, const model_expr *expr) {
    ordering *o = user;
    bool is_own = o->kind ? expr->unit && expr->unit->tag == EXPR_SELF : !expr->unit;
    if (is_own && expr->tag == EXPR_CALL) {
        follow_rule(o, expr->rule);
    } else if (is_own && expr->tag == EXPR_FIELD && expr->field->rule) {
        follow_rule(o, expr->field->rule);
    } else if (is_own && expr->tag == EXPR_FIELD && field_is_stored(expr->field) && expr->field->role != FIELD_NAME) {
        model_field *field = field_among(meanings_of(o->an, make_name(o->an, expr->field->name).id), o->kind);
        if (field) {
            place(o, field);
        }
    }
    return true;
}

static void order_fields(ordering *o, const field_list *fields) {
    for (size_t i = 0; i < fields->count; i++) {
        o->progress[fields->items[i]->first->index] = UNSEEN;
    }
    for (size_t i = 0; i < fields->count; i++) {
        if (field_is_stored(fields->items[i]) && fields->items[i]->role != FIELD_NAME) {
            place(o, fields->items[i]);
        }
    }
}

void order_defaults(analysis *an) {
    model *rules = an->rules;
    ordering o = {an, .order = &rules->game_setup, .progress = arena_array(an->memory, rules->fields.count, 1)};
    if (!o.progress || has_errors(an)) {
        return;
    }
    order_fields(&o, &rules->game_fields);
    for (size_t i = 0; i < rules->kinds.count; i++) {
        o.kind = rules->kinds.items[i];
        o.order = &rules->kinds.items[i]->setup;
        order_fields(&o, &o.kind->fields);
    }
}
