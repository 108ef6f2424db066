/* The story of each battle, added up from the ledgers in the journal. It lies in its command's memory. */
#ifndef MUSTER_GAME_STORY_H
#define MUSTER_GAME_STORY_H

#include "lang/base/value.h"

typedef struct {
    const char *label;
    const char *from, *to; /* A field as it stands has no `from`. */
} story_field;

typedef LIST(story_field) story_fields;

typedef struct {
    int64_t turn;
    const char *check, *result;
} story_test;

typedef struct {
    word unit; /* 0 is the game itself. */
    const char *name, *side;
    story_fields standing; /* Its `shown` fields when the fighting ended, or now. */
    story_fields changes;  /* From first to last, in the fighting. */
    story_fields lasting;  /* What the battle's end changed: honours, promotions, replacements. */
    LIST(story_test) tests;
    bool left;
} unit_story;

/* All of one side's throws of one die. */
typedef struct {
    const char *side, *die;
    double count, total, expected, variance;
} side_luck;

typedef struct {
    int64_t number, turns;
    bool over;
    size_t unrecorded;      /* Commands that have no ledger. */
    LIST(unit_story) units; /* Side by side, in roster order. */
    LIST(side_luck) luck;
    LIST(const char *) said; /* At its end. */
} battle_story;

typedef LIST(battle_story) campaign;

#endif
