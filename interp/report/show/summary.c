#include "interp/report/show/summary.h"

#include "interp/game/army.h"

#include <string.h>

bool rule_is_listed(const model *rules, const model_rule *rule) {
    return rule->family && rule->where.file && !rule->is_private && !model_file_is_module(rules, rule->where.file) &&
           (!rule->table || !rule->table->answers.count || rule->column == NO_COLUMN);
}

bool summary_has_rule(const summary *about, const model_rule *rule) {
    if (about->family) {
        return rule->family == about->family && (!about->kind || rule == family_version(about->family, about->kind));
    }
    return !about->kind && !about->scale && !about->die && rule_is_listed(about->rules, rule) &&
           rule->tag != RULE_DERIVED;
}

input_list summary_rule_inputs(summary *about, const model_rule *rule) {
    input_list inputs = {0};
    const model_kind *kind = about->kind ? about->kind : rule->owner;
    bool listed = rule->tag == RULE_EVENT ? inputs_add_parameters(&about->memory, rule, &inputs)
                                          : inputs_read(&about->memory, about->code, rule, kind, &inputs);
    about->memory.failed |= !listed;
    return listed ? inputs : (input_list){0};
}

input_list summary_fields(summary *about, const model_kind *kind) {
    input_list inputs = {0};
    about->memory.failed |= !inputs_add_fields(&about->memory, about->rules, kind, &inputs);
    size_t kept = 0;
    for (size_t i = 0; i < inputs.count; i++) {
        field_role role = inputs.items[i].field->role;
        if (role != FIELD_NAME && role != FIELD_TURN && role != FIELD_BATTLE) {
            inputs.items[kept++] = inputs.items[i];
        }
    }
    inputs.count = kept;
    return inputs;
}

const char *summary_value(summary *about, model_type type, word value) {
    buffer text = {0};
    value_write(&about->rules->values, type, value, &text);
    return buffer_keep(&text, &about->memory);
}

const char *summary_type(summary *about, model_type type) {
    buffer text = {0};
    type_write(about->rules, type, &text);
    return buffer_keep(&text, &about->memory);
}

bool summary_has_die(const summary *about, const model_die *die) {
    bool own = die->where.file && !model_file_is_module(about->rules, die->where.file);
    return about->die ? die == about->die : own && summary_is_whole(about);
}

const char *summary_face(summary *about, const model_die *die, word face) {
    buffer text = {0};
    face_write(&about->rules->values, type_of_face(die), face, &text);
    return buffer_keep(&text, &about->memory);
}

bool input_is_required(const model_rule *rule, const input *what) {
    return !what->field && !rule->locals.items[what->parameter].initial.exists;
}

const char *summary_default(summary *about, const model_rule *rule, const input *what) {
    model_default initial = what->field ? what->field->initial : rule->locals.items[what->parameter].initial;
    bool derived = what->field && what->field->role == FIELD_DERIVED;
    if (!initial.exists || initial.rule || derived || what->type.tag == TYPE_UNIT || what->type.tag == TYPE_ROLL) {
        return NULL;
    }
    return summary_value(about, what->type, initial.value);
}

/* The main checks are those that a player takes: triggers call for them, or they throw dice and are no other's part. */
static void find_main_checks(const model *rules, bool *is_main, bool *is_part) {
    for (size_t i = 0; i < rules->rules.count; i++) {
        const model_rule *rule = rules->rules.items[i];
        for (size_t at = 0; rule_is(rule->tag, SORT_TAKEN) && at < rule->calls.count; at++) {
            const model_family *called = rule->calls.items[at]->family;
            if (called && called != rule->family) {
                is_part[called->index] = true;
            }
        }
    }
    for (size_t i = 0; i < rules->rules.count; i++) {
        const model_rule *rule = rules->rules.items[i];
        const model_family *family = rule->family;
        if (family && rule_is(rule->tag, SORT_ASKED) && !is_always_cancelled(rule)) {
            is_main[family->index] |= rule->tag == RULE_SCENARIO || family->before.count || family->after.count ||
                                      (rule->throws && !is_part[family->index]);
        }
    }
    for (size_t i = 0; i < rules->triggers.count; i++) {
        const model_rule *check = rules->triggers.items[i]->check;
        is_main[check->family->index] |= !is_always_cancelled(check);
    }
}

bool *main_checks(arena *memory, const model *rules) {
    bool *is_part = arena_array(memory, rules->families.count + 1, sizeof(bool));
    bool *is_main = is_part ? arena_array(memory, rules->families.count + 1, sizeof(bool)) : NULL;
    if (is_main) {
        find_main_checks(rules, is_main, is_part);
    }
    return is_main;
}

void report_summary(summary *about, report *out) {
    about->is_main = main_checks(&about->memory, about->rules);
    if (about->is_main) {
        (out->form == MUSTER_JSON  ? report_summary_json
         : out->form == MUSTER_CSV ? report_summary_csv
                                   : report_summary_text)(about, out);
    }
    report_free_arena(out, &about->memory);
}
