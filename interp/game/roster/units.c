/* The units of a roster, and who commands whom. All this comes before any field, because any row may name any other. */
#include "interp/game/roster/roster.h"

#include "interp/game/typed.h"
#include "lang/base/unicode.h"

#include <string.h>

enum { MOST_GUESSES = 10, LONGEST_PATH = 8 };

static roster_unit *unit_at(const roster *sheet, word unit) {
    return &sheet->units.items[unit - 1];
}

static const char *side_text(const roster *sheet, word unit) {
    const delimited_row *row = unit_at(sheet, unit)->side_row;
    return row ? text_at(row, sheet->side_column) : "";
}

/* Numbers a name as it would be typed. Without `add`, one that is new is NOT_INTERNED. */
static status number_name(interner *names, const char *name, size_t length, bool add, int32_t *out) {
    buffer folded = SHORT_BUFFER;
    unicode_fold_typed(&folded, name, length);
    *out = add ? intern(names, buffer_text(&folded), folded.length, NULL)
               : intern_find(names, buffer_text(&folded), folded.length);
    bool failed = folded.failed || (add && *out == NOT_INTERNED);
    buffer_free(&folded);
    return allocated(!failed);
}

static status last_called(roster *sheet, const char *name, size_t length, word *out) {
    int32_t number;
    PASS(number_name(&sheet->own_names, name, length, false, &number));
    *out = number == NOT_INTERNED ? 0 : sheet->last_named.items[number];
    return STATUS_DONE;
}

/* ---- Rows ---- */

static status add_to_army(roster *sheet, roster_unit unit, const model_kind *kind) {
    int32_t number;
    if (sheet->units.count == MOST_UNITS) {
        problem_error(sheet->found, delimited_at(unit.row, unit.column).where,
                      "in row %zu, there are too many units: a game can have %d", unit.row->number, MOST_UNITS);
        return STATUS_FAULT;
    }
    PASS(number_name(&sheet->own_names, unit.own_name, strlen(unit.own_name), true, &number));
    PASS(allocated((size_t)number < sheet->last_named.count || ARENA_PUSH(&sheet->memory, &sheet->last_named, 0)));
    unit.name = unit.own_name;
    unit.namesake = sheet->last_named.items[number];
    PASS(allocated(ARENA_PUSH(&sheet->memory, &sheet->units, unit) &&
                   ARENA_PUSH(&sheet->memory, &sheet->recruits, (recruit){.kind = kind})));
    sheet->last_named.items[number] = (word)sheet->units.count;
    return STATUS_DONE;
}

/* A formation may be named on many rows. Each side may have its own "1st Corps". */
static status find_formation(roster *sheet, const roster_unit *wanted, word *out) {
    const char *side = text_at(wanted->row, sheet->side_column);
    PASS(last_called(sheet, wanted->own_name, strlen(wanted->own_name), out));
    for (; *out; *out = unit_at(sheet, *out)->namesake) {
        const roster_unit *known = unit_at(sheet, *out);
        bool same_side = wanted->parent || !*side || !*side_text(sheet, *out) ||
                         typed_same(side, strlen(side), side_text(sheet, *out));
        if (known->column == wanted->column && known->parent == wanted->parent && same_side &&
            !(known->described && wanted->described)) {
            break;
        }
    }
    return STATUS_DONE;
}

/* Gives the unit that the level's cell names, or 0 if the cell is wrong. */
static status read_level(roster *sheet, const roster_level *level, roster_unit next, word *out) {
    status named = tidy_name(&sheet->memory, text_at(next.row, level->column), NOWHERE, &sheet->cause, &next.own_name);
    *out = 0;
    if (named != STATUS_DONE) {
        return blame_cell(sheet, named, next.row, level->column);
    }
    PASS(sheet->levels.count > 1 ? find_formation(sheet, &next, out) : STATUS_DONE);
    if (!*out) {
        PASS(add_to_army(sheet, next, level->kind));
        *out = (word)sheet->units.count;
    }
    if (next.described) {
        const char *kind = text_at(next.row, sheet->kind_column);
        bool is_lowest = level == &sheet->levels.items[sheet->levels.count - 1];
        unit_at(sheet, *out)->described = true;
        unit_at(sheet, *out)->row = next.row;
        if (*kind || (is_lowest && !level->kind)) {
            status known = find_kind(sheet->rules, kind, &sheet->cause, &sheet->recruits.items[*out - 1].kind);
            PASS(blame_cell(sheet, known, next.row, sheet->kind_column));
        }
    }
    return STATUS_DONE;
}

/* The row is about the lowest unit that it names. A blank cell above that is as in the row before, as when cells have
 * been merged, unless something higher has changed. */
static status read_row(roster *sheet, const delimited_row *row) {
    size_t lowest = sheet->levels.count - 1;
    while (lowest && !*text_at(row, sheet->levels.items[lowest].column)) {
        lowest--;
    }
    word parent = 0;
    bool changed = false;
    for (size_t i = 0; i < sheet->levels.count; i++) {
        roster_level *level = &sheet->levels.items[i];
        word unit = i > lowest || changed || level->repeats ? 0 : level->current;
        if (i == lowest || *text_at(row, level->column)) {
            roster_unit next = {.row = row, .column = level->column, .described = i == lowest, .parent = parent};
            PASS(read_level(sheet, level, next, &unit));
        }
        if (unit && !unit_at(sheet, unit)->side_row && *text_at(row, sheet->side_column)) {
            unit_at(sheet, unit)->side_row = row;
        }
        changed |= unit != level->current;
        level->current = unit;
        parent = unit ? unit : parent;
    }
    return STATUS_DONE;
}

/* ---- Finding a unit that a cell names ---- */

/* Whether the steps of `path` up to `end` are the units above this one: "1st Corps/2nd Division". */
static bool lies_on_path(const roster *sheet, word unit, const char *path, const char *end) {
    for (size_t depth = 0; depth < LONGEST_PATH; depth++) {
        word parent = unit_at(sheet, unit)->parent;
        const char *step = end;
        while (step > path && step[-1] != '/') {
            step--;
        }
        if (!typed_same(step, (size_t)(end - step),
                        parent ? unit_at(sheet, parent)->own_name : side_text(sheet, unit))) {
            return false;
        }
        if (step == path || !parent) {
            return step == path;
        }
        unit = parent;
        end = step - 1;
    }
    return false;
}

static status refuse_link(roster *sheet, const input *link, const char *name, word self) {
    suggestion guess = {.typed = name};
    for (word unit = 1; sheet->found->errors < MOST_GUESSES && unit <= (word)sheet->units.count; unit++) {
        if (unit != self) {
            suggest_offer(&guess, unit_at(sheet, unit)->own_name);
        }
    }
    problem_error(&sheet->cause, NOWHERE, "the %s \"%s\" is not the name of any unit in the roster", link->name, name);
    problem_advice(&sheet->cause, "%s", guess.best ? guess.best : "add a row for it, or leave this cell blank");
    return STATUS_FAULT;
}

/* An order of battle lists each formation and then what is in it, so of several such parents it is the last above. */
static status choose_namesake(roster *sheet, const input *link, const char *name, word self, word *out) {
    const roster_unit *one = unit_at(sheet, *out);
    const delimited_row *row = unit_at(sheet, self)->row;
    while (*out >= self) {
        *out = unit_at(sheet, *out)->namesake;
    }
    if (!*out || link->field->role != FIELD_PARENT) {
        problem_error(&sheet->cause, NOWHERE, "the %s \"%s\" could be the unit in row %zu or in row %zu", link->name,
                      name, unit_at(sheet, one->namesake)->row->number, one->row->number);
        problem_advice(&sheet->cause, "its own parent's name and a slash before it, as in PARENT/%s", name);
        return STATUS_FAULT;
    }
    if (!sheet->has_guessed_parent) {
        sheet->has_guessed_parent = true;
        problem_warning(
            sheet->found, delimited_at(row, sheet->parent_column).where,
            "several units are called \"%s\", so here and below the nearest one above is taken as the parent", name);
    }
    return STATUS_DONE;
}

status find_in_roster(roster *sheet, const input *link, const char *typed, word self, word *out) {
    const char *name;
    PASS(tidy_name(&sheet->memory, typed, NOWHERE, &sheet->cause, &name));
    PASS(last_called(sheet, name, strlen(name), out));
    PASS(*out && unit_at(sheet, *out)->namesake ? choose_namesake(sheet, link, name, self, out) : STATUS_DONE);
    const char *slash = *out ? NULL : strrchr(name, '/');
    PASS(slash ? last_called(sheet, slash + 1, strlen(slash + 1), out) : STATUS_DONE);
    while (slash && *out && !lies_on_path(sheet, *out, name, slash)) {
        *out = unit_at(sheet, *out)->namesake;
    }
    if (!*out) {
        return typed_same(name, strlen(name), "none") ? STATUS_DONE : refuse_link(sheet, link, name, self);
    }
    const model_kind *kind = sheet->recruits.items[*out - 1].kind;
    return kind ? check_kind(name, kind, link->type.kind, &sheet->cause) : STATUS_DONE;
}

/* ---- Parents ---- */

/* A formation that is only named in a column is of whatever kind its units must be under. */
static status link_to_parent(roster *sheet, word unit) {
    roster_unit *own = unit_at(sheet, unit);
    const model_kind *kind = sheet->recruits.items[unit - 1].kind;
    const char *typed = text_at(own->row, sheet->parent_column);
    if (!kind || (!own->parent && !*typed)) {
        return STATUS_DONE;
    }
    if (!kind->parent) {
        problem_error(&sheet->cause, NOWHERE, "a unit of the kind %s has no \"parent\", but was given \"%s\"",
                      kind->name, own->parent ? unit_at(sheet, own->parent)->own_name : typed);
        problem_advice(&sheet->cause, "leave this cell blank");
        return STATUS_FAULT;
    }
    if (!own->parent) {
        return find_in_roster(sheet, &(input){.name = "parent", .type = kind->parent->type, .field = kind->parent},
                              typed, unit, &own->parent);
    }
    const model_kind **above = &sheet->recruits.items[own->parent - 1].kind;
    *above = *above ? *above : kind->parent->type.kind;
    return check_kind(unit_at(sheet, own->parent)->own_name, *above, kind->parent->type.kind, &sheet->cause);
}

/* Levels go from the bottom up, to find kinds. Named parents go from the top down, with paths last. */
static status link_parents(roster *sheet, size_t errors) {
    word count = (word)sheet->units.count;
    for (word i = 0; i < 2 * count; i++) {
        word unit = sheet->levels.count > 1 ? count - i % count : 1 + i % count;
        const roster_unit *own = unit_at(sheet, unit);
        if ((strchr(text_at(own->row, sheet->parent_column), '/') != NULL) == (i >= count)) {
            PASS(blame_cell(sheet, link_to_parent(sheet, unit), own->row,
                            sheet->levels.count > 1 ? own->column : sheet->parent_column));
        }
    }
    for (word unit = 1; unit <= count && sheet->found->errors == errors; unit++) {
        const model_kind **kind = &sheet->recruits.items[unit - 1].kind;
        PASS(*kind ? STATUS_DONE
                   : blame_cell(sheet, find_kind(sheet->rules, "", &sheet->cause, kind), unit_at(sheet, unit)->row,
                                unit_at(sheet, unit)->column));
    }
    return STATUS_DONE;
}

/* ---- Telling namesakes apart ---- */

/* rivals[unit] becomes another unit that has the same name, or 0. The later ones get the first. */
static status find_rivals(roster *sheet, word *rivals) {
    interner names = {0};
    unit_list firsts = {0};
    status result = STATUS_DONE;
    for (word unit = 1; result == STATUS_DONE && unit <= (word)sheet->units.count; unit++) {
        int32_t number;
        result = number_name(&names, unit_at(sheet, unit)->name, strlen(unit_at(sheet, unit)->name), true, &number);
        rivals[unit] = result == STATUS_DONE && (size_t)number < firsts.count ? firsts.items[number] : 0;
        rivals[rivals[unit]] = rivals[unit] ? unit : 0;
        result = result == STATUS_DONE ? allocated(rivals[unit] || LIST_PUSH(&firsts, unit)) : result;
    }
    intern_free(&names);
    LIST_FREE(&firsts);
    return result;
}

/* Puts the next name up before each name that is shared; `reached` is how far up each has got. Once no parent is left
 * to use, it puts the side. */
static bool lengthen_names(roster *sheet, const word *rivals, word *reached, bool by_side) {
    bool any = false;
    for (word unit = 1; unit <= (word)sheet->units.count; unit++) {
        word from = reached[unit] ? reached[unit] : unit;
        word parent = unit_at(sheet, from)->parent;
        const char *above = !rivals[unit] ? ""
                            : by_side     ? side_text(sheet, from)
                            : parent      ? unit_at(sheet, parent)->own_name
                                          : "";
        const char *name = *above ? arena_format(&sheet->memory, "%s/%s", above, unit_at(sheet, unit)->name) : NULL;
        if (name) {
            unit_at(sheet, unit)->name = name;
            reached[unit] = parent ? parent : from;
            any = true;
        }
    }
    return any;
}

static status tell_namesakes_apart(roster *sheet) {
    word *rivals = arena_array(&sheet->memory, sheet->units.count + 1, sizeof *rivals);
    word *reached = arena_array(&sheet->memory, sheet->units.count + 1, sizeof *reached);
    PASS(rivals && reached ? find_rivals(sheet, rivals) : STATUS_NO_MEMORY);
    for (size_t depth = 0; depth < LONGEST_PATH && lengthen_names(sheet, rivals, reached, false); depth++) {
        PASS(find_rivals(sheet, rivals));
    }
    PASS(lengthen_names(sheet, rivals, reached, true) ? find_rivals(sheet, rivals) : STATUS_DONE);
    for (word unit = 1; unit <= (word)sheet->units.count; unit++) {
        const roster_unit *own = unit_at(sheet, unit);
        if (rivals[unit] && rivals[unit] < unit) {
            problem_error(&sheet->cause, NOWHERE,
                          "the name \"%s\" is a duplicate: row %zu already has it, in the same place in the army",
                          own->own_name, unit_at(sheet, rivals[unit])->row->number);
            problem_advice(&sheet->cause, "a different name, or a different parent");
            PASS(blame_cell(sheet, STATUS_FAULT, own->row, own->column));
        }
    }
    return STATUS_DONE;
}

status read_army(roster *sheet) {
    size_t errors = sheet->found->errors;
    for (const delimited_row *row = sheet->header + 1; row < sheet->end; row++) {
        PASS(repeats_header(sheet, row) ? STATUS_DONE : read_row(sheet, row));
    }
    PASS(link_parents(sheet, errors));
    PASS(tell_namesakes_apart(sheet));
    for (size_t i = 0; i < sheet->units.count; i++) {
        const roster_unit *own = &sheet->units.items[i];
        recruit *next = &sheet->recruits.items[i];
        field_value name = {.field = sheet->rules->name_field};
        PASS(allocated(store_keep(&sheet->now->vm->values, own->name, strlen(own->name), &name.value) == VALUE_OK &&
                       ARENA_PUSH(&sheet->memory, &next->given, name)));
        PASS(allocated(!next->kind || !next->kind->parent || !own->parent ||
                       ARENA_PUSH(&sheet->memory, &next->given, (field_value){next->kind->parent, own->parent})));
    }
    return STATUS_DONE;
}
