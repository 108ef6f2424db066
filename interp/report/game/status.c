/* All about one unit, or all of the game as JSON. board.c has the army at a glance. */
#include "interp/report/game/status.h"

#include "interp/game/commands/commands.h"

#include <inttypes.h>

enum { WIDEST_FIELD = 28, WIDEST_VALUE = 10 };

bool read_field(position *now, word unit, const model_field *field, word *value, report *out) {
    status result = field_now(now, unit, field, value);
    out->text.failed |= result == STATUS_NO_MEMORY;
    return result == STATUS_DONE;
}

unit_alerts alerts_of(arena *memory, position *now, word unit) {
    unit_alerts alerts = {.orders = orders_of(memory, now, unit)};
    memory->failed |= list_due_of(memory, now, unit, &alerts.due) != STATUS_DONE ||
                      list_broken(memory, now->vm, unit, &alerts.broken) != STATUS_DONE;
    return alerts;
}

/* The turns that a timed value has left, or 0. */
static word timer_of(const position *now, word unit, const model_field *field) {
    const saved_form *form = field->first->timed ? form_of(now, unit) : NULL;
    for (size_t i = 0; form && i < form->slots.count; i++) {
        if (form->slots.items[i].timed == field) {
            return value_in(now, unit, form->slots.items[i].slot);
        }
    }
    return 0;
}

bool has_left_default(const position *now, word unit, const model_field *field) {
    return is_ordinary(field) && field_is_stored(field) &&
           (field->initial.rule || stored_value(now, unit, field) != field->initial.value);
}

void report_broken(const text_list *broken, report *out) {
    for (size_t i = 0; i < broken->count; i++) {
        report_styled(out, STYLE_ERROR, "Against the rules: ");
        report_line(out, STYLE_PLAIN, "%s", broken->items[i]);
    }
}

/* ---- JSON ---- */

static void write_shown_json(position *now, word unit, report *out) {
    const field_list *fields = fields_of(now, unit);
    arena memory = {0};
    json_open_array(out, "shown");
    for (size_t i = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        word value;
        if (field->shown && (!unit || !form_of(now, unit) || field != form_of(now, unit)->side) &&
            read_field(now, unit, field, &value, out)) {
            json_open_labelled(out, "name", field->name, field->label);
            json_text(out, "type", type_name(field->type.tag));
            json_text(out, "text", view_value(&memory, now->vm, field->type, value).label);
            json_flag(out, "usual",
                      field_is_stored(field) ? !has_left_default(now, unit, field)
                                             : !value && field->type.tag != TYPE_UNIT);
            json_close(out);
        }
    }
    json_close(out);
    report_free_arena(out, &memory);
}

static void write_alerts_json(position *now, word unit, report *out) {
    arena memory = {0};
    unit_alerts alerts = alerts_of(&memory, now, unit);
    json_open_array(out, "due");
    for (size_t i = 0; i < alerts.due.count; i++) {
        json_text(out, NULL, alerts.due.items[i].check->name);
    }
    json_close(out);
    json_texts(out, "broken", alerts.broken.items, alerts.broken.count);
    if (alerts.orders.said) {
        json_open_object(out, "orders");
        json_whole(out, "turn", alerts.orders.turn);
        json_text(out, "said", alerts.orders.said);
        json_close(out);
    }
    report_free_arena(out, &memory);
}

static void write_fields_json(position *now, word unit, const char *key, report *out) {
    const field_list *fields = fields_of(now, unit);
    json_open_object(out, key);
    for (size_t i = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        word value;
        if (is_ordinary(field) && read_field(now, unit, field, &value, out)) {
            json_value(out, field->name, now, field->type, value);
        }
    }
    json_close(out);
    json_open_object(out, "timers");
    for (size_t i = 0; i < fields->count; i++) {
        if (timer_of(now, unit, fields->items[i])) {
            json_whole(out, fields->items[i]->name, timer_of(now, unit, fields->items[i]));
        }
    }
    json_close(out);
}

static void write_unit_json(position *now, word unit, bool brief, report *out) {
    json_open_object(out, NULL);
    json_unit(out, "name", now, unit);
    json_text(out, "label", own_name(now, unit));
    json_text(out, "kind", kind_of(now, unit)->name);
    json_text(out, "kind_label", kind_of(now, unit)->label);
    json_unit(out, "parent", now, value_in(now, unit, UNIT_PARENT));
    json_text(out, "side", *side_of(now, unit) ? side_of(now, unit) : NULL);
    if (!brief) {
        write_fields_json(now, unit, "fields", out);
    }
    write_shown_json(now, unit, out);
    write_alerts_json(now, unit, out);
    json_close(out);
}

static void write_json(const play *move, report *out) {
    position *now = move->now;
    const model *rules = now->book->rules;
    json_begin(out);
    json_text(out, "title", rules->files.count ? model_title(rules) : NULL);
    json_whole(out, "turn", stored_value(now, 0, rules->turn));
    json_whole(out, "battle", stored_value(now, 0, rules->battle));
    json_flag(out, "under_way", now->under_way || move->turn > 1);
    json_whole(out, "done", (long long)move->done);
    json_flag(out, "undone", move->can_redo);
    json_flag(out, "own_dice", player_throws(move->played));
    write_fields_json(now, 0, "game", out);
    write_shown_json(now, 0, out);
    write_alerts_json(now, 0, out);
    json_due(now, "queue", false, out);
    json_open_rows(out, "units");
    for (size_t i = 0; i < (move->units.count ? move->units.count : (size_t)unit_count(now)); i++) {
        word unit = move->units.count ? move->units.items[i] : (word)i + 1;
        if (!is_removed(now, unit)) {
            write_unit_json(now, unit, move->line.brief, out);
        }
    }
    json_end(out);
}

/* ---- One unit ---- */

typedef enum { GROUP_SHOWN, GROUP_SET, GROUP_REST, GROUP_COUNT } field_group;

static field_group group_of(const position *now, word unit, const model_field *field) {
    return !is_ordinary(field)                  ? GROUP_COUNT
           : field->shown                       ? GROUP_SHOWN
           : has_left_default(now, unit, field) ? GROUP_SET
                                                : GROUP_REST;
}

static void write_field(position *now, word unit, const model_field *field, size_t columns, report *out) {
    buffer shown = {0};
    word value;
    word turns = timer_of(now, unit, field);
    if (read_field(now, unit, field, &value, out)) {
        put_field_value(now, field->type, value, &shown);
    } else {
        buffer_put(&shown, "?");
    }
    if (turns) {
        buffer_format(&shown, ", to the end of turn %" PRId64,
                      stored_value(now, 0, now->book->rules->turn) + turns - 1);
    }
    report_term(out, field->name, columns);
    report_left(out, buffer_text(&shown), WIDEST_VALUE);
    buffer_put(&out->text, "  ");
    size_t indent = columns + WIDEST_VALUE + 6;
    size_t beyond = columns_to_fit(WIDEST_VALUE, buffer_text(&shown)) - WIDEST_VALUE;
    report_wrapped_from(out, label_adds_something(field->name, field->label) ? field->label : "", indent,
                        indent + beyond);
    buffer_free_scratch(&shown, &out->text);
}

static void write_fields(position *now, word unit, report *out) {
    static const char *const titles[] = {[GROUP_SET] = "Set:", [GROUP_REST] = "At their defaults, or worked out:"};
    const field_list *fields = fields_of(now, unit);
    size_t columns = 0;
    for (size_t i = 0; i < fields->count; i++) {
        columns = columns_to_fit_within(columns, fields->items[i]->name, WIDEST_FIELD);
    }
    for (field_group group = GROUP_SHOWN; group < GROUP_COUNT; group++) {
        for (size_t i = 0, count = 0; i < fields->count; i++) {
            if (group_of(now, unit, fields->items[i]) != group) {
                continue;
            }
            if (!count++ && titles[group]) {
                report_line(out, STYLE_DIM, "%s", titles[group]);
            }
            write_field(now, unit, fields->items[i], columns, out);
        }
    }
}

static void write_unit(position *now, word unit, report *out) {
    arena memory = {0};
    unit_alerts alerts = alerts_of(&memory, now, unit);
    word parent = value_in(now, unit, UNIT_PARENT);
    report_styled(out, STYLE_BOLD, unit_name(now->vm, unit));
    report_line(out, STYLE_PLAIN, " (%s)%s%s", kind_of(now, unit)->name, parent ? ", under " : "",
                parent ? unit_name(now->vm, parent) : "");
    report_broken(&alerts.broken, out);
    if (alerts.orders.said) {
        const char *orders = arena_format(&memory, "Turn %" PRId64 ": %s", alerts.orders.turn, alerts.orders.said);
        report_wrapped(out, orders ? orders : "", 0);
    }
    if (alerts.due.count) {
        report_due(now, &alerts.due, SIZE_MAX, out);
    }
    write_fields(now, unit, out);
    report_free_arena(out, &memory);
}

void report_status(const play *move, report *out) {
    if (out->form == MUSTER_JSON) {
        write_json(move, out);
    } else if (move->units.count == 1 && !move->is_all) {
        write_unit(move->now, move->unit, out);
    } else {
        report_board(move->now, &move->units, out);
    }
}
