/* A ruleset's summary as JSON and CSV. */
#include "interp/report/show/summary.h"

#include "interp/report/odds/cases.h"

static void write_flag(buffer *out, const char *key, bool value) {
    buffer_format(out, ", \"%s\": %s", key, value ? "true" : "false");
}

static void open_named(buffer *out, bool first, const char *indent, const char *name, const char *label) {
    buffer_format(out, "%s\n%s{\"name\": ", first ? "" : ",", indent);
    put_json(out, name);
    put_json_after(out, ", \"label\": ", label);
}

static void write_values(buffer *out, const model_scale *scale) {
    buffer_put(out, ", \"values\": [");
    for (size_t i = 0; i < scale->values.count; i++) {
        put_json_after(out, i ? ", {\"value\": " : "{\"value\": ", scale->values.items[i].name);
        put_json_after(out, ", \"label\": ", scale->values.items[i].label);
        buffer_put(out, "}");
    }
    buffer_put(out, "]");
}

static const char *place_of(const input *what) {
    if (!what->field) {
        return "parameter";
    }
    return what->field->role == FIELD_OPTION ? "option" : what->field->owner ? "unit" : "game";
}

static void write_inputs(summary *about, const char *key, const model_rule *rule, input_list inputs, buffer *out) {
    buffer_format(out, ", \"%s\": [", key);
    for (size_t i = 0; i < inputs.count; i++) {
        const input *what = &inputs.items[i];
        open_named(out, !i, "    ", what->name, what->label);
        put_json_after(out, ", \"type\": ", type_name(what->type.tag));
        put_json_after(out, ", \"of\": ", place_of(what));
        put_json_after(out, ", \"default\": ", summary_default(about, rule, what));
        write_flag(out, "required", input_is_required(rule, what));
        write_flag(out, "derived", what->field && what->field->role == FIELD_DERIVED);
        if (what->type.ranged) {
            put_json_after(out, ", \"low\": ", summary_value(about, what->type, what->type.low));
            put_json_after(out, ", \"high\": ", summary_value(about, what->type, what->type.high));
        }
        if (what->type.tag == TYPE_SCALE) {
            write_values(out, what->type.scale);
        }
        buffer_put(out, "}");
    }
    buffer_put(out, "]");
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
    bool first = true;
    buffer_format(&out->text, ", \"%s\": [", events ? "events" : "checks");
    for (size_t i = 0; i < about->rules->rules.count && report_flush(out); i++) {
        const model_rule *rule = about->rules->rules.items[i];
        if (!summary_has_rule(about, rule) || (rule->tag == RULE_EVENT) != events) {
            continue;
        }
        open_named(&out->text, first, "  ", rule->name, rule->label);
        put_json_after(&out->text, ", \"kind\": ", rule_keyword(rule));
        put_json_after(&out->text, ", \"unit\": ", rule->owner ? rule->owner->name : NULL);
        put_json_after(&out->text, ", \"ref\": ", rule->ref);
        if (!events) {
            model_type type = type_as_outcome(rule->result);
            write_flag(&out->text, "main", about->is_main[rule->family->index]);
            write_flag(&out->text, "askable", is_askable(rule));
            put_json_after(&out->text, ", \"type\": ", type_name(type.tag));
            if (type.tag == TYPE_SCALE) {
                write_values(&out->text, type.scale);
            }
        }
        write_inputs(about, "inputs", rule, summary_rule_inputs(about, rule), &out->text);
        if (!events) {
            write_inputs(about, "action_inputs", rule, action_inputs(about, rule), &out->text);
        }
        buffer_put(&out->text, "}");
        first = false;
    }
    buffer_put(&out->text, "]");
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
    buffer *text = &out->text;
    buffer_put(text, JSON_OPENING);
    put_json_after(text, ", \"title\": ", model_title(rules));
    put_json_after(text, ", \"source\": ", rules->files.count ? rules->files.items[0]->credit : NULL);
    write_rules(about, false, out);
    write_rules(about, true, out);
    buffer_put(text, ", \"units\": [");
    for (size_t i = 0, written = 0; i < rules->kinds.count && report_flush(out); i++) {
        const model_kind *kind = rules->kinds.items[i];
        if (has_kind(about, kind)) {
            open_named(text, !written++, "  ", kind->name, kind->label);
            write_inputs(about, "inputs", NULL, summary_fields(about, kind), text);
            buffer_put(text, "}");
        }
    }
    buffer_put(text, "], \"scales\": [");
    for (size_t i = 0, written = 0; i < rules->scales.count && report_flush(out); i++) {
        const model_scale *scale = rules->scales.items[i];
        if (has_scale(about, scale)) {
            open_named(text, !written++, "  ", scale->name, scale->name);
            write_values(text, scale);
            buffer_put(text, "}");
        }
    }
    buffer_put(text, "]");
    write_inputs(about, "inputs", NULL, is_whole(about) ? summary_fields(about, NULL) : (input_list){0}, text);
    buffer_put(text, "}\n");
}

enum { CSV_COLUMNS = 6 };

static void write_row(report *out, const char *const cells[CSV_COLUMNS]) {
    for (size_t i = 0; i < CSV_COLUMNS; i++) {
        put_csv(&out->text, cells[i] ? cells[i] : "");
        buffer_put(&out->text, i + 1 < CSV_COLUMNS ? "," : "\n");
    }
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
