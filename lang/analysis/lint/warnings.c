/* Runs the lint passes, and looks for what nothing uses: modifiers, fields, and results that have no action. */
#include "lang/analysis/lint/lint.h"
#include "lang/analysis/passes.h"

bool is_linted(const analysis *an, span where) {
    return wants_warning(an, where) || (where.file && where.file->order == MOST_FILES);
}

static bool adds_modifiers(const model_rule *chart) {
    for (size_t i = 0; i < chart->calls.count; i++) {
        if (chart->calls.items[i]->tag == RULE_MODIFIERS) {
            return true;
        }
    }
    return false;
}

/* Modifiers that stand alone are there to be asked about. Beside a chart that adds none, they have been forgotten. */
static void check_modifiers_are_added(analysis *an) {
    const rule_list *rules = &an->rules->rules;
    const model_rule *bare = NULL;
    for (size_t i = 0; i < rules->count && !bare; i++) {
        const model_rule *rule = rules->items[i];
        bare = rule->tag == RULE_CHART && rule->where.file->order == 0 && !adds_modifiers(rule) ? rule : NULL;
    }
    for (size_t i = 0; bare && i < rules->count; i++) {
        const model_rule *rule = rules->items[i];
        if (rule->tag == RULE_MODIFIERS && rule->where.file->order == 0 && !work_of(rule)->callers.count) {
            problem_warning(an->found, rule->where, "nothing adds the modifiers \"%s\" to a roll", rule->name);
            problem_advice(an->found, "put \"+ %s\" after the dice of a chart, such as \"%s\".", rule->name,
                           bare->name);
        }
    }
}

/* What the rules write or work out is there for the player to read. */
static void check_fields(analysis *an) {
    const model *rules = an->rules;
    bool *used = arena_array(an->memory, rules->fields.count, sizeof *used);
    for (size_t i = 0; used && i < rules->rules.count; i++) {
        const model_rule *rule = rules->rules.items[i];
        for (size_t read = 0; read < rule->reads.count; read++) {
            used[rule->reads.items[read]->index] = true;
        }
        mark_fields_set(&rule->body, used);
    }
    for (size_t i = 0; used && i < rules->fields.count; i++) {
        const model_field *field = rules->fields.items[i];
        const model_field_group *group = field->group;
        bool is_idle = !used[i] && !field->shown && field->first == field && !(group && field->position);
        for (size_t other = 0; is_idle && group && other < group->fields.count; other++) {
            is_idle = !used[group->fields.items[other]->index];
        }
        if (is_idle && (field->role == FIELD_STORED || field->role == FIELD_OPTION) && field->where.file &&
            field->where.file->order == 0) {
            problem_warning(an->found, field->where, "nothing reads the %s \"%s\"",
                            field->role == FIELD_OPTION ? "option" : "field", group ? group->name : field->name);
            problem_advice(an->found,
                           field->role == FIELD_OPTION
                               ? "use it in a rule, or remove it."
                               : "use it in a rule, or remove it. If it is only for players to see, add \"shown\".");
        }
    }
}

static void check_results_of(forecaster *f, const model_rule *check, const model_kind *kind) {
    analysis *an = f->sets.an;
    const model_scale *scale = check->result.scale;
    value_set given = possible_outcomes(f, check);
    const model_rule *fellow = NULL;
    for (size_t i = 0; i < scale->values.count && !fellow; i++) {
        fellow = set_has(&f->sets, given, (word)i) ? model_result_for(an->rules, check, kind, (word)i) : NULL;
    }
    for (size_t i = 0; fellow && i < scale->values.count; i++) {
        const model_scale_value *value = &scale->values.items[i];
        if (set_has(&f->sets, given, (word)i) && wants_warning(an, value->where) &&
            !model_result_for(an->rules, check, kind, (word)i)) {
            problem_warning(an->found, value->where, "the result \"%s\" has no action, though \"%s\" has one",
                            value->name, fellow->name);
            problem_detail(an->found, "\"%s\" can give it, and then nothing will be said or done.", check->name);
            problem_advice(an->found, "add result %s%s%s { }, even if it stays empty.", value->name,
                           fellow->owner ? " for " : "", fellow->owner ? fellow->owner->name : "");
        }
    }
}

/* A check that only helps another, and that nothing takes, is not looked at. */
static void check_results(forecaster *f) {
    const model *rules = f->sets.an->rules;
    for (size_t i = 0; i < rules->triggers.count; i++) {
        const model_trigger *trigger = rules->triggers.items[i];
        if (trigger->check->result.scale && (!i || rules->triggers.items[i - 1]->check != trigger->check)) {
            check_results_of(f, trigger->check, trigger->owner);
        }
    }
    for (size_t i = 0; rules->results.count && i < rules->rules.count; i++) {
        const model_rule *check = rules->rules.items[i];
        const rule_list *callers = &work_of(check)->callers;
        bool helps = false;
        for (size_t j = 0; j < callers->count; j++) {
            helps |= callers->items[j] != check && rule_is(callers->items[j]->tag, SORT_TAKEN);
        }
        if (rule_is(check->tag, SORT_TAKEN) && check->throws && check->result.scale && !helps) {
            check_results_of(f, check, check->owner);
        }
    }
}

static void lint_rule(forecaster *f, const model_rule *rule) {
    analysis *an = f->sets.an;
    if (work_of(rule)->checker != work_of(rule) || !(rule_is(rule->tag, SORT_ROWS) || is_linted(an, rule->where))) {
        return;
    }
    lint_expressions(an, rule);
    lint_rows(f, rule);
    if (rule->tag != RULE_EXAMPLE) {
        lint_conditions(f, rule);
        lint_statements(an, rule);
    }
}

void find_warnings(analysis *an) {
    const model *rules = an->rules;
    if (!an->request->warnings || has_errors(an)) {
        return;
    }
    bool lints_files = rules->files.count && is_linted(an, (span){.file = &rules->files.items[0]->source});
    forecaster f;
    if (forecaster_start(&f, an)) {
        for (size_t i = 0; i < rules->rules.count; i++) {
            const model_rule *rule = rules->rules.items[i];
            if (lints_files || rule == rules->expression || rule == rules->given) {
                lint_rule(&f, rule);
            }
        }
        if (lints_files) {
            lint_triggers(&f);
            check_results(&f);
            check_fields(an);
            check_modifiers_are_added(an);
        }
    }
    forecaster_end(&f);
}
