/* A place is a cell, or the complement of a register on the spine's stack. One that holds WORD_UNKNOWN is a column of
 * a cluster, and clusters are independent of one another.
 *
 * When a cluster would grow large, cells that nobody has been seen to need are forgotten. If one is then read, the
 * spine learns that cells like it matter, and starts again. So a wrong guess costs time, and never changes an answer.
 */
#ifndef MUSTER_ODDS_CLUSTER_H
#define MUSTER_ODDS_CLUSTER_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/tally.h"

typedef struct {
    word value;
    size_t row;
} ranked_row;

typedef struct {
    tally rows; /* Their weights add up to 1. */
    size_t width, position;
    word *places;

    /* While a step involves it: the rows that agree with what is being assumed, and where its columns are joined. */
    ranked_row *order;
    size_t low, high, offset;
} cluster;

typedef struct {
    cluster *owner; /* NULL if it has been forgotten. */
    size_t column;
    bool read;       /* Since it was last written. */
    word lesson;     /* What to learn if it is read after it was forgotten. */
    uint64_t needed; /* The latest step that read it. */
} place_note;

typedef LIST(place_note) place_notes;

typedef struct {
    plan *map;
    int32_t at;
    size_t base;
} frame;

typedef struct {
    odds_engine *engine;
    LIST(word) stack;
    LIST(frame) frames;
    place_notes cell_notes, register_notes;
    LIST(cluster *) clusters;
    uint64_t steps;
    weight alive; /* The chance of having come this far. */
    tally outcomes;
    interner lessons;
    bool again; /* It has learnt something, and must start again. */
} spine;

static inline frame *top_frame(const spine *path) {
    return &path->frames.items[path->frames.count - 1];
}

static inline word register_place(const frame *within, int32_t reg) {
    return ~(word)(within->base + (size_t)reg);
}

word place_holds(const spine *path, word place);
bool place_set(spine *path, word place, word value);
place_note *place_note_of(spine *path, word place); /* It moves when another is first asked for. */
bool place_is_live(const spine *path, word place);

bool cluster_owns(const spine *path, const cluster *joint, size_t column); /* False once it has been overwritten. */
cluster *cluster_new(spine *path, size_t width);
void cluster_free(spine *path, cluster *joint);

/* Makes the places unknown, or known where a column has one value. It frees a cluster that then holds nothing. */
bool cluster_adopt(spine *path, cluster *joint);

bool place_can_be_forgotten(spine *path, word place);
void place_forget(spine *path, word place);

bool spine_has_learnt(const spine *path, word lesson);
bool spine_learn(spine *path, word lesson); /* Gives false, as it must now start again. */

/* A lesson about cells is odd, and this is even: that a loop is to be solved as a whole. */
static inline word loop_lesson(const plan *map, int32_t head) {
    return ((word)map->index << 32 | head) * 2;
}

#endif
