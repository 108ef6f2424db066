/* The player's commands, and what they share. To add one, write it and list it in commands.c. */
#ifndef MUSTER_GAME_COMMANDS_H
#define MUSTER_GAME_COMMANDS_H

#include "interp/game/game.h"

status run_command(play *move); /* The one that its line names. */
const game_command *find_command(const command_word *typed);

status add_unit(play *move); /* edits.c */
status set_fields(play *move);
status drop_check(play *move);
status remove_unit(play *move);
status raise_event(play *move); /* checks.c */
status take_check(play *move);
status show_odds(play *move);
status resolve_checks(play *move);
status end_period(play *move);
status undo_steps(play *move); /* history.c */
status redo_steps(play *move);
status show_log(play *move);
status adopt_rules(play *move); /* adopt.c */
status choose_dice(play *move); /* asking.c */

void begin_change(play *move); /* The command is one that the journal lists. */
status set_given(play *move, word unit, const given_input *given, size_t count); /* And lets triggers see it. */

/* ---- asking.c ---- */

#define SETTINGS_RECORD "settings"

status attach_player(play *move);    /* Gives the machine the command's dice, and a way to ask. */
void explain_wrong_dice(play *move); /* Adds to the problem, if a command failed on the dice that it ended with. */
status note_answered(play *move, word unit, const model_field *field, bool *is_new);

/* ---- reading.c: the parts of a command ---- */

typedef LIST(given_input) given_list;

status read_unit(play *move, word *out);
bool names_unit(play *move); /* Whether the next word is the whole of a unit's name. */

/* What a unit of `kind`, or the game with NULL, has of that name: an event, or else a check. NULL if none. */
const model_rule *rule_called(const model *rules, const model_kind *kind, const char *name, bool event);
status read_rule(play *move, word unit, bool event, const model_rule **out);
status read_check(play *move, word *unit, const model_rule **check); /* [UNIT] CHECK */

/* The rest of the line: the parameters of `rule`, which may be NULL, and the fields of `kind` and of the game. */
status read_inputs(play *move, const model_rule *rule, const model_kind *kind, given_list *out);

status expect_end(play *move);
status refuse_usage(play *move, const char *what_is_missing);

#endif
