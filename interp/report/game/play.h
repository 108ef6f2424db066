/* What a player is told after a command. */
#ifndef MUSTER_REPORT_GAME_PLAY_H
#define MUSTER_REPORT_GAME_PLAY_H

#include "interp/game/army.h"
#include "interp/game/game.h"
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
void report_due(const position *now, const due_list *due, size_t most, report *out); /* Text, or a JSON array. */

void put_value_json(const position *now, model_type type, word value, buffer *out);
void put_unit_json(const position *now, word unit, buffer *out); /* Its name, or null. */

/* ---- play_lines.c ---- */

typedef struct {
    size_t indent, column; /* Where each later line starts, and how far this one has got. */
    bool any;              /* It has an item. */
    buffer item;
} flow;

void flow_item(flow *line, text_style style, report *out); /* Writes the item, and empties it. */
void flow_end(flow *line, report *out);
void flow_words(const char *text, size_t indent, size_t column, report *out); /* A whole flow, of words. */

#endif
