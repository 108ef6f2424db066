#include "interp/vm/marks.h"

#include <string.h>

bool marks_reserve(world *state, size_t units) {
    for (int which = MARK_DUE; which < MARK_COUNT; which++) {
        if (!LIST_RESERVE(&state->heaps[which], units)) {
            return false;
        }
    }
    if (!LIST_RESERVE(&state->marks, units)) {
        return false;
    }
    memset(state->marks.items + state->marks.count, 0, (units - state->marks.count) * sizeof(unit_marks));
    state->marks.count = units;
    return true;
}

static bool comes_before(const world *state, mark which, uint32_t a, uint32_t b) {
    if (which != MARK_DIRTY) {
        word height_a = state->cells.items[world_cell(state, a, UNIT_HEIGHT)];
        word height_b = state->cells.items[world_cell(state, b, UNIT_HEIGHT)];
        if (height_a != height_b) {
            return height_a < height_b;
        }
    }
    return a < b;
}

static void put(world *state, mark which, size_t at, uint32_t unit) {
    state->heaps[which].items[at] = unit;
    state->marks.items[unit - 1].place[which] = (uint32_t)at + 1;
}

/* Moves `unit` from the hole `at`, up or down, to where it belongs. */
static void settle(world *state, mark which, size_t at, uint32_t unit) {
    const uint32_t *heap = state->heaps[which].items;
    size_t count = state->heaps[which].count;
    while (at > 0 && comes_before(state, which, unit, heap[(at - 1) / 2])) {
        put(state, which, at, heap[(at - 1) / 2]);
        at = (at - 1) / 2;
    }
    for (size_t child = 2 * at + 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && comes_before(state, which, heap[child + 1], heap[child]);
        if (!comes_before(state, which, heap[child], unit)) {
            break;
        }
        put(state, which, at, heap[child]);
        at = child;
    }
    put(state, which, at, unit);
}

static void review(world *state, mark which, uint32_t unit) {
    unit_marks *known = &state->marks.items[unit - 1];
    size_t place = known->place[which];
    if (known->slots[which] && state->cells.items[world_cell(state, unit, UNIT_KIND)]) {
        settle(state, which, place ? place - 1 : state->heaps[which].count++, unit);
    } else if (place) {
        known->place[which] = 0;
        uint32_t last = state->heaps[which].items[--state->heaps[which].count];
        if (last != unit) {
            settle(state, which, place - 1, last);
        }
    }
}

void marks_follow(world *state, word unit, int32_t unit_slot, word before, word after) {
    if (unit_slot == UNIT_KIND || unit_slot == UNIT_HEIGHT) {
        for (int which = MARK_DUE; which < MARK_COUNT; which++) {
            review(state, (mark)which, (uint32_t)unit);
        }
        return;
    }
    mark which = state->code->layout.unit.items[unit_slot].marks;
    if (which != MARK_NONE && !before != !after) {
        uint32_t *slots = &state->marks.items[unit - 1].slots[which];
        *slots = after ? *slots + 1 : *slots - 1;
        if (*slots == (after ? 1 : 0)) {
            review(state, which, (uint32_t)unit);
        }
    }
}
