/* A step's ledger: what the command did, as lines that a report can count without the rules. Each line has a sort; a
 * unit's number, name and side; and up to five texts. Names and values are labels, as they are read.
 *
 *   test      the check, its result          change    a field, from, to
 *   became    the check, its new result      lasting   the same, at the end of a battle
 *   standing  a `shown` field, its value     said      what was said at the end of a battle
 *   dice      the die, how many, their total, and one die's mean and variance in thousandths
 *   left      nothing: the unit has left the game */
#ifndef MUSTER_GAME_LEDGER_H
#define MUSTER_GAME_LEDGER_H

#include "interp/game/game.h"

enum { LEDGER_SORT, LEDGER_UNIT, LEDGER_NAME, LEDGER_SIDE, LEDGER_TEXTS, LEDGER_COLUMNS = LEDGER_TEXTS + 5 };
enum { LEDGER_SCALE = 1000 };

status write_ledger(play *move);   /* Adds to move->ledger, once its changes have been found. */
status write_standing(play *move); /* Adds every unit's `shown` fields. */

/* Reads one battle, or with 0 all of them, into move->story. It counts the command itself, if that changes the game. */
status read_story(play *move, int64_t battle);

#endif
