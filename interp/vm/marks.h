/* For each mark, a binary heap of the units that have it, so that finding the next check that is due takes no search.
 */
#ifndef MUSTER_VM_MARKS_H
#define MUSTER_VM_MARKS_H

#include "interp/vm/world.h"

/* Makes room for `units` in all, so that following a write never needs memory. False when it runs out. */
bool marks_reserve(world *state, size_t units);

/* Follows a change that has just been made to a slot. */
void marks_follow(world *state, word unit, int32_t unit_slot, word before, word after);

#endif
