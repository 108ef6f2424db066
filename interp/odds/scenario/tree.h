/* A stretch of a path's code, solved as a decision tree. It is run until it reads an unknown place, and then again for
 * each value that the place can hold, so it is never solved twice for worlds that it cannot tell apart. For
 * `if d6 > armour { dead = yes }` the root reads `armour`, and each leaf has up to two endings, one of which writes. */
#ifndef MUSTER_ODDS_SCENARIO_TREE_H
#define MUSTER_ODDS_SCENARIO_TREE_H

#include "interp/odds/scenario/path.h"

typedef struct {
    word value; /* Of its parent's place. */
    bool is_leaf;
    size_t source, offset; /* The place that it reads. */
    size_t first, count;   /* Its children, in rising order; or its endings. */
} tree_node;

typedef struct {
    size_t target;
    word value;
} tree_write;

typedef enum { ENDING_GOES_ON, ENDING_FINISHES, ENDING_NEVER } ending_kind;

typedef struct {
    weight chance; /* Frozen. */
    ending_kind kind;
    word outcome; /* What the scenario returns, if it finishes. */
    size_t first_write, write_count;
} tree_ending;

typedef struct {
    word place;
    size_t writers; /* Endings that write it. */
} tree_target;

/* A column that the tree reads or rewrites. */
typedef struct {
    const place_column *column;
    vector_list vectors;
    size_t low, high; /* The vectors that agree with what is being assumed. */
} tree_source;

/* Start from zero, with `path`; and for tree_explore, with the next three. */
typedef struct {
    scenario_path *path;
    int32_t to;
    bool may_give_up; /* It can be done in pieces instead, if it is too large. */
    bool one_leaf;    /* It is of no use with more, and stops with `forks` set. */

    LIST(tree_node) nodes;
    LIST(tree_ending) endings;
    LIST(tree_write) writes;
    LIST(tree_target) targets;
    interner target_places, units;
    LIST(tree_source) sources;
    LIST(word) assumed; /* Registers. */
    arena memory;
    size_t leaves, bytes;
    size_t continuing; /* Endings that go on. */
    word where;        /* Where those are. */
    bool scattered;    /* They are not all there, and `to` has been moved on. */
    bool too_large, forks;
    bool does_something;
} decision_tree;

/* False on failure, or with a new hint, or with `scattered`, `too_large` or `forks`. */
bool tree_explore(decision_tree *tree);

/* A tree that does nothing. If `place` is not NULL, it lets through only the worlds in which that holds `value`. */
bool tree_of_nothing(decision_tree *tree, const word *place, word value);

/* Each gives a position in its list, and adds to the list if need be. It means nothing after a failure. */
size_t tree_source_at(decision_tree *tree, const place_column *column);
size_t tree_target_at(decision_tree *tree, word place);

void tree_free(decision_tree *tree);

#endif
