/* `remove` and `end turn` within an event only leave a mark, so that the rules which are running never lose a unit or
 * a turn halfway through. Marked units go when the outermost event or check is over, and the turn ends when the
 * command is. Rules that use neither have none of these slots, and none of this code. */
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"
#include "lang/compile/loops.h"
#include "lang/compile/play/dirty.h"
#include "lang/compile/play/taking.h"
#include "lang/compile/play/triggers.h"
#include "lang/compile/play/turns.h"

static void remove_now(compiler *c, int32_t unit) {
    emit_instruction(c, (instruction){.op = OP_REMOVE_UNIT, .a = unit});
    compile_mark_all_dirty(c);
}

void compile_remove(compiler *c, const model_statement *statement) {
    int32_t unit = unit_of(c, statement->value);
    c->where = statement->where;
    if (statement->deferred) {
        emit_store(c, unit, c->passing.leaving, ONE);
        emit_store(c, THE_GAME, c->passing.any_leaving, ONE);
    } else {
        remove_now(c, unit);
        compile_after_edit(c);
    }
}

int32_t begin_acting(compiler *c) {
    int32_t outer = c->passing.acting == NO_SLOT ? ZERO : emit_load(c, ANY_REGISTER, THE_GAME, c->passing.acting);
    set_if_present(c, c->passing.acting, ONE);
    return outer;
}

void end_acting(compiler *c, int32_t outer) {
    if (c->passing.acting != NO_SLOT) {
        set_if_present(c, c->passing.acting, outer);
        label end = open_if(c, outer, false);
        emit_jump_when(c, emit_load(c, ANY_REGISTER, THE_GAME, c->passing.any_leaving), false, end, end);
        emit_run(c, FUNCTION_REMOVE_LEAVING);
        place_label(c, end);
    }
}

void compile_remove_leaving(compiler *c) {
    emit_store(c, THE_GAME, c->passing.any_leaving, ZERO);
    running_loop units = open_every_unit(c);
    emit_jump_when(c, emit_load(c, ANY_REGISTER, units.counter, c->passing.leaving), false, units.next, units.next);
    remove_now(c, units.counter);
    end_loop(c, units);
}

void compile_finish(compiler *c) {
    label end = open_if(c, emit_load(c, ANY_REGISTER, THE_GAME, c->passing.turn_over), true);
    emit_run(c, FUNCTION_END_TURN);
    emit_return(c, ONE);
    place_label(c, end);
}
