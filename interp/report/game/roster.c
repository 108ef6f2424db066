/* The army as CSV, in the form that a new game reads. */
#include "interp/report/game/play.h"

#include "lang/base/unicode.h"

#include <string.h>

typedef struct {
    arena memory;
    interner names; /* Of the columns after name, kind and parent, folded. */
    LIST(const char *) headings;
    const model_field ***fields; /* By kind, the field in each column; NULL for a kind that no unit is. */
} roster_columns;

static int32_t column_of(roster_columns *columns, const model_field *field) {
    buffer folded = {0};
    bool added = false;
    unicode_fold_typed(&folded, field->name, strlen(field->name));
    int32_t column =
        folded.failed ? NOT_INTERNED : intern(&columns->names, buffer_text(&folded), folded.length, &added);
    buffer_free(&folded);
    return added && !ARENA_PUSH(&columns->memory, &columns->headings, field->name) ? NOT_INTERNED : column;
}

static bool add_kind(roster_columns *columns, const model_kind *kind, size_t most_columns) {
    const model_field **fields = arena_array(&columns->memory, most_columns, sizeof *fields);
    columns->fields[kind->index] = fields;
    for (size_t i = 0; fields && i < kind->fields.count; i++) {
        const model_field *field = kind->fields.items[i];
        int32_t column = field->role == FIELD_STORED ? column_of(columns, field) : 0;
        if (column == NOT_INTERNED) {
            return false;
        }
        if (field->role == FIELD_STORED) {
            fields[column] = field;
        }
    }
    return fields;
}

static bool choose_columns(const position *now, roster_columns *columns) {
    const model *rules = now->book->rules;
    columns->fields = arena_array(&columns->memory, rules->kinds.count + 1, sizeof *columns->fields);
    for (word unit = 1; columns->fields && unit <= unit_count(now); unit++) {
        const model_kind *kind = kind_of(now, unit);
        if (kind && !columns->fields[kind->index] && !add_kind(columns, kind, rules->fields.count)) {
            return false;
        }
    }
    return columns->fields;
}

/* A blank cell means the default, so nothing is left blank unless that is what it has. */
static void write_cell(const position *now, word unit, const model_field *field, buffer *cell, report *out) {
    word value = field ? stored_value(now, unit, field) : 0;
    type_tag tag = field ? field->type.tag : TYPE_NOTHING;
    bool empty = !value && (tag == TYPE_FLAG || tag == TYPE_TEXT || tag == TYPE_UNIT);
    cell->length = 0;
    if (tag == TYPE_FLAG && value) {
        buffer_put(cell, "x");
    } else if (field && (!empty || field->initial.rule || field->initial.value)) {
        put_field_value(now, field->type, value, cell);
        buffer_add(cell, "'", tag == TYPE_TEXT && strspn(buffer_text(cell), "'") == cell->length);
    }
    buffer_put(&out->text, ",");
    put_csv(&out->text, buffer_text(cell));
}

static void write_rows(const position *now, const roster_columns *columns, report *out) {
    buffer cell = {0};
    buffer_put(&out->text, "name,kind,parent");
    for (size_t i = 0; i < columns->headings.count; i++) {
        buffer_put(&out->text, ",");
        put_csv(&out->text, columns->headings.items[i]);
    }
    buffer_put(&out->text, "\n");
    for (word unit = 1; unit <= unit_count(now) && report_flush(out); unit++) {
        const model_kind *kind = kind_of(now, unit);
        if (!kind) {
            continue;
        }
        put_csv(&out->text, unit_name(now->vm, unit));
        buffer_put(&out->text, ",");
        put_csv(&out->text, kind->name);
        write_cell(now, unit, kind->parent, &cell, out);
        for (size_t i = 0; i < columns->headings.count; i++) {
            write_cell(now, unit, columns->fields[kind->index][i], &cell, out);
        }
        buffer_put(&out->text, "\n");
    }
    buffer_free_scratch(&cell, &out->text);
}

void report_roster(const position *now, report *out) {
    roster_columns columns = {0};
    if (choose_columns(now, &columns)) {
        write_rows(now, &columns, out);
    } else {
        out->text.failed = true;
    }
    intern_free(&columns.names);
    arena_free(&columns.memory);
}
