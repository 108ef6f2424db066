/* The headers of named rules, their families, and which overrides which. */
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/declare/files.h"
#include "lang/analysis/declare/signatures.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/wording.h"

rule_work *new_rule(analysis *an, rule_tag tag, const model_kind *owner, const char *name, span where) {
    rule_work *work = ARENA_NEW(an->memory, rule_work);
    if (!work || !ARENA_PUSH(an->memory, &an->rules->rules, &work->rule)) {
        return NULL;
    }
    bool acts = rule_is(tag, SORT_ACTS);
    work->rule = (model_rule){.tag = tag, .name = name, .label = name, .where = where, .whole = where, .owner = owner};
    work->rule.index = an->rules->rules.count - 1;
    work->rule.changes = acts || tag == RULE_SCENARIO;
    work->rule.result = plain_type(acts ? TYPE_NOTHING : TYPE_UNKNOWN);
    work->leader = work->checker = work;
    return work;
}

static model_family *family_named(analysis *an, ast_name name) {
    name_meanings *meanings = meanings_of(an, name.id);
    if (!meanings->family && (meanings->family = ARENA_NEW(an->memory, model_family))) {
        *meanings->family = (model_family){.name = name.text, .index = an->rules->families.count};
        PUSH(an, &an->rules->families, meanings->family);
    }
    return meanings->family;
}

/* An event and a stored field may share a name, since the two are never used in the same way. */
static void check_name_is_free(analysis *an, const model_rule *rule, ast_name name) {
    const name_meanings *meanings = meanings_of(an, name.id);
    for (size_t i = 0; rule->tag != RULE_EVENT && i < meanings->fields.count + meanings->groups.count; i++) {
        const model_field *field =
            i < meanings->fields.count ? meanings->fields.items[i] : meanings->groups.items[i - meanings->fields.count];
        bool related = !field->owner || !rule->owner
                           ? field->role == FIELD_NAME ? rule->owner != NULL : field->owner == rule->owner
                           : kind_takes_on(field->owner, rule->owner) || kind_takes_on(rule->owner, field->owner);
        if (related && (i >= meanings->fields.count || (field->role != FIELD_DERIVED && rule->tag != RULE_DERIVED))) {
            report_twice(an, name, field->where);
            return;
        }
    }
}

rule_work *new_named_rule(analysis *an, rule_tag tag, const model_kind *owner, ast_name name) {
    model_family *family = family_named(an, name);
    rule_work *work = family ? new_rule(an, tag, owner, name.text, name.where) : NULL;
    if (work && owner && !family->versions) {
        family->versions = arena_array(an->memory, an->rules->kinds.count, sizeof *family->versions);
    }
    if (!work || an->memory->failed) {
        return NULL;
    }
    work->rule.family = family;
    model_rule **place = owner ? &family->versions[owner->index] : &family->general;
    if (*place) {
        report_twice(an, name, (*place)->where);
        if (tag == RULE_EVENT && !(*place)->where.file) {
            problem_advice(an->found, "write \"after %s { ... }\" to do something at that moment.", name.text);
        }
        work->broken = true;
        return work;
    }
    *place = &work->rule;
    PUSH(an, &family->members, &work->rule);
    check_name_is_free(an, &work->rule, name);
    return work;
}

static void describe(analysis *an, rule_work *work, const declared *declaration) {
    const ast_declaration *ast = declaration->ast;
    work->declaration = declaration;
    work->rule.label = declaration->name.text ? label_for(an, declaration->name, ast->label) : ast->label.text;
    work->rule.ref = ast->ref.text;
    work->rule.whole = ast->where;
    work->rule.amended = declaration->replaced;
    work->rule.is_private = ast->is_private;
}

rule_work *new_declared_rule(analysis *an, rule_tag tag, const model_kind *owner, const declared *declaration) {
    ast_name name = declaration->name;
    ast_label title = declaration->ast->label;
    rule_work *work = rule_is(tag, SORT_NAMED) ? new_named_rule(an, tag, owner, name)
                      : name.text              ? new_rule(an, tag, owner, name.text, name.where)
                                               : new_rule(an, tag, owner, title.text, title.where);
    if (work) {
        describe(an, work, declaration);
    }
    return work;
}

bool find_owner(analysis *an, const ast_declaration *ast, const model_kind **owner) {
    *owner = ast->owner.text ? kind_named(an, ast->owner) : NULL;
    return *owner || !ast->owner.text;
}

static void declare_rule(analysis *an, rule_tag tag, const declared *declaration) {
    const model_kind *owner;
    bool has_owner = find_owner(an, declaration->ast, &owner);
    if (!has_owner && meanings_of(an, declaration->name.id)->family) {
        return;
    }
    rule_work *work = new_declared_rule(an, tag, owner, declaration);
    if (!work) {
        return;
    }
    work->broken |= !has_owner;
    declare_parameters(an, work, &declaration->ast->parameters);
    if (tag == RULE_CHOICE) {
        PUSH(an, &an->choices, &work->rule);
    } else if (tag == RULE_MODIFIERS) {
        work->modifiers = amended_rows(an, declaration);
    } else if ((tag == RULE_TABLE || tag == RULE_CHART) && !work->broken && !an->memory->failed) {
        declare_table(an, work);
    }
}

static const model_rule *builtin_event(analysis *an, const char *name, const char *label) {
    rule_work *work = new_named_rule(an, RULE_EVENT, NULL, make_name(an, name));
    if (!work) {
        return NULL;
    }
    work->rule.label = label;
    work->rule.is_private = true;
    return &work->rule;
}

void declare_rules(analysis *an) {
    static const struct {
        declaration_kind kind;
        rule_tag tag;
    } named[] = {{DECLARE_TABLE, RULE_TABLE},  {DECLARE_CHART, RULE_CHART},       {DECLARE_MODIFIERS, RULE_MODIFIERS},
                 {DECLARE_CHECK, RULE_CHECK},  {DECLARE_SCENARIO, RULE_SCENARIO}, {DECLARE_EVENT, RULE_EVENT},
                 {DECLARE_CHOICE, RULE_CHOICE}};
    an->rules->turn_ends = builtin_event(an, "turn_ends", "Turn ends");
    an->rules->battle_ends = builtin_event(an, "battle_ends", "Battle ends");
    for (size_t i = 0; i < an->declarations.count && !an->memory->failed; i++) {
        for (size_t sort = 0; sort < COUNT_OF(named); sort++) {
            if (an->declarations.items[i]->ast->kind == named[sort].kind) {
                declare_rule(an, named[sort].tag, an->declarations.items[i]);
            }
        }
    }
}

/* Rules that override one another have one type of result. They form a union-find set, whose root holds that type. */
rule_work *result_leader(const model_rule *rule) {
    rule_work *work = work_of(rule);
    while (work->leader != work) {
        work = work->leader;
    }
    return work;
}

void share_result(const model_rule *rule, const model_rule *other) {
    result_leader(rule)->leader = result_leader(other);
}

static bool same_parameters(const model_rule *rule, const model_rule *base) {
    bool same = rule->parameter_count == base->parameter_count;
    for (size_t i = 0; same && i < rule->parameter_count; i++) {
        model_type a = rule->locals.items[i].type;
        model_type b = base->locals.items[i].type;
        same = work_of(rule)->parameter_names[i] == work_of(base)->parameter_names[i] &&
               (!a.tag || !b.tag || (type_same(a, b) && a.ranged == b.ranged && a.low == b.low && a.high == b.high));
    }
    return same;
}

static bool same_answers(const model_rule *rule, const model_rule *base) {
    size_t count = rule->column == NO_COLUMN ? rule->table->answers.count : 0;
    bool same = count == (base->column == NO_COLUMN ? base->table->answers.count : 0);
    for (size_t i = 0; same && i < count; i++) {
        same = rule->table->answers.items[i]->family == base->table->answers.items[i]->family;
    }
    return same;
}

static void override(analysis *an, model_rule *rule, model_rule *base) {
    const char *fault = (rule->tag == RULE_EVENT) != (base->tag == RULE_EVENT) || rule->changes != base->changes
                            ? "be the same sort of rule"
                        : !same_parameters(rule, base) ? "have the same parameters"
                        : !same_answers(rule, base)    ? "have the same columns"
                                                       : NULL;
    if (!fault) {
        base->overridden = true;
        share_result(rule, base);
    } else if (!work_of(rule)->broken && !work_of(base)->broken) {
        problem_error(an->found, rule->where, "\"%s\" for %s overrides the %s for %s, so it must %s", rule->name,
                      rule->owner->name, rule_words(base), base->owner->name, fault);
        problem_detail(an->found, "That one is %s.", place_words(an, base->where, rule->where));
        note_clash(an, rule->where, base->where, true);
    }
}

static model_rule *version_for(analysis *an, const model_family *family, const model_kind *kind) {
    model_rule *best = NULL;
    for (size_t i = 0; i < family->members.count; i++) {
        model_rule *rule = family->members.items[i];
        if (rule->owner && kind_takes_on(kind, rule->owner) && (!best || kind_takes_on(rule->owner, best->owner))) {
            best = rule;
        }
    }
    for (size_t i = 0; best && i < family->members.count; i++) {
        model_rule *rule = family->members.items[i];
        if (!rule->owner || rule == best || !kind_takes_on(kind, rule->owner)) {
            continue;
        }
        if (!kind_takes_on(best->owner, rule->owner)) {
            problem_error(an->found, kind->where, "%s takes on \"%s\" from both %s and %s", kind->name, rule->name,
                          best->owner->name, rule->owner->name);
            problem_advice(an->found, "give %s a \"%s\" of its own, or rename one of them.", kind->name, rule->name);
            note_clash(an, rule->where, best->where, true);
        } else if (best->owner == kind) {
            override(an, best, rule);
        }
    }
    return best;
}

void link_overrides(analysis *an) {
    for (size_t i = 0; i < an->rules->families.count; i++) {
        model_family *family = an->rules->families.items[i];
        for (size_t kind = 0; family->versions && kind < an->rules->kinds.count; kind++) {
            family->versions[kind] = version_for(an, family, an->rules->kinds.items[kind]);
        }
    }
}
