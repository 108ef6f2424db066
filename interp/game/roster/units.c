/* The units of a roster, and their names. All this comes before any field, because any row may name any other. */
#include "interp/game/roster/roster.h"

#include "interp/game/typed.h"
#include "lang/base/unicode.h"

#include <string.h>

const char *side_text(const roster *sheet, word unit) {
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

status last_called(roster *sheet, const char *name, size_t length, word *out) {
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
    unit.name = unit.name ? unit.name : unit.own_name;
    unit.namesake = sheet->last_named.items[number];
    PASS(allocated(ARENA_PUSH(&sheet->memory, &sheet->units, unit) &&
                   ARENA_PUSH(&sheet->memory, &sheet->recruits, (recruit){.kind = kind})));
    sheet->last_named.items[number] = (word)sheet->units.count;
    return STATUS_DONE;
}

/* A formation may be named on many rows. Each side may have its own "1st Corps". */
static status find_formation(roster *sheet, const roster_unit *wanted, word *out) {
    const char *side = wanted->side_row ? text_at(wanted->side_row, sheet->side_column) : "";
    PASS(last_called(sheet, wanted->own_name, strlen(wanted->own_name), out));
    for (; *out; *out = unit_at(sheet, *out)->namesake) {
        const roster_unit *known = unit_at(sheet, *out);
        bool same_side =
            wanted->parent || !*side || !*side_text(sheet, *out) || same_name(side, side_text(sheet, *out));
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
    if (next.parent) {
        unit_at(sheet, next.parent)->commands = true;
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
static status read_row(roster *sheet, const delimited_row *row, const delimited_row *side_row) {
    size_t lowest = sheet->levels.count - 1;
    while (lowest && !*filled_at(row, sheet->levels.items[lowest].column)) {
        lowest--;
    }
    word parent = 0;
    bool changed = false;
    for (size_t i = 0; i < sheet->levels.count; i++) {
        roster_level *level = &sheet->levels.items[i];
        bool runs_on = i < lowest && !changed && !level->repeats && !*text_at(row, level->column);
        word unit = runs_on ? level->current : 0;
        if (i == lowest || *filled_at(row, level->column)) {
            roster_unit next = {
                .row = row, .column = level->column, .described = i == lowest, .side_row = side_row, .parent = parent};
            PASS(read_level(sheet, level, next, &unit));
        }
        if (unit && !unit_at(sheet, unit)->side_row) {
            unit_at(sheet, unit)->side_row = side_row || !parent ? side_row : unit_at(sheet, parent)->side_row;
        }
        changed |= unit != level->current;
        level->current = unit;
        parent = unit ? unit : parent;
    }
    return STATUS_DONE;
}

/* ---- Telling namesakes apart ---- */

/* rivals[unit] becomes another unit that has the same name, or 0. The later ones get the first. */
static status find_rivals(roster *sheet, word *rivals) {
    interner names = {0};
    word *firsts = calloc(sheet->units.count + 1, sizeof *firsts); /* By name. */
    status result = allocated(firsts);
    for (word unit = 1; result == STATUS_DONE && unit <= (word)sheet->units.count; unit++) {
        const roster_unit *own = unit_at(sheet, unit);
        int32_t number;
        rivals[unit] = 0;
        if (own->is_left_out ||
            (result = number_name(&names, own->name, strlen(own->name), true, &number)) != STATUS_DONE) {
            continue;
        }
        if (firsts[number]) {
            rivals[unit] = firsts[number];
            rivals[firsts[number]] = unit;
        } else {
            firsts[number] = unit;
        }
    }
    intern_free(&names);
    free(firsts);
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
    if (intern_count(&sheet->own_names) == sheet->units.count) {
        return STATUS_DONE;
    }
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

/* ---- The whole ---- */

static word parent_in_game(roster *sheet, const roster_unit *own, const model_kind *kind, word parent) {
    if (parent && kind && !kind->parent && !sheet->has_dropped_parent) {
        sheet->has_dropped_parent = true;
        problem_warning(sheet->found, delimited_at(own->row, own->column).where,
                        "a unit of the kind %s has no parent, so %s is not put under %s", kind->name, own->own_name,
                        unit_at(sheet, parent)->own_name);
    }
    return kind && kind->parent ? parent : 0;
}

/* Lists the army again, without the formations that are left out. Their units pass to the next one up. */
static status close_ranks(roster *sheet) {
    roster before = *sheet;
    word *renumbered = arena_array(&sheet->memory, before.units.count + 1, sizeof *renumbered);
    PASS(allocated(renumbered));
    sheet->units.count = sheet->recruits.count = sheet->last_named.count = 0;
    intern_free(&sheet->own_names);
    for (size_t i = 0; i < before.units.count; i++) {
        roster_unit own = before.units.items[i];
        const model_kind *kind = before.recruits.items[i].kind;
        renumbered[i + 1] = own.is_left_out ? renumbered[own.parent] : (word)sheet->units.count + 1;
        own.parent = parent_in_game(sheet, &own, kind, renumbered[own.parent]);
        PASS(own.is_left_out ? STATUS_DONE : add_to_army(sheet, own, kind));
    }
    return STATUS_DONE;
}

status read_army(roster *sheet) {
    size_t errors = sheet->found->errors;
    const delimited_row *side_row = NULL;
    for (const delimited_row *row = sheet->header + 1; row < sheet->end; row++) {
        if (is_about_a_unit(sheet, row)) {
            side_row = *filled_at(row, sheet->side_column) ? row : sheet->side_runs_on ? side_row : NULL;
            PASS(read_row(sheet, row, side_row));
        }
    }
    PASS(link_parents(sheet, sheet->found->errors == errors));
    PASS(tell_namesakes_apart(sheet));
    PASS(sheet->levels.count > 1 ? close_ranks(sheet) : STATUS_DONE);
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
