/* Reads an army from a spreadsheet: its units' fields, and the whole. */
#include "interp/game/roster/roster.h"

#include "interp/game/army.h"
#include "interp/game/typed.h"
#include "lang/base/decode.h"

#include <string.h>

enum { MOST_IN_LOOP_SHOWN = 8 };

/* Export puts an apostrophe before whatever a spreadsheet would run. */
const char *text_at(const delimited_row *row, size_t column) {
    const char *text = column < row->cells.count ? row->cells.items[column].text : "";
    if (*text != '\'') {
        return text;
    }
    char first = text[strspn(text, "' ")];
    return text + (first && strchr("=+-@\t\r", first));
}

const char *filled_at(const delimited_row *row, size_t column) {
    const char *text = column < row->cells.count ? row->cells.items[column].text : "";
    bool may_be_dash = *text == '-' || *text == *"–";
    return may_be_dash && (!strcmp(text, "-") || !strcmp(text, "–") || !strcmp(text, "—")) ? "" : text_at(row, column);
}

/* Advice about a value is worded for the prompt, as "riders=7". A cell holds only the 7. */
static const char *as_in_a_cell(const char *advice) {
    size_t name = strcspn(advice, "= ");
    return advice[name] == '=' ? advice + name + 1 : advice;
}

status blame_cell(roster *sheet, status result, const delimited_row *row, size_t column) {
    if (result == STATUS_FAULT && sheet->cause.found.count) {
        const problem *cause = &sheet->cause.found.items[0];
        problem_error(sheet->found, delimited_at(row, column).where, "in row %zu, %s", row->number, cause->message);
        if (cause->detail) {
            problem_detail(sheet->found, "%s", cause->detail);
        }
        if (cause->advice) {
            problem_advice(sheet->found, "%s", as_in_a_cell(cause->advice));
        }
    }
    bool failed = sheet->cause.memory.failed;
    problems_free(&sheet->cause);
    return failed ? STATUS_NO_MEMORY : result == STATUS_FAULT ? STATUS_DONE : result;
}

/* ---- Fields ---- */

static status read_cell(roster *sheet, const input *what, const delimited_row *row, size_t column, word unit) {
    recruit *next = &sheet->recruits.items[unit - 1];
    const char *text = text_at(row, column);
    const char *heading = delimited_at(sheet->header, column).text;
    word value = 0;
    if (!*heading) {
        problem_error(&sheet->cause, NOWHERE, "\"%s\" is in a column that has no heading", text);
        problem_advice(&sheet->cause,
                       "head the column with a field's name; or, if a name has a comma, put it in quotes");
        return STATUS_FAULT;
    }
    if (!what) {
        problem_error(&sheet->cause, NOWHERE, "a unit of the kind %s has no \"%s\", but was given \"%s\"",
                      next->kind->name, heading, text);
        problem_advice(&sheet->cause, "leave this cell blank");
        return STATUS_FAULT;
    }
    /* As in a spreadsheet, a lone apostrophe is the empty text. */
    text += what->type.tag == TYPE_TEXT && !text[strspn(text, "'")];
    PASS(tag_is_numeric(what->type.tag) ? plain_number(&sheet->memory, what, sheet->separator, &sheet->cause, &text)
                                        : STATUS_DONE);
    value_reader reader = {.values = &sheet->now->vm->values, .found = &sheet->cause};
    PASS(check_settable(what->field, &sheet->cause));
    PASS(what->type.tag == TYPE_UNIT ? find_in_roster(sheet, what, text, unit, &value)
                                     : input_parse(&reader, what, text, &value));
    return allocated(ARENA_PUSH(&sheet->memory, &next->given, (field_value){what->field, value}));
}

/* The field in each column. `by_kind` keeps them, once a row has had that kind. */
static const input **fields_for(roster *sheet, const input ***by_kind, const model_kind *kind) {
    const input ***fields = &by_kind[kind->index];
    if (!*fields && (*fields = arena_array(&sheet->memory, sheet->header->cells.count, sizeof **fields))) {
        for (size_t i = 0; i < sheet->header->cells.count; i++) {
            (*fields)[i] = field_headed(sheet, kind, i);
        }
    }
    return sheet->memory.failed ? NULL : *fields;
}

/* A side that is written on every row may be meant only for the formations. */
static bool is_for_its_formation(const roster *sheet, const roster_unit *own, const input *what, size_t column) {
    return column == sheet->side_column && sheet->levels.count > 1 && own->parent &&
           (!what || !field_is_stored(what->field));
}

/* A formation that has no side of its own takes that of its first unit. */
static status read_fields(roster *sheet, const input **fields, word unit) {
    const roster_unit *own = unit_at(sheet, unit);
    PASS(allocated(fields));
    for (size_t i = 0; own->described && i < own->row->cells.count; i++) {
        const input *what = i < sheet->header->cells.count ? fields[i] : NULL;
        bool is_read = !*delimited_at(sheet->header, i).text || sheet->holds_field[i];
        const char *text = (what && what->type.tag == TYPE_TEXT ? text_at : filled_at)(own->row, i);
        if (*text && is_read && !is_for_its_formation(sheet, own, what, i)) {
            PASS(blame_cell(sheet, read_cell(sheet, what, own->row, i, unit), own->row, i));
        }
    }
    if (own->side_row && (!own->described || !*filled_at(own->row, sheet->side_column)) && fields[sheet->side_column]) {
        status read = read_cell(sheet, fields[sheet->side_column], own->side_row, sheet->side_column, unit);
        problems_free(&sheet->cause); /* It is reported for the row's own unit. */
        return allocated(read != STATUS_NO_MEMORY);
    }
    return STATUS_DONE;
}

/* ---- The whole ---- */

static status refuse_loop(roster *sheet, word first) {
    buffer chain = {0};
    word unit = first;
    size_t shown = 0;
    do {
        unit = value_in(sheet->now, unit, UNIT_PARENT);
        buffer_format(&chain, "%s under \"%s\"", shown ? ", which is" : "", sheet->units.items[unit - 1].own_name);
    } while (unit != first && ++shown < MOST_IN_LOOP_SHOWN);
    const delimited_row *row = sheet->units.items[first - 1].row;
    problem_error(sheet->found, delimited_at(row, sheet->parent_column).where,
                  "in row %zu, the parents make a loop: \"%s\" is%s%s", row->number,
                  sheet->units.items[first - 1].own_name, buffer_text(&chain), unit == first ? "" : ", and so on");
    problem_advice(sheet->found, "leave the parent of the highest unit blank");
    buffer_free(&chain);
    return STATUS_FAULT;
}

static status check_requirements(roster *sheet, const source_file *file) {
    size_t errors = sheet->found->errors;
    for (word unit = 0; unit <= unit_count(sheet->now); unit++) {
        text_list broken = {0};
        PASS(list_broken(&sheet->memory, sheet->now->vm, unit, &broken));
        for (size_t i = 0; i < broken.count; i++) {
            const roster_unit *own = unit ? &sheet->units.items[unit - 1] : NULL;
            if (own) {
                problem_error(sheet->found, delimited_at(own->row, own->column).where,
                              "in row %zu, %s is against the rules: %s", own->row->number, own->name, broken.items[i]);
            } else {
                problem_error(sheet->found, NOWHERE, "the roster \"%s\" is against the rules: %s", file->name,
                              broken.items[i]);
            }
        }
    }
    return sheet->found->errors > errors ? STATUS_FAULT : STATUS_DONE;
}

static status read_sheet(roster *sheet, const source_file *file) {
    delimited_rows rows;
    size_t errors = sheet->found->errors;
    sheet->separator = delimited_separator(file);
    PASS(delimited_read(&sheet->memory, file, sheet->separator, sheet->found, &rows));
    PASS(read_header(sheet, file, &rows));
    PASS(read_army(sheet));
    const input ***by_kind = arena_array(&sheet->memory, sheet->rules->kinds.count + 1, sizeof *by_kind);
    PASS(allocated(by_kind));
    for (size_t i = 0; i < sheet->recruits.count; i++) {
        const model_kind *kind = sheet->recruits.items[i].kind;
        PASS(kind ? read_fields(sheet, fields_for(sheet, by_kind, kind), (word)i + 1) : STATUS_DONE);
    }
    if (sheet->found->errors > errors) {
        problems_sort(sheet->found);
        return STATUS_FAULT;
    }
    word looped;
    PASS(enlist(sheet->now, sheet->recruits.items, sheet->recruits.count, &looped));
    return looped ? refuse_loop(sheet, looped) : check_requirements(sheet, file);
}

status read_roster(position *now, const char *name, const char *bytes, size_t length, problems *found) {
    roster sheet = {.now = now, .rules = now->book->rules, .found = found};
    source_file *file;
    status result = decode_table(&sheet.memory, name ? name : "roster", bytes, length, found, &file);
    result = result == STATUS_DONE ? read_sheet(&sheet, file) : result;
    result = sheet.memory.failed ? STATUS_NO_MEMORY : result;
    intern_free(&sheet.own_names);
    arena_free(&sheet.memory);
    return result;
}
