/* What a player could know at each position where one choice is put: a column for each variable and field,
 * and for each kind of card in a pile. */
#ifndef MUSTER_ODDS_DECISION_STRATEGY_FEATURES_H
#define MUSTER_ODDS_DECISION_STRATEGY_FEATURES_H

#include "interp/odds/decision/position.h"

#define ABSENT WORD_UNKNOWN /* A variable's value where there is no such variable. */

/* In rising order of how much a reader would like to see it. */
typedef enum { RANK_HIDDEN, RANK_PLACE, RANK_WORKING, RANK_VARIABLE, RANK_FIELD, RANK_PARAMETER } feature_rank;

typedef struct {
    const char *name;
    feature_rank rank;
    model_type type;
    const function *place_in; /* If not NULL, its values are instructions of this, which are shown as lines. */
    word first;               /* Its value in the first case. */
    word *values;             /* By case; or NULL if they are all the same. */
} feature;

/* A case is one position. */
typedef struct {
    LIST(int32_t) nodes;
    LIST(feature) features;
} case_list;

/* Finds the nodes' features, which are in the process's arena. */
bool find_features(position_cursor *here, case_list *cases);

/* After the search has run out of budget: a sentence about the number that varies most, or NULL. */
const char *describe_widest(position_cursor *here);

/* As it is typed. A unit's name is the one that it has in the position in hand. */
const char *feature_text(position_cursor *here, const feature *about, word value);

#endif
