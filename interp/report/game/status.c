/* The army as a tree, one unit in full, or all of it as JSON. */
#include "interp/report/game/play.h"

#include <inttypes.h>

enum { DEEPEST_INDENT = 12, WIDEST_NAME = 36, WIDEST_FIELD = 28, WIDEST_VALUE = 10 };

static const field_list *fields_of(const position *now, word unit) {
    return unit ? &kind_of(now, unit)->fields : &now->book->rules->game_fields;
}

/* The others have places of their own. */
static bool is_ordinary(const model_field *field) {
    return field->role == FIELD_STORED || field->role == FIELD_DERIVED || field->role == FIELD_OPTION;
}

static bool read_field(position *now, word unit, const model_field *field, word *value, report *out) {
    status result = field_now(now, unit, field, value);
    out->text.failed |= result == STATUS_NO_MEMORY;
    return result == STATUS_DONE;
}

static due_list due_of(arena *memory, const position *now, word unit, report *out) {
    due_list due = {0};
    out->text.failed |= list_due_of(memory, now, unit, &due) != STATUS_DONE;
    return due;
}

/* ---- JSON ---- */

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
    arena memory = {0};
    due_list due = due_of(&memory, now, unit, out);
    json_open_array(out, "due");
    for (size_t i = 0; i < due.count; i++) {
        json_text(out, NULL, due.items[i].check->name);
    }
    json_close(out);
    arena_free(&memory);
}

static void write_json(position *now, word only, report *out) {
    json_begin(out);
    json_whole(out, "turn", stored_value(now, 0, now->book->rules->turn));
    json_whole(out, "battle", stored_value(now, 0, now->book->rules->battle));
    write_fields_json(now, 0, "game", out);
    json_open_rows(out, "units");
    for (word unit = only ? only : 1; unit <= (only ? only : unit_count(now)); unit++) {
        if (!is_removed(now, unit)) {
            json_open_object(out, NULL);
            json_unit(out, "name", now, unit);
            json_text(out, "kind", kind_of(now, unit)->name);
            json_unit(out, "parent", now, value_in(now, unit, UNIT_PARENT));
            write_fields_json(now, unit, "fields", out);
            json_close(out);
        }
    }
    json_end(out);
}

/* ---- The tree, which shows only what is not at its default ---- */

static void write_notable(const position *now, word unit, size_t indent, report *out) {
    const field_list *fields = fields_of(now, unit);
    wrapped_line line = {.indent = indent, .column = indent};
    for (size_t i = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        word value = is_ordinary(field) && field_is_stored(field) ? stored_value(now, unit, field) : 0;
        if (!is_ordinary(field) || !field_is_stored(field) || (!field->initial.rule && value == field->initial.value)) {
            continue;
        }
        buffer_put(&line.item, field->name);
        if (field->type.tag != TYPE_FLAG || !value) {
            buffer_put(&line.item, "=");
            put_field_value(now, field->type, value, &line.item);
        }
        wrap_item(&line, STYLE_PLAIN, out);
    }
    arena memory = {0};
    due_list due = due_of(&memory, now, unit, out);
    for (size_t i = 0; i < due.count; i++) {
        buffer_format(&line.item, "[%s is due]", due.items[i].check->name);
        wrap_item(&line, STYLE_WARNING, out);
    }
    arena_free(&memory);
    wrap_end(&line, out);
}

static size_t indent_at(size_t depth) {
    return 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT);
}

static size_t widest(size_t so_far, size_t width, size_t limit) {
    return width > so_far && width <= limit ? width : so_far;
}

static void write_heading(const position *now, report *out) {
    const model *rules = now->book->rules;
    if (rules->files.count) {
        report_styled(out, STYLE_BOLD, model_title(rules));
        report_end_line(out);
    }
    size_t start = out->text.length;
    buffer_format(&out->text, "Battle %" PRId64 ", turn %" PRId64 "  ", stored_value(now, 0, rules->battle),
                  stored_value(now, 0, rules->turn));
    write_notable(now, 0, out->text.length - start, out);
    report_end_line(out);
}

static void write_tree(const position *now, report *out) {
    size_t name_columns = 0;
    size_t kind_columns = 0;
    size_t depth = 0;
    for (word unit = 0; (unit = next_in_army(now, unit, &depth));) {
        name_columns = widest(name_columns, indent_at(depth) + text_width(unit_name(now->vm, unit)), WIDEST_NAME);
        kind_columns = columns_to_fit(kind_columns, kind_of(now, unit)->name);
    }
    write_heading(now, out);
    if (!kind_columns) {
        buffer_put(&out->text, "There are no units yet. To bring one in: add KIND NAME\n");
    }
    for (word unit = 0; (unit = next_in_army(now, unit, &depth)) && report_flush(out);) {
        size_t indent = indent_at(depth);
        buffer_repeat(&out->text, ' ', indent);
        report_left(out, unit_name(now->vm, unit), name_columns > indent ? name_columns - indent : 0);
        buffer_put(&out->text, "  ");
        report_styled(out, STYLE_DIM, kind_of(now, unit)->name);
        buffer_repeat(&out->text, ' ', kind_columns - text_width(kind_of(now, unit)->name) + 2);
        write_notable(now, unit, name_columns + kind_columns + 4, out);
    }
}

/* ---- One unit ---- */

static void write_field(position *now, word unit, const model_field *field, size_t columns, report *out) {
    buffer shown = {0};
    word value;
    if (read_field(now, unit, field, &value, out)) {
        put_field_value(now, field->type, value, &shown);
    } else {
        buffer_put(&shown, "?");
    }
    bool notable = field_is_stored(field) && value != field->initial.value;
    buffer_put(&out->text, "  ");
    if (notable) {
        report_style(out, STYLE_BOLD);
    }
    report_left(out, field->name, columns);
    buffer_put(&out->text, "  ");
    report_left(out, buffer_text(&shown), WIDEST_VALUE);
    if (notable) {
        report_style(out, STYLE_PLAIN);
    }
    buffer_put(&out->text, "  ");
    size_t indent = columns + WIDEST_VALUE + 6;
    size_t beyond = columns_to_fit(WIDEST_VALUE, buffer_text(&shown)) - WIDEST_VALUE;
    wrap_words(label_adds_something(field->name, field->label) ? field->label : "", indent, indent + beyond, out);
    buffer_free_scratch(&shown, &out->text);
}

static void write_unit(position *now, word unit, report *out) {
    const field_list *fields = fields_of(now, unit);
    size_t columns = 0;
    report_styled(out, STYLE_BOLD, unit_name(now->vm, unit));
    buffer_put(&out->text, " (");
    report_text(out, kind_of(now, unit)->name);
    buffer_put(&out->text, ")");
    if (value_in(now, unit, UNIT_PARENT)) {
        buffer_put(&out->text, ", under ");
        report_text(out, unit_name(now->vm, value_in(now, unit, UNIT_PARENT)));
    }
    report_end_line(out);
    for (size_t i = 0; i < fields->count; i++) {
        columns = widest(columns, text_width(fields->items[i]->name), WIDEST_FIELD);
    }
    for (size_t i = 0; i < fields->count; i++) {
        if (is_ordinary(fields->items[i])) {
            write_field(now, unit, fields->items[i], columns, out);
        }
    }
    arena memory = {0};
    due_list due = due_of(&memory, now, unit, out);
    if (due.count) {
        report_due(now, &due, SIZE_MAX, out);
    }
    arena_free(&memory);
}

void report_status(position *now, word unit, report *out) {
    if (out->form == MUSTER_JSON) {
        write_json(now, unit, out);
    } else if (unit) {
        write_unit(now, unit, out);
    } else {
        write_tree(now, out);
    }
}
