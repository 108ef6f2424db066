/* A ruleset's summary, or one rule's, to read. */
#include "interp/report/show/summary.h"

#include "lang/base/unicode.h"

#include <string.h>

enum { WIDEST_NAME = 30, WIDEST_TYPE = 24 };

static void write_heading(const char *title, report *out) {
    report_line(out, STYLE_BOLD, "\n%s", title);
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static void write_scale(const model_scale *scale, report *out) {
    buffer words = {0};
    buffer_format(&words, "%s:", scale->name);
    for (size_t i = 0; i < scale->values.count; i++) {
        buffer_format(&words, "%s %s", i ? "," : "", scale->values.items[i].name);
    }
    report_paragraph(out, &words, 2);
}

static void write_die(summary *about, const model_die *die, report *out) {
    buffer words = {0};
    buffer_format(&words, "%s:", die->name);
    for (size_t i = 0; i < die->declared.count; i++) {
        model_face face = die->faces.items[die->declared.items[i]];
        buffer_put(&words, i ? ", " : " ");
        if (face.copies > 1) {
            buffer_format(&words, "%lld of ", (long long)face.copies);
        }
        buffer_put(&words, summary_face(about, die, face.value));
    }
    report_paragraph(out, &words, 2);
}

/* A field by scale is listed once, for its first value. */
static bool is_listed(input_list inputs, size_t index) {
    const model_field *field = inputs.items[index].field;
    const model_field *before = index ? inputs.items[index - 1].field : NULL;
    return !field || !field->group || !before || before->group != field->group;
}

static const char *label_of(summary *about, const input *what) {
    const model_field_group *group = what->field ? what->field->group : NULL;
    buffer words = {0};
    const char *label = group ? group->label : what->label;
    buffer_put(&words, label_adds_something(group ? group->name : what->name, label) ? label : "");
    const char *stop = words.length ? ". " : "";
    if (group) {
        buffer_format(&words, "%sOne for each %s", stop, group->scale->name);
    } else if (what->type.tag == TYPE_UNIT && about->family) {
        buffer_format(&words, "%sSet its fields as %s.FIELD=VALUE", stop, what->name);
    }
    buffer_put(&words, !what->field || !what->field->asked ? "" : words.length ? " (asked)" : "(asked)");
    return buffer_keep(&words, &about->memory);
}

static const char *declaration_of(summary *about, const model_rule *rule, const input *what) {
    const char *initial = what->type.tag == TYPE_TEXT ? NULL : summary_default(about, rule, what);
    initial = initial && what->type.tag == TYPE_PILE && strcmp(initial, "none") != 0 ? NULL : initial;
    const char *type = summary_type(about, what->type);
    if (initial && (what->type.tag != TYPE_FLAG || strcmp(initial, "no") != 0)) {
        return or_empty(arena_format(&about->memory, "%s = %s", type, initial));
    }
    bool derived = what->field && what->field->role == FIELD_DERIVED;
    const char *remark = derived ? ", worked out" : input_is_required(rule, what) ? ", needed" : "";
    return or_empty(arena_format(&about->memory, "%s%s", type, remark));
}

static void write_inputs(summary *about, const model_rule *rule, input_list inputs, report *out) {
    size_t names = 0;
    size_t types = 0;
    for (size_t i = 0; i < inputs.count; i++) {
        names = is_listed(inputs, i) ? columns_to_fit_within(names, inputs.items[i].name, WIDEST_NAME) : names;
        types = columns_to_fit_within(types, declaration_of(about, rule, &inputs.items[i]), WIDEST_TYPE);
    }
    for (size_t i = 0; i < inputs.count && report_flush(out); i++) {
        const input *what = &inputs.items[i];
        if (!is_listed(inputs, i)) {
            continue;
        }
        report_term(out, what->name, names);
        report_left(out, declaration_of(about, rule, what), types);
        buffer_put(&out->text, "  ");
        report_wrapped_from(out, label_of(about, what), names + types + 6, names + types + 6);
    }
}

static void write_scales_of(summary *about, const model_rule *rule, input_list inputs, report *out) {
    const model_shape *shape = rule ? rule->result.shape : NULL;
    size_t parts = shape ? shape->parts.count : 0;
    bool *shown = arena_array(&about->memory, about->rules->scales.count + 1, sizeof *shown);
    bool any = false;
    for (size_t i = 0; shown && i <= 2 * inputs.count + parts; i++) {
        const model_scale *scale = rule ? rule->result.scale : NULL;
        if (i < 2 * inputs.count) {
            const input *what = &inputs.items[i / 2];
            scale = i % 2 ? what->type.scale : what->field && what->field->group ? what->field->group->scale : NULL;
        } else if (shape && i < 2 * inputs.count + parts) {
            scale = shape->parts.items[i - 2 * inputs.count].type.scale;
        }
        if (scale && !shown[scale->index]) {
            if (!any) {
                write_heading("Scales", out);
            }
            any = shown[scale->index] = true;
            write_scale(scale, out);
        }
    }
}

static void write_requirements(const model *rules, const model_kind *kind, bool inherited, report *out) {
    for (size_t i = 0; i < rules->requirements.count; i++) {
        const model_rule *rule = rules->requirements.items[i];
        if (rule->owner == kind || (inherited && rule->owner && kind_takes_on(kind, rule->owner))) {
            buffer_put(&out->text, "  Not allowed: ");
            report_wrapped_from(out, rule->label, 4, strlen("  Not allowed: "));
        }
    }
}

static void write_reasons(const model *rules, const model_rule *rule, report *out) {
    bool any = false;
    for (size_t i = 0; i < rules->triggers.count; i++) {
        if (rules->triggers.items[i]->check->family == rule->family) {
            if (!any) {
                write_heading("It is called for by", out);
            }
            any = true;
            report_wrapped(out, rules->triggers.items[i]->label, 2);
        }
    }
}

static bool any_amended(const modifier_list *rows) {
    bool amended = false;
    for (size_t i = 0; i < rows->count; i++) {
        amended |= rows->items[i].amended || any_amended(&rows->items[i].first_of);
    }
    return amended;
}

static void write_source(const model_rule *rule, report *out) {
    const source_file *file = rule->whole.file;
    bool amended = any_amended(&rule->modifiers);
    for (size_t i = 0; rule->table && i < rule->table->rows.count; i++) {
        amended |= rule->table->rows.items[i].amended;
    }
    report_line(out, STYLE_BOLD, "\nAs written in %s, line %d%s", file->name, span_place(rule->whole).line,
                amended ? ", before it was amended" : "");
    unicode_put_printable(&out->text, file->text + rule->whole.start, rule->whole.end - rule->whole.start);
    report_end_line(out);
}

static void write_rule(summary *about, const model_rule *rule, report *out) {
    input_list inputs = summary_rule_inputs(about, rule);
    buffer words = {0};
    report_line(out, STYLE_BOLD, "%s", rule->label);
    buffer_format(&words, "The %s %s", rule->tag == RULE_DERIVED ? "derived field" : rule_keyword(rule), rule->name);
    buffer_format(&words, "%s%s", rule->owner ? ", for " : "", rule->owner ? rule->owner->name : "");
    if (rule->result.tag != TYPE_NOTHING) {
        buffer_format(&words, ". Gives: %s", summary_type(about, rule->result));
    }
    for (size_t i = 0; rule->result.shape && i < rule->result.shape->parts.count; i++) {
        const model_part *part = &rule->result.shape->parts.items[i];
        buffer_format(&words, "%s%s: %s%s", i ? ", " : " (", part->name, summary_type(about, part->type),
                      i + 1 < rule->result.shape->parts.count ? "" : ")");
    }
    buffer_format(&words, "%s%s.", rule->ref ? ". Section " : "", or_empty(rule->ref));
    report_paragraph(out, &words, 0);
    if (inputs.count) {
        write_heading("Inputs", out);
        write_inputs(about, rule, inputs, out);
    }
    write_scales_of(about, rule, inputs, out);
    write_reasons(about->rules, rule, out);
    if (rule->whole.file) {
        write_source(rule, out);
    }
}

typedef enum { MAIN_CHECKS, SCENARIOS, CHOICES, OTHER_RULES, EVENTS } rule_group;

static bool is_in_group(const summary *about, const model_rule *rule, rule_group group) {
    if (!summary_has_rule(about, rule) || rule != rule->family->members.items[0]) {
        return false;
    }
    return group == (rule->tag == RULE_EVENT               ? EVENTS
                     : rule->tag == RULE_SCENARIO          ? SCENARIOS
                     : rule->tag == RULE_CHOICE            ? CHOICES
                     : about->is_main[rule->family->index] ? MAIN_CHECKS
                                                           : OTHER_RULES);
}

static void write_rule_row(const model_rule *rule, size_t names, report *out) {
    buffer words = {0};
    buffer_format(&words, rule->owner ? "%s (%s)" : "%s%s", rule->label, rule->owner ? rule->owner->name : "");
    for (size_t i = 0; rule->tag == RULE_EVENT && i < rule->parameter_count; i++) {
        buffer_format(&words, "%s %s", i ? "," : ":", rule->locals.items[i].name);
    }
    report_definition(out, rule->name, names, buffer_text(&words));
    buffer_free_scratch(&words, &out->text);
}

static void write_group(const summary *about, rule_group group, const char *title, report *out) {
    const rule_list *rules = &about->rules->rules;
    size_t names = 0;
    buffer words = {0};
    for (size_t i = 0; i < rules->count; i++) {
        if (is_in_group(about, rules->items[i], group)) {
            names = columns_to_fit_within(names, rules->items[i]->name, WIDEST_NAME);
            buffer_format(&words, "%s%s", words.length ? ", " : "", rules->items[i]->name);
        }
    }
    if (words.length) {
        write_heading(title, out);
    }
    if (words.length && group == OTHER_RULES) {
        report_paragraph(out, &words, 2);
    }
    for (size_t i = 0; group != OTHER_RULES && i < rules->count && report_flush(out); i++) {
        if (is_in_group(about, rules->items[i], group)) {
            write_rule_row(rules->items[i], names, out);
        }
    }
    buffer_free_scratch(&words, &out->text);
}

/* Fields that it takes on are listed once, with the kind that declares them. */
static void write_own_fields(summary *about, const model_kind *kind, report *out) {
    input_list fields = summary_fields(about, kind);
    size_t own = 0;
    for (size_t i = 0; i < fields.count; i++) {
        if (fields.items[i].field->owner == kind) {
            fields.items[own++] = fields.items[i];
        }
    }
    fields.count = own;
    const char *title = kind ? arena_format(&about->memory, "Unit %s", kind->name) : "The whole game";
    for (size_t i = 0; title && kind && i < kind->with.count; i++) {
        title =
            arena_format(&about->memory, "%s%s %s", title, i ? "," : ", with the fields of", kind->with.items[i]->name);
    }
    bool listed = kind || own;
    for (size_t i = 0; i < about->rules->requirements.count; i++) {
        listed |= !about->rules->requirements.items[i]->owner;
    }
    if (listed) {
        write_heading(or_empty(title), out);
        write_inputs(about, NULL, fields, out);
        write_requirements(about->rules, kind, false, out);
    }
}

static void write_ruleset(summary *about, report *out) {
    const model *rules = about->rules;
    report_line(out, STYLE_BOLD, "%s", model_title(rules));
    if (rules->files.count && rules->files.items[0]->credit) {
        report_wrapped(out, rules->files.items[0]->credit, 0);
    }
    write_group(about, MAIN_CHECKS, "Checks", out);
    write_group(about, SCENARIOS, "Scenarios", out);
    write_group(about, CHOICES, "Choices", out);
    write_group(about, OTHER_RULES, "Other rules that give an answer", out);
    write_group(about, EVENTS, "Events", out);
    write_own_fields(about, NULL, out);
    for (size_t i = 0; i < rules->kinds.count; i++) {
        write_own_fields(about, rules->kinds.items[i], out);
    }
    for (size_t i = 0; i < rules->scales.count && report_flush(out); i++) {
        if (!i) {
            write_heading("Scales", out);
        }
        write_scale(rules->scales.items[i], out);
    }
    for (size_t i = 0, written = 0; i < rules->dice.count && report_flush(out); i++) {
        if (summary_has_die(about, rules->dice.items[i])) {
            if (!written++) {
                write_heading("Dice and cards", out);
            }
            write_die(about, rules->dice.items[i], out);
        }
    }
}

static void write_scale_labels(const model_scale *scale, report *out) {
    size_t names = 0;
    for (size_t i = 0; i < scale->values.count; i++) {
        names = columns_to_fit_within(names, scale->values.items[i].name, WIDEST_NAME);
    }
    report_line(out, STYLE_BOLD, "%s", scale->name);
    for (size_t i = 0; i < scale->values.count && report_flush(out); i++) {
        report_definition(out, scale->values.items[i].name, names, scale->values.items[i].label);
    }
}

void report_summary_text(summary *about, report *out) {
    if (about->family) {
        for (size_t i = 0, written = 0; i < about->family->members.count; i++) {
            if (summary_has_rule(about, about->family->members.items[i])) {
                buffer_put(&out->text, written++ ? "\n" : "");
                write_rule(about, about->family->members.items[i], out);
            }
        }
    } else if (about->kind) {
        input_list fields = summary_fields(about, about->kind);
        report_line(out, STYLE_BOLD, "%s", about->kind->label);
        write_inputs(about, NULL, fields, out);
        write_requirements(about->rules, about->kind, true, out);
        write_scales_of(about, NULL, fields, out);
    } else if (about->die) {
        write_die(about, about->die, out);
    } else if (about->scale) {
        write_scale_labels(about->scale, out);
    } else {
        write_ruleset(about, out);
    }
}
