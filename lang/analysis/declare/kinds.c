/* Kinds of unit, and which takes on which. */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"

typedef struct {
    model_kind kind;
    const declared *declaration;
    enum { KIND_WAITING, KIND_BUILDING, KIND_BUILT } state;
} kind_work;

/* The transitive closure of `with`, by depth-first search: given `unit C with B` and `unit B with A`, C takes on A too.
 * To meet a kind that is still being built is to have found a cycle. */
static void link_bases(analysis *an, kind_work *work, int depth) {
    model_kind *kind = &work->kind;
    work->state = KIND_BUILDING;
    for (size_t i = 0; i < work->declaration->with.count; i++) {
        ast_name name = work->declaration->with.items[i];
        kind_work *base = (kind_work *)kind_named(an, name);
        if (base && base->state == KIND_BUILDING) {
            problem_error(an->found, name.where, "%s would take on itself, by way of \"with %s\"", kind->name,
                          name.text);
        } else if (base && base->state == KIND_WAITING && depth >= MOST_NESTING) {
            problem_error(an->found, name.where, "kinds take on one another more than %d deep", MOST_NESTING);
        } else if (base) {
            if (base->state == KIND_WAITING) {
                link_bases(an, base, depth + 1);
            }
            PUSH(an, &kind->with, &base->kind);
            for (size_t other = 0; other < an->rules->kinds.count; other++) {
                kind->takes_on[other] |= base->kind.takes_on[other];
            }
        }
    }
    work->state = KIND_BUILT;
}

static void name_kind(analysis *an, const declared *declaration) {
    ast_name name = declaration->name;
    if (an->rules->kinds.count == MOST_KINDS) {
        problem_error(an->found, name.where, "a ruleset can have at most %d kinds of unit", MOST_KINDS);
        return;
    }
    kind_work *work = ARENA_NEW(an->memory, kind_work);
    if (work) {
        work->kind = (model_kind){name.text, label_for(an, name, declaration->ast->label), declaration->ast->ref.text,
                                  name.where, .index = an->rules->kinds.count};
        work->declaration = declaration;
        PUSH(an, &an->rules->kinds, &work->kind);
        meanings_of(an, name.id)->kind = &work->kind;
    }
}

void declare_kinds(analysis *an) {
    model *rules = an->rules;
    for (size_t i = 0; i < an->declarations.count; i++) {
        if (an->declarations.items[i]->ast->kind == DECLARE_UNIT) {
            name_kind(an, an->declarations.items[i]);
        }
    }
    for (size_t i = 0; i < rules->kinds.count; i++) {
        bool *takes_on = rules->kinds.items[i]->takes_on = arena_array(an->memory, rules->kinds.count, sizeof(bool));
        if (!takes_on) {
            return;
        }
        takes_on[i] = true;
    }
    for (size_t i = 0; i < rules->kinds.count && !an->memory->failed; i++) {
        kind_work *work = (kind_work *)rules->kinds.items[i];
        if (work->state == KIND_WAITING) {
            link_bases(an, work, 0);
        }
    }
}

const declared *declaration_of_kind(const model_kind *kind) {
    return ((const kind_work *)kind)->declaration;
}
