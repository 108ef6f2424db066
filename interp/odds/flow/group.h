/* A state is kept factored: what is independent stays apart. After `let a = 10d6` and `let b = 10d6` there is one state
 * with two groups of 51 rows, and not 2,601 states.
 *
 * A group is a distribution whose columns are registers, each of which holds the group's word in place of a value. An
 * instruction makes a new group from those that it reads, and is memoised by their words, so the same work on the same
 * dice is done once however many paths lead to it. */
#ifndef MUSTER_ODDS_FLOW_GROUP_H
#define MUSTER_ODDS_FLOW_GROUP_H

#include "interp/odds/flow/plan.h"
#include "interp/odds/weights/distribution.h"

enum { WIDEST_GROUP = 32 };

typedef struct group {
    word name;
    const distribution *spread; /* It is whole, if a register holds it. */
    const int32_t *registers;
    bool has_pools;
} group;

/* What an instruction does to the registers. */
typedef struct {
    size_t count;
    const int32_t *registers;
    const word *values;
    const group *unsettled; /* If not NULL, the path must divide by its rows at once. */
} change;

const group *group_make(odds_engine *engine, const distribution *spread, const int32_t *registers);

static inline const group *group_of(const odds_engine *engine, word name) {
    return engine->groups.items[FIRST_GROUP - name];
}

/* Drops from the group in `reg` the columns that are dead or have been overwritten. It may leave a known value. */
bool group_trim(odds_engine *engine, const cursor *now, int32_t reg);

const change *change_from(odds_engine *engine, const distribution *spread, const int32_t *registers);

static inline void change_apply(const change *made, word *registers) {
    for (size_t i = 0; i < made->count; i++) {
        registers[made->registers[i]] = made->values[i];
    }
}

/* Calls `visit` with each row in the registers and its share of the weight, and then puts back what they held. */
typedef bool row_visitor(void *user, const weight *share);
bool each_row(odds_engine *engine, const distribution *spread, const int32_t *columns, word *registers,
              const weight *share, row_visitor *visit, void *user);

/* The same, but rows whose weights have fewer bits are rounded away. */
bool each_heavy_row(odds_engine *engine, const distribution *spread, size_t fewest_bits, const int32_t *columns,
                    word *registers, const weight *share, row_visitor *visit, void *user);

#endif
