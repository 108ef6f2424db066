/* A note is the run of comment lines that begin with ## directly above something: the author's own wording for a sheet.
 *
 *   ## It gains {share} at once.    The value of the rule or option `share`, so that the figure is written only once.
 *   ## - Routed                     An item of a list.
 *   ## 1 | Fanatics                 A row of a table.
 *   ## Leave off: Regiment, ladder  No part of a note. These are struck from the sheet. */
#include "interp/design/sheet/writer.h"
#include "interp/vm/inputs.h"
#include "lang/base/limits.h"
#include "lang/base/unicode.h"

#include <string.h>

static const char prefix[] = "## ";
static const char strike_prefix[] = "## Leave off:";

/* The words of this line, or NULL if it is not a line of a note. */
static const char *after_mark(const char *line) {
    line += strspn(line, " \t");
    bool is_note = !strncmp(line, prefix, strlen(prefix)) && strncmp(line, strike_prefix, strlen(strike_prefix)) != 0;
    return is_note ? line + strlen(prefix) : NULL;
}

static const char *start_of_line(const char *text, const char *within) {
    while (within > text && within[-1] != '\n') {
        within--;
    }
    return within;
}

const char *note_above(span thing, bool must_lead_line) {
    if (!thing.file) {
        return NULL;
    }
    const char *text = thing.file->text;
    const char *line = start_of_line(text, text + thing.start);
    const char *wording = NULL;
    if (must_lead_line && line + strspn(line, " \t") != text + thing.start) {
        return NULL;
    }
    for (; line > text && after_mark(line = start_of_line(text, line - 1)); wording = line) {
    }
    return wording;
}

static bool has_steps(const model_rule *rule) {
    return rule->where.file && rule->tag != RULE_EXAMPLE && (rule->tag == RULE_CHECK || rule_is(rule->tag, SORT_ACTS));
}

static bool names_something(const model *rules, const char *name) {
    bool known = model_find_family(rules, name) || model_find_kind(rules, name);
    for (size_t i = 0; !known && i < rules->fields.count; i++) {
        known = !strcmp(rules->fields.items[i]->name, name);
    }
    return known;
}

static void strike(sheet_writer *w, span where) {
    const char *name = arena_text(&w->out->memory, where.file->text + where.start, where.end - where.start);
    bool added;
    if (name && names_something(w->rules, name)) {
        w->out->memory.failed |= intern(&w->struck_names, name, strlen(name), &added) == NOT_INTERNED;
    } else if (name) {
        problem_warning(w->found, where, "this is not the name of a rule, field, option or kind of unit");
        problem_advice(w->found, "to leave something off the sheet, give its name as the rules spell it.");
    }
}

static void find_struck_names(sheet_writer *w, const source_file *file) {
    static const char gaps[] = ", \t\n";
    for (const char *line = file->text; *line; line += strcspn(line, "\n"), line += *line != 0) {
        const char *at = line + strspn(line, " \t");
        if (strncmp(at, strike_prefix, strlen(strike_prefix)) != 0) {
            continue;
        }
        const char *end = line + strcspn(line, "\n");
        for (at += strlen(strike_prefix); (at += strspn(at, gaps)) < end; at += strcspn(at, gaps)) {
            uint32_t start = (uint32_t)(at - file->text);
            strike(w, (span){file, start, start + (uint32_t)strcspn(at, gaps)});
        }
    }
}

static bool is_struck(const sheet_writer *w, const char *name, const model_kind *owner) {
    return (name && intern_find(&w->struck_names, name, strlen(name)) != NOT_INTERNED) ||
           (owner && is_struck(w, owner->name, NULL));
}

bool sheet_is_struck_field(const sheet_writer *w, const model_field *field) {
    return is_struck(w, field->name, field->owner);
}

static bool is_say(const void *unused, const model_statement *statement) {
    (void)unused;
    return statement->tag == STATEMENT_SAY;
}

/* A result with no words of its own would lose its meaning without the events that speak for it. */
static void keep_what_speaks_for(sheet_writer *w, const model_rule *result) {
    for (size_t i = 0; i < result->calls.count; i++) {
        const model_rule *callee = result->calls.items[i];
        w->facts[callee->index].left_off &=
            w->facts[callee->index].labelled || !any_statement(&callee->body, is_say, NULL);
    }
}

void sheet_find_notes(sheet_writer *w) {
    for (size_t i = 0; i < w->rules->files.count; i++) {
        find_struck_names(w, &w->rules->files.items[i]->source);
    }
    bool noted[MOST_FILES + 1] = {false};
    model_rule *const *rules = w->rules->rules.items;
    for (size_t i = 0; i < w->rule_count; i++) {
        const model_rule *rule = rules[i];
        if (rule->tag == RULE_DERIVED) {
            w->facts[i].note = note_above(rule->field->where, true);
        } else if (has_steps(rule) || rule_is(rule->tag, SORT_TAKEN)) {
            w->facts[i].note = note_above(rule->whole.file ? rule->whole : rule->where, false);
        }
        if (has_steps(rule) && w->facts[i].note) {
            noted[rule->where.file->order] = true;
        }
    }
    for (size_t i = 0; i < w->rule_count; i++) {
        w->facts[i].written = w->facts[i].struck = is_struck(w, rules[i]->name, rules[i]->owner);
        w->facts[i].labelled = rules[i]->family && !same_name(rules[i]->label, rules[i]->name);
        w->facts[i].left_off =
            has_steps(rules[i]) && noted[rules[i]->where.file->order] && !w->facts[i].note && !rules[i]->amended;
    }
    for (size_t i = 0; i < w->rule_count; i++) {
        if (rules[i]->tag == RULE_RESULT && !w->facts[i].note && !any_statement(&rules[i]->body, is_say, NULL)) {
            keep_what_speaks_for(w, rules[i]);
        }
    }
}

/* Writes what {name} stands for: a fixed value, or else the term. False if the rules have no such name. */
static bool put_named(sheet_writer *w, const model_kind *owner, const char *name, sheet_part *part) {
    const model_family *family = model_find_family(w->rules, name);
    const model_field *field = owner ? model_find_field(w->rules, owner, name) : NULL;
    field = field ? field : model_find_field(w->rules, NULL, name);
    const model_rule *rule = field ? field->rule : family ? family_version(family, owner) : NULL;
    const model_expr *answer = rule && rule->body.count == 1 && !rule->overridden ? rule->body.items[0]->value : NULL;
    word value;
    if (answer && rule->body.items[0]->tag == STATEMENT_RETURN && answer->tag == EXPR_CONSTANT) {
        sheet_put_value(w, answer->type, answer->value);
        part->house_rule |= rule->amended;
        w->facts[rule->index].quoted = true;
    } else if (field && sheet_option_value(w, field, &value)) {
        sheet_put_value(w, field->type, value);
        part->house_rule |= field->amended;
    } else if (field || rule) {
        sheet_put_term(w, field ? field->label : rule->label);
        if (rule) {
            sheet_mention(w, rule);
        }
    }
    return field || rule;
}

static void put_words(sheet_writer *w, const model_kind *owner, const char *at, const char *end, sheet_part *part) {
    while (at < end) {
        size_t length = strcspn(at + 1, "{}\n") + 1;
        length = at + length < end ? length : (size_t)(end - at);
        const char *name = *at == '{' && at[length] == '}' ? arena_text(&w->out->memory, at + 1, length - 1) : NULL;
        if (name && put_named(w, owner, name, part)) {
            length++;
        } else {
            unicode_put_printable(&w->text, at, length);
        }
        at += length;
    }
}

static void end_part(sheet_writer *w, sheet_part *part, sheet_part_tag next) {
    if (part->tag == SHEET_ROW) {
        sheet_end_cell(w, part, CELL_TEXT);
    }
    if (w->text.length || part->lead || part->cells.count) {
        sheet_add(w, *part);
    }
    *part =
        (sheet_part){.tag = next, .depth = next != SHEET_ROW && (next == SHEET_BULLET || part->tag == SHEET_BULLET)};
}

/* Each line of a note ends, because its subject comes after it. */
void sheet_write_note(sheet_writer *w, const char *wording, const model_kind *owner, sheet_part part) {
    for (const char *at = after_mark(wording); at; at = after_mark(strchr(at, '\n') + 1)) {
        const char *end = strchr(at, '\n');
        const char *bar = memchr(at, '|', (size_t)(end - at));
        bool is_row = bar && bar > at && bar[-1] == ' ' && bar[1] == ' ';
        if (is_row) {
            end_part(w, &part, SHEET_ROW);
            put_words(w, owner, at, bar - 1, &part);
            sheet_end_cell(w, &part, CELL_KEY);
            at = bar + 1;
        } else if (at[0] == '-' && at[1] == ' ') {
            end_part(w, &part, SHEET_BULLET);
            at++;
        } else if (part.tag != SHEET_STEP && *at != ' ') {
            end_part(w, &part, SHEET_STEP); /* Only an indented line carries an item on. */
        }
        sheet_put(w, w->text.length ? " " : "");
        put_words(w, owner, at + strspn(at, " "), end, &part);
    }
    end_part(w, &part, SHEET_STEP);
}
