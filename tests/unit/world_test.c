/* The world's cells: marked units, the tree of command, HOLD and unknown cells. */
#include "interp/vm/generator.h"
#include "interp/vm/workings.h"
#include "tests/support/machine_bed.h"
#include "tests/support/suite.h"

enum { UNITS = 24, TRIES = 20000 };

static const char army[] = "unit Troops {\n parent: Troops\n subordinates: Troops\n lost: 0..9 = 0\n friend: Troops\n"
                           " memo: number = 0\n}\n"
                           "check test for Troops = d6 > lost and has_friend\n"
                           "check rally for Troops = d6 > 3\n"
                           "event hit for Troops { lost = 1 }\n"
                           "event jot for Troops { memo = 7 }\n"
                           "triggers test for Troops {\n \"Hurt\" when lost > 0\n \"Hit\" on hit now\n}\n"
                           "triggers rally for Troops { \"Hit\" on hit }\n";

static machine_bed bed;
static uint64_t seed;

static word any_below(word bound) {
    return (word)generator_below(&seed, (uint64_t)bound);
}

static word slot_of(word unit, int32_t unit_slot) {
    size_t cell = world_cell(&bed.vm->state, unit, unit_slot);
    return cell < bed.vm->state.cells.count ? bed.vm->state.cells.items[cell] : 0;
}

static word first_by_search(mark which) {
    word first = 0;
    for (word unit = 1; unit <= UNITS; unit++) {
        bool marked = false;
        for (size_t i = 0; i < bed.code->layout.unit.count; i++) {
            marked |= bed.code->layout.unit.items[i].marks == which && slot_of(unit, (int32_t)i);
        }
        bool lower = !first || (which != MARK_DIRTY && slot_of(unit, UNIT_HEIGHT) < slot_of(first, UNIT_HEIGHT));
        first = marked && slot_of(unit, UNIT_KIND) && lower ? unit : first;
    }
    return first;
}

static void marked_units_follow_any_writes_and_roll_backs(void) {
    static const word values[] = {0, 0, 0, 0, 0, 0, 1, 2, WORD_UNKNOWN};
    bed_open(&bed, army);
    world *state = &bed.vm->state;
    world copy;
    REQUIRE(world_begin(&copy, bed.code));
    state->logging = true;
    int found = 0;
    for (int i = 0; i < TRIES; i++) {
        if (any_below(50)) {
            size_t cell = world_cell(state, 1 + any_below(UNITS), (int32_t)any_below((word)state->unit_size));
            REQUIRE(world_write(state, cell, values[any_below(COUNT_OF(values))]));
        } else {
            world_roll_back(state, state->log.count - (size_t)any_below((word)state->log.count / 8 + 1));
        }
        REQUIRE(world_copy(&copy, state));
        for (mark which = MARK_DUE; which < MARK_COUNT; which++) {
            REQUIRE(world_first_marked(state, which) == first_by_search(which));
            REQUIRE(world_first_marked(&copy, which) == first_by_search(which));
            found += world_first_marked(state, which) != 0;
        }
    }
    CU_ASSERT(found > TRIES);
    size_t changes = state->log.count;
    word due = world_first_marked(state, MARK_DUE);
    REQUIRE(world_clear(state));
    CU_ASSERT_EQUAL(world_first_marked(state, MARK_DUE), 0);
    world_roll_back(state, changes);
    CU_ASSERT_EQUAL(world_first_marked(state, MARK_DUE), due);
    world_free(&copy);
    bed_close(&bed);
}

static void check_links(word unit) {
    word height = 0;
    word child = slot_of(unit, UNIT_FIRST_CHILD);
    for (word other = 1; other <= UNITS; other++) {
        if (slot_of(other, UNIT_PARENT) == unit) {
            REQUIRE(child == other);
            child = slot_of(other, UNIT_NEXT_SIBLING);
            height = slot_of(other, UNIT_HEIGHT) >= height ? slot_of(other, UNIT_HEIGHT) + 1 : height;
        }
    }
    REQUIRE(!child && slot_of(unit, UNIT_HEIGHT) == height);
}

static void the_tree_keeps_its_order_and_heights(void) {
    bed_open(&bed, army);
    for (int i = 0; i < UNITS; i++) {
        bed_unit(&bed, "Troops");
    }
    for (int i = 0; i < TRIES / 10; i++) {
        word unit = 1 + any_below(UNITS);
        word parent = any_below(UNITS + 1);
        word above = parent;
        while (above && above != unit) {
            above = slot_of(above, UNIT_PARENT);
        }
        REQUIRE(unit_set_parent(bed.vm, unit, parent) == (above ? RUN_FAULT : RUN_DONE));
        REQUIRE(above ? bed_complained(&bed, parent == unit ? "its own parent" : "a loop")
                      : slot_of(unit, UNIT_PARENT) == parent);
        problems_free(&bed.found);
        for (word each = 1; each <= UNITS; each++) {
            check_links(each);
        }
    }
    bed_close(&bed);
}

static void a_removed_unit_leaves_its_subordinates_to_its_parent(void) {
    bed_open(&bed, army);
    word top = bed_unit(&bed, "Troops");
    word middle = bed_unit(&bed, "Troops");
    word bottom = bed_unit(&bed, "Troops");
    REQUIRE(unit_set_parent(bed.vm, middle, top) == RUN_DONE && unit_set_parent(bed.vm, bottom, middle) == RUN_DONE);
    REQUIRE(world_write(&bed.vm->state, bed_cell(&bed, top, "friend"), middle));
    REQUIRE(machine_call(bed.vm, bed_entries(&bed, "hit")->raise, &middle, NULL) == RUN_DONE);
    CU_ASSERT_EQUAL(world_first_marked(&bed.vm->state, MARK_DUE), middle);
    REQUIRE(unit_remove(bed.vm, middle) == RUN_DONE);
    CU_ASSERT_PTR_NULL(unit_kind(bed.vm, middle));
    CU_ASSERT_EQUAL(slot_of(bottom, UNIT_PARENT), top);
    CU_ASSERT_EQUAL(slot_of(top, UNIT_HEIGHT), 1);
    CU_ASSERT_EQUAL(bed.vm->state.cells.items[bed_cell(&bed, top, "friend")], 0);
    CU_ASSERT_EQUAL(world_first_marked(&bed.vm->state, MARK_DUE), 0);
    bed_close(&bed);
}

static word recalled(size_t cell) {
    world *state = &bed.vm->state;
    state->logging = true;
    REQUIRE(machine_recall(bed.vm) == RUN_DONE && !state->cells.items[GAME_HELD]);
    word value = state->cells.items[cell];
    world_roll_back(state, 0);
    state->logging = false;
    return value;
}

static void each_hold_recalls_its_own_world(void) {
    bed_open(&bed, army);
    size_t cell = bed_cell(&bed, bed_unit(&bed, "Troops"), "lost");
    REQUIRE(write_cell(bed.vm, cell, 1) == RUN_DONE && hold_begin(bed.vm, false) == RUN_DONE);
    REQUIRE(write_cell(bed.vm, cell, 2) == RUN_DONE && write_cell(bed.vm, cell, 3) == RUN_DONE);
    CU_ASSERT_EQUAL(recalled(cell), 1);
    REQUIRE(hold_begin(bed.vm, false) == RUN_DONE && write_cell(bed.vm, cell, 4) == RUN_DONE);
    CU_ASSERT_EQUAL(recalled(cell), 3);
    REQUIRE(hold_release(bed.vm) == RUN_DONE);
    CU_ASSERT_EQUAL(recalled(cell), 1);
    REQUIRE(hold_release(bed.vm) == RUN_DONE);
    CU_ASSERT_EQUAL(recalled(cell), 4);
    CU_ASSERT_EQUAL(bed.vm->state.cells.items[GAME_HELD], 0);
    bed_close(&bed);
}

static void an_unknown_cell_stops_a_read_but_not_a_write(void) {
    bed_open(&bed, army);
    word unit = bed_unit(&bed, "Troops");
    size_t lost = bed_cell(&bed, unit, "lost");
    size_t memo = bed_cell(&bed, unit, "memo");
    REQUIRE(world_write(&bed.vm->state, lost, WORD_UNKNOWN) && world_write(&bed.vm->state, memo, WORD_UNKNOWN));
    CU_ASSERT_EQUAL(machine_call(bed.vm, bed_entries(&bed, "test")->call, &unit, NULL), RUN_NEEDS_CELL);
    CU_ASSERT_EQUAL(bed.vm->needed_cell, lost);
    CU_ASSERT_EQUAL(machine_call(bed.vm, bed_entries(&bed, "jot")->raise, &unit, NULL), RUN_DONE);
    CU_ASSERT_EQUAL(bed.vm->state.cells.items[memo], 7);
    bed_close(&bed);
}

static void a_quiet_machine_skips_what_is_only_kept(void) {
    bed_open(&bed, army);
    word unit = bed_unit(&bed, "Troops");
    bed.vm->quiet = true;
    CU_ASSERT_EQUAL(machine_call(bed.vm, bed_entries(&bed, "jot")->raise, &unit, NULL), RUN_DONE);
    CU_ASSERT_EQUAL(bed.vm->state.cells.items[bed_cell(&bed, unit, "memo")], 0);
    bed_close(&bed);
}

SUITE(TEST(marked_units_follow_any_writes_and_roll_backs), TEST(the_tree_keeps_its_order_and_heights),
      TEST(a_removed_unit_leaves_its_subordinates_to_its_parent), TEST(each_hold_recalls_its_own_world),
      TEST(an_unknown_cell_stops_a_read_but_not_a_write), TEST(a_quiet_machine_skips_what_is_only_kept))
