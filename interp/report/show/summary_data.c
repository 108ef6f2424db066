/* A ruleset's summary as JSON and CSV. */
#include "interp/report/show/summary.h"

#include "interp/design/sheet/writer.h"
#include "interp/report/json.h"
#include "lang/bytecode/reads.h"

#include <string.h>

static void write_values(report *out, const model_scale *scale) {
    json_open_array(out, "values");
    for (size_t i = 0; i < scale->values.count; i++) {
        json_open_labelled(out, "value", scale->values.items[i].name, scale->values.items[i].label);
        json_close(out);
    }
    json_close(out);
}

/* A rule already has "unit", for the kind that takes it, so the kind that it gives needs another key. */
static void write_type(report *out, model_type type, const char *unit_key) {
    json_text(out, "type", type_name(type.tag));
    if (type.tag == TYPE_SCALE) {
        write_values(out, type.scale);
    } else if (type.tag == TYPE_UNIT || type.tag == TYPE_PILE) {
        json_text(out, type.tag == TYPE_UNIT ? unit_key : "die", type_declared_name(type));
    } else if (type.tag == TYPE_PARTS) {
        json_open_array(out, "parts");
        for (size_t i = 0; i < type.shape->parts.count; i++) {
            json_open_labelled(out, "name", type.shape->parts.items[i].name, type.shape->parts.items[i].label);
            write_type(out, type.shape->parts.items[i].type, "unit");
            json_close(out);
        }
        json_close(out);
    }
}

static const char *place_of(const input *what) {
    if (!what->field) {
        return "parameter";
    }
    return what->field->role == FIELD_OPTION ? "option" : field_is_the_games(what->field) ? "game" : "unit";
}

void json_meaning(span where, bool must_lead_line, report *out) {
    buffer text = {0};
    for (const char *line = note_above(where, must_lead_line);
         line && !strncmp(line += strspn(line, " \t"), "## ", 3);) {
        size_t length = strcspn(line, "\n");
        buffer_put(&text, text.length ? " " : "");
        buffer_add(&text, line + 3, length - 3);
        line += length + 1;
    }
    if (text.length) {
        json_text(out, "meaning", buffer_text(&text));
    }
    buffer_free_scratch(&text, &out->text);
}

static bool runs_over_subordinates(const void *unused, const model_expr *expr) {
    (void)unused;
    return tag_loops(expr->tag) && expr->loop->over == OVER_SUBORDINATES;
}

/* Whether the other inputs cannot stand in for a derived field: it reads none of them, or it reads subordinates, of
 * which a lone unit has none. */
static bool is_direct(summary *about, const model_field *field, input_list inputs) {
    if (rule_find(field->rule, runs_over_subordinates, NULL)) {
        return true;
    }
    bool *read = calloc(about->rules->fields.count, sizeof *read);
    int32_t get = about->code->entries.fields[field->index].get;
    bool direct = read && (get == NO_FUNCTION || program_fields_read(about->code, get, false, read));
    about->memory.failed |= !direct;
    for (size_t i = 0; direct && i < inputs.count; i++) {
        const model_field *other = inputs.items[i].field;
        direct = !other || other->first == field->first || !read[other->first->index];
    }
    free(read);
    return direct;
}

static void write_choices(summary *about, const model_rule *rule, report *out) {
    const rule_list *rules = &about->rules->rules;
    bool *reached = arena_array(&about->memory, rules->count, sizeof *reached);
    bool *named = arena_array(&about->memory, about->rules->families.count, sizeof *named);
    if (!reached || !named ||
        !program_rules_reached(about->code, about->code->entries.rules[rule->index].call, reached)) {
        about->memory.failed = true;
        return;
    }
    json_open_array(out, "choices");
    for (size_t i = 0; i < rules->count; i++) {
        if (reached[i] && rules->items[i]->tag == RULE_CHOICE && !named[rules->items[i]->family->index]) {
            named[rules->items[i]->family->index] = true;
            json_text(out, NULL, rules->items[i]->name);
        }
    }
    json_close(out);
}

static void write_inputs(summary *about, const char *key, const model_rule *rule, input_list inputs, report *out) {
    json_open_rows(out, key);
    for (size_t i = 0; i < inputs.count; i++) {
        const input *what = &inputs.items[i];
        json_open_labelled(out, "name", what->name, what->label);
        write_type(out, what->type, "unit");
        json_text(out, "of", place_of(what));
        json_text(out, "default", summary_default(about, rule, what));
        json_flag(out, "required", input_is_required(rule, what));
        json_flag(out, "derived", what->field && what->field->role == FIELD_DERIVED);
        if (what->type.ranged) {
            json_text(out, "low", summary_value(about, what->type, what->type.low));
            json_text(out, "high", summary_value(about, what->type, what->type.high));
        }
        if (what->field) {
            json_flag(out, "shown", what->field->shown);
            json_flag(out, "asked", what->field->asked);
            json_meaning(what->field->where, true, out);
        }
        if (rule && what->field && what->field->role == FIELD_DERIVED) {
            json_flag(out, "direct", is_direct(about, what->field, inputs));
        }
        if (what->field && what->field->group) {
            json_text(out, "group", what->field->group->name);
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
    return rule_gives_answer(rule) && rule->result.tag != TYPE_UNIT && rule->result.tag != TYPE_PILE;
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
        json_open_labelled(out, "name", rule->name, rule->label);
        json_text(out, "kind", rule_keyword(rule));
        json_text(out, "unit", rule->owner ? rule->owner->name : NULL);
        json_text(out, "ref", rule->ref);
        json_meaning(rule->whole, false, out);
        if (!events && rule->chooses) {
            write_choices(about, rule, out);
        }
        if (!events) {
            json_flag(out, "main", about->is_main[rule->family->index]);
            json_flag(out, "askable", is_askable(rule));
            write_type(out, type_as_outcome(rule->result), "gives_unit");
        }
        write_inputs(about, "inputs", rule, summary_rule_inputs(about, rule), out);
        if (!events) {
            write_inputs(about, "action_inputs", rule, action_inputs(about, rule), out);
        }
        json_close(out);
    }
    json_close(out);
}

static bool has_kind(const summary *about, const model_kind *kind) {
    return summary_is_whole(about) || (!about->family && kind == about->kind);
}

static bool has_scale(const summary *about, const model_scale *scale) {
    return summary_is_whole(about) || scale == about->scale;
}

static void write_requirements(const summary *about, const model_kind *kind, report *out) {
    json_open_array(out, "requirements");
    for (size_t i = 0; i < about->rules->requirements.count; i++) {
        const model_rule *rule = about->rules->requirements.items[i];
        if (kind ? rule->owner && kind_takes_on(kind, rule->owner) : !rule->owner && summary_is_whole(about)) {
            json_text(out, NULL, rule->label);
        }
    }
    json_close(out);
}

static void write_dice(summary *about, report *out) {
    json_open_rows(out, "dice");
    for (size_t i = 0; i < about->rules->dice.count; i++) {
        const model_die *die = about->rules->dice.items[i];
        if (!summary_has_die(about, die)) {
            continue;
        }
        json_open_labelled(out, "name", die->name, die->name);
        write_type(out, type_of_face(die), "unit");
        json_open_array(out, "faces");
        for (size_t at = 0; at < die->declared.count; at++) {
            model_face face = die->faces.items[die->declared.items[at]];
            json_open_object(out, NULL);
            json_text(out, "face", summary_face(about, die, face.value));
            json_whole(out, "copies", face.copies);
            json_close(out);
        }
        json_close(out);
        json_close(out);
    }
    json_close(out);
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
            json_open_labelled(out, "name", kind->name, kind->label);
            write_inputs(about, "inputs", NULL, summary_fields(about, kind), out);
            write_requirements(about, kind, out);
            json_close(out);
        }
    }
    json_close(out);
    json_open_rows(out, "scales");
    for (size_t i = 0; i < rules->scales.count; i++) {
        const model_scale *scale = rules->scales.items[i];
        if (has_scale(about, scale)) {
            json_open_labelled(out, "name", scale->name, scale->name);
            write_values(out, scale);
            json_close(out);
        }
    }
    json_close(out);
    write_inputs(about, "inputs", NULL, summary_is_whole(about) ? summary_fields(about, NULL) : (input_list){0}, out);
    write_requirements(about, NULL, out);
    write_dice(about, out);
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
    write_input_rows(about, NULL, "game", summary_is_whole(about) ? summary_fields(about, NULL) : (input_list){0}, out);
    for (size_t i = 0; i < rules->scales.count; i++) {
        const model_scale *scale = rules->scales.items[i];
        for (size_t at = 0; has_scale(about, scale) && at < scale->values.count; at++) {
            const model_scale_value *value = &scale->values.items[at];
            write_row(out, (const char *[]){"value", value->name, scale->name, "", "", value->label});
        }
    }
    for (size_t i = 0; i < rules->dice.count; i++) {
        const model_die *die = rules->dice.items[i];
        for (size_t at = 0; summary_has_die(about, die) && at < die->declared.count; at++) {
            model_face face = die->faces.items[die->declared.items[at]];
            const char *copies = arena_format(&about->memory, "%lld", (long long)face.copies);
            write_row(out, (const char *[]){"face", summary_face(about, die, face.value), die->name, "", copies, ""});
        }
    }
}
