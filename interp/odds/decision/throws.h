/* Dice, for best play. The odds engine solves each throw, together with all that reads its dice before anyone next
 * chooses, so `count(d in 30d6 where d > 4)` is one node with 31 edges. Dice that outlast that are revealed in full. */
#ifndef MUSTER_ODDS_DECISION_THROWS_H
#define MUSTER_ODDS_DECISION_THROWS_H

#include "interp/odds/decision/position.h"

/* Tables are remembered by all that they depend on. Start from zero. */
typedef struct {
    interner keys; /* A key's number is its table's. */
    LIST(word) key;
} throw_memo;

/* A chance node's table when nothing is thrown, and it has one edge. */
enum { NO_THROW };

bool throws_begin(process *game, throw_memo *known);
void throws_end(throw_memo *known);

int32_t throw_at(position_cursor *here,
                 throw_memo *known); /* The table for the instruction in hand; or NO_THROW on failure. */

/* Goes on from that instruction, as if the dice fell in this way. True if its function has returned *value. */
bool throw_falls(position_cursor *here, const throw_table *table, size_t way, word *value);

#endif
