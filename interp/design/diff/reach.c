/* Finds the checks and scenarios that a change can reach. */
#include "interp/design/diff/diff.h"
#include "lang/bytecode/reads.h"

static bool overlap(const bool *a, const bool *b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (a[i] && b[i]) {
            return true;
        }
    }
    return false;
}

static status find_if_reached(const program *code, const changed_parts *parts, const model_rule *rule, bool *out) {
    const model *rules = code->rules;
    arena memory = {0};
    bool *run = arena_array(&memory, rules->rules.count + 1, sizeof *run);
    bool *read = arena_array(&memory, rules->fields.count + 1, sizeof *read);
    int32_t entry = code->entries.rules[rule->index].call;
    bool done =
        !memory.failed && program_rules_reached(code, entry, run) && program_fields_read(code, entry, false, read);
    for (size_t i = 0; done && i < rules->fields.count; i++) {
        const model_field *field = rules->fields.items[i];
        if (field->initial.rule && read[field->first->index]) {
            entry = code->entries.fields[i].reset;
            done = program_rules_reached(code, entry, run) && program_fields_read(code, entry, false, read);
        }
    }
    *out |=
        done && (parts->values || (parts->triggers && rule->tag == RULE_SCENARIO) ||
                 overlap(run, parts->rules, rules->rules.count) || overlap(read, parts->fields, rules->fields.count));
    arena_free(&memory);
    return done ? STATUS_DONE : STATUS_NO_MEMORY;
}

/* A table's columns have no family. They are compared as the parts of the whole table. */
static bool has_odds(const model *rules, const model_rule *rule) {
    return rule && rule->family && rule_is(rule->tag, SORT_ASKED) && rule_gives_answer(rule) &&
           rule->result.tag != TYPE_UNIT && rule->result.tag != TYPE_PILE && rule->where.file &&
           !model_file_is_module(rules, rule->where.file);
}

static const model_rule *counterpart(const model *other, const model_rule *rule) {
    const model_family *family = model_find_family(other, rule->family->name);
    return family ? family_version(family, rule->owner ? model_find_kind(other, rule->owner->name) : NULL) : NULL;
}

static bool add_reached(const program *const code[SIDES], const changed_parts parts[SIDES], bool throwing,
                        arena *memory, setting_list *out) {
    const model *rules = code[AFTER]->rules;
    for (size_t i = 0; i < rules->rules.count; i++) {
        const model_rule *after = rules->rules.items[i];
        const model_rule *before = has_odds(rules, after) ? counterpart(code[BEFORE]->rules, after) : NULL;
        bool reached = false;
        if (!has_odds(code[BEFORE]->rules, before) ||
            throwing != (before->throws || after->throws || after->tag == RULE_SCENARIO)) {
            continue;
        }
        if (find_if_reached(code[BEFORE], &parts[BEFORE], before, &reached) != STATUS_DONE ||
            find_if_reached(code[AFTER], &parts[AFTER], after, &reached) != STATUS_DONE) {
            return false;
        }
        setting found = {after->name, after->label};
        if (after->owner && after->family->members.count > 1) {
            found = (setting){arena_format(memory, "%s.%s", after->owner->name, after->name),
                              arena_format(memory, "%s, for %s", after->label, after->owner->label)};
        }
        (void)(reached && ARENA_PUSH(memory, out, found));
    }
    return !memory->failed;
}

/* A rule that throws no dice moves wholly or not at all, which would put it above the checks that it feeds. */
bool diff_reach(const program *const code[SIDES], const changed_parts parts[SIDES], arena *memory, setting_list *out) {
    return add_reached(code, parts, true, memory, out) && (out->count || add_reached(code, parts, false, memory, out));
}
