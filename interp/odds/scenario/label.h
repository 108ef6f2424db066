/* A label names a weighted set of vectors: the ways that a few places, all of one unit, may be. Its weights are whole
 * numbers with no common factor, so "1 lost or 2, at odds of 2 to 1" has one label however it came about. */
#ifndef MUSTER_ODDS_SCENARIO_LABEL_H
#define MUSTER_ODDS_SCENARIO_LABEL_H

#include "interp/odds/weights/tally.h"

typedef struct {
    word value; /* Room to sort by one of its places. */
    word vector;
    mpz_srcptr weight; /* NULL where only the vector is of interest. */
} label_entry;

typedef struct {
    size_t count;
    const label_entry *entries;
    mpz_t mass; /* The sum of their weights. */
} label;

/* A zeroed store is empty. */
typedef struct {
    interner vectors, hashes;
    LIST(const label *) labels;
    arena memory;
    size_t bytes;
} label_store;

int32_t vector_of(odds_engine *engine, label_store *store, const word *values, size_t count);

static inline const word *vector_values(const label_store *store, word vector) {
    return intern_key(&store->vectors, (int32_t)vector);
}

/* Each row of `vectors` is one vector's number. Multiplies `factor` by what is taken out of their weights. */
word label_of(odds_engine *engine, label_store *store, tally *vectors, weight *factor);
word label_of_nothing(odds_engine *engine, label_store *store); /* Of the empty vector. */

/* Sorts entries by one place of their vectors, which it leaves in their `value`. */
bool entries_sort(odds_engine *engine, const label_store *store, label_entry *entries, size_t count, size_t offset);

void label_store_free(odds_engine *engine, label_store *store);

#endif
