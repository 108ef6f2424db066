/* Chooses what a sheet shows, and in what order: when to test, how, what the results mean, and the rest. */
#include "interp/design/sheet/writer.h"

#include <string.h>

/* Any other rule is shown only if something on the sheet names it. */
static bool belongs(const sheet_writer *w, const model_rule *rule) {
    return rule->where.file && !model_file_is_module(w->rules, rule->where.file) && !w->facts[rule->index].unused;
}

static void put_rule_title(sheet_writer *w, const model_rule *rule) {
    size_t with_bodies = 0;
    for (size_t i = 0; i < rule->family->members.count; i++) {
        with_bodies += rule->family->members.items[i]->tag != RULE_EVENT || rule->family->members.items[i]->body.count;
    }
    sheet_put_title(w, rule->label, rule->owner, with_bodies > 1);
}

static void write_outcome_chances(sheet_writer *w, const model_rule *rule) {
    const sheet_facts *facts = &w->facts[rule->index];
    for (size_t i = 0; i < facts->chances.count; i++) {
        sheet_put(w, i ? ", " : "");
        sheet_put_value(w, type_as_outcome(rule->result), facts->chances.items[i].value);
        sheet_put(w, " (");
        sheet_put_chance(w, facts->chances.items[i].chance);
        sheet_put(w, ")");
    }
    if (facts->chances.count) {
        sheet_put(w, ".");
        sheet_add(w, (sheet_part){.tag = SHEET_STEP, .lead = "Chances"});
        sheet_write_assumed(w, rule);
    }
}

static bool has_own_heading(const model_rule *rule) {
    return rule->family && !sheet_is_one_column(rule) &&
           (rule_is(rule->tag, SORT_ROWS) || (rule->tag == RULE_CHECK && rule->throws));
}

static void write_with_heading(sheet_writer *w, const model_rule *rule) {
    w->facts[rule->index].written = true;
    put_rule_title(w, rule);
    sheet_add(w, (sheet_part){.tag = SHEET_HEADING,
                              .ref = rule->ref,
                              .house_rule = sheet_is_house_rule(w, rule->amended, rule->where)});
    if (rule->table) {
        sheet_write_table(w, rule);
    } else if (rule->tag == RULE_MODIFIERS) {
        sheet_write_modifiers(w, rule);
    } else {
        sheet_write_steps(w, rule, NULL);
        write_outcome_chances(w, rule);
    }
}

/* Each is followed by the tables that it sends the reader to. */
static void write_with_its_tables(sheet_writer *w, const model_rule *rule) {
    size_t next = w->mentioned.count;
    if (!w->facts[rule->index].written) {
        write_with_heading(w, rule);
    }
    for (; next < w->mentioned.count; next++) {
        const model_rule *named = w->mentioned.items[next];
        if (has_own_heading(named) && !w->facts[named->index].written) {
            write_with_heading(w, named);
        }
    }
}

static void write_tests(sheet_writer *w) {
    for (size_t i = 0; i < w->rules->triggers.count; i++) {
        if (!sheet_is_never_rolled(w->rules->triggers.items[i])) {
            write_with_its_tables(w, w->rules->triggers.items[i]->check);
        }
    }
}

static void write_charts(sheet_writer *w) {
    for (size_t i = 0; i < w->rule_count; i++) {
        const model_rule *rule = w->rules->rules.items[i];
        if (has_own_heading(rule) && belongs(w, rule) && (w->facts[i].in_play || rule->tag != RULE_CHECK)) {
            write_with_its_tables(w, rule);
        }
    }
}

static void write_results(sheet_writer *w) {
    const rule_list *results = &w->rules->results;
    for (size_t first = 0; first < results->count; first++) {
        const model_rule *leader = results->items[first];
        if (w->facts[leader->index].written) {
            continue;
        }
        if (leader->subject || leader->owner) {
            sheet_put_text(w, leader->subject ? leader->subject->label : leader->owner->label);
            sheet_add(w, (sheet_part){.tag = SHEET_HEADING});
        }
        for (size_t i = first; i < results->count; i++) {
            const model_rule *result = results->items[i];
            if (result->owner == leader->owner && result->subject == leader->subject) {
                w->facts[result->index].written = true;
                sheet_put_value(w, result->value_type, result->value);
                sheet_capitalise(w, 0);
                sheet_write_steps(w, result, sheet_take_text(w));
            }
        }
    }
}

static void put_lead(sheet_writer *w, const model_rule *rule) {
    if (rule->subject == w->rules->turn_ends || rule->subject == w->rules->battle_ends) {
        sheet_put(w, rule->subject == w->rules->turn_ends ? "At the end of a turn" : "At the end of a battle");
    } else if (rule->subject) {
        sheet_put(w, rule->subject->tag == RULE_EVENT ? "" : rule->tag == RULE_AFTER ? "After " : "Before ");
        sheet_put_title(w, rule->subject->label, rule->owner, rule->owner != rule->subject->owner);
    } else if (rule->field && rule->field->group && w->facts[rule->index].note) {
        sheet_put_text(w, rule->field->group->label);
    } else {
        put_rule_title(w, rule);
    }
}

/* What was written once is shown once: a block with several headings, or the note of a field by scale. */
static void write_with_lead(sheet_writer *w, const model_rule *rule) {
    const char *wording = w->facts[rule->index].note;
    w->facts[rule->index].written = true;
    put_lead(w, rule);
    for (size_t i = rule->index + 1; (rule->subject || (rule->field && wording)) && i < w->rule_count; i++) {
        const model_rule *other = w->rules->rules.items[i];
        if (rule->subject && other->subject && sheet_same_place(other->whole, rule->whole) && !w->facts[i].written) {
            sheet_put(w, " or ");
            sheet_put_text(w, other->subject->label);
            w->facts[i].written = true;
        }
        w->facts[i].written |= rule->field && w->facts[i].note == wording;
    }
    sheet_write_steps(w, rule, sheet_take_text(w));
}

/* In a file with notes, what has neither a note nor a label only keeps the books. */
static bool keeps_the_books(const sheet_writer *w, const model_rule *rule) {
    const sheet_facts *facts = &w->facts[rule->index];
    return facts->left_off && !facts->labelled && !has_own_heading(rule);
}

static void write_mentioned(sheet_writer *w, bool events) {
    for (size_t i = 0; i < w->mentioned.count; i++) {
        const model_rule *rule = w->mentioned.items[i];
        if (w->facts[rule->index].written || rule->tag == RULE_CHOICE || keeps_the_books(w, rule) ||
            (rule->tag == RULE_EVENT) != events) {
            continue;
        }
        if (has_own_heading(rule)) {
            write_with_heading(w, rule);
        } else {
            write_with_lead(w, rule);
        }
    }
}

/* In rules that say things, an event that says nothing only keeps the books. */
static void write_events(sheet_writer *w) {
    bool any_speaks = false;
    for (size_t i = 0; i < w->rule_count; i++) {
        any_speaks |= w->facts[i].speaks;
    }
    write_mentioned(w, true);
    for (size_t i = 0; i < w->rule_count; i++) {
        const model_rule *rule = w->rules->rules.items[i];
        bool happens =
            rule->tag == RULE_BEFORE || rule->tag == RULE_AFTER || (rule->tag == RULE_EVENT && !rule->is_private);
        bool matters = w->facts[i].speaks || !any_speaks || rule->tag == RULE_BEFORE ||
                       sheet_is_house_rule(w, rule->amended, rule->where);
        bool chosen = w->facts[i].note ? rule_is(rule->tag, SORT_ACTS) : happens && matters && !w->facts[i].left_off;
        if (chosen && belongs(w, rule) && !w->facts[i].written) {
            write_with_lead(w, rule);
            write_mentioned(w, true);
        }
    }
}

static void write_term(sheet_writer *w, const char *label, const model_kind *owner, sheet_part part,
                       const char *wording) {
    if (wording) {
        sheet_put_text(w, label);
        part.tag = SHEET_STEP;
        part.lead = sheet_take_text(w);
        sheet_write_note(w, wording, owner, part);
    }
}

/* A scale, one of its values or a stored field is a term only if it has a note. */
static void write_noted_terms(sheet_writer *w) {
    for (size_t i = 0; i < w->rules->scales.count; i++) {
        const model_scale *scale = w->rules->scales.items[i];
        write_term(w, scale->name, NULL, (sheet_part){.ref = scale->ref}, note_above(scale->where, false));
        for (size_t at = 0; at < scale->values.count; at++) {
            const model_scale_value *value = &scale->values.items[at];
            write_term(w, value->label, NULL, (sheet_part){.house_rule = value->amended},
                       note_above(value->where, true));
        }
    }
    for (size_t i = 0; i < w->rules->fields.count; i++) {
        const model_field *field = w->rules->fields.items[i];
        if (!field->rule && !field->position && !sheet_is_struck_field(w, field)) {
            write_term(w, field->group ? field->group->label : field->label, field->owner,
                       (sheet_part){.ref = field->ref, .house_rule = field->amended},
                       note_above(field->where, field->role != FIELD_OPTION));
        }
    }
}

static void write_terms(sheet_writer *w) {
    write_noted_terms(w);
    for (size_t i = 0; i < w->rule_count; i++) {
        const model_rule *rule = w->rules->rules.items[i];
        const sheet_facts *facts = &w->facts[i];
        bool is_new = rule_is(rule->tag, SORT_ANSWERS) && rule->tag != RULE_SCENARIO && !facts->quoted &&
                      sheet_is_house_rule(w, rule->amended, rule->where) && !keeps_the_books(w, rule);
        bool is_noted = facts->note && (rule->tag == RULE_CHECK || rule->tag == RULE_DERIVED);
        bool stands_alone = rule->tag == RULE_CHECK && !w->rules->triggers.count && !w->rules->kinds.count &&
                            facts->in_play && !facts->quoted;
        if (is_new || ((is_noted || stands_alone) && belongs(w, rule))) {
            sheet_mention(w, rule);
        }
    }
    write_mentioned(w, false);
}

static void write_sheet(sheet_writer *w) {
    sheet_put_text(w, model_title(w->rules));
    w->out->title = sheet_take_text(w);
    for (size_t i = 0; i < w->rules->files.count; i++) {
        const model_file *file = w->rules->files.items[i];
        if (file->credit && !model_file_is_module(w->rules, &file->source)) {
            sheet_put(w, w->text.length ? "; " : "");
            sheet_put_text(w, file->credit);
        }
    }
    w->out->credit = sheet_take_text(w);
    static const struct {
        const char *title;
        void (*write)(sheet_writer *w);
    } chapters[] = {
        {"When to test", sheet_write_triggers},
        {"How to test", write_tests},
        {"What the results mean", write_results},
        {"Charts and tables", write_charts},
        {"In play", write_events},
        {"Decisions", sheet_write_choices},
        {"Limits", sheet_write_requirements},
        {"Terms", write_terms},
        {"Dice and cards", sheet_write_dice},
        {"Other house rules", sheet_write_house_rules},
        {"Options", sheet_write_options},
    };
    for (size_t i = 0; i < COUNT_OF(chapters); i++) {
        size_t before = w->out->parts.count;
        sheet_put(w, chapters[i].title);
        sheet_add(w, (sheet_part){.tag = SHEET_CHAPTER});
        chapters[i].write(w);
        w->out->parts.count -= w->out->parts.count == before + 1;
    }
    sheet_write_cards(w);
}

/* A value means something only in its own store, so each is carried over as text. */
static const word *copy_options(sheet_writer *w) {
    const field_list *fields = &w->game->book->rules->game_fields;
    word *options = arena_array(&w->out->memory, fields->count, sizeof *options);
    for (size_t i = 0; options && i < fields->count; i++) {
        const model_field *field = fields->items[i];
        if (field->role == FIELD_OPTION) {
            value_write_as(&w->game->vm->values, field->type, stored_value(w->game, 0, field), AS_SAVED, &w->text);
            const char *text = sheet_take_text(w);
            w->out->memory.failed |= value_load(&w->rules->values, w->rules->game_fields.items[i]->type, text,
                                                strlen(text), &options[i]) == STATUS_NO_MEMORY;
        }
    }
    return options;
}

status sheet_make(model *rules, position *game, problems *found, rules_sheet *out) {
    sheet_writer w = {.rules = rules, .game = game, .found = found, .out = out, .rule_count = rules->rules.count};
    w.facts = arena_array(&out->memory, w.rule_count + 1, sizeof *w.facts);
    w.options = game ? copy_options(&w) : NULL;
    w.dice_named = arena_array(&out->memory, rules->dice.count + 1, sizeof *w.dice_named);
    for (size_t i = 1; i < rules->files.count; i++) {
        w.builds_on_others |= !model_file_is_module(rules, &rules->files.items[i]->source);
    }
    status ended = out->memory.failed || w.text.failed ? STATUS_NO_MEMORY : sheet_find_chances(&w);
    if (ended == STATUS_DONE) {
        sheet_find_facts(&w);
        write_sheet(&w);
    }
    ended = out->memory.failed || w.text.failed ? STATUS_NO_MEMORY : ended;
    intern_free(&w.struck_names);
    buffer_free(&w.text);
    return ended;
}
