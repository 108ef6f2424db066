#include "interp/report/game/play.h"

#include "interp/report/odds/cases.h"

#include <string.h>

enum { MOST_UNITS_CHANGED = 20, MOST_DUE_AFTER_ACTION = 10, WIDEST_NAME = 24, HANGING_INDENT = 2 };

void put_value_json(const position *now, model_type type, word value, buffer *out) {
    buffer text = {0};
    type.percent = false;
    put_field_value(now, type, value, &text);
    out->failed |= text.failed;
    put_json(out, buffer_text(&text));
    buffer_free(&text);
}

void put_unit_json(const position *now, word unit, buffer *out) {
    put_json(out, unit ? unit_name(now->vm, unit) : NULL);
}

static const char *shown_name(const position *now, word unit) {
    return unit ? unit_name(now->vm, unit) : "The game";
}

static void begin_paragraph(bool *any, report *out) {
    buffer_put(&out->text, *any ? "\n" : "");
    *any = true;
}

/* ---- What is due ---- */

static void put_reasons_json(const position *now, due_check due, buffer *out) {
    const char *reason;
    for (size_t place = 0, count = 0; (reason = next_reason(now, due, &place)); count++) {
        put_json_after(out, count ? ", " : "", reason);
    }
}

static void write_due_line(const position *now, due_check due, size_t columns, report *out) {
    size_t place = 0;
    size_t width = text_width(shown_name(now, due.unit));
    const char *reason = next_reason(now, due, &place);
    flow line = {.indent = columns + 4 + HANGING_INDENT, .column = (width > columns ? width : columns) + 4};
    buffer_put(&out->text, "  ");
    report_left(out, shown_name(now, due.unit), columns);
    buffer_put(&out->text, "  ");
    buffer_format(&line.item, "%s%s", due.check->name, reason ? ":" : "");
    flow_item(&line, STYLE_BOLD, out);
    while (reason) {
        buffer_put(&line.item, reason);
        reason = next_reason(now, due, &place);
        buffer_put(&line.item, reason ? ";" : "");
        flow_item(&line, STYLE_PLAIN, out);
    }
    flow_end(&line, out);
}

static void write_due_json(const position *now, const due_list *due, report *out) {
    buffer_put(&out->text, "[");
    for (size_t i = 0; i < due->count && report_flush(out); i++) {
        buffer_put(&out->text, i ? ", {\"unit\": " : "{\"unit\": ");
        put_unit_json(now, due->items[i].unit, &out->text);
        put_json_after(&out->text, ", \"check\": ", due->items[i].check->name);
        buffer_put(&out->text, ", \"reasons\": [");
        put_reasons_json(now, due->items[i], &out->text);
        buffer_put(&out->text, "]}");
    }
    buffer_put(&out->text, "]");
}

void report_due(const position *now, const due_list *due, size_t most, report *out) {
    if (out->form == FORM_JSON) {
        write_due_json(now, due, out);
        return;
    }
    size_t shown = due->count < most ? due->count : most;
    size_t columns = 0;
    for (size_t i = 0; i < shown; i++) {
        size_t width = text_width(shown_name(now, due->items[i].unit));
        columns = width > columns && width <= WIDEST_NAME ? width : columns;
    }
    report_styled(out, shown ? STYLE_WARNING : STYLE_DIM, shown ? "Due:" : "Nothing is due.");
    report_end_line(out);
    for (size_t i = 0; i < shown && report_flush(out); i++) {
        write_due_line(now, due->items[i], columns, out);
    }
    if (shown < due->count) {
        buffer_format(&out->text, "  and %zu more, which \"due\" lists\n", due->count - shown);
    }
}

static void write_all_due(const position *now, size_t most, report *out) {
    arena memory = {0};
    due_list due = {0};
    out->text.failed |= list_due(&memory, now, &due) != STATUS_DONE;
    report_due(now, &due, most, out);
    arena_free(&memory);
}

/* ---- What a command did ---- */

static bool is_worth_recalling(const position *now, const field_change *change) {
    type_tag tag = change->field->type.tag;
    return tag == TYPE_UNIT ? !is_removed(now, change->before) : tag == TYPE_TEXT ? change->before : tag != TYPE_FLAG;
}

static void write_changes_of(const position *now, const field_change *first, const field_change *end, report *out) {
    flow line = {.indent = HANGING_INDENT};
    buffer_format(&line.item, "%s:", shown_name(now, first->unit));
    flow_item(&line, STYLE_PLAIN, out);
    for (const field_change *change = first; change < end; change++) {
        buffer_format(&line.item, "%s ", change->field->name);
        if (is_worth_recalling(now, change)) {
            put_field_value(now, change->field->type, change->before, &line.item);
            buffer_put(&line.item, " ");
        }
        buffer_put(&line.item, "→ ");
        put_field_value(now, change->field->type, change->after, &line.item);
        buffer_put(&line.item, change + 1 < end ? "," : "");
        flow_item(&line, STYLE_PLAIN, out);
    }
    flow_end(&line, out);
}

static void write_changes(const play *move, report *out) {
    const field_change *changes = move->changes.items;
    size_t units = 0;
    for (size_t first = 0, end = 1; first < move->changes.count; first = end++) {
        while (end < move->changes.count && changes[end].unit == changes[first].unit) {
            end++;
        }
        if (++units <= MOST_UNITS_CHANGED) {
            write_changes_of(move->now, changes + first, changes + end, out);
        }
    }
    if (units > MOST_UNITS_CHANGED) {
        buffer_format(&out->text, "And %zu more changed.\n", units - MOST_UNITS_CHANGED);
    }
}

void report_action(const play *move, const explanation *told, report *out) {
    bool any = told->steps.count;
    report_steps(told, out);
    if (move->changes.count) {
        begin_paragraph(&any, out);
        write_changes(move, out);
    }
    if (move->remark.length) {
        begin_paragraph(&any, out);
        report_text(out, move->remark_text);
    }
}

static void write_said_json(const explanation *told, buffer *out) {
    const char *separator = "";
    for (size_t i = 0; i < told->steps.count; i++) {
        if (told->steps.items[i].kind == STEP_SAID) {
            put_json_after(out, separator, told->steps.items[i].label);
            separator = ", ";
        }
    }
}

static void write_checks_json(const play *move, report *out) {
    const model_rule *check = NULL;
    const char *separator = "";
    for (size_t i = 0; i < move->record.entries.count && report_flush(out); i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        if (entry->tag == TRACE_NOTE && entry->noted->tag == NOTE_OUTCOME && check) {
            buffer_format(&out->text, "%s{\"unit\": ", separator);
            put_unit_json(move->now, entry->a, &out->text);
            put_json_after(&out->text, ", \"check\": ", (entry->noted->rule ? entry->noted->rule : check)->name);
            buffer_put(&out->text, ", \"outcome\": ");
            put_value_json(move->now, entry->noted->type, entry->b, &out->text);
            buffer_put(&out->text, "}");
            separator = ", ";
        } else if (entry->tag == TRACE_NOTE && entry->noted->tag == NOTE_TAKING) {
            check = entry->noted->rule;
        }
    }
}

static void write_changes_json(const play *move, report *out) {
    for (size_t i = 0; i < move->changes.count && report_flush(out); i++) {
        const field_change *change = &move->changes.items[i];
        buffer_put(&out->text, i ? ", {\"unit\": " : "{\"unit\": ");
        put_unit_json(move->now, change->unit, &out->text);
        put_json_after(&out->text, ", \"field\": ", change->field->name);
        buffer_put(&out->text, ", \"from\": ");
        put_value_json(move->now, change->field->type, change->before, &out->text);
        buffer_put(&out->text, ", \"to\": ");
        put_value_json(move->now, change->field->type, change->after, &out->text);
        buffer_put(&out->text, "}");
    }
}

static void write_action_json(const play *move, const explanation *told, report *out) {
    put_json_after(&out->text, JSON_OPENING ", \"command\": ", move->line.text);
    put_json_after(&out->text, ", \"dice\": ", move->dice);
    buffer_put(&out->text, ", \"checks\": [");
    write_checks_json(move, out);
    buffer_put(&out->text, "], \"steps\": ");
    report_steps(told, out);
    buffer_put(&out->text, ", \"said\": [");
    write_said_json(told, &out->text);
    buffer_put(&out->text, "], \"changes\": [");
    write_changes_json(move, out);
    put_json_after(&out->text, "], \"remark\": ", move->remark_text);
    buffer_put(&out->text, ", \"due\": ");
    write_all_due(move->now, SIZE_MAX, out);
    buffer_put(&out->text, "}\n");
}

/* ---- Odds ---- */

static void write_odds(const play *move, report *out) {
    case_table *table = calloc(1, sizeof *table);
    if (table) {
        table->name = move->rule->name;
        table->label =
            move->unit ? arena_format(&table->memory, "%s: %s", unit_name(move->now->vm, move->unit), move->rule->label)
                       : move->rule->label;
        table->type = type_as_outcome(move->rule->result);
    }
    if (table && table->label && cases_add_exact(table, move->now->odds, &move->now->vm->values, &move->odds) &&
        cases_finish(table)) {
        report_cases(table, out);
    } else {
        out->text.failed = true;
    }
    cases_free(table);
}

/* ---- Choosing among them ---- */

unsigned play_forms(const play *move) {
    bool has_csv = move->shows == SHOW_ODDS || move->shows == SHOW_ROSTER || !move->line.words.count;
    return FORM_BIT(FORM_TEXT) | FORM_BIT(FORM_JSON) | (has_csv ? FORM_BIT(FORM_CSV) : 0);
}

static void write_action(const play *move, const explanation *told, report *out) {
    if (out->form == FORM_JSON) {
        write_action_json(move, told, out);
        return;
    }
    report_action(move, told, out);
    if (move->shows == SHOW_ACTION) {
        buffer_put(&out->text, told->steps.count ? "\n" : "");
        write_all_due(move->now, MOST_DUE_AFTER_ACTION, out);
    }
}

void report_play(const play *move, const explanation *told, report *out) {
    bool json = out->form == FORM_JSON;
    switch (move->shows) {
    case SHOW_NOTHING:
        break;
    case SHOW_REMARK:
    case SHOW_ACTION:
        write_action(move, told, out);
        break;
    case SHOW_DUE:
        buffer_put(&out->text, json ? JSON_OPENING ", \"due\": " : "");
        write_all_due(move->now, SIZE_MAX, out);
        buffer_put(&out->text, json ? "}\n" : "");
        break;
    case SHOW_STATUS:
        report_status(move->now, move->unit, out);
        break;
    case SHOW_ODDS:
        write_odds(move, out);
        break;
    case SHOW_LOG:
        report_log(move, out);
        break;
    case SHOW_ROSTER:
        if (json) {
            report_status(move->now, 0, out);
        } else {
            report_roster(move->now, out);
        }
        break;
    case SHOW_HELP:
        report_play_help(move, out);
        break;
    }
}
