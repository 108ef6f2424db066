/* What the parts that write a sheet share. */
#ifndef MUSTER_DESIGN_SHEET_WRITER_H
#define MUSTER_DESIGN_SHEET_WRITER_H

#include "interp/design/sheet/sheet.h"
#include "lang/base/intern.h"

typedef struct {
    word value; /* An outcome; or of a chart, the number of a row, with natural rows after the others. */
    double chance;
} sheet_chance;

typedef struct {
    bool speaks;          /* It says something, itself or through an event that it raises. */
    bool called, in_play; /* By another rule; and not only by scenarios. */
    bool unused;          /* Play never reaches it with the options as they are, or only through what is struck. */
    bool struck;          /* A "Leave off" line names it, or its kind of unit. */
    bool mentioned, written;
    bool quoted;      /* A note has shown its value. */
    const char *note; /* Within its file's text, or NULL. */
    bool left_off;    /* It has no note, in a file that has some. With a label, it is shown where it is named. */
    bool labelled;    /* Its label is not just its name. */
    const model_rule *change;   /* A house rule that alters its steps from within, or NULL. */
    LIST(sheet_chance) chances; /* With every input at its default. Empty if they could not be had. */
    const char *assumed;        /* Those of the defaults that a reader would not take for granted. */
} sheet_facts;

typedef struct {
    model *rules;
    position *game;      /* Or NULL. */
    const word *options; /* The game's, in step with `game_fields`. */
    problems *found;
    rules_sheet *out;
    size_t rule_count;
    sheet_facts *facts; /* By rule index. */
    bool *dice_named;   /* By die index. */
    rule_list mentioned;
    bool builds_on_others; /* What its own file declares is a house rule. */
    bool leaves_out_options;
    interner struck_names;

    /* The rule that is being put into words. */
    const model_rule *rule;
    const model_expr **held; /* By local: what it stands for, if analysis made it and nobody named it. */
    const model_local *die;  /* The name that the latest loop over a roll gives each die. */
    bool die_is_card;
    const model_expr *unspoken; /* The subject of a clause that begins with "that". */
    buffer text;
} sheet_writer;

/* ---- words.c ---- */

void sheet_put(sheet_writer *w, const char *own_words);
void sheet_put_text(sheet_writer *w, const char *users_text);
void sheet_put_lowered(sheet_writer *w, const char *label); /* As it reads within a sentence. */
void sheet_put_term(sheet_writer *w, const char *label);
void sheet_put_flag(sheet_writer *w, const char *label, bool truth, bool after_subject);
void sheet_put_value(sheet_writer *w, model_type type, word value);
void sheet_put_title(sheet_writer *w, const char *label, const model_kind *owner, bool of_several);
void sheet_put_chance(sheet_writer *w, double chance);
void sheet_capitalise(sheet_writer *w, size_t from);
const char *sheet_take_text(sheet_writer *w);
void sheet_add(sheet_writer *w, sheet_part part); /* With the text so far. */
void sheet_end_cell(sheet_writer *w, sheet_part *row, cell_role role);
bool sheet_is_one_column(const model_rule *rule);                                   /* Of a table with named answers. */
const model_rule *sheet_whole_table(const sheet_writer *w, const model_rule *rule); /* Of one column; else itself. */
void sheet_mention(sheet_writer *w, const model_rule *rule);
bool sheet_is_house_rule(const sheet_writer *w, bool amended, span where);
bool sheet_same_place(span a, span b);
bool sheet_throws(const model_expr *expr);

/* ---- prose.c ---- */

/* How tightly a phrase holds together. One that is looser than its place needs gets brackets. */
typedef enum { BINDS_PHRASE, BINDS_OR, BINDS_AND, BINDS_TEST, BINDS_SUM, BINDS_PRODUCT, BINDS_NAME } binding;

void sheet_enter(sheet_writer *w, const model_rule *rule); /* Before any of its expressions is written. */
const model_expr *prose_plain(const sheet_writer *w, const model_expr *expr); /* Less what analysis put in. */
binding prose_binding(const model_expr *expr);
void prose_within(sheet_writer *w, const model_expr *expr, binding needed);
const char *prose_label(sheet_writer *w, const model_expr *expr);
const model_expr *prose_owner_of(const model_expr *named); /* NULL for the unit's own, or the game's. */
void prose_decision(sheet_writer *w, const model_expr *call);
void prose_arguments(sheet_writer *w, const model_expr *call);
void prose_conditional(sheet_writer *w, const model_expr *expr);
void prose_value(sheet_writer *w, const model_expr *expr);
void prose_text(sheet_writer *w, const model_expr *text);
void prose_loop(sheet_writer *w, const model_loop *loop);

static inline bool prose_is_named(const model_expr *expr) {
    return expr->tag == EXPR_LOCAL || expr->tag == EXPR_FIELD || expr->tag == EXPR_PICK || expr->tag == EXPR_CALL ||
           expr->tag == EXPR_PART;
}

/* ---- conditions.c ---- */

void prose_condition(sheet_writer *w, const model_expr *expr, bool truth);
void prose_values(sheet_writer *w, model_type type, word first, word last); /* "A, B or C", running either way */

/* ---- facts.c ---- */

void sheet_find_facts(sheet_writer *w);
bool sheet_option_value(const sheet_writer *w, const model_field *field, word *out); /* False if it is not known. */

/* ---- notes.c ---- */

void sheet_find_notes(sheet_writer *w);
bool sheet_is_struck_field(const sheet_writer *w, const model_field *field);
const char *note_above(span thing, bool must_lead_line); /* NULL if there is none. */
void sheet_write_note(sheet_writer *w, const char *wording, const model_kind *owner, sheet_part first);

/* ---- steps.c ---- */

bool sheet_block_speaks(const sheet_writer *w, const model_block *block);
void sheet_write_steps(sheet_writer *w, const model_rule *rule, const char *lead); /* `lead` may be NULL. */

/* ---- triggers.c, tables.c, lists.c, cards.c, chances.c ---- */

bool sheet_is_never_rolled(const model_trigger *trigger);
void sheet_write_triggers(sheet_writer *w);
void sheet_write_table(sheet_writer *w, const model_rule *rule);
void sheet_write_modifiers(sheet_writer *w, const model_rule *rule);
void sheet_write_assumed(sheet_writer *w, const model_rule *rule);
void sheet_write_choices(sheet_writer *w);
void sheet_write_dice(sheet_writer *w);
void sheet_write_requirements(sheet_writer *w);
void sheet_write_house_rules(sheet_writer *w);
void sheet_write_options(sheet_writer *w);
void sheet_write_cards(sheet_writer *w);
status sheet_find_chances(sheet_writer *w);

#endif
