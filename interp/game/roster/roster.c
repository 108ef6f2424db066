/* Reads an army from a spreadsheet. Every mistake names its row, and with any mistake nothing is imported. */
#include "interp/game/roster/recruit.h"

#include "interp/game/typed.h"
#include "lang/base/decode.h"
#include "lang/base/delimited.h"
#include "lang/base/unicode.h"

#include <string.h>

#define NO_COLUMN_FOUND SIZE_MAX
enum { MOST_TITLE_ROWS = 50, MOST_IN_LOOP_SHOWN = 8, MOST_GUESSES = 10 };

typedef struct {
    position *now;
    const model *rules;
    problems *found;
    problems cause; /* Why a cell is wrong, before it is given its row. */
    arena memory;
    const delimited_row *header;
    char separator;
    size_t name_column, kind_column;
    const input ***columns; /* By kind, the field in each column; made when a row first has that kind. */
    LIST(const delimited_row *) rows;
    LIST(recruit) recruits;
    interner names;  /* Folded. */
    unit_list named; /* The unit that has each. */
} roster;

/* Export puts an apostrophe before whatever a spreadsheet would run. */
static const char *text_of(delimited_cell cell) {
    char first = cell.text[strspn(cell.text, "' ")];
    return cell.text + (*cell.text == '\'' && first && strchr("=+-@\t\r", first));
}

/* Advice about a value is worded for the prompt, as "riders=7". A cell holds only the 7. */
static const char *as_in_a_cell(const char *advice) {
    size_t name = strcspn(advice, "= ");
    return advice[name] == '=' ? advice + name + 1 : advice;
}

/* Reports the cause, if there is one, at a cell. Reading goes on, so that one run shows every mistake. */
static status blame(roster *sheet, status result, const delimited_row *row, delimited_cell cell) {
    if (result == STATUS_FAULT && sheet->cause.found.count) {
        const problem *cause = &sheet->cause.found.items[0];
        problem_error(sheet->found, cell.where, "in row %zu, %s", row->number, cause->message);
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

/* ---- The header ---- */

static size_t column_called(const delimited_row *row, const char *name) {
    for (size_t i = 0; i < row->cells.count; i++) {
        if (typed_same(row->cells.items[i].text, strlen(row->cells.items[i].text), name)) {
            return i;
        }
    }
    return NO_COLUMN_FOUND;
}

static const delimited_row *find_header(const delimited_rows *rows) {
    const delimited_row *partial = NULL;
    for (size_t i = 0; i < rows->count && i < MOST_TITLE_ROWS; i++) {
        const delimited_row *row = &rows->items[i];
        if (column_called(row, "name") != NO_COLUMN_FOUND && column_called(row, "kind") != NO_COLUMN_FOUND) {
            return row;
        }
        partial = partial || column_called(row, "name") == NO_COLUMN_FOUND ? partial : row;
    }
    return partial;
}

static const input *field_headed(roster *sheet, const model_kind *kind, size_t column) {
    const saved_form *form = rulebook_form(sheet->now->book, kind);
    const char *heading = sheet->header->cells.items[column].text;
    sheet->memory.failed |= !form;
    return form && *heading ? input_find(&form->inputs, heading, strlen(heading), "", NULL) : NULL;
}

static status refuse_column(roster *sheet, size_t column) {
    const char *heading = sheet->header->cells.items[column].text;
    suggestion guess = {.typed = heading};
    suggest_offer(&guess, "kind");
    for (size_t i = 0; i < sheet->rules->fields.count; i++) {
        const model_field *field = sheet->rules->fields.items[i];
        if (field->owner && field_is_stored(field)) {
            suggest_offer(&guess, field->name);
        }
    }
    problem_error(&sheet->cause, NOWHERE, "the column \"%s\" is not a field of any unit", heading);
    if (field_headed(sheet, NULL, column)) {
        problem_advice(&sheet->cause, "it belongs to the whole game, so give it as: muster new GAME RULES %s=VALUE",
                       field_headed(sheet, NULL, column)->name);
    } else {
        problem_advice(&sheet->cause, "%s",
                       guess.best ? guess.best : "delete the column, or head it with a field's name");
    }
    return STATUS_FAULT;
}

static status check_column(roster *sheet, size_t column) {
    const input *known = NULL;
    for (size_t i = 0; i < sheet->rules->kinds.count && !(known && field_is_stored(known->field)); i++) {
        const input *field = field_headed(sheet, sheet->rules->kinds.items[i], column);
        known = field ? field : known;
    }
    PASS(known ? check_settable(known->field, &sheet->cause) : refuse_column(sheet, column));
    for (size_t earlier = 0; earlier < column; earlier++) {
        const model_kind *owner = known->field->owner ? known->field->owner : sheet->rules->kinds.items[0];
        const input *other = earlier == sheet->kind_column ? NULL : field_headed(sheet, owner, earlier);
        if (other && other->field->first == known->field->first) {
            problem_error(&sheet->cause, NOWHERE, "there are two columns for \"%s\"", known->name);
            return STATUS_FAULT;
        }
    }
    return STATUS_DONE;
}

static status read_header(roster *sheet, const source_file *file, const delimited_rows *rows) {
    sheet->header = find_header(rows);
    if (!sheet->header) {
        problem_error(sheet->found, (span){file, 0, 0}, "the roster has no column headed \"name\"");
        problem_advice(sheet->found, "a first row of: name,kind,parent and then any fields");
        return STATUS_FAULT;
    }
    sheet->name_column = column_called(sheet->header, "name");
    sheet->kind_column = column_called(sheet->header, "kind");
    if (sheet->kind_column == NO_COLUMN_FOUND && sheet->rules->kinds.count != 1) {
        problem_error(sheet->found, sheet->header->cells.items[0].where,
                      "in row %zu, there is no column headed \"kind\", to say what each unit is",
                      sheet->header->number);
        return STATUS_FAULT;
    }
    size_t errors = sheet->found->errors;
    size_t parent_column = column_called(sheet->header, "parent");
    for (size_t i = 0; i < sheet->header->cells.count && sheet->found->errors < errors + MOST_GUESSES; i++) {
        delimited_cell cell = sheet->header->cells.items[i];
        /* Any roster may have a column for parents, even under rules that have none. */
        if (*cell.text && i != sheet->kind_column && i != parent_column) {
            PASS(blame(sheet, check_column(sheet, i), sheet->header, cell));
        }
    }
    return sheet->found->errors > errors ? STATUS_FAULT : STATUS_DONE;
}

/* ---- Names and kinds come first, because any row may name any other ---- */

static status find_name(roster *sheet, const char *name, bool add, int32_t *out) {
    buffer folded = {0};
    unicode_fold_typed(&folded, name, strlen(name));
    *out = add ? intern(&sheet->names, buffer_text(&folded), folded.length, NULL)
               : intern_find(&sheet->names, buffer_text(&folded), folded.length);
    bool failed = folded.failed || (add && *out == NOT_INTERNED);
    buffer_free(&folded);
    return allocated(!failed);
}

static status give(roster *sheet, recruit *next, const model_field *field, word value) {
    return allocated(ARENA_PUSH(&sheet->memory, &next->given, (field_value){field, value}));
}

static status read_name(roster *sheet, const char *typed, recruit *next) {
    const char *name;
    int32_t number;
    word text;
    PASS(tidy_name(&sheet->memory, typed, NOWHERE, &sheet->cause, &name));
    PASS(find_name(sheet, name, true, &number));
    if ((size_t)number < sheet->named.count) {
        problem_error(&sheet->cause, NOWHERE, "the name \"%s\" is a duplicate: row %zu already has it", name,
                      sheet->rows.items[sheet->named.items[number] - 1]->number);
        problem_advice(&sheet->cause, "a different name for each unit");
        return STATUS_FAULT;
    }
    PASS(allocated(ARENA_PUSH(&sheet->memory, &sheet->named, (word)sheet->recruits.count)));
    PASS(allocated(store_keep(&sheet->now->vm->values, name, strlen(name), &text) == VALUE_OK));
    return give(sheet, next, sheet->rules->name_field, text);
}

static bool repeats_header(const roster *sheet, const delimited_row *row) {
    return row->cells.count == sheet->header->cells.count && column_called(row, "name") == sheet->name_column &&
           column_called(row, "kind") == sheet->kind_column;
}

static status begin_row(roster *sheet, const delimited_row *row) {
    delimited_cell name = delimited_at(row, sheet->name_column);
    delimited_cell kind = delimited_at(row, sheet->kind_column);
    if (sheet->rows.count == MOST_UNITS) {
        problem_error(sheet->found, name.where, "in row %zu, there are too many units: a game can have %d", row->number,
                      MOST_UNITS);
        return STATUS_FAULT;
    }
    PASS(allocated(ARENA_PUSH(&sheet->memory, &sheet->rows, row) &&
                   ARENA_PUSH(&sheet->memory, &sheet->recruits, (recruit){0})));
    recruit *next = &sheet->recruits.items[sheet->recruits.count - 1];
    status named = read_name(sheet, text_of(name), next);
    PASS(blame(sheet, named, row, name));
    return named == STATUS_DONE
               ? blame(sheet, find_kind(sheet->rules, kind.text, &sheet->cause, &next->kind), row, kind)
               : STATUS_DONE;
}

/* ---- Fields ---- */

static const char *name_of(const roster *sheet, word unit) {
    return text_of(delimited_at(sheet->rows.items[unit - 1], sheet->name_column));
}

static status refuse_link(roster *sheet, const input *what, const char *name, word self) {
    suggestion guess = {.typed = name};
    for (size_t i = 0; sheet->found->errors < MOST_GUESSES && i < sheet->named.count; i++) {
        if (sheet->named.items[i] != self) {
            suggest_offer(&guess, name_of(sheet, sheet->named.items[i]));
        }
    }
    problem_error(&sheet->cause, NOWHERE, "the %s \"%s\" is not the name of any unit in the roster", what->name, name);
    problem_advice(&sheet->cause, "%s", guess.best ? guess.best : "add a row for it, or leave this cell blank");
    return STATUS_FAULT;
}

static status read_link(roster *sheet, const input *what, const char *typed, word self, word *out) {
    const char *name;
    int32_t number;
    PASS(tidy_name(&sheet->memory, typed, NOWHERE, &sheet->cause, &name));
    PASS(find_name(sheet, name, false, &number));
    *out = number == NOT_INTERNED ? 0 : sheet->named.items[number];
    if (!*out) {
        return typed_same(name, strlen(name), "none") ? STATUS_DONE : refuse_link(sheet, what, name, self);
    }
    const model_kind *kind = sheet->recruits.items[*out - 1].kind;
    return kind ? check_kind(name, kind, what->type.kind, &sheet->cause) : STATUS_DONE;
}

static status read_cell(roster *sheet, const input *what, size_t column, word unit) {
    recruit *next = &sheet->recruits.items[unit - 1];
    const char *text = text_of(sheet->rows.items[unit - 1]->cells.items[column]);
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
    PASS(what->type.tag == TYPE_NUMBER || what->type.tag == TYPE_FRACTION
             ? plain_number(&sheet->memory, what, sheet->separator, &sheet->cause, &text)
             : STATUS_DONE);
    value_reader reader = {.values = &sheet->now->vm->values, .found = &sheet->cause};
    PASS(check_settable(what->field, &sheet->cause));
    PASS(what->type.tag == TYPE_UNIT ? read_link(sheet, what, text, unit, &value)
                                     : input_parse(&reader, what, text, &value));
    return give(sheet, next, what->field, value);
}

static const input **columns_for(roster *sheet, const model_kind *kind) {
    const input ***columns = &sheet->columns[kind->index];
    if (!*columns && (*columns = arena_array(&sheet->memory, sheet->header->cells.count, sizeof **columns))) {
        for (size_t i = 0; i < sheet->header->cells.count; i++) {
            (*columns)[i] = field_headed(sheet, kind, i);
        }
    }
    return sheet->memory.failed ? NULL : *columns;
}

static status read_fields(roster *sheet, word unit) {
    const delimited_row *row = sheet->rows.items[unit - 1];
    const input **columns = columns_for(sheet, sheet->recruits.items[unit - 1].kind);
    PASS(allocated(columns));
    for (size_t i = 0; i < row->cells.count; i++) {
        if (*row->cells.items[i].text && i != sheet->name_column && i != sheet->kind_column) {
            const input *what = i < sheet->header->cells.count ? columns[i] : NULL;
            PASS(blame(sheet, read_cell(sheet, what, i, unit), row, row->cells.items[i]));
        }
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
        buffer_format(&chain, "%s under \"%s\"", shown ? ", which is" : "", name_of(sheet, unit));
    } while (unit != first && ++shown < MOST_IN_LOOP_SHOWN);
    const delimited_row *row = sheet->rows.items[first - 1];
    problem_error(sheet->found, delimited_at(row, column_called(sheet->header, "parent")).where,
                  "in row %zu, the parents make a loop: \"%s\" is%s%s", row->number, name_of(sheet, first),
                  buffer_text(&chain), unit == first ? "" : ", and so on");
    problem_advice(sheet->found, "leave the parent of the highest unit blank");
    buffer_free(&chain);
    return STATUS_FAULT;
}

static status read_sheet(roster *sheet, const source_file *file) {
    delimited_rows rows;
    size_t errors = sheet->found->errors;
    sheet->separator = delimited_separator(file);
    PASS(delimited_read(&sheet->memory, file, sheet->separator, sheet->found, &rows));
    PASS(read_header(sheet, file, &rows));
    sheet->columns = arena_array(&sheet->memory, sheet->rules->kinds.count + 1, sizeof *sheet->columns);
    PASS(allocated(sheet->columns));
    for (const delimited_row *row = sheet->header + 1; row < rows.items + rows.count; row++) {
        PASS(repeats_header(sheet, row) ? STATUS_DONE : begin_row(sheet, row));
    }
    for (size_t i = 0; i < sheet->recruits.count; i++) {
        PASS(sheet->recruits.items[i].kind ? read_fields(sheet, (word)i + 1) : STATUS_DONE);
    }
    if (sheet->found->errors > errors) {
        problems_sort(sheet->found);
        return STATUS_FAULT;
    }
    word looped;
    PASS(enlist(sheet->now, sheet->recruits.items, sheet->recruits.count, &looped));
    return looped ? refuse_loop(sheet, looped) : STATUS_DONE;
}

status read_roster(position *now, const char *name, const char *bytes, size_t length, problems *found) {
    roster sheet = {.now = now, .rules = now->book->rules, .found = found};
    source_file *file;
    status result = decode_table(&sheet.memory, name ? name : "roster", bytes, length, found, &file);
    result = result == STATUS_DONE ? read_sheet(&sheet, file) : result;
    result = sheet.memory.failed ? STATUS_NO_MEMORY : result;
    intern_free(&sheet.names);
    arena_free(&sheet.memory);
    return result;
}
