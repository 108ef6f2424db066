#include "interp/odds/flow/overlay.h"
#include "interp/odds/weights/distribution.h"

typedef struct {
    word cell, order, before;
} logged;

int32_t overlay_current(odds_engine *engine) {
    const world *state = &engine->vm->state;
    if (state->log.count == engine->log_seen) {
        return engine->overlay;
    }
    size_t count = state->log.count - engine->log_base;
    scratch *space = borrow(engine, 5 * count);
    if (!space || !spend(engine, 8 + 3 * count)) {
        return 0;
    }
    logged *writes = (logged *)(space->words.items + 2 * count);
    for (size_t i = 0; i < count; i++) {
        world_change change = state->log.items[engine->log_base + i];
        writes[i] = (logged){(word)change.cell, (word)i, change.before};
    }
    qsort(writes, count, sizeof *writes, by_two_words);
    word *pairs = space->words.items;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        word value = state->cells.items[writes[i].cell];
        if ((i == 0 || writes[i - 1].cell != writes[i].cell) && value != writes[i].before) {
            pairs[length++] = writes[i].cell;
            pairs[length++] = value;
        }
    }
    engine->overlay = overlay_of(engine, pairs, length / 2);
    engine->log_seen = state->log.count;
    give_back(engine, space);
    return engine->overlay;
}

int32_t overlay_of(odds_engine *engine, const word *pairs, size_t count) {
    int32_t number = count ? intern(&engine->overlays, pairs, 2 * count * sizeof *pairs, NULL) : 0;
    return count && allocated(engine, number != NOT_INTERNED) ? number + 1 : 0;
}

word overlay_base(const odds_engine *engine, size_t cell) {
    const world *state = &engine->vm->state;
    for (size_t i = engine->log_base; i < state->log.count; i++) {
        if (state->log.items[i].cell == cell) {
            return state->log.items[i].before;
        }
    }
    return cell < state->cells.count ? state->cells.items[cell] : 0;
}

const slot *slot_of_cell(const odds_engine *engine, size_t cell) {
    const world *state = &engine->vm->state;
    const world_layout *layout = &engine->code->layout;
    return cell < state->game_size ? &layout->game.items[cell]
                                   : &layout->unit.items[(cell - state->game_size) % state->unit_size];
}

const word *overlay_pairs(const odds_engine *engine, word overlay, size_t *count) {
    *count = overlay ? intern_length(&engine->overlays, (int32_t)overlay - 1) / (2 * sizeof(word)) : 0;
    return overlay ? intern_key(&engine->overlays, (int32_t)overlay - 1) : NULL;
}

bool overlay_apply(odds_engine *engine, word overlay) {
    world *state = &engine->vm->state;
    if (state->log.count == engine->log_seen && overlay == engine->overlay) {
        return engine_ok(engine);
    }
    size_t count = 0;
    const word *pairs = overlay_pairs(engine, overlay, &count);
    spend(engine, 2 + count + state->log.count - engine->log_base);
    world_roll_back(state, engine->log_base);
    for (size_t i = 0; i < count; i++) {
        allocated(engine, world_write(state, (size_t)pairs[2 * i], pairs[2 * i + 1]));
    }
    engine->log_seen = state->log.count;
    engine->overlay = (int32_t)overlay;
    return engine_ok(engine);
}
