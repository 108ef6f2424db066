/* A ruleset's summary as JSON and CSV. */
#include "interp/report/show/summary.h"

#include "interp/report/json.h"
#include "lang/model/values.h"

static void open_named(report *out, const char *key, const char *name, const char *label) {
    json_open_object(out, NULL);
    json_text(out, key, name);
    json_text(out, "label", label);
}

static void write_values(report *out, const model_scale *scale) {
    json_open_array(out, "values");
    for (size_t i = 0; i < scale->values.count; i++) {
        open_named(out, "value", scale->values.items[i].name, scale->values.items[i].label);
        json_close(out);
    }
    json_close(out);
}

static const char *place_of(const input *what) {
    if (!what->field) {
        return "parameter";
    }
    return what->field->role == FIELD_OPTION ? "option" : what->field->owner ? "unit" : "game";
}

static void write_inputs(summary *about, const char *key, const model_rule *rule, input_list inputs, report *out) {
    json_open_rows(out, key);
    for (size_t i = 0; i < inputs.count; i++) {
        const input *what = &inputs.items[i];
        open_named(out, "name", what->name, what->label);
        json_text(out, "type", type_name(what->type.tag));
        json_text(out, "of", place_of(what));
        json_text(out, "default", summary_default(about, rule, what));
        json_flag(out, "required", input_is_required(rule, what));
        json_flag(out, "derived", what->field && what->field->role == FIELD_DERIVED);
        if (what->type.ranged) {
            json_text(out, "low", summary_value(about, what->type, what->type.low));
            json_text(out, "high", summary_value(about, what->type, what->type.high));
        }
        if (what->type.tag == TYPE_SCALE) {
            write_values(out, what->type.scale);
        }
        json_close(out);
    }
    json_close(out);
}

static bool is_askable(const model_rule *rule) {
    for (size_t i = 0; i < rule->parameter_count; i++) {
        type_tag type = rule->locals.items[i].type.tag;
        if (type == TYPE_ROLL || type == TYPE_UNIT) {
            return false;
        }
    }
    return rule_gives_answer(rule) && rule->result.tag != TYPE_UNIT && rule->result.tag != TYPE_NOTHING;
}

static input_list action_inputs(summary *about, const model_rule *rule) {
    input_list inputs = {0};
    bool listed = inputs_of_action(&about->memory, about->code, rule, about->kind ? about->kind : rule->owner, &inputs);
    about->memory.failed |= !listed;
    return listed ? inputs : (input_list){0};
}

static void write_rules(summary *about, bool events, report *out) {
    json_open_rows(out, events ? "events" : "checks");
    for (size_t i = 0; i < about->rules->rules.count; i++) {
        const model_rule *rule = about->rules->rules.items[i];
        if (!summary_has_rule(about, rule) || (rule->tag == RULE_EVENT) != events) {
            continue;
        }
        open_named(out, "name", rule->name, rule->label);
        json_text(out, "kind", rule_keyword(rule));
        json_text(out, "unit", rule->owner ? rule->owner->name : NULL);
        json_text(out, "ref", rule->ref);
        if (!events) {
            model_type type = type_as_outcome(rule->result);
            json_flag(out, "main", about->is_main[rule->family->index]);
            json_flag(out, "askable", is_askable(rule));
            json_text(out, "type", type_name(type.tag));
            if (type.tag == TYPE_SCALE) {
                write_values(out, type.scale);
            }
        }
        write_inputs(about, "inputs", rule, summary_rule_inputs(about, rule), out);
        if (!events) {
            write_inputs(about, "action_inputs", rule, action_inputs(about, rule), out);
        }
        json_close(out);
    }
    json_close(out);
}

static bool is_whole(const summary *about) {
    return !about->family && !about->kind && !about->scale;
}

static bool has_kind(const summary *about, const model_kind *kind) {
    return is_whole(about) || (!about->family && kind == about->kind);
}

static bool has_scale(const summary *about, const model_scale *scale) {
    return is_whole(about) || scale == about->scale;
}

void report_summary_json(summary *about, report *out) {
    const model *rules = about->rules;
    json_begin(out);
    json_text(out, "title", model_title(rules));
    json_text(out, "source", rules->files.count ? rules->files.items[0]->credit : NULL);
    write_rules(about, false, out);
    write_rules(about, true, out);
    json_open_rows(out, "units");
    for (size_t i = 0; i < rules->kinds.count; i++) {
        const model_kind *kind = rules->kinds.items[i];
        if (has_kind(about, kind)) {
            open_named(out, "name", kind->name, kind->label);
            write_inputs(about, "inputs", NULL, summary_fields(about, kind), out);
            json_close(out);
        }
    }
    json_close(out);
    json_open_rows(out, "scales");
    for (size_t i = 0; i < rules->scales.count; i++) {
        const model_scale *scale = rules->scales.items[i];
        if (has_scale(about, scale)) {
            open_named(out, "name", scale->name, scale->name);
            write_values(out, scale);
            json_close(out);
        }
    }
    json_close(out);
    write_inputs(about, "inputs", NULL, is_whole(about) ? summary_fields(about, NULL) : (input_list){0}, out);
    json_end(out);
}

enum { CSV_COLUMNS = 6 };

static void write_row(report *out, const char *const cells[CSV_COLUMNS]) {
    put_csv_line(&out->text, cells, CSV_COLUMNS);
    report_flush(out);
}

static void write_input_rows(summary *about, const model_rule *rule, const char *owner, input_list inputs,
                             report *out) {
    for (size_t i = 0; i < inputs.count; i++) {
        const input *what = &inputs.items[i];
        write_row(out, (const char *[]){"input", what->name, owner, summary_type(about, what->type),
                                        summary_default(about, rule, what), what->label});
    }
}

void report_summary_csv(summary *about, report *out) {
    const model *rules = about->rules;
    buffer_put(&out->text, "kind,name,of,type,default,label\n");
    for (size_t i = 0; i < rules->rules.count; i++) {
        const model_rule *rule = rules->rules.items[i];
        if (summary_has_rule(about, rule)) {
            const char *type = rule->result.tag == TYPE_NOTHING ? "" : summary_type(about, rule->result);
            write_row(out, (const char *[]){rule_keyword(rule), rule->name, rule->owner ? rule->owner->name : "", type,
                                            "", rule->label});
            write_input_rows(about, rule, rule->name,
                             about->family ? summary_rule_inputs(about, rule) : (input_list){0}, out);
        }
    }
    for (size_t i = 0; i < rules->kinds.count; i++) {
        const model_kind *kind = rules->kinds.items[i];
        if (has_kind(about, kind)) {
            write_row(out, (const char *[]){"unit", kind->name, "", "", "", kind->label});
            write_input_rows(about, NULL, kind->name, summary_fields(about, kind), out);
        }
    }
    write_input_rows(about, NULL, "game", is_whole(about) ? summary_fields(about, NULL) : (input_list){0}, out);
    for (size_t i = 0; i < rules->scales.count; i++) {
        const model_scale *scale = rules->scales.items[i];
        for (size_t at = 0; has_scale(about, scale) && at < scale->values.count; at++) {
            const model_scale_value *value = &scale->values.items[at];
            write_row(out, (const char *[]){"value", value->name, scale->name, "", "", value->label});
        }
    }
}
