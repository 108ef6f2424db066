#include "interp/design/diff/outline.h"

#include "interp/design/quote.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    outline *made;
    outline_row next;
    buffer text;
} outliner;

static void open_section(outliner *o, const char *sort, const char *name, const model_kind *owner, span where) {
    o->next = (outline_row){.of_module = model_file_is_module(o->made->rules, where.file)};
    o->next.section = arena_format(&o->made->memory, "%s%s%s%s%s", sort, *name ? " " : "", name, owner ? " for " : "",
                                   owner ? owner->name : "");
}

static void end_row(outliner *o, bool *changed) {
    o->next.text = arena_text(&o->made->memory, buffer_text(&o->text), o->text.length);
    o->next.changed = changed;
    (void)ARENA_PUSH(&o->made->memory, &o->made->rows, o->next);
    o->text.length = 0;
}

static void outline_scale(outliner *o, const model_scale *scale) {
    open_section(o, "scale", scale->name, NULL, scale->where);
    o->next.in_order = true;
    for (size_t i = 0; i < scale->values.count; i++) {
        buffer_format(&o->text, "%s \"%s\"", scale->values.items[i].name, scale->values.items[i].label);
        end_row(o, o->made->changed_values);
    }
}

static void outline_die(outliner *o, const model_die *die) {
    if (!die->where.file) {
        return;
    }
    open_section(o, "die", die->name, NULL, die->where);
    for (size_t i = 0; i < die->faces.count; i++) {
        buffer_format(&o->text, "%" PRId64 " of ", die->faces.items[i].copies);
        face_write(&o->made->rules->values, type_of_face(die), die->faces.items[i].value, &o->text);
        end_row(o, o->made->changed_values);
    }
}

static void write_declared(outliner *o, const char *name, model_type type, const model_default *initial) {
    buffer_format(&o->text, "%s: ", name);
    type_write(o->made->rules, type, &o->text);
    if (initial->rule && initial->rule->body.count) {
        buffer_put(&o->text, " = ");
        quote_source(initial->rule->body.items[0]->value->where, QUOTE_ONE_LINE, &o->text);
    } else if (initial->written && type.tag != TYPE_UNIT && type.tag != TYPE_ROLL) {
        buffer_put(&o->text, " = ");
        value_write(&o->made->rules->values, type, initial->value, &o->text);
    }
}

static void open_holder(outliner *o, const model_kind *owner, const char *otherwise, span where) {
    open_section(o, owner ? "unit" : otherwise, owner ? owner->name : "", NULL, where);
}

static void outline_field(outliner *o, const model_field *field) {
    static const char *const resets[] = {
        [RESET_NEVER] = "", [RESET_EACH_TURN] = " each turn", [RESET_EACH_BATTLE] = " each battle"};
    open_holder(o, field->owner, field->role == FIELD_OPTION ? "options" : "game", field->where);
    if (field->rule && field->position) {
        return; /* The first of a field by scale has the formula of them all. */
    }
    if (field->rule) {
        quote_source(field->rule->whole, QUOTE_ONE_LINE, &o->text);
    } else {
        write_declared(o, field->name, field->type, &field->initial);
        buffer_format(&o->text, " \"%s\"%s%s%s", field->label, resets[field->reset], field->asked ? " asked" : "",
                      field->shown ? " shown" : "");
    }
    end_row(o, &o->made->changed_fields[field->first->index]);
}

static void outline_kind(outliner *o, const model_kind *kind) {
    open_section(o, "unit", kind->name, NULL, kind->where);
    for (size_t i = 0; i < kind->with.count; i++) {
        buffer_format(&o->text, "with %s", kind->with.items[i]->name);
        end_row(o, o->made->changed_values);
    }
}

static void outline_parameters(outliner *o, const model_rule *rule, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const model_local *parameter = &rule->locals.items[i];
        buffer_put(&o->text, i ? ", " : "(");
        write_declared(o, parameter->name, parameter->type, &parameter->initial);
        buffer_put(&o->text, i + 1 < count ? "" : ") ");
    }
}

static void end_heading(outliner *o, bool *changed) {
    o->text.length -= o->text.length > 0 && o->text.bytes[o->text.length - 1] == ' ';
    if (o->text.length) {
        end_row(o, changed);
    }
}

static void outline_rows(outliner *o, const model_rule *rule, const model_row *rows, size_t count, bool natural) {
    const model_table *table = rule->table;
    for (size_t i = 0; i < count; i++) {
        for (size_t key = 0; key < (natural ? 1 : table->keys.count); key++) {
            const char *text = rows[i].keys[key].text;
            bool unmarked = natural && strncmp(text, "natural", strlen("natural")) != 0;
            buffer_format(&o->text, "%s%s | ", unmarked ? "natural " : "", text);
        }
        for (size_t cell = 0; cell < table->cell_count; cell++) {
            buffer_put(&o->text, cell ? " | " : "");
            quote_source(rows[i].cells[cell]->where, QUOTE_ONE_LINE, &o->text);
        }
        end_row(o, &o->made->changed_rules[rule->index]);
    }
}

static void outline_table(outliner *o, const model_rule *rule) {
    const model_table *table = rule->table;
    bool *changed = &o->made->changed_rules[rule->index];
    outline_parameters(o, rule, rule->parameter_count - (table->across.value != NULL));
    for (size_t i = 0; rule->tag == RULE_CHART && i < table->keys.count; i++) {
        buffer_put(&o->text, i ? ", " : "on ");
        quote_text(table->keys.items[i].name, strlen(table->keys.items[i].name), QUOTE_ONE_LINE, &o->text);
    }
    end_heading(o, changed);
    for (size_t i = 0; i < table->columns.count; i++) {
        buffer_format(&o->text, "%s | %s", i ? "" : table->across.name, table->columns.items[i].text);
    }
    end_heading(o, changed);
    outline_rows(o, rule, table->naturals.items, table->naturals.count, true);
    outline_rows(o, rule, table->rows.items, table->rows.count, false);
}

static void outline_modifiers(outliner *o, const model_rule *rule, const modifier_list *rows, bool first_of) {
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->items[i].amount) {
            o->next.in_order = first_of;
            buffer_put(&o->text, first_of ? "first of: " : "");
            quote_source(rows->items[i].where, QUOTE_ONE_LINE, &o->text);
            end_row(o, &o->made->changed_rules[rule->index]);
        }
        outline_modifiers(o, rule, &rows->items[i].first_of, true);
    }
}

static void outline_rule(outliner *o, const model_rule *rule) {
    bool is_an_answer = rule->table && rule->table->answers.count && rule->column != NO_COLUMN;
    if (rule->tag == RULE_REQUIREMENT) {
        open_holder(o, rule->owner, "game", rule->whole);
        quote_source(rule->whole, QUOTE_ONE_LINE, &o->text);
        end_row(o, &o->made->changed_rules[rule->index]);
    }
    if (!rule_keyword(rule) || rule->tag == RULE_DERIVED || !rule->where.file || is_an_answer) {
        return;
    }
    open_section(o, rule_keyword(rule), rule->name, rule->owner, rule->where);
    if (rule->table) {
        outline_table(o, rule);
    } else if (rule->tag == RULE_MODIFIERS) {
        outline_parameters(o, rule, rule->parameter_count);
        end_heading(o, &o->made->changed_rules[rule->index]);
        outline_modifiers(o, rule, &rule->modifiers, false);
    } else {
        span text = rule->whole;
        if (!strncmp(text.file->text + text.start, "replace ", strlen("replace "))) {
            text.start += (uint32_t)strlen("replace ");
        }
        quote_source(text, QUOTE_LINES, &o->text);
        end_row(o, &o->made->changed_rules[rule->index]);
    }
}

static void outline_triggers(outliner *o) {
    const model_trigger *last = NULL;
    for (size_t i = 0; i < o->made->rules->triggers.count; i++) {
        const model_trigger *trigger = o->made->rules->triggers.items[i];
        if (!last || last->where.file != trigger->where.file || last->where.start != trigger->where.start) {
            open_section(o, "triggers", trigger->check->name, trigger->owner, trigger->where);
            quote_source(trigger->where, QUOTE_ONE_LINE, &o->text);
            end_row(o, o->made->changed_triggers);
        }
        last = trigger;
    }
}

bool outline_fill(outline *made) {
    const model *rules = made->rules;
    outliner o = {.made = made};
    for (size_t i = 0; i < rules->scales.count; i++) {
        outline_scale(&o, rules->scales.items[i]);
    }
    for (size_t i = 0; i < rules->dice.count; i++) {
        outline_die(&o, rules->dice.items[i]);
    }
    for (size_t i = 0; i < rules->kinds.count; i++) {
        outline_kind(&o, rules->kinds.items[i]);
    }
    for (size_t i = 0; i < rules->fields.count; i++) {
        if (rules->fields.items[i]->where.file) {
            outline_field(&o, rules->fields.items[i]);
        }
    }
    outline_triggers(&o);
    for (size_t i = 0; i < rules->rules.count; i++) {
        outline_rule(&o, rules->rules.items[i]);
    }
    bool done = !o.text.failed && !made->memory.failed;
    buffer_free(&o.text);
    return done;
}
