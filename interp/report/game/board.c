/* The battle board: the army as a tree, with a column for each `shown` field. Rules that mark none get each unit's
 * kind, and the fields that have left their defaults. */
#include "interp/report/game/status.h"

#include "interp/report/game/document.h"

#include <inttypes.h>
#include <string.h>

enum { DEEPEST_INDENT = 12 };

typedef struct {
    position *now;
    report *out;
    listing table;
    bool *listed; /* By unit. NULL for all of them. */
    bool has_shown;
    size_t last_column;
} board;

/* A flag is blank unless it is set, so that it stands out. */
static void put_shown(position *now, word unit, const model_field *field, buffer *text, report *out) {
    word value;
    if (!read_field(now, unit, field, &value, out)) {
        buffer_put(text, "?");
    } else if (value || (field->type.tag != TYPE_FLAG && field->type.tag != TYPE_UNIT) || !unit) {
        put_value_as(now->vm, field->type, value, field->type.tag == TYPE_FLAG ? AS_TYPED : AS_LABEL, text);
    }
}

static void put_notable(const position *now, word unit, buffer *text) {
    const field_list *fields = fields_of(now, unit);
    for (size_t i = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        if (field->shown || !has_left_default(now, unit, field) || field->type.tag == TYPE_PILE ||
            (unit && field == form_of(now, unit)->side)) {
            continue;
        }
        buffer_format(text, "%s%s", text->length ? " " : "", field->name);
        if (field->type.tag != TYPE_FLAG || !stored_value(now, unit, field)) {
            buffer_put(text, "=");
            put_field_value(now, field->type, stored_value(now, unit, field), text);
        }
    }
}

static void write_heading(position *now, report *out) {
    const model *rules = now->book->rules;
    arena memory = {0};
    unit_alerts alerts = alerts_of(&memory, now, 0);
    buffer line = {0};
    if (rules->files.count) {
        report_line(out, STYLE_BOLD, "%s", model_title(rules));
    }
    buffer_format(&line, "Battle %" PRId64 ", turn %" PRId64 " ", stored_value(now, 0, rules->battle),
                  stored_value(now, 0, rules->turn));
    put_notable(now, 0, &line);
    for (size_t i = 0; i < alerts.due.count; i++) {
        buffer_format(&line, " [%s is due]", alerts.due.items[i].check->name);
    }
    for (size_t i = 0, shown = 0; i < rules->game_fields.count; i++) {
        if (rules->game_fields.items[i]->shown) {
            buffer_format(&line, "%s%s: ", shown++ ? "; " : "\n", rules->game_fields.items[i]->label);
            put_shown(now, 0, rules->game_fields.items[i], &line, out);
        }
    }
    report_paragraph(out, &line, 0);
    report_broken(&alerts.broken, out);
    report_end_line(out);

    report_free_arena(out, &memory);
}

static bool is_column(const board *sheet, word unit, const model_field *field) {
    return field->shown && field != form_of(sheet->now, unit)->side;
}

static bool is_listed(const board *sheet, word unit) {
    return !is_removed(sheet->now, unit) && (!sheet->listed || sheet->listed[unit]);
}

static void choose_columns(board *sheet) {
    const position *now = sheet->now;
    listing_column(&sheet->table, "Unit");
    for (word unit = 1; unit <= unit_count(now); unit++) {
        sheet->table.memory.failed |= !form_of(now, unit);
        for (size_t i = 0; !sheet->table.memory.failed && is_listed(sheet, unit) && i < fields_of(now, unit)->count;
             i++) {
            if (is_column(sheet, unit, fields_of(now, unit)->items[i])) {
                listing_column(&sheet->table, fields_of(now, unit)->items[i]->label);
                sheet->has_shown = true;
            }
        }
    }
    sheet->table.folds = sheet->has_shown;
    if (!sheet->has_shown) {
        listing_column(&sheet->table, "Kind");
        listing_column(&sheet->table, "Fields");
    }
    sheet->last_column = now->vm->state.heaps[MARK_DUE].count ? listing_column(&sheet->table, "Due") : 0;
}

static void set_style(listing *table, text_style style) {
    if (!table->memory.failed) {
        table->rows.items[table->rows.count - 1].style = style;
    }
}

static void add_note(listing *table, size_t indent, text_style style, const char *text) {
    listing_add_row(table, LISTING_NOTE, indent + 4, text ? text : "");
    set_style(table, style);
}

/* Orders are given for the turn in hand or the next, so older ones are left to `status UNIT`. */
static void add_unit_row(board *sheet, word unit, size_t indent) {
    position *now = sheet->now;
    listing *table = &sheet->table;
    const field_list *fields = fields_of(now, unit);
    unit_alerts alerts = alerts_of(&table->memory, now, unit);
    buffer text = {0};
    listing_add_row(table, LISTING_CELLS, indent, sheet->listed ? unit_name(now->vm, unit) : own_name(now, unit));
    for (size_t i = 0; i < fields->count; i++) {
        if (is_column(sheet, unit, fields->items[i])) {
            text.length = 0;
            put_shown(now, unit, fields->items[i], &text, sheet->out);
            listing_add(table, listing_column(table, fields->items[i]->label), ", ", buffer_text(&text));
        }
    }
    if (!sheet->has_shown) {
        put_notable(now, unit, &text);
        listing_add(table, 1, "", kind_of(now, unit)->name);
        listing_add(table, 2, "", buffer_text(&text));
    }
    buffer_free_scratch(&text, &sheet->out->text);
    for (size_t i = 0; i < alerts.due.count; i++) {
        listing_add(table, sheet->last_column, ", ", alerts.due.items[i].check->name);
        set_style(table, STYLE_WARNING);
    }
    for (size_t i = 0; i < alerts.broken.count; i++) {
        add_note(table, indent, STYLE_ERROR,
                 arena_format(&table->memory, "Against the rules: %s", alerts.broken.items[i]));
    }
    if (alerts.orders.said && alerts.orders.turn + 1 >= stored_value(now, 0, now->book->rules->turn)) {
        add_note(table, indent, STYLE_DIM,
                 arena_format(&table->memory, "Turn %" PRId64 ": %s", alerts.orders.turn, alerts.orders.said));
    }
}

/* Gives the first side after this one, in alphabetical order, or NULL. */
static const char *add_side(board *sheet, const char *side) {
    const position *now = sheet->now;
    const char *next = NULL;
    bool any = false;
    size_t depth = 0;
    for (word unit = 0; !sheet->table.memory.failed && (unit = next_in_army(now, unit, &depth));) {
        const char *own = side_of(now, unit);
        int order = strcmp(own, side);
        next = order > 0 && (!next || strcmp(own, next) < 0) ? own : next;
        if (order || !is_listed(sheet, unit)) {
            continue;
        }
        if (*side && !any) {
            listing_add_row(&sheet->table, LISTING_GROUP, 0, side);
        }
        any = true;
        add_unit_row(sheet, unit, 2 * ((*side != 0) + (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT)));
    }
    return next;
}

void report_board(position *now, const unit_list *only, report *out) {
    board sheet = {.now = now, .out = out};
    sheet.listed = only->count ? arena_array(&sheet.table.memory, (size_t)unit_count(now) + 1, sizeof(bool)) : NULL;
    for (size_t i = 0; sheet.listed && i < only->count; i++) {
        sheet.listed[only->items[i]] = true;
    }
    write_heading(now, out);
    choose_columns(&sheet);
    for (const char *side = ""; side;) {
        side = add_side(&sheet, side);
    }
    buffer_put(&out->text, sheet.table.rows.count ? "" : "There are no units yet. To bring one in: add KIND NAME\n");
    document_listing(&sheet.table, out);
}
