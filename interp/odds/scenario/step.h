/* A stretch of the spine's function, solved as a decision tree. It is run until it reads an unknown place, and then
 * again for each value that the place can hold, so it is never solved twice for worlds that it cannot tell apart. */
#ifndef MUSTER_ODDS_STEP_H
#define MUSTER_ODDS_STEP_H

#include "interp/odds/scenario/cluster.h"

typedef struct {
    word value; /* Of its parent's place. */
    bool is_leaf;
    word place;
    size_t first, count; /* Its children, in rising order; or its endings. */
} step_node;

typedef struct {
    size_t target;
    word value;
} step_write;

typedef struct {
    weight chance; /* Frozen. */
    bool finishes; /* The scenario returns `outcome`. */
    bool endless;  /* Or it never ends. */
    word outcome;
    size_t first_write, write_count;
} step_ending;

typedef struct {
    word place;
    size_t writers; /* Endings that write it. */
    size_t column;  /* Where it is in what the step makes. */
} step_target;

/* Start from zero, with the first three. */
typedef struct {
    spine *path;
    int32_t to;
    size_t most_leaves; /* Or 0 for any number. */

    LIST(step_node) nodes;
    LIST(step_ending) endings;
    LIST(step_write) writes;
    LIST(step_target) targets;
    interner target_places;
    LIST(cluster *) involved;
    LIST(word) assumed; /* Registers. */
    arena memory;
    size_t leaves, bytes;
    size_t continuing; /* Endings that do not finish. */
    word where;        /* Where those are. */
    bool scattered;    /* They are not all there, and `to` has been moved on. */
    bool too_many;
} step;

/* False on failure, or if the spine has learnt something, or with `scattered` or `too_many`. */
bool step_explore(step *move);

bool step_involve(step *move, cluster *joint);

/* Joins the step to its clusters. The spine has already moved to where the step ends. */
bool step_join(step *move);
void step_free(step *move);

#endif
