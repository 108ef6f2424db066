/* A game: its position, its journal, and the player's commands. It lives in memory, and opens no file. */
#ifndef MUSTER_GAME_GAME_H
#define MUSTER_GAME_GAME_H

#include "interp/game/commands/command_line.h"
#include "interp/game/conversation/interview.h"
#include "interp/game/ledger/story.h"
#include "interp/game/position.h"
#include "interp/game/saved/journal.h"
#include "interp/question/cases.h"

typedef struct {
    position *now;
    uint64_t done; /* The steps of the journal that are in force. */
    journal steps; /* Unless the host keeps them. */
    muster_host host;
    const bundled_file *bundled;
    bool script_throws;   /* "dice ask", when no player is there. */
    size_t settled_bytes; /* What the machine's values took when the position was made. */
    buffer name;
} game;

/* These take a game that is zeroed, or for game_restore one that is open. Clear it however they end.
 * A new game takes the units of the roster, or those of `saved` as they stand if that is not NULL. */
status game_start(game *played, const program *code, const muster_setup *setup, const position *saved, problems *found);
status game_restore(game *played, record_store *records, uint64_t done, const char *name,
                    problems *found); /* Takes them. */
void game_clear(game *played);

/* ---- One command ---- */

typedef enum {
    SHOW_NOTHING,
    SHOW_REMARK,
    SHOW_ACTION,
    SHOW_DUE,
    SHOW_STATUS,
    SHOW_ODDS,
    SHOW_EVENT_ODDS,
    SHOW_REPORT,
    SHOW_LOG,
    SHOW_ROSTER,
    SHOW_HELP
} showing;

typedef struct {
    word unit;
    const model_field *field;
    word before, after;
} field_change;

/* What an event might make of one field. */
typedef struct {
    word unit;
    const model_field *field; /* NULL for whether the unit is still in the game. */
    const char *name, *label;
    named_value now;
    case_table *odds;
} field_odds;

typedef struct play play;

typedef struct {
    const char *name;
    const char *usage, *about;
    const char *follows; /* For completion, a letter for each word: Kind, Name, Unit, Check, Event, Input; or a list. */
    status (*run)(play *move);
} game_command;

extern const game_command game_commands[]; /* Ends with a NULL name. */

struct play {
    game *played;
    position *now;
    problems *found;
    arena memory;
    command_line line;
    interview asking;
    unit_list units; /* That it names. */
    bool is_all;
    bool running;     /* The inputs for move->unit have been read, and the rules have begun. */
    bool game_is_set; /* Its fields have been, from the inputs. */

    /* What there is to report. */
    showing shows;
    word unit;
    const model_rule *rule;
    const model_kind *kind;
    const game_command *topic;
    trace record;
    buffer remark; /* Whole lines. */
    const char *remark_text;
    LIST(field_change) changes;
    LIST(muster_step) steps;
    case_table *odds;            /* Of a check. */
    LIST(field_odds) event_odds; /* Of an event. */
    const char *dice;            /* That were thrown. */
    const char *answers;         /* As in a step. */
    campaign story;
    bool called_for_check, can_redo;

    /* What there is to save. */
    bool changes_game, journalled, kept, host_failed;
    position *next; /* It replaces the game's, if it is not NULL. */
    uint64_t done;
    unit_list touched;       /* Whose records may have changed. */
    const char **orders;     /* By unit, NULL where they stand; or NULL. */
    const char **last_sides; /* By unit, for those that it has removed; or NULL. */
    buffer ledger;
    size_t said_in_battle; /* Of `end battle`: how many things were said before the fighting was over. */
    field_reset resets;    /* What goes back to its default is not news. */
    word battle, turn, units_before;
    uint64_t generator;
    bool was_under_way;
};

/* Carries out a command, which has no lasting effect until it is kept. Whatever these give, end with play_finish.
 * `talk` is NULL if there is nobody to ask. */
status carry_out_line(play *move, game *played, const char *typed, dialogue *talk, problems *found);
status play_keep(play *move, const char *said);
void play_finish(play *move);

typedef void word_offer(void *user, const char *word);
void complete_command(const game *played, const char *before, word_offer *offer, void *user);

#endif
