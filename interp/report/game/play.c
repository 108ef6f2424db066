#include "interp/report/game/play.h"

#include "interp/report/odds/cases.h"
#include "lang/base/roll.h"

#include <string.h>

enum { MOST_UNITS_CHANGED = 20, MOST_DUE_AFTER_ACTION = 10, WIDEST_NAME = 24, HANGING_INDENT = 2 };

static void json_styled(report *out, const char *key, const position *now, model_type type, word value,
                        value_style style) {
    buffer text = SHORT_BUFFER;
    put_value_as(now->vm, type, value, style, &text);
    json_text(out, key, buffer_text(&text));
    buffer_free_scratch(&text, &out->text);
}

void json_value(report *out, const char *key, const position *now, model_type type, word value) {
    json_styled(out, key, now, type, value, AS_PLAIN);
}

static void json_label(report *out, const char *key, const position *now, model_type type, word value) {
    json_styled(out, key, now, type, value, AS_LABEL);
}

void json_unit(report *out, const char *key, const position *now, word unit) {
    json_text(out, key, unit ? unit_name(now->vm, unit) : NULL);
}

const char *shown_name(const position *now, word unit) {
    return unit ? unit_name(now->vm, unit) : "The game";
}

static void begin_paragraph(bool *any, report *out) {
    buffer_put(&out->text, *any ? "\n" : "");
    *any = true;
}

/* ---- What is due ---- */

static void write_due_line(const position *now, due_check due, size_t columns, report *out) {
    size_t place = 0;
    size_t width = text_width(shown_name(now, due.unit));
    const char *reason = next_reason(now, due, &place);
    wrapped_line line = {.indent = columns + 4 + HANGING_INDENT, .column = (width > columns ? width : columns) + 4};
    report_term(out, shown_name(now, due.unit), columns);
    buffer_format(&line.item, "%s%s", due.check->name, reason ? ":" : "");
    wrap_item(&line, STYLE_BOLD, out);
    while (reason) {
        buffer_put(&line.item, reason);
        reason = next_reason(now, due, &place);
        buffer_put(&line.item, reason ? ";" : "");
        wrap_item(&line, STYLE_PLAIN, out);
    }
    wrap_end(&line, out);
}

static void write_checklist_json(position *now, due_check due, report *out) {
    arena memory = {0};
    fact_list facts = {0};
    out->text.failed |= list_checklist(&memory, now->vm, NULL, due.check, due.unit, &facts) == STATUS_NO_MEMORY;
    json_open_array(out, "checklist");
    for (size_t i = 0; i < facts.count; i++) {
        input what = input_of_field(facts.items[i].field);
        input_view view =
            view_input(&memory, now->vm, &what, &(word){stored_value(now, facts.items[i].unit, what.field)});
        json_open_object(out, NULL);
        json_unit(out, "unit", now, facts.items[i].unit);
        json_input(out, &view);
        json_close(out);
    }
    json_close(out);
    report_free_arena(out, &memory);
}

void json_due(position *now, const char *key, bool in_full, report *out) {
    arena memory = {0};
    due_list due = {0};
    out->text.failed |= list_due(&memory, now, &due) != STATUS_DONE;
    json_open_array(out, key);
    for (size_t i = 0; i < due.count; i++) {
        const char *reason;
        json_open_object(out, NULL);
        json_unit(out, "unit", now, due.items[i].unit);
        json_text(out, "check", due.items[i].check->name);
        json_text(out, "label", due.items[i].check->label);
        json_open_array(out, "reasons");
        for (size_t place = 0; (reason = next_reason(now, due.items[i], &place));) {
            json_text(out, NULL, reason);
        }
        json_close(out);
        if (in_full) {
            write_checklist_json(now, due.items[i], out);
        }
        json_close(out);
    }
    json_close(out);
    arena_free(&memory);
}

void report_due(const position *now, const due_list *due, size_t most, report *out) {
    size_t shown = due->count < most ? due->count : most;
    size_t columns = 0;
    for (size_t i = 0; i < shown; i++) {
        columns = columns_to_fit_within(columns, shown_name(now, due->items[i].unit), WIDEST_NAME);
    }
    report_line(out, shown ? STYLE_WARNING : STYLE_DIM, shown ? "Due:" : "Nothing is due.");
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
    wrapped_line line = {.indent = HANGING_INDENT};
    buffer_format(&line.item, "%s:", shown_name(now, first->unit));
    wrap_item(&line, STYLE_PLAIN, out);
    for (const field_change *change = first; change < end; change++) {
        buffer_format(&line.item, "%s ", change->field->name);
        if (change->field->type.tag == TYPE_PILE) {
            size_t cards = roll_size(&now->vm->values, change->after);
            buffer_format(&line.item, "%zu → %zu %s%s", roll_size(&now->vm->values, change->before), cards,
                          cards == 1 ? "card" : "cards", change + 1 < end ? "," : "");
            wrap_item(&line, STYLE_PLAIN, out);
            continue;
        }
        if (is_worth_recalling(now, change)) {
            put_field_value(now, change->field->type, change->before, &line.item);
            buffer_put(&line.item, " ");
        }
        buffer_put(&line.item, "→ ");
        put_field_value(now, change->field->type, change->after, &line.item);
        buffer_put(&line.item, change + 1 < end ? "," : "");
        wrap_item(&line, STYLE_PLAIN, out);
    }
    wrap_end(&line, out);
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
    bool any = told->steps.count > told->shown;
    report_steps(told, out);
    if (move->changes.count) {
        begin_paragraph(&any, out);
        write_changes(move, out);
    }
    if (move->remark.length) {
        begin_paragraph(&any, out);
        if (move->next) {
            report_text(out, move->remark_text);
        } else {
            report_wrapped(out, move->remark_text, 0);
        }
    }
}

static void write_checks_json(const play *move, report *out) {
    const model_rule *check = NULL;
    json_open_array(out, "checks");
    for (size_t i = 0; i < move->record.entries.count; i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        if (entry->tag == TRACE_NOTE && entry->noted->tag == NOTE_OUTCOME && check) {
            json_open_object(out, NULL);
            json_unit(out, "unit", move->now, entry->a);
            json_text(out, "check", (entry->noted->rule ? entry->noted->rule : check)->name);
            json_value(out, "outcome", move->now, entry->noted->type, entry->b);
            json_label(out, "label", move->now, entry->noted->type, entry->b);
            json_close(out);
        } else if (entry->tag == TRACE_NOTE && entry->noted->tag == NOTE_TAKING) {
            check = entry->noted->rule;
        }
    }
    json_close(out);
}

static void write_throws_json(const play *move, report *out) {
    json_open_array(out, "throws");
    for (size_t i = 0; i < move->record.entries.count; i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        if (entry->tag != TRACE_THROW) {
            continue;
        }
        json_open_object(out, NULL);
        json_unit(out, "unit", move->now, entry->unit);
        json_text(out, "dice", entry->text);
        json_open_array(out, "faces");
        for (size_t face = entry->first_face; face < entry->first_face + entry->face_count; face++) {
            json_label(out, NULL, move->now, entry->face_type, move->record.faces.items[face]);
        }
        json_close(out);
        if (entry->face_type.tag == TYPE_NUMBER) {
            json_whole(out, "total", entry->a);
        }
        json_close(out);
    }
    json_close(out);
}

static void write_changes_json(const play *move, report *out) {
    json_open_array(out, "changes");
    for (size_t i = 0; i < move->changes.count; i++) {
        const field_change *change = &move->changes.items[i];
        json_open_object(out, NULL);
        json_unit(out, "unit", move->now, change->unit);
        json_text(out, "field", change->field->name);
        json_value(out, "from", move->now, change->field->type, change->before);
        json_value(out, "to", move->now, change->field->type, change->after);
        json_text(out, "label", change->field->label);
        json_label(out, "from_text", move->now, change->field->type, change->before);
        json_label(out, "to_text", move->now, change->field->type, change->after);
        json_close(out);
    }
    json_close(out);
}

static void write_action_json(const play *move, const explanation *told, report *out) {
    json_begin(out);
    json_text(out, "command", move->line.text);
    json_text(out, "dice", move->dice);
    json_answers(out, move->answers);
    write_throws_json(move, out);
    write_checks_json(move, out);
    report_steps(told, out);
    write_changes_json(move, out);
    json_text(out, "remark", move->remark_text);
    json_due(move->now, "due", false, out);
    if (move->story.count) {
        json_battles(&move->story, out);
    }
    json_end(out);
}

/* ---- Choosing among them ---- */

unsigned play_forms(const play *move) {
    bool has_csv = move->shows == SHOW_ODDS || move->shows == SHOW_ROSTER || !move->line.words.count;
    unsigned markup = move->shows == SHOW_REPORT ? FORM_BIT(MUSTER_MARKDOWN) | FORM_BIT(MUSTER_HTML) : 0;
    return FORM_BIT(MUSTER_TEXT) | FORM_BIT(MUSTER_JSON) | (has_csv ? FORM_BIT(MUSTER_CSV) : 0) | markup;
}

static void write_action(const play *move, const explanation *told, report *out) {
    if (out->form == MUSTER_JSON) {
        write_action_json(move, told, out);
        return;
    }
    report_action(move, told, out);
    if (move->story.count) {
        report_summary_of_battle(&move->story.items[0], out);
    }
    if (move->shows == SHOW_ACTION) {
        buffer_put(&out->text, told->steps.count || move->story.count ? "\n" : "");
        write_all_due(move->now, MOST_DUE_AFTER_ACTION, out);
    }
}

void report_play(const play *move, const explanation *told, report *out) {
    bool json = out->form == MUSTER_JSON;
    switch (move->shows) {
    case SHOW_NOTHING:
        break;
    case SHOW_REMARK:
    case SHOW_ACTION:
        write_action(move, told, out);
        break;
    case SHOW_DUE:
        if (json) {
            json_begin(out);
            json_due(move->now, "due", true, out);
            json_end(out);
        } else {
            write_all_due(move->now, SIZE_MAX, out);
        }
        break;
    case SHOW_STATUS:
        report_status(move, out);
        break;
    case SHOW_ODDS:
        report_cases(move->odds, out);
        break;
    case SHOW_EVENT_ODDS:
        report_event_odds(move, out);
        break;
    case SHOW_REPORT:
        report_story(move, out);
        break;
    case SHOW_LOG:
        report_log(move, out);
        break;
    case SHOW_ROSTER:
        if (json) {
            report_status(move, out);
        } else {
            report_roster(move->now, out);
        }
        break;
    case SHOW_HELP:
        report_play_help(move, out);
        break;
    }
}
