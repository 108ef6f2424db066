/* How often each outcome has come up on one thread: a histogram. */
#ifndef MUSTER_SIM_TALLY_H
#define MUSTER_SIM_TALLY_H

#include "interp/sim/sim.h"

enum { SMALL_OUTCOMES = 1024 };

/* Start from zero, with `type`. A word that stands for something in a store will not last, so each outcome but the
 * small numbers is counted by a key that spells it out. */
typedef struct {
    model_type type;
    uint64_t small[SMALL_OUTCOMES];
    interner keys;
    LIST(uint64_t) counts;
    buffer key;
} outcome_tally;

bool outcome_tally_add_rare(outcome_tally *tally, const value_store *values, word outcome);

/* False when memory runs out. */
static inline bool outcome_tally_add(outcome_tally *tally, const value_store *values, word outcome) {
    type_tag type = tally->type.tag;
    if ((uint64_t)outcome < SMALL_OUTCOMES && type != TYPE_TEXT && type != TYPE_FRACTION && type != TYPE_PARTS &&
        type != TYPE_PILE) {
        tally->small[outcome]++;
        return true;
    }
    return outcome_tally_add_rare(tally, values, outcome);
}

static inline bool outcome_tally_is_full(const outcome_tally *tally) {
    return tally->counts.count > MOST_SIMULATED_OUTCOMES ||
           tally->keys.words.count * sizeof(word) > MOST_VALUE_BYTES / 2;
}

bool outcome_tally_merge(outcome_tally *into, const outcome_tally *from);
bool outcome_tally_give(const outcome_tally *tally, value_store *values, sim_counts *out);
void outcome_tally_free(outcome_tally *tally);

#endif
