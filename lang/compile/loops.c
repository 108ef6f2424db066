/* Counted loops over rolls, piles, ranges and units. */
#include "lang/compile/loops.h"
#include "lang/compile/calls.h"
#include "lang/compile/dice.h"
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/kinds.h"
#include "lang/compile/statements.h"

static running_loop open_running(compiler *c, int32_t counter, int32_t step) {
    running_loop loop = {.counter = counter, .step = step, .following = ANY_REGISTER};
    loop.next = new_label(c);
    loop.labels = open_counted(c);
    return loop;
}

static void leave_unless(compiler *c, running_loop loop, int32_t test) {
    emit_jump_when(c, test, false, loop.labels.end, loop.labels.end);
}

static running_loop open_rising(compiler *c, int32_t counter, int32_t last) {
    running_loop loop = open_running(c, counter, ONE);
    int32_t top = c->now.top;
    leave_unless(c, loop, emit_operation(c, OP_AT_MOST, ANY_REGISTER, counter, last));
    c->now.top = top;
    return loop;
}

running_loop open_every_unit(compiler *c) {
    int32_t last = emit_load(c, ANY_REGISTER, THE_GAME, GAME_UNIT_COUNT);
    return open_rising(c, copy_of(c, ONE), last);
}

running_loop open_subordinates(compiler *c, int32_t unit) {
    running_loop loop = open_running(c, emit_load(c, ANY_REGISTER, unit, UNIT_FIRST_CHILD), ZERO);
    leave_unless(c, loop, loop.counter);
    return loop;
}

/* The body may assign to the local that a value came from. */
static int32_t steady_value(compiler *c, const model_expr *expr) {
    int32_t top = c->now.top;
    int32_t value = value_of(c, expr);
    return value >= 0 && value < top ? copy_of(c, value) : value;
}

static running_loop open_countdown(compiler *c, int32_t passes) {
    int32_t counter = new_register(c);
    emit_move(c, counter, emit_operation(c, OP_MAX, counter, passes, ZERO));
    running_loop loop = open_running(c, counter, constant(c, -1));
    leave_unless(c, loop, counter);
    return loop;
}

static running_loop open_range(compiler *c, const model_loop *over) {
    int32_t first = value_of(c, over->from);
    if (c->locals.items[over->local].reads) {
        int32_t counter = copy_of(c, first);
        return open_rising(c, counter, steady_value(c, over->to));
    }
    int32_t last = value_of(c, over->to);
    if (first != ONE) {
        last = emit_operation(c, OP_ADD, ANY_REGISTER, emit_operation(c, OP_SUBTRACT, ANY_REGISTER, last, first), ONE);
    }
    return open_countdown(c, last);
}

/* Only the loop reads its copy of the roll, so exact odds can drop each die once it has been read. */
running_loop open_dice(compiler *c, int32_t roll, int32_t each) {
    int32_t dice = copy_of(c, roll);
    running_loop loop = open_running(c, emit_operation(c, OP_SIZE, ANY_REGISTER, dice, ZERO), constant(c, -1));
    leave_unless(c, loop, loop.counter);
    emit_operation(c, OP_NEXT_DIE, each, dice, loop.counter);
    return loop;
}

static running_loop open_roll(compiler *c, const model_loop *over, int32_t *each) {
    int32_t roll = value_by(c, evaluate_as_roll, over->from);
    if (!c->locals.items[over->local].reads) {
        return open_countdown(c, emit_operation(c, OP_SIZE, ANY_REGISTER, roll, ZERO));
    }
    *each = new_register(c);
    running_loop loop = open_dice(c, roll, *each);
    name_register(c, *each + 1, "dice to go",
                  (model_type){TYPE_ROLL, .scale = c->now.rule->locals.items[over->local].type.scale,
                               .shape = c->now.rule->locals.items[over->local].type.shape},
                  false);
    return loop;
}

/* A body that changes the game may move this subordinate, so the next is found first; or add more, which are left out.
 * A scenario may even remove the next, so it looks through every unit instead. */
static running_loop open_command(compiler *c, const model_loop *over, bool may_change) {
    int32_t parent = unit_of(c, over->from);
    if (may_change && c->has_removal && is_playing(c)) {
        parent = copy_of(c, parent);
        running_loop loop = open_every_unit(c);
        int32_t own = emit_load(c, ANY_REGISTER, loop.counter, UNIT_PARENT);
        emit_jump_when(c, emit_operation(c, OP_EQUAL, own, own, parent), false, loop.next, loop.next);
        return loop;
    }
    int32_t last = may_change ? emit_load(c, ANY_REGISTER, THE_GAME, GAME_UNIT_COUNT) : ZERO;
    running_loop loop = open_subordinates(c, parent);
    if (may_change) {
        leave_unless(c, loop, emit_operation(c, OP_AT_MOST, ANY_REGISTER, loop.counter, last));
        loop.following = emit_load(c, ANY_REGISTER, loop.counter, UNIT_NEXT_SIBLING);
    }
    return loop;
}

bool is_over_units(const model_loop *over) {
    return over->over == OVER_SUBORDINATES || over->over == OVER_KIND;
}

/* It ends early once `going` is no. */
running_loop begin_loop(compiler *c, const model_loop *over, int32_t going, bool may_change) {
    int32_t each = ANY_REGISTER;
    running_loop loop = over->over == OVER_RANGE          ? open_range(c, over)
                        : over->over == OVER_KIND         ? open_every_unit(c)
                        : over->over == OVER_SUBORDINATES ? open_command(c, over, may_change)
                                                          : open_roll(c, over, &each);
    c->locals.items[over->local].place = each == ANY_REGISTER ? loop.counter : each;
    const model_local *named = &c->now.rule->locals.items[over->local];
    bool counts_down = loop.step != ZERO && loop.step != ONE;
    if (counts_down && names_registers(c)) {
        name_register(c, loop.counter, arena_format(&c->code->memory, "%s to go", named->name),
                      (model_type){.tag = TYPE_NUMBER}, true);
    }
    if (!counts_down || each != ANY_REGISTER) {
        name_register(c, c->locals.items[over->local].place, named->name, named->type, true);
    }
    if (is_over_units(over)) {
        /* Passing over the rest, rather than leaving, lets exact odds take the units one at a time. */
        emit_jump_when(c, going, false, loop.next, loop.next);
        unit_view who = {.unit = loop.counter, .may_be_removed = over->over == OVER_KIND};
        emit_jump_when(c, by_kind(c, who, answer_takes_on, over->kind), false, loop.next, loop.next);
    } else {
        leave_unless(c, loop, going);
    }
    if (over->filter) {
        emit_branch(c, over->filter, false, loop.next, loop.next);
    }
    return loop;
}

void end_loop(compiler *c, running_loop loop) {
    place_label(c, loop.next);
    if (loop.step != ZERO) {
        emit_operation(c, OP_ADD, loop.counter, loop.counter, loop.step);
    } else if (loop.following != ANY_REGISTER) {
        emit_move(c, loop.counter, loop.following);
    } else {
        emit_load(c, loop.counter, loop.counter, UNIT_NEXT_SIBLING);
    }
    close_loop(c, loop.labels);
}
