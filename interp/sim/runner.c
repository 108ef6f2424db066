/* The loop in which a simulation spends its time. */
#include "interp/sim/running.h"

HOT const lowered_op *set(running *now, const lowered_op *op, word value) {
    now->places[op->a] = value;
    return op + 1;
}

HOT const lowered_op *jump_if(const running *now, const lowered_op *op, bool taken) {
    if (taken) {
        return now->ops + op->d;
    }
    __asm__ volatile(""); /* Keeps this a branch, which the processor can run ahead of, and not a conditional move. */
    return op + 1;
}

HOT const lowered_op *add(running *now, const lowered_op *op, word right) {
    word sum = 0;
    return USUALLY(number_add(now->places[op->b], right, &sum)) ? set(now, op, sum) : by_machine(now, op);
}

HOT const lowered_op *multiply(running *now, const lowered_op *op) {
    word product = 0;
    bool fits = number_multiply(now->places[op->b], now->places[op->c], &product);
    return USUALLY(fits) ? set(now, op, product) : by_machine(now, op);
}

HOT word lesser(word a, word b) {
    return a < b ? a : b;
}

HOT word greater(word a, word b) {
    return a > b ? a : b;
}

HOT const lowered_op *look_up(running *now, const lowered_op *op) {
    const word *row = now->places + op->c;
    word answer = row[2 + (lesser(greater(now->places[op->b], row[0]), row[1]) - row[0])];
    return USUALLY(answer != WORD_UNKNOWN) ? set(now, op, answer) : by_machine(now, op);
}

HOT const lowered_op *throw_roll(running *now, const lowered_op *op) {
    word count = now->places[op->b];
    word faces = now->places[op->c];
    if (!USUALLY(is_within(count, 0, PACKED_DICE) && is_within(faces, 1, MOST_BATCHED_FACES))) {
        return by_machine(now, op);
    }
    now->steps_left -= count;
    return set(now, op, draw_roll(&now->random, count, faces));
}

HOT const lowered_op *throw_total(running *now, const lowered_op *op) {
    word count = now->places[op->b];
    word faces = now->places[op->c];
    if (count == 1 && USUALLY(is_within(faces, 1, MOST_FACES))) {
        now->steps_left--;
        return set(now, op, draw_die(&now->random, faces));
    }
    if (!USUALLY(is_within(count, 0, MOST_DICE) && is_within(faces, 1, MOST_BATCHED_FACES))) {
        return by_machine(now, op);
    }
    now->steps_left -= count;
    return set(now, op, draw_sum(&now->random, count, faces, NULL));
}

HOT const lowered_op *score_dice(running *now, const lowered_op *op) {
    word count = now->places[op->b];
    word faces = now->places[op->c];
    if (!USUALLY(is_within(count, 0, MOST_DICE))) {
        return runner_refuse_throw(now->run, op, count, faces);
    }
    now->steps_left -= 2 * count; /* For the machine, each is a die and a call. */
    return set(now, op, draw_sum(&now->random, count, faces, now->places + op->d));
}

/* A packed roll has its highest die in its lowest byte, so this is a mask. */
HOT const lowered_op *keep_highest(running *now, const lowered_op *op) {
    word roll = now->places[op->b];
    word keep = lesser(now->places[op->c], roll >> PACKED_COUNT_AT);
    if (!USUALLY(keep >= 0)) {
        return by_machine(now, op);
    }
    return set(now, op, (roll & (((word)1 << keep * PACKED_FACE_BITS) - 1)) | keep << PACKED_COUNT_AT);
}

/* Adds the bytes of a packed roll within the word ("SWAR"): first in pairs, and then one multiplication gathers the
 * four pairs in the top 16 bits. */
HOT const lowered_op *total(running *now, const lowered_op *op) {
    const uint64_t even_bytes = UINT64_C(0x00ff00ff00ff00ff);
    word roll = now->places[op->b];
    uint64_t dice = (uint64_t)roll & FRACTION_MASK;
    uint64_t pairs = (dice & even_bytes) + (dice >> PACKED_FACE_BITS & even_bytes);
    return USUALLY(roll >= 0) ? set(now, op, (word)(pairs * UINT64_C(0x0001000100010001) >> 48)) : by_machine(now, op);
}

HOT const lowered_op *sorted(running *now, const lowered_op *op) {
    word roll = now->places[op->b];
    word place = now->places[op->c];
    if (!USUALLY(place >= 1 && place <= roll >> PACKED_COUNT_AT)) {
        return by_machine(now, op);
    }
    return set(now, op, roll >> (place - 1) * PACKED_FACE_BITS & PACKED_FACE_MOST);
}

HOT const lowered_op *load(running *now, const lowered_op *op) {
    const world *state = &now->run->vm->state;
    word unit = now->places[op->b];
    return USUALLY(unit > 0) ? set(now, op, state->cells.items[world_cell(state, unit, op->c)]) : by_machine(now, op);
}

HOT const lowered_op *store(running *now, const lowered_op *op) {
    const world *state = &now->run->vm->state;
    word unit = now->places[op->b];
    if (!USUALLY(unit > 0 && !state->cells.items[GAME_HELD])) {
        return by_machine(now, op);
    }
    state->cells.items[world_cell(state, unit, op->c)] = now->places[op->a];
    return op + 1;
}

HOT const lowered_op *store_game(running *now, const lowered_op *op) {
    word *cells = now->run->vm->state.cells.items;
    if (!USUALLY(!cells[GAME_HELD])) {
        return by_machine(now, op);
    }
    cells[op->c] = now->places[op->a];
    return op + 1;
}

HOT const lowered_op *enter_fold_body(running *now, const lowered_op *op, const lowered_fold *about,
                                      const word *state) {
    word item = state[FOLD_NEXT];
    if (about->source == OVER_KEPT_DICE) {
        item = roll_fallen(&now->run->vm->values, state[FOLD_OF], (size_t)item);
    } else if (about->source == OVER_FRESH_DICE) {
        item = draw_die(&now->random, state[FOLD_OF]);
    }
    now->places[about->item] = item;
    return spend(now, op, 1, now->ops + about->top);
}

HOT const lowered_op *begin_fold(running *now, const lowered_op *op) {
    static const word starts[] = {
        [FOLD_ALL] = 1, [FOLD_HIGHEST] = INT64_MIN, [FOLD_LOWEST] = INT64_MAX, [FOLD_GATHER] = 0};
    const lowered_fold *about = &now->run->lowered->folds.items[op->c];
    word *state = now->places + about->state;
    word first = now->places[about->first];
    word last = now->places[about->second];
    if (about->source == OVER_FRESH_DICE && !(is_within(first, 0, MOST_DICE) && is_within(last, 1, MOST_FACES))) {
        return runner_refuse_throw(now->run, op, first, last);
    }
    if (about->source != OVER_NUMBERS) {
        state[FOLD_OF] = last;
        last = (about->source == OVER_FRESH_DICE ? first : (word)roll_size(&now->run->vm->values, first)) - 1;
        first = 0;
    }
    state[FOLD_NEXT] = first;
    state[FOLD_LAST] = last;
    state[FOLD_SO_FAR] = starts[about->kind];
    if (first > last) {
        return runner_end_fold(now->run, about, true);
    }
    copy_list(now, about->more, now->places + about->item + 1);
    return enter_fold_body(now, op, about, state);
}

HOT const lowered_op *continue_fold(running *now, const lowered_op *op) {
    const lowered_fold *about = &now->run->lowered->folds.items[op->c];
    word *state = now->places + about->state;
    word sum = 0;
    if (USUALLY(about->kind == FOLD_SUM && number_add(state[FOLD_SO_FAR], now->places[op->b], &sum))) {
        state[FOLD_SO_FAR] = sum;
        if (state[FOLD_NEXT] == state[FOLD_LAST]) {
            now->places[about->result] = sum;
            return now->ops + about->end;
        }
    } else if (!runner_fold_slowly(now->run, about, now->places[op->b])) {
        return NULL;
    } else if (state[FOLD_NEXT] == state[FOLD_LAST]) {
        return runner_end_fold(now->run, about, false);
    }
    state[FOLD_NEXT]++;
    if (about->spoils) {
        copy_list(now, about->more, now->places + about->item + 1);
    }
    return enter_fold_body(now, op, about, state);
}

HOT const lowered_op *enter(running *now, const lowered_op *op) {
    const lowered_program *lowered = now->run->lowered;
    const lowered_routine *called = &lowered->routines.items[op->b];
    if (USUALLY(op->b != op->d)) {
        copy_list(now, op->c, now->places + called->base);
    } else {
        copy_list(now, op->c, now->run->staged);
        for (int32_t i = 0; i < lowered->lists.items[op->c]; i++) {
            now->places[called->base + i] = now->run->staged[i];
        }
    }
    return spend(now, op, 1, now->ops + called->entry);
}

HOT const lowered_op *call(running *now, const lowered_op *op) {
    runner *run = now->run;
    const lowered_routine *caller = &run->lowered->routines.items[op->d];
    if (caller->recurs && !runner_save(run, op, caller)) {
        return NULL;
    }
    run->calls[now->depth++] = (lowered_call){op, run->steps_granted - now->steps_left};
    return enter(now, op);
}

HOT const lowered_op *give_back(running *now, word value, word *out) {
    if (!now->depth) {
        *out = value;
        return NULL;
    }
    const lowered_op *op = now->run->calls[--now->depth].op;
    const lowered_routine *caller = &now->run->lowered->routines.items[op->d];
    if (caller->recurs) {
        runner_restore(now->run, caller);
    }
    return set(now, op, value);
}

HOT const lowered_op *recall(running *now, const lowered_op *op, word *out) {
    runner *run = now->run;
    run->memos[op->c].epoch += run->stale >> op->c & 1;
    run->stale &= ~(UINT64_C(1) << op->c);
    const memo_entry *known = memo_find(&run->memos[op->c], now->places + op->b, op->d);
    return known ? give_back(now, known->answer, out) : op + 1;
}

HOT const lowered_op *fail(const running *now, const lowered_op *op) {
    const lowered_origin *origin = runner_origin(now->run, op);
    return runner_stop(now->run, machine_fail(now->run->vm, origin->body, origin->at, now->places[op->b]));
}

HOT const lowered_op *count_key(const running *now, const lowered_op *op) {
    shortcut *way = &now->run->lowered->shortcuts.items[op->c];
    return shortcut_count(way, now->places + way->base) ? op + 1 : runner_stop(now->run, RUN_NO_MEMORY);
}

/* Passes of a loop follow one another by their links, and only the last one's registers need be written. */
HOT const lowered_op *take_shortcut(running *now, const lowered_op *op) {
    const shortcut *way = &now->run->lowered->shortcuts.items[op->c];
    word *registers = now->places + way->base;
    alias_link link = shortcut_place(way, registers)->table;
    if (!link) {
        return op + 1;
    }
    do {
        link = alias_draw(way->slots.items, link, generator_next(&now->random));
        if (!spend(now, op, 1, op)) {
            return NULL;
        }
    } while (alias_is_table(link));
    const word *ending = way->endings.items + alias_place(link) * ending_size(way);
    now->places[way->returned] = ending[1];
    for (int32_t i = 0; i < way->part.changed_count; i++) {
        registers[way->part.changed[i]] = ending[1 + i];
    }
    return now->ops + ending[0];
}

HOT const lowered_op *carry_out(running *now, const lowered_op *op, word *out) {
    const word *places = now->places;
    switch (op->code) {
    case LOW_BY_MACHINE:
        return by_machine(now, op);
    case LOW_NOTHING:
        return op + 1;
    case LOW_MOVE:
        return set(now, op, places[op->b]);
    case LOW_ADD:
        return add(now, op, places[op->c]);
    case LOW_SUBTRACT:
        return add(now, op, -places[op->c]);
    case LOW_MULTIPLY:
        return multiply(now, op);
    case LOW_MIN:
        return set(now, op, lesser(places[op->b], places[op->c]));
    case LOW_MAX:
        return set(now, op, greater(places[op->b], places[op->c]));
    case LOW_EQUAL:
        return set(now, op, places[op->b] == places[op->c]);
    case LOW_UNEQUAL:
        return set(now, op, places[op->b] != places[op->c]);
    case LOW_LESS:
        return set(now, op, places[op->b] < places[op->c]);
    case LOW_AT_MOST:
        return set(now, op, places[op->b] <= places[op->c]);
    case LOW_THROW:
        return throw_roll(now, op);
    case LOW_THROW_TOTAL:
        return throw_total(now, op);
    case LOW_KEEP_HIGHEST:
        return keep_highest(now, op);
    case LOW_TOTAL:
        return total(now, op);
    case LOW_SORTED:
        return sorted(now, op);
    case LOW_LOAD:
        return load(now, op);
    case LOW_STORE:
        return store(now, op);
    case LOW_STORE_GAME:
        return store_game(now, op);
    case LOW_LOAD_GAME:
        return set(now, op, now->run->vm->state.cells.items[op->c]);
    case LOW_CHECK_RANGE:
        return USUALLY(is_within(places[op->a], places[op->b], places[op->c])) ? op + 1 : by_machine(now, op);
    case LOW_LOOKUP:
        return look_up(now, op);
    case LOW_SCORE_DICE:
        return score_dice(now, op);
    case LOW_JUMP:
        return now->ops + op->d;
    case LOW_JUMP_EQUAL:
        return jump_if(now, op, places[op->b] == places[op->c]);
    case LOW_JUMP_UNEQUAL:
        return jump_if(now, op, places[op->b] != places[op->c]);
    case LOW_JUMP_LESS:
        return jump_if(now, op, places[op->b] < places[op->c]);
    case LOW_JUMP_AT_MOST:
        return jump_if(now, op, places[op->b] <= places[op->c]);
    case LOW_SWITCH:
        return now->ops + op[1 + places[op->b]].d;
    case LOW_REPEAT:
        return spend(now, op, 1, now->ops + op->d);
    case LOW_FOLD_BEGIN:
        return begin_fold(now, op);
    case LOW_FOLD_NEXT:
        return continue_fold(now, op);
    case LOW_CALL:
        return call(now, op);
    case LOW_TAIL_CALL:
        return enter(now, op);
    case LOW_RETURN:
        return give_back(now, places[op->b], out);
    case LOW_RECALL:
        return recall(now, op, out);
    case LOW_REMEMBER:
        memo_keep(&now->run->memos[op->c], places[op->b]);
        return give_back(now, places[op->b], out);
    case LOW_FORGET:
        now->run->stale |= (uint64_t)places[op->b];
        return op + 1;
    case LOW_CASCADE:
        machine_begin_cascade(now->run->vm);
        return op + 1;
    case LOW_NOTE:
        return runner_note(now->run, op);
    case LOW_FAIL:
        return fail(now, op);
    case LOW_ODDS:
        copy_list(now, op->c, now->run->staged);
        return by_machine(now, op);
    case LOW_COUNT:
        return count_key(now, op);
    case LOW_SHORTCUT:
        return take_shortcut(now, op);
    }
    __builtin_unreachable();
}

run_status runner_call(runner *run, int32_t routine, const word *arguments, word *out) {
    const lowered_routine *called = &run->lowered->routines.items[routine];
    running now = {run, run->lowered->ops.items, run->places, run->random, MOST_STEPS, 0};
    int32_t count = run->lowered->code->functions.items[called->function_index].parameter_count;
    for (int32_t i = 0; i < count; i++) {
        now.places[called->base + i] = arguments[i];
    }
    run->steps_granted = MOST_STEPS;
    run->ended = RUN_DONE;
    run->stale = UINT64_MAX;
    for (const lowered_op *op = now.ops + called->entry; op;) {
        op = carry_out(&now, op, out);
    }
    run->random = now.random;
    run->steps += (uint64_t)(run->steps_granted - now.steps_left) + 1;
    return run->ended;
}
