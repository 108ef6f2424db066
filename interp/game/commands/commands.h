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
status adopt_rules(play *move);                           /* adopt.c */
status choose_dice(play *move);                           /* whose_dice.c */
status work_out_check(play *move, const word *arguments); /* odds.c */
status work_out_event(play *move, const word *arguments); /* event_odds.c */
status show_report(play *move);                           /* ledger/story.c */

void begin_change(play *move); /* The command is one that the journal lists. */
status set_given(play *move, word unit, const given_input *given, size_t count, bool *any);

/* odds.c. NULL without memory. `engine` is as for cases_add_exact. */
case_table *table_of_odds(play *move, const char *name, word unit, const char *label, model_type type,
                          odds_engine *engine, const odds_answer *answer);

status cancel_check(position *now, word unit, const model_rule *check, bool *was_due);
status let_triggers_look(play *move);                                                 /* After fields have been set. */
status recall_step(play *move, uint64_t number, bool with_changes, muster_step *out); /* history.c */
uint64_t unknown_steps(const game *played); /* Those up to this cannot be recalled: the game was opened without them. */

/* ---- changes.c, no_effect.c: after a command has run ---- */

void sort_units(unit_list *units); /* And drops repeats. */
status welcome_newcomers(play *move);
status find_changes(play *move);
status find_orders(play *move);
status list_dice(play *move);
void explain_no_effect(play *move); /* Of an event. */

/* ---- whose_dice.c ---- */

#define SETTINGS_RECORD "settings"

bool player_throws(const game *played);
status attach_player(play *move,
                     dialogue *talk); /* Gives the machine the command's dice and choices, and a way to ask. */
void explain_wrong_dice(play *move);  /* Adds to the problem, if a command failed on the dice that it ended with. */

/* ---- selection.c ---- */

typedef status unit_action(play *move); /* Reads the rest of the line, and acts for move->unit. */

status read_units(play *move); /* Into move->units. The first is move->unit too. */

/* With no units it acts once, for the game. `all` is those to which it `applies`, which may be NULL. */
status for_each_unit(play *move, unit_action *act, bool (*applies)(play *move));

bool names_unit(play *move); /* Whether the next word is the whole of a unit's name. */
bool names_all(play *move);
bool means_something(const model *rules, const char *typed); /* It is a rule or a field. */
status read_name(play *move, const char *first_word, bool quoted, bool in_list, word *out);
status split_at_comma(play *move, const char *name_so_far); /* Makes `Iowa,Ohio` three words, unless it is a name. */

/* ---- reading.c: the other parts of a command ---- */

typedef LIST(given_input) given_list;

/* What a unit of `kind`, or the game with NULL, has of that name: an event, or else a check. NULL if none. */
const model_rule *rule_called(const model *rules, const model_kind *kind, const char *name, bool event);
status read_rule(play *move, word unit, bool event, const model_rule **out);

/* `[UNITS] [CHECK]`: the units, and then for each whether it has that check, and which it is. */
status read_takers(play *move);
bool has_check(play *move);
status read_check(play *move);

/* The rest of the line: the parameters of `rule`, which may be NULL, and the fields of `kind` and of the game. */
status read_inputs(play *move, const model_rule *rule, const model_kind *kind, given_list *out);

status expect_end(play *move);
status refuse_usage(play *move, const char *what_is_missing);

/* ---- adjust.c ---- */

char adjustment_in(const char *typed); /* '+' for `hits+=1`, '-', or 0. */
size_t name_length(const char *typed); /* Of the name in any input. */
status read_adjustment(play *move, const input_list *offered, const char *typed, const char *whose, given_input *out);

/* `hits=+1` and `hits=-1` may have been meant as adjustments. `read` is how reading it ended. */
void explain_signed_value(play *move, const char *typed, const input *what, status read);

#endif
