/* A roll as a term is a count for each face, so all that rules do to rolls is arithmetic on counts: `together` adds
 * them, `those` keeps some, and `best` takes from each what the faces above have left room for. No dice is 0. */
#ifndef MUSTER_ODDS_DICE_TERMS_ROLLS_H
#define MUSTER_ODDS_DICE_TERMS_ROLLS_H

#include "interp/odds/dice/terms/term.h"

/* Faults that are no error. */
enum {
    MISDEAL = -1,    /* A hand has a size that the earlier cards did not ask for. Such a deal has no weight. */
    TAILS_MEET = -2, /* Dice that have no last face may be in either order, however far they are followed. */
};

/* Hidden dice that terms count. */
typedef struct {
    word pool;   /* Or 0, for a hand from a pile that earlier sources have taken cards from: */
    term pile;   /* that pile, as a roll, */
    word cards;  /* its size, */
    word size;   /* and the hand's; */
    bool up_to;  /* or the most that it can be, if the earlier cards decide. Each size is then dealt: see MISDEAL. */
    term counts; /* All its dice, before any `keep`. */
    term roll;
} source;

typedef struct {
    odds_engine *engine;
    bool upwards;          /* Faces are dealt lowest first. */
    bool as_read;          /* Or rather, in the order in which the rule reads them. */
    uint64_t work_allowed; /* If not 0, dealing gives up after this much work. */
    bool nested; /* Some pool has dice of several sizes, which become alike only if the high faces go first. */
    size_t count;
    source items[MOST_SOURCES];
    term fault; /* What has been added since the caller last cleared it: see TERM_FAULT. */
} source_list;

/* These are false if there are too many sources or faces, or it is not a roll that terms can hold. */
bool source_of_pool(source_list *sources, word roll); /* It has no `counts`. */
bool source_of_pile(source_list *sources, term pile, term size);
bool roll_as_term(source_list *sources, term value, term *out);

term term_roll(odds_engine *engine, word face, term count, term rest);
term term_ranked(odds_engine *engine, term roll, term place); /* Anything, if it has no such die. */

static inline term roll_count(term roll) {
    return roll.node->operands[0];
}

static inline term roll_rest(term roll) {
    return roll.node->operands[1];
}

term roll_total(odds_engine *engine, term roll, bool of_faces); /* Otherwise its size. */
term roll_within(odds_engine *engine, term part, term whole);   /* Gives `part`, known to be no larger. */
term roll_sorted(source_list *sources, term roll, term place, bool from_top);
term roll_keep(source_list *sources, term roll, term keep, bool highest);
term roll_doubles(source_list *sources, term roll);
term roll_together(source_list *sources, term a, term b);
term roll_without(source_list *sources, term a, term b);
term roll_if_zero(source_list *sources, term test, term then, term otherwise);

term first_fault(odds_engine *engine, term earlier, term later);

#endif
