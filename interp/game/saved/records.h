/* The keys of a record that are not a field's or a trigger's. Each has a space, which no field's name can. */
#ifndef MUSTER_GAME_RECORDS_H
#define MUSTER_GAME_RECORDS_H

#define UNIT_COUNT_KEY "unit count\t"
#define DICE_KEY "dice state\t"
#define UNDER_WAY_KEY "under way\t"
#define KIND_KEY "unit kind\t"
#define ORDERS_KEY "latest orders\t" /* The battle, the turn and the words. Only the record holds them. */
#define REMOVED_RECORD "was removed\tyes\n"

#endif
