#include "interp/game/position.h"

status position_new(rulebook *book, problems *found, position **out) {
    position *now = calloc(1, sizeof *now);
    *out = NULL;
    PASS(allocated(now));
    now->book = book;
    book->users++;
    now->vm = machine_new(book->code, found);
    now->odds = now->vm ? odds_engine_new(now->vm, NULL) : NULL;
    if (!now->odds) {
        position_free(now);
        return STATUS_NO_MEMORY;
    }
    now->vm->at_table = true;
    *out = now;
    return STATUS_DONE;
}

void position_release(position *now) {
    rulebook_release(now->book);
    records_free(&now->records);
    intern_free(&now->names);
    LIST_FREE(&now->holders);
}

void position_free(position *now) {
    if (now) {
        odds_engine_free(now->odds);
        machine_free(now->vm);
        position_release(now);
        free(now);
    }
}

status run_entry(position *now, int32_t entry, const word *arguments) {
    word nothing;
    return entry == NO_FUNCTION ? STATUS_DONE : run_as_status(machine_call(now->vm, entry, arguments, &nothing));
}

static status link_subordinates(position *now, size_t *waiting) {
    for (word unit = unit_count(now); unit > 0; unit--) {
        word parent = value_in(now, unit, UNIT_PARENT);
        if (parent) {
            PASS(put_value(now, unit, UNIT_NEXT_SIBLING, value_in(now, parent, UNIT_FIRST_CHILD)));
            PASS(put_value(now, parent, UNIT_FIRST_CHILD, unit));
            waiting[parent]++;
        }
    }
    return STATUS_DONE;
}

/* A unit is measured once all its subordinates have been, so those on a loop never are. */
static status measure_heights(position *now, size_t *waiting, unit_list *rising) {
    for (word unit = 1; unit <= unit_count(now); unit++) {
        PASS(allocated(waiting[unit] || LIST_PUSH(rising, unit)));
    }
    for (size_t i = 0; i < rising->count; i++) {
        word parent = value_in(now, rising->items[i], UNIT_PARENT);
        word height = value_in(now, rising->items[i], UNIT_HEIGHT) + 1;
        if (parent && height > value_in(now, parent, UNIT_HEIGHT)) {
            PASS(put_value(now, parent, UNIT_HEIGHT, height));
        }
        PASS(allocated(!parent || --waiting[parent] || LIST_PUSH(rising, parent)));
    }
    return STATUS_DONE;
}

status link_army(position *now, unit_list *rising, word *looped) {
    size_t *waiting = calloc((size_t)unit_count(now) + 1, sizeof *waiting);
    *looped = 0;
    PASS(allocated(waiting));
    status result = link_subordinates(now, waiting);
    result = result == STATUS_DONE ? measure_heights(now, waiting, rising) : result;
    for (word unit = unit_count(now); unit > 0; unit--) {
        *looped = waiting[unit] ? unit : *looped;
    }
    free(waiting);
    return result;
}
