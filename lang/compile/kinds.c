/* Code that depends on a unit's kind. Where every kind that it could be agrees, nothing is tested. */
#include "lang/compile/kinds.h"
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"

static bool could_be(unit_view who, const model_kind *kind) {
    return (!who.base || kind_takes_on(kind, who.base)) &&
           (!who.version || !who.version->owner || family_version(who.version->family, kind) == who.version);
}

int32_t by_kind(compiler *c, unit_view who, kind_answer *answer, const void *about) {
    if (who.may_be_game || who.may_be_removed) {
        add_arm(c, (lookup_arm){.gives = who.may_be_game ? answer(about, NULL) : 0});
    }
    for (size_t i = 0; i < c->rules->kinds.count; i++) {
        if (could_be(who, c->rules->kinds.items[i])) {
            add_arm(c, (lookup_arm){.from = (word)i + 1, .gives = answer(about, c->rules->kinds.items[i])});
        }
    }
    if (c->arms.count <= 1) {
        return emit_lookup(c, ANY_REGISTER, ZERO, (lookup){0});
    }
    int32_t kind = who.may_be_game ? copy_of(c, ZERO) : new_register(c);
    label known = open_if(c, who.may_be_game ? who.unit : ONE, true);
    emit_load(c, kind, who.unit, UNIT_KIND);
    place_label(c, known);
    return emit_lookup(c, kind, kind, (lookup){0});
}

bool open_for_kinds(compiler *c, unit_view who, kind_answer *answer, const void *about, label *end) {
    int32_t top = c->now.top;
    int32_t applies = by_kind(c, who, answer, about);
    c->now.top = top;
    if (applies != ZERO) {
        *end = open_if(c, applies, true);
    }
    return applies != ZERO;
}

word answer_takes_on(const void *base, const model_kind *kind) {
    return kind && (!base || kind_takes_on(kind, base));
}

int32_t version_for(compiler *c, request wanted, const model_kind *kind) {
    const model_rule *rule = wanted.subject;
    if (rule->overridden) {
        kind = kind ? kind : rule->owner;
        const model_rule *version = family_version(rule->family, kind);
        for (size_t i = 0; i < c->rules->kinds.count; i++) {
            const model_kind *other = c->rules->kinds.items[i];
            wanted.by_kind |= kind_takes_on(other, kind) && family_version(rule->family, other) != version;
        }
        wanted.subject = wanted.by_kind ? rule : version;
    }
    return function_of(c, wanted);
}

static word answer_has_version(const void *version, const model_kind *kind) {
    return family_version(((const model_rule *)version)->family, kind) == version;
}

/* Returns what the unit's version gives for this function's own arguments. A due check may be that of any kind. */
void compile_dispatch(compiler *c, request wanted) {
    const model_rule *rule = wanted.subject;
    unit_view who = {.unit = 0, .base = wanted.what == FUNCTION_TAKE_DUE ? NULL : rule->owner};
    for (size_t i = 0; i < rule->family->members.count; i++) {
        const model_rule *version = rule->family->members.items[i];
        label end;
        if (open_for_kinds(c, who, answer_has_version, version, &end)) {
            c->now.top = emit_call_with_own(c, function_of(c, (request){wanted.what, false, wanted.variant, version}));
            emit_return(c, c->now.top);
            place_label(c, end);
        }
    }
}
