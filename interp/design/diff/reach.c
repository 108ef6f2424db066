/* Finds the checks and scenarios that a change can reach, and compares each. */
#include "interp/design/diff/diff.h"
#include "lang/bytecode/reads.h"

#include <string.h>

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

static bool has_odds(const model *rules, const model_rule *rule) {
    return rule && rule_is(rule->tag, SORT_ASKED) && rule_gives_answer(rule) && rule->result.tag != TYPE_UNIT &&
           rule->where.file && !model_file_is_module(rules, rule->where.file);
}

static const model_rule *counterpart(const model *other, const model_rule *rule, const model_kind **kind) {
    *kind = rule->owner ? model_find_kind(other, rule->owner->name) : NULL;
    for (size_t i = 0; !rule->family && i < other->rules.count; i++) {
        const model_rule *answer = other->rules.items[i];
        if (answer->table && !answer->family && !strcmp(answer->name, rule->name)) {
            return answer;
        }
    }
    const model_family *family = rule->family ? model_find_family(other, rule->family->name) : NULL;
    return family ? family_version(family, *kind) : NULL;
}

typedef struct {
    const model_rule *rule[SIDES];
    const model_kind *kind[SIDES];
} rule_pair;

/* One check that cannot be answered does not hide the others. */
static status compare_pair(const program *const code[SIDES], rule_pair pair, odds_options options, difference *out) {
    const model_rule *rule = pair.rule[AFTER];
    bool several = rule->owner && rule->family && rule->family->members.count > 1;
    const char *name = several ? arena_format(&out->memory, "%s.%s", rule->owner->name, rule->name) : rule->name;
    const char *label =
        several ? arena_format(&out->memory, "%s, for %s", rule->label, rule->owner->label) : rule->label;
    problems found = {0};
    sweep cases[SIDES] = {{0}, {0}};
    status ended = name && label ? STATUS_DONE : STATUS_NO_MEMORY;
    for (diff_side side = BEFORE; ended == STATUS_DONE && side < SIDES; side++) {
        cases[side] = (sweep){.rule = pair.rule[side], .kind = pair.kind[side], .name = name, .label = label};
        ended = sweep_open(&cases[side], code[side], NULL, 0, &found);
    }
    if (ended == STATUS_DONE) {
        ended = diff_search((sweep *const[]){&cases[BEFORE], &cases[AFTER]}, options, out);
    }
    if (ended == STATUS_FAULT || ended == STATUS_OVER_BUDGET) {
        comparison made = {.name = name, .label = label, .chosen = INPUTS_USUAL, .ranking = -1};
        made.obstacle = found.found.count ? diff_text(out, found.found.items[0].message) : NULL;
        ended = made.obstacle && diff_add(out, made) ? STATUS_DONE : STATUS_NO_MEMORY;
    }
    sweep_close(&cases[BEFORE]);
    sweep_close(&cases[AFTER]);
    problems_free(&found);
    return ended;
}

static status compare_reached(const program *const code[SIDES], const changed_parts parts[SIDES], bool throwing,
                              odds_options options, difference *out) {
    const model *rules = code[AFTER]->rules;
    status ended = STATUS_DONE;
    for (size_t i = 0; ended == STATUS_DONE && i < rules->rules.count; i++) {
        rule_pair pair = {.rule[AFTER] = rules->rules.items[i], .kind[AFTER] = rules->rules.items[i]->owner};
        if (!has_odds(rules, pair.rule[AFTER])) {
            continue;
        }
        pair.rule[BEFORE] = counterpart(code[BEFORE]->rules, pair.rule[AFTER], &pair.kind[BEFORE]);
        if (!has_odds(code[BEFORE]->rules, pair.rule[BEFORE]) ||
            throwing !=
                (pair.rule[BEFORE]->throws || pair.rule[AFTER]->throws || pair.rule[AFTER]->tag == RULE_SCENARIO)) {
            continue;
        }
        bool reached = false;
        for (diff_side side = BEFORE; ended == STATUS_DONE && side < SIDES; side++) {
            ended = find_if_reached(code[side], &parts[side], pair.rule[side], &reached);
        }
        ended = ended == STATUS_DONE && reached ? compare_pair(code, pair, options, out) : ended;
    }
    return ended;
}

/* A rule that throws no dice moves wholly or not at all, which would put it above the checks that it feeds. */
status diff_every_check(const program *const code[SIDES], const changed_parts parts[SIDES], odds_options options,
                        difference *out) {
    status ended = compare_reached(code, parts, true, options, out);
    return ended == STATUS_DONE && !out->comparisons.count ? compare_reached(code, parts, false, options, out) : ended;
}
