/* Marks the units whose `when` conditions must be polled again: a dirty flag. Setting a platoon's losses marks
 * the platoon and, if a condition of its company adds them up, the company. */
#include "lang/compile/play/dirty.h"
#include "lang/compile/emit.h"
#include "lang/compile/loops.h"

static bool includes(unsigned watchers, watcher one) {
    return (watchers >> one) & 1;
}

void mark_dirty(compiler *c, unsigned watchers, int32_t unit) {
    if (includes(watchers, WATCHER_GAME)) {
        emit_store(c, THE_GAME, c->passing.game_dirty, ONE);
    }
    if (includes(watchers, WATCHER_EVERYONE)) {
        emit_store(c, THE_GAME, c->passing.everyone_dirty, ONE);
        return;
    }
    if (includes(watchers, WATCHER_SELF)) {
        emit_store(c, unit, c->passing.dirty, ONE);
    }
    unsigned relatives = watchers & ~(1U << WATCHER_SELF | 1U << WATCHER_GAME);
    if (relatives) {
        emit_call(c, function_of(c, (request){.what = FUNCTION_MARK_DIRTY, .variant = relatives}), 1, &unit);
    }
}

static void mark_subordinates(compiler *c, int32_t unit, unsigned further) {
    running_loop loop = open_subordinates(c, unit);
    mark_dirty(c, 1U << WATCHER_SELF | further, loop.counter);
    end_loop(c, loop);
}

static void mark_ancestors(compiler *c) {
    int32_t above = emit_load(c, ANY_REGISTER, 0, UNIT_PARENT);
    loop_labels loop = open_counted(c);
    emit_jump_when(c, above, false, loop.end, loop.end);
    emit_store(c, above, c->passing.dirty, ONE);
    emit_load(c, above, above, UNIT_PARENT);
    close_loop(c, loop);
}

void compile_mark_dirty(compiler *c) {
    unsigned watchers = c->compiling.variant;
    if (includes(watchers, WATCHER_CHILDREN) || includes(watchers, WATCHER_DESCENDANTS)) {
        mark_subordinates(c, 0, watchers & 1U << WATCHER_DESCENDANTS);
    }
    if (includes(watchers, WATCHER_ANCESTORS)) {
        mark_ancestors(c);
    }
    if (includes(watchers, WATCHER_PARENT) || includes(watchers, WATCHER_SIBLINGS)) {
        int32_t parent = emit_load(c, ANY_REGISTER, 0, UNIT_PARENT);
        label end = open_if(c, parent, true);
        mark_dirty(c, (unsigned)includes(watchers, WATCHER_PARENT) << WATCHER_SELF, parent);
        if (includes(watchers, WATCHER_SIBLINGS)) {
            mark_subordinates(c, parent, 0);
        }
        place_label(c, end);
    }
}

void compile_mark_all_dirty(compiler *c) {
    unsigned everyone = c->passing.everyone_dirty != NO_SLOT;
    unsigned game = c->passing.game_dirty != NO_SLOT;
    mark_dirty(c, everyone << WATCHER_EVERYONE | game << WATCHER_GAME, THE_GAME);
}
