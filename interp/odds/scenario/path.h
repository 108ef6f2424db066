/* A path is a point in the scenario's code, and all that is known there. A place that may be several things holds
 * WORD_UNKNOWN, and belongs to a column of the path's diagram.
 *
 * When a cluster would grow large, cells that nothing has been seen to need are forgotten. If one is then read, that is
 * a hint that such cells matter, and the scenario starts again. A wrong guess costs time, and never changes an answer.
 */
#ifndef MUSTER_ODDS_SCENARIO_PATH_H
#define MUSTER_ODDS_SCENARIO_PATH_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/scenario/diagram.h"

typedef struct {
    plan *map;
    int32_t at; /* One that has made a call waits at the instruction after it. */
    size_t base;
} activation;

typedef struct {
    size_t depth;
    int32_t head;
    word passes;
} open_loop;

/* Where a place's values are. */
typedef struct {
    const place_column *column; /* NULL if it has been forgotten. */
    size_t offset;
} place_home;

typedef LIST(place_home) place_homes;
typedef struct scenario scenario;

typedef struct {
    scenario *run;
    odds_engine *engine;
    LIST(word) stack;
    LIST(activation) calls;
    LIST(open_loop) loops;
    size_t tail_calls;
    LIST(word) cells; /* Its world, while it waits. Otherwise that is the machine's. */
    bool waits, ended;
    place_homes cell_homes, register_homes;
    diagram odds;
} scenario_path;

/* What its paths share. */
struct scenario {
    odds_engine *engine;
    label_store labels;
    LIST(scenario_path *) waiting; /* The one that is furthest behind comes last. */
    LIST(bool) read;               /* By cell, whether it has been read since it was last written. */
    LIST(size_t) meetings;         /* By unit, how often it has been in a rule with another. */
    tally outcomes;
    interner hints;
    bool cautious; /* Starting again has cost much, so it forgets no sort of cell that has ever been read. */
    bool forgets_nothing;
    bool again; /* It has a new hint, and must start again. */
};

static inline activation *top_call(const scenario_path *path) {
    return &path->calls.items[path->calls.count - 1];
}

static inline word register_place(const activation *within, int32_t reg) {
    return ~(word)(within->base + (size_t)reg);
}

word place_holds(const scenario_path *path, word place);
bool place_set(scenario_path *path, word place, word value);
bool place_is_live(const scenario_path *path, word place);
word place_unit(const scenario_path *path, word place); /* 0 for the game's cells, and -1 for registers. */

/* A zeroed home, unless the place is unknown and has not been forgotten. */
place_home place_find(const scenario_path *path, word place);
bool place_set_home(scenario_path *path, word place, place_home home);

/* Whether a place of this column still has its values there, and will be wanted. */
bool column_holds(const scenario_path *path, const place_column *column, size_t offset);
bool column_settle(scenario_path *path, const place_column *column); /* Its places become unknown, with it as home. */
void column_leave(scenario_path *path, const place_column *column);  /* They are forgotten. */
const layer *column_layer(scenario_path *path, const place_column *column);

bool path_weigh(scenario_path *path, weight *chance); /* Sets the chance that the scenario comes this way. */

scenario_path *path_new(scenario *run);
scenario_path *path_copy(const scenario_path *path); /* Of one that waits. */
void path_free(scenario_path *path);                 /* Accepts NULL. */
bool path_suspend(scenario_path *path);
bool path_resume(scenario_path *path);

/* ---- Hints ---- */

typedef enum { HINT_WHOLE_LOOP, HINT_IN_PIECES, HINT_UNREAD_CELL, HINT_READ_CELL, HINT_EVER_READ } hint_kind;

bool hint_for_code(const scenario *run, hint_kind kind, const plan *map, int32_t at);
bool hint_add_for_code(scenario *run, hint_kind kind, const plan *map, int32_t at);

/* Counts some more, and gives how many there are. The game and the registers count as having the most. */
size_t unit_meetings(scenario *run, word unit, size_t more);

void cell_note_read(const scenario_path *path, word place, bool read);
bool place_can_be_forgotten(const scenario_path *path, word place);
bool place_was_needed(scenario_path *path, word place); /* Gives false, as the scenario must now start again. */

#endif
