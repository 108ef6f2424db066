/* A ruleset in a rulebook's words, as parts that any form of page can lay out. */
#ifndef MUSTER_DESIGN_SHEET_H
#define MUSTER_DESIGN_SHEET_H

#include "interp/game/position.h"

/* These bytes enclose the name of something that the rules define. No other control character is in a sheet's text. */
#define TERM_OPEN "\001"
#define TERM_CLOSE "\002"

typedef enum {
    SHEET_CHAPTER,
    SHEET_HEADING,
    SHEET_CAPTION,
    SHEET_STEP, /* Sentences. Steps that are deeper belong to the step before them. */
    SHEET_BULLET,
    SHEET_COLUMNS, /* The heading of the rows that follow. */
    SHEET_ROW,
    SHEET_CARD /* The name of a unit, whose record is the rows that follow. Cards come after all else. */
} sheet_part_tag;

typedef enum {
    CELL_TEXT,
    CELL_KEY,
    CELL_CHANCE,
    CELL_TRACK, /* Values to cross off, of which the present one is enclosed like a term. */
    CELL_BLANK  /* The present value, with room to write later ones. */
} cell_role;

typedef struct {
    const char *text;
    cell_role role;
} sheet_cell;

typedef struct {
    sheet_part_tag tag;
    const char *lead; /* In bold, before the text; or NULL. */
    const char *text, *ref;
    LIST(sheet_cell) cells;
    int depth;
    bool house_rule;
} sheet_part;

typedef struct {
    arena memory;
    const char *title, *credit;
    LIST(sheet_part) parts;
    bool has_house_rules;
} rules_sheet;

/* It adds rules to the model, which must not have been compiled. `game` may be NULL. If not, it has the same
 * rules, and gives the options and a card for each unit. The caller frees `out->memory` however it ends. */
status sheet_make(model *rules, position *game, problems *found, rules_sheet *out);

#endif
