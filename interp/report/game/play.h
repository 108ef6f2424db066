/* What a player is told after a command. */
#ifndef MUSTER_REPORT_GAME_PLAY_H
#define MUSTER_REPORT_GAME_PLAY_H

#include "interp/game/army.h"
#include "interp/game/game.h"
#include "interp/report/json.h"
#include "interp/report/roll/explanation.h"

unsigned play_forms(const play *move);                                    /* FORM_BITs */
void report_play(const play *move, const explanation *told, report *out); /* `told` explains its trace. */

/* What a command did, without what is now due. The journal keeps this. */
void report_action(const play *move, const explanation *told, report *out);

/* ---- What the parts share ---- */

void report_status(position *now, word unit, report *out); /* Of one unit, or with 0 of all. Text, JSON. */
void report_roster(const position *now, report *out);
void report_log(const play *move, report *out);
void report_play_help(const play *move, report *out);
void report_due(const position *now, const due_list *due, size_t most, report *out); /* Text */

void json_value(report *out, const char *key, const position *now, model_type type, word value);
void json_unit(report *out, const char *key, const position *now, word unit); /* Its name, or null. */

/* ---- wrapping.c ---- */

typedef struct {
    size_t indent, column; /* Where each later line starts, and how far this one has got. */
    bool any;              /* It has an item. */
    buffer item;
} wrapped_line;

void wrap_item(wrapped_line *line, text_style style, report *out); /* Writes the item, and empties it. */
void wrap_end(wrapped_line *line, report *out);
void wrap_words(const char *text, size_t indent, size_t column, report *out); /* A whole line, of words. */

#endif
