/* Units, and the tree of command that links them. */
#include "interp/vm/setup.h"
#include "interp/vm/workings.h"

run_status army_add(machine *vm, span where, size_t kind_index, word *out) {
    word count = 0;
    TRY(read_cell(vm, GAME_UNIT_COUNT, &count));
    if (count >= MOST_UNITS) {
        problem_error(vm->found, where, "there are too many units: a game can have %d", MOST_UNITS);
        return RUN_FAULT;
    }
    TRY(write_cell(vm, GAME_UNIT_COUNT, count + 1));
    TRY(write_slot(vm, count + 1, UNIT_KIND, (word)kind_index + 1));
    *out = count + 1;
    return RUN_DONE;
}

/* Finds the subordinate of `parent` that comes just before `unit` in the roster, or 0. */
static run_status find_elder(machine *vm, word parent, word unit, word *elder) {
    /* Units are mostly added in order, so the one just before is worth a look. */
    if (unit > 1 && vm->state.cells.items[world_cell(&vm->state, unit - 1, UNIT_PARENT)] == parent) {
        *elder = unit - 1;
        return RUN_DONE;
    }
    word next = 0;
    *elder = 0;
    TRY(read_slot(vm, parent, UNIT_FIRST_CHILD, &next));
    for (size_t passed = 1; next && next < unit; passed++) {
        vm->steps += passed % WORDS_PER_STEP == 0;
        *elder = next;
        TRY(read_slot(vm, next, UNIT_NEXT_SIBLING, &next));
    }
    return RUN_DONE;
}

/* The cell that links, or would link, to `unit` among the subordinates of `parent`. */
static run_status find_link(machine *vm, word parent, word unit, size_t *cell) {
    word elder = 0;
    TRY(find_elder(vm, parent, unit, &elder));
    *cell = elder ? world_cell(&vm->state, elder, UNIT_NEXT_SIBLING) : world_cell(&vm->state, parent, UNIT_FIRST_CHILD);
    return RUN_DONE;
}

/* The height that its subordinates give a unit, which is known to be `most` or less. */
static run_status measure(machine *vm, word unit, word most, word *out) {
    word child = 0;
    *out = 0;
    TRY(read_slot(vm, unit, UNIT_FIRST_CHILD, &child));
    while (child && *out < most) {
        word height = 0;
        vm->steps++;
        TRY(read_slot(vm, child, UNIT_HEIGHT, &height));
        *out = height >= *out ? height + 1 : *out;
        TRY(read_slot(vm, child, UNIT_NEXT_SIBLING, &child));
    }
    return RUN_DONE;
}

static run_status detach(machine *vm, word unit, word parent) {
    size_t link = 0;
    word next = 0;
    TRY(find_link(vm, parent, unit, &link));
    TRY(read_slot(vm, unit, UNIT_NEXT_SIBLING, &next));
    TRY(write_cell(vm, link, next));
    TRY(write_slot(vm, unit, UNIT_NEXT_SIBLING, 0));
    for (word above = parent; above;) {
        word was = 0;
        word height = 0;
        TRY(read_slot(vm, above, UNIT_HEIGHT, &was));
        TRY(measure(vm, above, was, &height));
        if (height == was) {
            break;
        }
        TRY(write_slot(vm, above, UNIT_HEIGHT, height));
        TRY(read_slot(vm, above, UNIT_PARENT, &above));
    }
    return RUN_DONE;
}

static run_status attach(machine *vm, word unit, word parent) {
    size_t link = 0;
    word next = 0;
    word height = 0;
    TRY(find_link(vm, parent, unit, &link));
    TRY(read_cell(vm, link, &next));
    TRY(write_slot(vm, unit, UNIT_NEXT_SIBLING, next));
    TRY(write_cell(vm, link, unit));
    TRY(read_slot(vm, unit, UNIT_HEIGHT, &height));
    for (word above = parent; above; vm->steps++) {
        word was = 0;
        TRY(read_slot(vm, above, UNIT_HEIGHT, &was));
        if (was >= ++height) {
            break;
        }
        TRY(write_slot(vm, above, UNIT_HEIGHT, height));
        TRY(read_slot(vm, above, UNIT_PARENT, &above));
    }
    return RUN_DONE;
}

static run_status refuse_loop(machine *vm, span where, word unit, word parent) {
    word child = 0;
    TRY(read_slot(vm, unit, UNIT_FIRST_CHILD, &child));
    word above = parent;
    for (; child && above && above != unit; vm->steps++) {
        TRY(read_slot(vm, above, UNIT_PARENT, &above));
    }
    if (above != unit) {
        return RUN_DONE;
    }
    buffer lower = SHORT_BUFFER;
    buffer upper = SHORT_BUFFER;
    unit_write_name(vm, unit, &lower);
    unit_write_name(vm, parent, &upper);
    if (parent == unit) {
        problem_error(vm->found, where, "\"%s\" cannot be its own parent", buffer_text(&lower));
    } else {
        problem_error(vm->found, where,
                      "\"%s\" cannot be put under \"%s\", which is already beneath it: that is a loop",
                      buffer_text(&lower), buffer_text(&upper));
    }
    buffer_free(&lower);
    buffer_free(&upper);
    return RUN_FAULT;
}

run_status army_set_parent(machine *vm, span where, word unit, word parent) {
    word was = 0;
    TRY(read_slot(vm, unit, UNIT_PARENT, &was));
    if (was == parent) {
        return RUN_DONE;
    }
    TRY(refuse_loop(vm, where, unit, parent));
    if (was) {
        TRY(detach(vm, unit, was));
    }
    TRY(write_slot(vm, unit, UNIT_PARENT, parent));
    return parent ? attach(vm, unit, parent) : RUN_DONE;
}

run_status army_next_marked(machine *vm, mark which, word *out) {
    word unit = world_first_marked(&vm->state, which);
    word needed = 0;
    if (unit) {
        TRY(read_slot(vm, unit, UNIT_KIND, &needed));
    }
    if (which != MARK_DIRTY && vm->state.heaps[which].count > 1) {
        TRY(read_slot(vm, unit, UNIT_HEIGHT, &needed));
    }
    *out = unit;
    return RUN_DONE;
}

word army_marked_slot(const machine *vm, word unit, mark which) {
    const word *cells = &vm->state.cells.items[world_cell(&vm->state, unit, 0)];
    const slot *slots = vm->code->layout.unit.items;
    for (size_t i = UNIT_BUILT_IN; i < vm->state.unit_size; i++) {
        if (cells[i] && slots[i].marks == which) {
            return (word)i;
        }
    }
    return 0;
}

static bool holds_unit(const slot *place) {
    return (place->role == SLOT_FIELD || place->role == SLOT_GIVEN_VALUE) && place->field->type.tag == TYPE_UNIT;
}

static run_status forget_in(machine *vm, size_t cell, word unit) {
    word held = 0;
    TRY(read_cell(vm, cell, &held));
    return held == unit ? write_cell(vm, cell, 0) : RUN_DONE;
}

static run_status forget_everywhere(machine *vm, word unit) {
    const world_layout *layout = &vm->code->layout;
    word count = 0;
    TRY(read_cell(vm, GAME_UNIT_COUNT, &count));
    for (size_t i = GAME_BUILT_IN; i < layout->game.count; i++) {
        TRY(holds_unit(&layout->game.items[i]) ? forget_in(vm, i, unit) : RUN_DONE);
    }
    for (size_t i = UNIT_BUILT_IN; i < layout->unit.count; i++) {
        for (word other = 1; holds_unit(&layout->unit.items[i]) && other <= count; other++) {
            vm->steps += other % WORDS_PER_STEP == 0;
            TRY(forget_in(vm, world_cell(&vm->state, other, (int32_t)i), unit));
        }
    }
    return RUN_DONE;
}

/* Puts `unit` under `parent` if that can command it, and otherwise under none. */
static run_status hand_over(machine *vm, word unit, word parent) {
    word kind = 0;
    TRY(read_slot(vm, unit, UNIT_KIND, &kind));
    TRY(parent ? read_slot(vm, parent, UNIT_KIND, &kind) : RUN_DONE);
    const model_field *link = unit_kind(vm, unit)->parent;
    bool can_command = parent && link && kind_takes_on(unit_kind(vm, parent), link->type.kind);
    return army_set_parent(vm, (span){0}, unit, can_command ? parent : 0);
}

run_status army_remove(machine *vm, word unit) {
    word parent = 0;
    word child = 0;
    TRY(read_slot(vm, unit, UNIT_PARENT, &parent));
    TRY(army_set_parent(vm, (span){0}, unit, 0));
    TRY(read_slot(vm, unit, UNIT_FIRST_CHILD, &child));
    while (child) {
        TRY(hand_over(vm, child, parent));
        TRY(read_slot(vm, unit, UNIT_FIRST_CHILD, &child));
    }
    int32_t name = vm->code->entries.fields[vm->code->rules->name_field->index].slot;
    for (int32_t i = 0; (size_t)i < vm->state.unit_size; i++) {
        TRY(i == name ? RUN_DONE : write_slot(vm, unit, i, 0));
    }
    return forget_everywhere(vm, unit);
}
