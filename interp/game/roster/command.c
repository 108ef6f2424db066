/* Who commands whom in a roster, by its columns of levels or by the names in its cells. */
#include "interp/game/roster/roster.h"

#include "interp/game/typed.h"

#include <string.h>

enum { MOST_GUESSES = 10 };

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
        return same_name(name, "none") ? STATUS_DONE : refuse_link(sheet, link, name, self);
    }
    const model_kind *kind = sheet->recruits.items[*out - 1].kind;
    return kind ? check_kind(name, kind, link->type.kind, &sheet->cause) : STATUS_DONE;
}

/* ---- Parents ---- */

static const model_kind **kind_at(const roster *sheet, word unit) {
    return &sheet->recruits.items[unit - 1].kind;
}

static status link_to_named(roster *sheet, word unit, const char *typed) {
    const model_kind *kind = *kind_at(sheet, unit);
    if (!kind->parent) {
        problem_error(&sheet->cause, NOWHERE, "a unit of the kind %s has no \"parent\", but was given \"%s\"",
                      kind->name, typed);
        problem_advice(&sheet->cause, "leave this cell blank");
        return STATUS_FAULT;
    }
    return find_in_roster(sheet, &(input){.name = "parent", .type = kind->parent->type, .field = kind->parent}, typed,
                          unit, &unit_at(sheet, unit)->parent);
}

/* A formation that is only named in a column is of whatever kind its units must be under. If that kind can be under
 * nothing itself, and a formation further up is known to be of it, those between get no kind. */
static status link_to_level(roster *sheet, word unit) {
    const model_field *link = (*kind_at(sheet, unit))->parent;
    word parent = unit_at(sheet, unit)->parent;
    word known = parent;
    while (known && !*kind_at(sheet, known)) {
        known = unit_at(sheet, known)->parent;
    }
    if (!link) {
        return STATUS_DONE;
    }
    parent = known && !link->type.kind->parent ? known : parent;
    const model_kind **above = kind_at(sheet, parent);
    *above = *above ? *above : link->type.kind;
    return check_kind(unit_at(sheet, parent)->own_name, *above, link->type.kind, &sheet->cause);
}

/* What no unit has given a kind is left out if it commands any, and otherwise must be of the rules' only kind. */
static status settle_kind(roster *sheet, word unit) {
    roster_unit *own = unit_at(sheet, unit);
    own->is_left_out = !*kind_at(sheet, unit) && own->commands;
    return *kind_at(sheet, unit) || own->commands ? STATUS_DONE
                                                  : find_kind(sheet->rules, "", &sheet->cause, kind_at(sheet, unit));
}

static void warn_of_level(const roster *sheet, const roster_level *level) {
    bool is_kept = false;
    bool is_left_out = false;
    for (size_t i = 0; i < sheet->units.count; i++) {
        const roster_unit *own = &sheet->units.items[i];
        is_kept |= own->column == level->column && !own->is_left_out;
        is_left_out |= own->column == level->column && own->is_left_out;
    }
    delimited_cell cell = sheet->header->cells.items[level->column];
    if (is_left_out) {
        problem_warning(sheet->found, cell.where,
                        "the formations in the column \"%s\" are left out, because these rules have no place for them",
                        cell.text);
    } else if (is_kept && !level->kind) {
        problem_warning(sheet->found, cell.where,
                        "the column \"%s\" is read as a level of command, so each name in it becomes a unit",
                        cell.text);
    }
}

/* Levels go from the bottom up, to find kinds. */
static status link_levels(roster *sheet, bool is_sound) {
    for (word unit = (word)sheet->units.count; unit; unit--) {
        const roster_unit *own = unit_at(sheet, unit);
        PASS(is_sound ? blame_cell(sheet, settle_kind(sheet, unit), own->row, own->column) : STATUS_DONE);
        PASS(own->parent && *kind_at(sheet, unit) ? blame_cell(sheet, link_to_level(sheet, unit), own->row, own->column)
                                                  : STATUS_DONE);
    }
    for (size_t i = 0; is_sound && i + 1 < sheet->levels.count; i++) {
        warn_of_level(sheet, &sheet->levels.items[i]);
    }
    return STATUS_DONE;
}

/* Named parents go from the top down, with paths last. */
status link_parents(roster *sheet, bool is_sound) {
    PASS(link_levels(sheet, is_sound));
    word count = (word)sheet->units.count;
    for (word i = 0; i < 2 * count; i++) {
        word unit = 1 + i % count;
        const delimited_row *row = unit_at(sheet, unit)->row;
        const char *typed = filled_at(row, sheet->parent_column);
        if (*typed && *kind_at(sheet, unit) && (strchr(typed, '/') != NULL) == (i >= count)) {
            PASS(blame_cell(sheet, link_to_named(sheet, unit, typed), row, sheet->parent_column));
        }
    }
    return STATUS_DONE;
}
