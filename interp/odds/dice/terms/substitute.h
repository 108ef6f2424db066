/* Partial evaluation: puts numbers in place of some of the counts or totals in a term, and simplifies what is left.
 * With no sixes, "1 if there are sixes, otherwise the fives" becomes "the fives". */
#ifndef MUSTER_ODDS_DICE_TERMS_SUBSTITUTE_H
#define MUSTER_ODDS_DICE_TERMS_SUBSTITUTE_H

#include "interp/odds/dice/terms/term.h"

typedef struct substitution substitution;

typedef bool total_finder(const substitution *change, const term_node *total, word *out); /* False if it stays. */

struct substitution {
    odds_engine *engine;
    uint32_t sources; /* Only counts of these, whose faces lie between these two, can change. */
    word first_face, last_face;
    total_finder *value_of;
    const void *user;
    word version; /* Results are remembered by this, until substitution_forget. */

    interner seen;
    LIST(term) images;
};

static inline substitution substitution_of_all(odds_engine *engine, total_finder *value_of, const void *user) {
    return (substitution){engine, UINT32_MAX, INT64_MIN, INT64_MAX, value_of, .user = user};
}

term substitute(substitution *change, term value);
void substitution_forget(substitution *change);
void substitution_free(substitution *change);

#endif
