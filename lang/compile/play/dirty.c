/* Marks the units whose `when` conditions must be looked at again. */
#include "lang/compile/compiler.h"

static bool includes(unsigned watchers, watcher one) {
    return (watchers >> one) & 1;
}

void stir(compiler *c, unsigned watchers, int32_t unit) {
    if (includes(watchers, WATCHER_GAME)) {
        store(c, THE_GAME, c->passing.game_stirred, ONE);
    }
    if (includes(watchers, WATCHER_EVERYONE)) {
        store(c, THE_GAME, c->passing.everyone_stirred, ONE);
        return;
    }
    if (includes(watchers, WATCHER_SELF)) {
        store(c, unit, c->passing.stirred, ONE);
    }
    unsigned relatives = watchers & ~(1U << WATCHER_SELF | 1U << WATCHER_GAME);
    if (relatives) {
        call_with(c, function_of(c, (request){.what = PART_STIR, .variant = relatives}), 1, &unit);
    }
}

static void stir_subordinates(compiler *c, int32_t unit, unsigned further) {
    running_loop loop = open_subordinates(c, unit);
    stir(c, 1U << WATCHER_SELF | further, loop.counter);
    end_loop(c, loop);
}

static void stir_ancestors(compiler *c) {
    int32_t above = load(c, ANY_REGISTER, 0, UNIT_PARENT);
    loop_labels loop = open_counted(c);
    jump_when(c, above, false, loop.end, loop.end);
    store(c, above, c->passing.stirred, ONE);
    load(c, above, above, UNIT_PARENT);
    close_loop(c, loop);
}

void compile_stir(compiler *c) {
    unsigned watchers = c->compiling.variant;
    if (includes(watchers, WATCHER_CHILDREN) || includes(watchers, WATCHER_DESCENDANTS)) {
        stir_subordinates(c, 0, watchers & 1U << WATCHER_DESCENDANTS);
    }
    if (includes(watchers, WATCHER_ANCESTORS)) {
        stir_ancestors(c);
    }
    if (includes(watchers, WATCHER_PARENT) || includes(watchers, WATCHER_SIBLINGS)) {
        int32_t parent = load(c, ANY_REGISTER, 0, UNIT_PARENT);
        label end = open_if(c, parent, true);
        stir(c, (unsigned)includes(watchers, WATCHER_PARENT) << WATCHER_SELF, parent);
        if (includes(watchers, WATCHER_SIBLINGS)) {
            stir_subordinates(c, parent, 0);
        }
        place_label(c, end);
    }
}

void compile_stir_all(compiler *c) {
    unsigned everyone = c->passing.everyone_stirred != NO_SLOT;
    unsigned game = c->passing.game_stirred != NO_SLOT;
    stir(c, everyone << WATCHER_EVERYONE | game << WATCHER_GAME, THE_GAME);
}
