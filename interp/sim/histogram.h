/* How often each outcome has come up on one thread: a histogram. */
#ifndef MUSTER_SIM_HISTOGRAM_H
#define MUSTER_SIM_HISTOGRAM_H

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
} histogram;

bool histogram_add_by_key(histogram *counted, const value_store *values, word outcome);

/* False when memory runs out. */
static inline bool histogram_add(histogram *counted, const value_store *values, word outcome) {
    type_tag type = counted->type.tag;
    if ((uint64_t)outcome < SMALL_OUTCOMES && type != TYPE_TEXT && type != TYPE_FRACTION && type != TYPE_PARTS &&
        type != TYPE_PILE) {
        counted->small[outcome]++;
        return true;
    }
    return histogram_add_by_key(counted, values, outcome);
}

static inline bool histogram_is_full(const histogram *counted) {
    return counted->counts.count > MOST_SIMULATED_OUTCOMES ||
           counted->keys.words.count * sizeof(word) > MOST_VALUE_BYTES / 2;
}

bool histogram_merge(histogram *into, const histogram *from);
bool histogram_give(const histogram *counted, value_store *values, sim_counts *out);
void histogram_free(histogram *counted);

#endif
