/* A roster, while it is being read: columns.c reads its header, units.c its units, command.c who commands whom, and
 * roster.c their fields. Every mistake names its row, and with any mistake nothing is imported. */
#ifndef MUSTER_GAME_ROSTER_H
#define MUSTER_GAME_ROSTER_H

#include "interp/game/roster/recruit.h"
#include "lang/base/delimited.h"

#define NO_SUCH_COLUMN SIZE_MAX
enum { LONGEST_PATH = 8 };

/* A column of names. In "Corps, Division, Brigade" each is a level of command, and otherwise there is just one. */
typedef struct {
    size_t column;
    const model_kind *kind; /* The one that its heading names, or NULL. */
    bool repeats;           /* It names a formation on each of its rows, so a blank cell is not "as above". */
    word current;           /* The unit that it last named. */
} roster_level;

typedef struct {
    const delimited_row *row;
    size_t column;  /* Of its name. */
    bool described; /* The row's other cells are about it. Otherwise it is only named there, above another. */
    const delimited_row *side_row; /* The row that gives its side, or NULL. */
    const char *own_name, *name;   /* The second tells it from any namesake: "A Company/1 Platoon". */
    word parent;
    word namesake;    /* The previous unit with the same own name. */
    bool commands;    /* A column of levels puts some unit under it. */
    bool is_left_out; /* It is a formation for which the rules have no place. It still tells namesakes apart. */
} roster_unit;

typedef struct {
    position *now;
    const model *rules;
    problems *found;
    problems cause; /* Why a cell is wrong, before it is given its row. */
    arena memory;
    char separator;

    const delimited_row *header, *end; /* The rows of units lie between them. */
    size_t kind_column, parent_column, side_column;
    LIST(roster_level) levels; /* The highest first. */
    bool side_runs_on;         /* A blank side is "as above". */
    bool *holds_field;         /* By column. */

    LIST(roster_unit) units;
    LIST(recruit) recruits; /* One for each. */
    interner own_names;     /* Folded. */
    unit_list last_named;   /* For each of them, the latest unit that has it. */
    bool has_guessed_parent, has_dropped_parent;
} roster;

static inline roster_unit *unit_at(const roster *sheet, word unit) {
    return &sheet->units.items[unit - 1];
}

/* Reports the cause, if there is one, at a cell. Reading goes on, so that one run shows every mistake. */
status blame_cell(roster *sheet, status result, const delimited_row *row, size_t column);
const char *text_at(const delimited_row *row, size_t column);
const char *filled_at(const delimited_row *row, size_t column); /* The same, but a dash alone is a blank. */

status read_header(roster *sheet, const source_file *file, const delimited_rows *rows);
const input *field_headed(roster *sheet, const model_kind *kind, size_t column);
bool is_about_a_unit(const roster *sheet, const delimited_row *row); /* It is not the header again, nor a total. */

status read_army(roster *sheet); /* Gives each recruit its kind, name and parent. */
status last_called(roster *sheet, const char *name, size_t length, word *out); /* By its own name; or 0. */
const char *side_text(const roster *sheet, word unit);

status link_parents(roster *sheet,
                    bool is_sound); /* If it is sound so far, every unit then has a kind, or is left out. */
status find_in_roster(roster *sheet, const input *link, const char *typed, word self,
                      word *out); /* And checks its kind. */

#endif
