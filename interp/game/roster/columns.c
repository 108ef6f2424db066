/* Finds a roster's header, and what each of its columns is. */
#include "interp/game/roster/roster.h"

#include "interp/game/typed.h"
#include "interp/question/cases.h"

#include <ctype.h>
#include <string.h>

enum { MOST_TITLE_ROWS = 50, MOST_MISTAKES = 10, PLAIN_HEADING = 1000 };

static const char *const NAME_HEADINGS[] = {"unit", "units", "unit name", "name of unit", NULL};
static const char *const PARENT_HEADINGS[] = {"parent unit", "parent formation", "parent name", NULL};
static const char *const TOTALS[] = {"total", "totals", "total:", "subtotal", "sub-total", "grand total", NULL};
/* The first are in order of size. The others mean different things in different armies. */
#define RANKED_LEVELS "army", "corps", "division", "brigade", "regiment", "battalion", "company", "platoon", "squad"
static const char *const RANKED_HEADINGS[] = {RANKED_LEVELS, NULL};
static const char *const LEVEL_HEADINGS[] = {RANKED_LEVELS, "fleet",   "wing",    "squadron",  "flotilla", "troop",
                                             "battery",     "section", "command", "formation", "group",    NULL};

static size_t column_called(const delimited_row *row, const char *name) {
    for (size_t i = 0; i < row->cells.count; i++) {
        if (same_name(row->cells.items[i].text, name)) {
            return i;
        }
    }
    return NO_SUCH_COLUMN;
}

static const model_kind *kind_called(const roster *sheet, const char *text) {
    const model_kind *kind = NULL;
    problems unheard = {0};
    if (*text) {
        find_kind(sheet->rules, text, &unheard, &kind);
    }
    problems_free(&unheard);
    return kind;
}

static const input *field_called(roster *sheet, const model_kind *kind, const char *heading) {
    const saved_form *form = rulebook_form(sheet->now->book, kind);
    sheet->memory.failed |= !form;
    return form && *heading ? input_find(&form->inputs, heading, strlen(heading), "", NULL) : NULL;
}

const input *field_headed(roster *sheet, const model_kind *kind, size_t column) {
    return field_called(sheet, kind, delimited_at(sheet->header, column).text);
}

/* A stored one, if any kind has such. */
static const input *any_field_called(roster *sheet, const char *heading) {
    const input *known = NULL;
    for (size_t i = 0; i < sheet->rules->kinds.count && !(known && field_is_stored(known->field)); i++) {
        const input *field = field_called(sheet, sheet->rules->kinds.items[i], heading);
        known = field ? field : known;
    }
    return known;
}

static bool commands(const model_kind *upper, const model_kind *lower) {
    return lower->parent && kind_takes_on(upper, lower->parent->type.kind);
}

/* Whether the first heading is known to be a higher level than the second, wherever their columns are. */
static bool outranks(const roster *sheet, const char *first, const char *second) {
    const model_kind *upper = kind_called(sheet, first);
    const model_kind *lower = kind_called(sheet, second);
    if (upper && lower && commands(upper, lower) != commands(lower, upper)) {
        return commands(upper, lower);
    }
    const char *const *rank = RANKED_HEADINGS;
    while (*rank && !same_name(first, *rank)) {
        rank++;
    }
    return *rank && name_is_among(second, rank + 1);
}

/* ---- Which row is the header ---- */

/* "Name"; or "Unit"; or the lowest that is headed by a kind, or by a word such as "Brigade". A kind with another
 * beneath it is no heading: it is in a column of kinds. */
static size_t name_column_of(roster *sheet, const delimited_row *row) {
    size_t best = column_called(row, "name");
    bool is_plain = best != NO_SUCH_COLUMN;
    for (size_t i = 0; !is_plain && row + 1 < sheet->end && i < row->cells.count; i++) {
        const char *heading = row->cells.items[i].text;
        bool is_level =
            (kind_called(sheet, heading) || (row->cells.count > 1 && name_is_among(heading, LEVEL_HEADINGS))) &&
            !kind_called(sheet, delimited_at(row + 1, i).text);
        is_level &= best == NO_SUCH_COLUMN || !outranks(sheet, heading, row->cells.items[best].text);
        if ((is_level || name_is_among(heading, NAME_HEADINGS)) && !any_field_called(sheet, heading)) {
            best = i;
            is_plain = name_is_among(heading, NAME_HEADINGS);
        }
    }
    return best;
}

/* The first of the rows that has a column of names, and the most headings that mean something. */
static const delimited_row *find_header(roster *sheet, const delimited_rows *rows) {
    const delimited_row *header = NULL;
    size_t best = 0;
    for (size_t i = 0; i < rows->count && i < MOST_TITLE_ROWS && best < (size_t)2 * PLAIN_HEADING; i++) {
        const delimited_row *row = &rows->items[i];
        bool has_name = column_called(row, "name") != NO_SUCH_COLUMN;
        size_t score = has_name ? (size_t)PLAIN_HEADING * (1 + (column_called(row, "kind") != NO_SUCH_COLUMN)) : 0;
        for (size_t c = 0; !has_name && best < PLAIN_HEADING && c < row->cells.count && c < MOST_TITLE_ROWS; c++) {
            const char *heading = row->cells.items[c].text;
            score += name_is_among(heading, NAME_HEADINGS) || name_is_among(heading, LEVEL_HEADINGS) ||
                     kind_called(sheet, heading) || any_field_called(sheet, heading) || c == column_called(row, "kind");
        }
        if (score > best && name_column_of(sheet, row) != NO_SUCH_COLUMN) {
            header = row;
            best = score;
        }
    }
    return header;
}

static bool repeats_header(const roster *sheet, const delimited_row *row) {
    bool same = row->cells.count == sheet->header->cells.count;
    for (size_t i = 0; same && i < row->cells.count; i++) {
        const char *text = row->cells.items[i].text;
        same = same_name(text, sheet->header->cells.items[i].text);
    }
    return same;
}

bool is_about_a_unit(const roster *sheet, const delimited_row *row) {
    size_t column = 0;
    while (column + 1 < row->cells.count && !*text_at(row, column)) {
        column++;
    }
    for (size_t i = 0; i < sheet->levels.count; i++) {
        column = *text_at(row, sheet->levels.items[i].column) ? sheet->levels.items[i].column : column;
    }
    if (name_is_among(text_at(row, column), TOTALS) && !kind_called(sheet, text_at(row, sheet->kind_column))) {
        problem_warning(sheet->found, delimited_at(row, column).where,
                        "row %zu is left out, because it is a total and not a unit", row->number);
        return false;
    }
    return !repeats_header(sheet, row);
}

/* ---- What each column is ---- */

static bool can_command(const roster *sheet, const model_kind *kind) {
    for (size_t i = 0; i < sheet->rules->kinds.count; i++) {
        const model_field *link = sheet->rules->kinds.items[i]->parent;
        if (link && (!kind || kind_takes_on(kind, link->type.kind))) {
            return true;
        }
    }
    return false;
}

static bool is_level(roster *sheet, size_t column) {
    const char *heading = sheet->header->cells.items[column].text;
    const model_kind *kind = kind_called(sheet, heading);
    return sheet->parent_column == NO_SUCH_COLUMN && !any_field_called(sheet, heading) &&
           (kind ? can_command(sheet, kind) : name_is_among(heading, LEVEL_HEADINGS));
}

static bool repeats_itself(const roster *sheet, size_t column) {
    for (const delimited_row *row = sheet->header + 2; row < sheet->end; row++) {
        if (*filled_at(row, column) && !strcmp(text_at(row, column), text_at(row - 1, column))) {
            return true;
        }
    }
    return false;
}

static status add_level(roster *sheet, size_t column, bool is_lowest) {
    roster_level level = {.column = column,
                          .kind = kind_called(sheet, sheet->header->cells.items[column].text),
                          .repeats = repeats_itself(sheet, column)};
    PASS(allocated(ARENA_PUSH(&sheet->memory, &sheet->levels, level)));
    roster_level *place = &sheet->levels.items[sheet->levels.count - 1];
    for (; !is_lowest && place > sheet->levels.items &&
           outranks(sheet, text_at(sheet->header, column), text_at(sheet->header, place[-1].column));
         place--) {
        *place = place[-1];
    }
    *place = level;
    return STATUS_DONE;
}

/* "Size" is not a misspelling of `side` if it is full of numbers, nor "Mien" for `men` if it has none. */
static bool could_hold(const roster *sheet, size_t column, const model_field *field) {
    type_tag tag = field->type.tag;
    bool any = false;
    for (const delimited_row *row = sheet->header + 1; row < sheet->end; row++) {
        const char *text = filled_at(row, column);
        bool is_number = isdigit((unsigned char)text[strspn(text, "+-.")]);
        if (*text && (tag_is_numeric(tag) ? is_number : tag != TYPE_SCALE || text[strspn(text, "0123456789,. ")])) {
            return true;
        }
        any |= *text != '\0';
    }
    return !any;
}

/* A field that has a column of its own is not what another column was meant for. */
static bool could_be_for(const roster *sheet, size_t column, const model_field *field) {
    return field->owner && field_is_stored(field) && column_called(sheet->header, field->name) == NO_SUCH_COLUMN &&
           column_called(sheet->header, field->label) == NO_SUCH_COLUMN && could_hold(sheet, column, field);
}

static bool has_word(const char *name, const char *wanted) {
    for (size_t length; *name; name += length + (name[length] != 0)) {
        length = strcspn(name, "_");
        if (typed_same(name, length, wanted)) {
            return true;
        }
    }
    return false;
}

/* "Morale" may be short for morale_value. NULL unless just one field fits. */
static const char *short_for(const roster *sheet, size_t column) {
    const model_field *found = NULL;
    for (size_t i = 0; i < sheet->rules->fields.count; i++) {
        const model_field *field = sheet->rules->fields.items[i];
        if (has_word(field->name, text_at(sheet->header, column)) && could_be_for(sheet, column, field)) {
            if (found && found->first != field->first) {
                return NULL;
            }
            found = field;
        }
    }
    return found ? found->name : NULL;
}

static const char *meant_by(roster *sheet, size_t column) {
    const char *heading = sheet->header->cells.items[column].text;
    suggestion guess = {.typed = heading};
    if (sheet->kind_column == NO_SUCH_COLUMN && sheet->rules->kinds.count > 1) {
        suggest_offer(&guess, "kind");
    }
    for (size_t i = 0; i < sheet->rules->fields.count; i++) {
        const model_field *field = sheet->rules->fields.items[i];
        if (could_be_for(sheet, column, field)) {
            suggest_offer(&guess, field->name);
            suggest_offer(&guess, field->label);
        }
    }
    return guess.best && guess.distance <= (strlen(heading) + 1) / 3 ? guess.best : NULL;
}

static status leave_out(roster *sheet, size_t column) {
    delimited_cell cell = sheet->header->cells.items[column];
    const input *games = field_headed(sheet, NULL, column);
    const char *meant = meant_by(sheet, column);
    if (!games && !meant) {
        problem_warning(sheet->found, cell.where,
                        "the column \"%s\" is left out, because these rules have no such field", cell.text);
        if ((meant = short_for(sheet, column))) {
            problem_advice(sheet->found, "head it %s, if that is what it holds", meant);
        }
        return STATUS_DONE;
    }
    problem_error(&sheet->cause, NOWHERE, "the column \"%s\" is not a field of any unit", cell.text);
    if (games) {
        problem_advice(&sheet->cause, "it belongs to the whole game, so give it as: muster new GAME RULES %s=VALUE",
                       games->name);
    } else {
        problem_detail(&sheet->cause, "If it is not a slip, give it quite another heading, and it will be left out.");
        problem_advice(&sheet->cause, "%s", meant);
    }
    return STATUS_FAULT;
}

static status check_column(roster *sheet, size_t column) {
    const input *known = any_field_called(sheet, sheet->header->cells.items[column].text);
    if (!known) {
        return leave_out(sheet, column);
    }
    sheet->holds_field[column] = true;
    PASS(check_settable(known->field, &sheet->cause));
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

static size_t find_kind_column(roster *sheet) {
    size_t kind = column_called(sheet->header, "kind");
    size_t type = column_called(sheet->header, "type");
    bool has_kinds = false;
    for (const delimited_row *row = sheet->header + 1;
         kind == NO_SUCH_COLUMN && type != NO_SUCH_COLUMN && !has_kinds && row < sheet->end; row++) {
        has_kinds = kind_called(sheet, text_at(row, type));
    }
    return has_kinds && sheet->rules->kinds.count > 1 && !any_field_called(sheet, "type") ? type : kind;
}

static size_t find_parent_column(roster *sheet) {
    size_t column = column_called(sheet->header, "parent");
    for (const char *const *heading = PARENT_HEADINGS; column == NO_SUCH_COLUMN && *heading; heading++) {
        column = any_field_called(sheet, *heading) ? column : column_called(sheet->header, *heading);
    }
    return column;
}

/* The only kind that can have a parent and cannot be one, or NULL. */
static const model_kind *lowest_kind(const roster *sheet) {
    const model_kind *found = NULL;
    for (size_t i = 0; i < sheet->rules->kinds.count; i++) {
        const model_kind *kind = sheet->rules->kinds.items[i];
        if (kind->parent && !can_command(sheet, kind) && kind_is_fielded(sheet->rules, kind)) {
            if (found) {
                return NULL;
            }
            found = kind;
        }
    }
    return found;
}

/* In "Division, Brigade, Unit", nothing says what the units are, but they are at the foot of the army. */
static void infer_lowest_kind(roster *sheet) {
    roster_level *lowest = &sheet->levels.items[sheet->levels.count - 1];
    if (sheet->kind_column == NO_SUCH_COLUMN && sheet->rules->kinds.count > 1 && sheet->levels.count > 1 &&
        !lowest->kind && (lowest->kind = lowest_kind(sheet))) {
        delimited_cell cell = sheet->header->cells.items[lowest->column];
        problem_warning(sheet->found, cell.where,
                        "no column is headed \"kind\", so each name in the column \"%s\" is taken to be of the kind %s",
                        cell.text, lowest->kind->name);
    }
}

/* Under rules that have no parents, their column is like a level for which there is no place. */
static status add_lowest_levels(roster *sheet, size_t name_column) {
    if (sheet->parent_column != NO_SUCH_COLUMN && !can_command(sheet, NULL)) {
        roster_level level = {.column = sheet->parent_column, .repeats = true};
        PASS(allocated(ARENA_PUSH(&sheet->memory, &sheet->levels, level)));
        sheet->parent_column = NO_SUCH_COLUMN;
    }
    PASS(add_level(sheet, name_column, true));
    sheet->side_runs_on = sheet->levels.count > 1 && sheet->side_column < sheet->levels.items[0].column &&
                          !repeats_itself(sheet, sheet->side_column);
    return STATUS_DONE;
}

status read_header(roster *sheet, const source_file *file, const delimited_rows *rows) {
    sheet->end = rows->count ? rows->items + rows->count : NULL;
    sheet->header = find_header(sheet, rows);
    if (!sheet->header) {
        problem_error(sheet->found, (span){file, 0, 0}, "the roster has no column headed \"name\"");
        problem_advice(sheet->found, "a first row of: name,kind,parent and then any fields");
        return STATUS_FAULT;
    }
    size_t errors = sheet->found->errors;
    size_t name_column = name_column_of(sheet, sheet->header);
    sheet->kind_column = find_kind_column(sheet);
    sheet->parent_column = find_parent_column(sheet);
    sheet->side_column = column_called(sheet->header, "side");
    PASS(allocated((sheet->holds_field = arena_array(&sheet->memory, sheet->header->cells.count, sizeof(bool)))));
    for (size_t i = 0; i < sheet->header->cells.count && sheet->found->errors < errors + MOST_MISTAKES; i++) {
        if (*sheet->header->cells.items[i].text && i != name_column && i != sheet->kind_column &&
            i != sheet->parent_column) {
            PASS(is_level(sheet, i) ? add_level(sheet, i, false)
                                    : blame_cell(sheet, check_column(sheet, i), sheet->header, i));
        }
    }
    PASS(add_lowest_levels(sheet, name_column));
    infer_lowest_kind(sheet);
    if (sheet->kind_column == NO_SUCH_COLUMN && sheet->rules->kinds.count != 1 &&
        !sheet->levels.items[sheet->levels.count - 1].kind) {
        problem_error(sheet->found, sheet->header->cells.items[0].where,
                      "in row %zu, there is no column headed \"kind\", to say what each unit is",
                      sheet->header->number);
    }
    return sheet->found->errors > errors ? STATUS_FAULT : STATUS_DONE;
}
