/* Help at the table: the commands, and what these rules let a player report. */
#include "interp/report/game/play.h"

#include "interp/game/typed.h"
#include "interp/report/show/summary.h"

#include <string.h>

enum { USAGE_COLUMNS = 32, NAME_COLUMNS = 22 };

/* The second column wraps beneath itself. */
static void write_row(const char *first, size_t columns, const char *second, report *out) {
    size_t width = text_width(first) + 1;
    buffer_put(&out->text, "  ");
    report_left(out, first, columns - 1);
    buffer_put(&out->text, " ");
    report_wrapped_from(out, second, columns + 2, (width > columns ? width : columns) + 2);
}

static void write_built_row(const char *first, buffer *second, report *out) {
    write_row(first, NAME_COLUMNS, buffer_text(second), out);
    buffer_free_scratch(second, &out->text);
}

static bool is_offered(const model_rule *rule) {
    return rule->tag == RULE_EVENT && !rule->is_private;
}

static void write_event(const model_rule *event, report *out) {
    buffer about = {0};
    buffer_put(&about, label_adds_something(event->name, event->label) ? event->label : "");
    for (size_t i = 0; i < event->parameter_count; i++) {
        const model_local *parameter = &event->locals.items[i];
        buffer_format(&about, "%s%s%s",
                      i              ? " "
                      : about.length ? ": "
                                     : "",
                      parameter->name, parameter->type.tag == TYPE_FLAG ? "" : "=");
    }
    write_built_row(event->name, &about, out);
}

/* An event that only overrides another is listed with that one. */
static bool is_new_in(const model_rule *event, const model_kind *kind) {
    for (size_t i = 0; kind && i < kind->with.count; i++) {
        const model_rule *base = family_version(event->family, kind->with.items[i]);
        if (base && base->owner && is_offered(base)) {
            return false;
        }
    }
    return event->owner == kind;
}

static void put_takers(const model *rules, const model_kind *base, buffer *out) {
    for (size_t i = 0; i < rules->kinds.count; i++) {
        const model_kind *kind = rules->kinds.items[i];
        if (kind_takes_on(kind, base) && kind_is_fielded(rules, kind)) {
            buffer_format(out, "%s%s", out->length ? " or " : "", kind->name);
        }
    }
}

static void write_events(const model *rules, const model_kind *kind, buffer *last_takers, report *out) {
    buffer takers = {0};
    if (kind) {
        put_takers(rules, kind, &takers);
    } else {
        buffer_put(&takers, "the whole game, with no unit");
    }
    for (size_t i = 0; i < rules->rules.count; i++) {
        const model_rule *rule = rules->rules.items[i];
        if (!is_offered(rule) || !is_new_in(rule, kind)) {
            continue;
        }
        if (strcmp(buffer_text(&takers), buffer_text(last_takers)) != 0) {
            report_line(out, STYLE_BOLD, "\nEvents for %s", buffer_text(&takers));
            last_takers->length = 0;
            buffer_put(last_takers, buffer_text(&takers));
        }
        write_event(rule, out);
    }
    buffer_free_scratch(&takers, &out->text);
}

/* The checks of a kind, or with NULL those that need no unit. */
static void write_checks(const model *rules, const model_kind *kind, const bool *is_main, report *out) {
    buffer checks = {0};
    for (size_t i = 0; i < rules->families.count; i++) {
        const model_rule *check = family_version(rules->families.items[i], kind);
        if (check && !check->owner == !kind && rule_is(check->tag, SORT_TAKEN) && rule_is_listed(rules, check) &&
            (is_main[i] || is_for_players(rules, check, kind))) {
            buffer_format(&checks, "%s%s", checks.length ? ", " : "", check->name);
        }
    }
    if (kind || checks.length) {
        write_built_row(kind ? kind->name : "(no unit)", &checks, out);
    }
}

static void write_kinds(const model *rules, report *out) {
    arena memory = {0};
    const bool *is_main = main_checks(&memory, rules);
    out->text.failed |= !is_main;
    report_line(out, STYLE_BOLD, "Kinds of unit, and their checks");
    for (size_t i = 0; is_main && i <= rules->kinds.count; i++) {
        const model_kind *kind = i < rules->kinds.count ? rules->kinds.items[i] : NULL;
        if (!kind || kind_is_fielded(rules, kind)) {
            write_checks(rules, kind, is_main, out);
        }
    }
    arena_free(&memory);
}

static void write_input(const model *rules, const input *what, model_default initial, report *out) {
    buffer about = {0};
    const model_scale *scale = what->type.tag == TYPE_SCALE ? what->type.scale : NULL;
    if (label_adds_something(what->name, what->label)) {
        buffer_format(&about, "%s: ", what->label);
    }
    for (size_t i = 0; scale && i < scale->values.count; i++) {
        buffer_format(&about, "%s%s", i ? ", " : "", scale->values.items[i].name);
    }
    if (what->type.tag == TYPE_FLAG) {
        buffer_put(&about, "yes or no");
    } else if (!scale) {
        type_write(rules, what->type, &about);
    }
    if (initial.written && !initial.rule && (initial.value || scale)) {
        buffer_put(&about, "; by default ");
        value_write(&rules->values, what->type, initial.value, &about);
    }
    write_built_row(what->name, &about, out);
}

static void write_fields(const model *rules, const model_kind *kind, report *out) {
    const field_list *fields = kind ? &kind->fields : &rules->game_fields;
    for (size_t i = 0, count = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        if (field->role != FIELD_STORED && field->role != FIELD_PARENT) {
            continue;
        }
        if (!count++) {
            buffer_put(&out->text, kind ? "" : "\n");
            report_line(out, STYLE_BOLD, "Fields of %s", kind ? kind->name : "the whole game");
        }
        write_input(rules, &(input){.name = field->name, .label = field->label, .type = field->type, .field = field},
                    field->initial, out);
    }
}

static void write_overview(const model *rules, report *out) {
    report_line(out, STYLE_BOLD, "Commands");
    write_row("[UNIT] EVENT [NAME=VALUE...]", USAGE_COLUMNS, "report what happened: see the events below", out);
    for (const game_command *each = game_commands; each->name; each++) {
        write_row(each->usage, USAGE_COLUMNS, each->about, out);
    }
    report_wrapped(out,
                   "The start of a unit's name is enough. For several, write Iowa,Ohio or all, or all of UNIT. "
                   "To use your own dice or make a choice, end a command with: dice 3,5 choose yes",
                   2);
    report_end_line(out);
    write_kinds(rules, out);
    write_fields(rules, NULL, out);
    buffer takers = {0};
    for (size_t i = 0; i <= rules->kinds.count; i++) {
        write_events(rules, i < rules->kinds.count ? rules->kinds.items[i] : NULL, &takers, out);
    }
    buffer_free(&takers);
}

static void write_rule(const model *rules, const model_rule *rule, report *out) {
    bool event = rule->tag == RULE_EVENT;
    report_line(out, STYLE_BOLD, "%s", rule->label);
    buffer_format(&out->text, "  %s%s", event ? "" : "take ", rule->owner ? "UNIT " : "");
    report_text(out, rule->name);
    buffer_put(&out->text, rule->parameter_count ? " NAME=VALUE...\n\n" : "\n");
    for (size_t i = 0; i < rule->parameter_count; i++) {
        const model_local *local = &rule->locals.items[i];
        write_input(rules, &(input){.name = local->name, .label = local->label, .type = local->type, .parameter = i},
                    local->initial, out);
    }
    bool any = false;
    for (size_t i = 0; i < rules->triggers.count; i++) {
        const model_trigger *trigger = rules->triggers.items[i];
        if (event ? trigger->tag == TRIGGER_ON_EVENT && trigger->event->family == rule->family
                  : trigger->check->family == rule->family) {
            buffer_put(&out->text, any     ? ""
                                   : event ? "\nIt can call for these, besides any that its changes set off:\n"
                                           : "\nIt is called for by:\n");
            write_row(trigger->check->name, NAME_COLUMNS, trigger->label, out);
            any = true;
        }
    }
}

static void write_events_of_units(const play *move, report *out) {
    arena memory = {0};
    report_line(out, STYLE_BOLD, "Events for %s",
                move->units.count == 1 ? unit_name(move->now->vm, move->unit) : "those units");
    for (size_t i = 0; i < move->now->book->rules->families.count; i++) {
        const model_rule *event = rule_for_all(move, i, true);
        const char *refusal =
            event && move->units.count == 1 ? usual_refusal(&memory, move->now, move->unit, event) : NULL;
        if (refusal) {
            refusal = arena_format(&memory, "not now: %s", refusal);
            write_row(event->name, NAME_COLUMNS, refusal ? refusal : "", out);
        } else if (event) {
            write_event(event, out);
        }
    }
    report_free_arena(out, &memory);
}

static void write_text(const play *move, report *out) {
    if (move->topic) {
        write_row(move->topic->usage, USAGE_COLUMNS, move->topic->about, out);
    } else if (move->kind) {
        write_fields(move->now->book->rules, move->kind, out);
    } else if (move->unit) {
        write_events_of_units(move, out);
    } else if (move->rule) {
        write_rule(move->now->book->rules, move->rule, out);
    } else {
        write_overview(move->now->book->rules, out);
    }
}

void report_play_help(const play *move, report *out) {
    if (out->form != MUSTER_JSON) {
        write_text(move, out);
        return;
    }
    report text = {.width = out->width};
    write_text(move, &text);
    json_begin(out);
    json_text(out, "help", buffer_text(&text.text));
    if (!move->topic && !move->rule) {
        json_controls(move, out);
    }
    json_end(out);
    buffer_free_scratch(&text.text, &out->text);
}
