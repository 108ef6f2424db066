/* What a player is told after a command. */
#ifndef MUSTER_REPORT_GAME_PLAY_H
#define MUSTER_REPORT_GAME_PLAY_H

#include "interp/game/army.h"
#include "interp/game/game.h"
#include "interp/report/json.h"
#include "interp/report/roll/prompt.h"

unsigned play_forms(const play *move);                                    /* FORM_BITs */
void report_play(const play *move, const explanation *told, report *out); /* `told` explains its trace. */

/* What a command did, without what is now due. The journal keeps this. */
void report_action(const play *move, const explanation *told, report *out);

/* ---- What the parts share ---- */

void report_status(const play *move, report *out); /* Text, JSON */
void report_broken(const text_list *broken, report *out);
void report_story(const play *move, report *out); /* Text, JSON, Markdown, HTML */
void report_summary_of_battle(const battle_story *battle, report *out);
void json_battles(const campaign *story, report *out);
void report_event_odds(const play *move, report *out); /* Text, JSON */
void report_roster(const position *now, report *out);
void report_log(const play *move, report *out);
void report_play_help(const play *move, report *out);
void report_due(const position *now, const due_list *due, size_t most, report *out); /* Text */

/* ---- controls.c ---- */

void json_controls(const play *move, report *out);

/* The event or check of this family that all the command's units have; or its kind, or the game. NULL if none. */
const model_rule *rule_for_all(const play *move, size_t family, bool event);

/* What the rules would say if the event were reported now, and they refused it whatever its inputs. Or NULL. */
const char *usual_refusal(arena *memory, position *now, word unit, const model_rule *event);

/* ---- play.c ---- */

const char *shown_name(const position *now, word unit); /* "The game" for unit 0. */

void json_due(position *now, const char *key, bool in_full, report *out); /* In full, each has its checklist. */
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

#endif
