/* Writes random rulesets. Each has a rule called `question`, which takes nothing and gives a whole number. */
#ifndef MUSTER_TESTS_INVENT_H
#define MUSTER_TESTS_INVENT_H

#include "lang/base/buffer.h"

#include <stdint.h>

void invent_checks(uint64_t seed, buffer *out); /* Dice, rolls, tables, loops and calls. */
void invent_pools(uint64_t seed, buffer *out);  /* Rolls that are read in several ways, parts, piles and choices. */
void invent_cards(uint64_t seed, buffer *out);  /* Cards dealt one at a time, and hands that are drawn again. */
void invent_battle(uint64_t seed, buffer *out); /* An army, with events, triggers and results. */
void invent_fight(uint64_t seed, buffer *out);  /* A loop in which two sides wear each other down. */
void invent_army(uint64_t seed, buffer *out);   /* Several units that share the weather, an alarm or a general. */

#endif
