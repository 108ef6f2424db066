/* An undo log, so that chance() in an `after` block can see the world as it was when the dice fell.
 *
 * GAME_HELD is 0, or the latest link of a chain, in the machine's values, that leads back to the world as it stood at
 * each HOLD. So a HOLD is part of the world, and is copied, compared and rolled back with it. */
#include "interp/vm/workings.h"

#include <string.h>

enum { LINK_HOLD = -1, LINK_RELEASE = -2 };

typedef struct {
    word earlier;
    word holds;  /* How many are in force. */
    word cell;   /* Or LINK_HOLD or LINK_RELEASE. */
    word before; /* Of LINK_HOLD, whether it lifts the earlier ones. */
} hold_link;

static hold_link link_at(const machine *vm, word held) {
    hold_link found = {0};
    if (held) {
        memcpy(&found, store_bytes(&vm->values, held, NULL), sizeof found);
    }
    return found;
}

static run_status add_link(machine *vm, word holds_change, word cell, word before) {
    word held = 0;
    TRY(read_cell(vm, GAME_HELD, &held));
    hold_link fresh = {held, link_at(vm, held).holds + holds_change, cell, before};
    held = 0;
    value_status result = fresh.holds > 0 ? store_keep(&vm->values, &fresh, sizeof fresh, &held) : VALUE_OK;
    if (result == VALUE_TOO_LARGE) {
        problem_error(vm->found, (span){0}, "the rules changed the game too many times after one check");
        return RUN_FAULT;
    }
    return enough_memory(result == VALUE_OK && world_write(&vm->state, GAME_HELD, held));
}

/* With no HOLD in force there is none to lift, and the RELEASE that follows does nothing either. */
run_status hold_begin(machine *vm, bool lifts) {
    return lifts && !vm->state.cells.items[GAME_HELD] ? RUN_DONE : add_link(vm, 1, LINK_HOLD, lifts);
}

run_status hold_release(machine *vm) {
    return add_link(vm, -1, LINK_RELEASE, 0);
}

static run_status remember(machine *vm, size_t cell, word value) {
    word before = 0;
    TRY(read_cell(vm, cell, &before));
    return before == value ? RUN_DONE : add_link(vm, 0, (word)cell, before);
}

run_status write_cell(machine *vm, size_t cell, word value) {
    if (vm->state.cells.items[GAME_HELD]) {
        TRY(remember(vm, cell, value));
    }
    return enough_memory(world_write(&vm->state, cell, value));
}

run_status write_slot(machine *vm, word unit, int32_t unit_slot, word value) {
    if (vm->state.cells.items[GAME_HELD]) {
        TRY(remember(vm, world_cell(&vm->state, unit, unit_slot), value));
    }
    return enough_memory(world_write_slot(&vm->state, unit, unit_slot, value));
}

static bool begins(hold_link link, word holds) {
    return link.cell == LINK_HOLD && link.holds == holds;
}

run_status machine_recall(machine *vm) {
    word held = 0;
    TRY(read_cell(vm, GAME_HELD, &held));
    if (!held) {
        return RUN_DONE;
    }
    hold_link latest = link_at(vm, held);
    hold_link start = latest;
    for (; !begins(start, latest.holds); start = link_at(vm, start.earlier)) {
        vm->steps++;
    }
    for (hold_link link = latest; !start.before && !begins(link, latest.holds); link = link_at(vm, link.earlier)) {
        if (link.cell >= 0 && !world_write(&vm->state, (size_t)link.cell, link.before)) {
            return RUN_NO_MEMORY;
        }
    }
    return enough_memory(world_write(&vm->state, GAME_HELD, 0));
}
