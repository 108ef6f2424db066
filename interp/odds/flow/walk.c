/* Moves one state, instruction by instruction, for as long as it stays one. */
#include "interp/odds/flow/flow.h"

#include "interp/odds/dice/pool_enumerate.h"
#include "interp/odds/dice/pool_reveal.h"
#include "interp/odds/dice/terms/execute.h"
#include "interp/odds/flow/advance.h"
#include "interp/odds/flow/branch.h"
#include "interp/odds/flow/counted.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/markov/loop.h"

#include <string.h>

enum { STOPPED = -1, NOT_DEALT = -2 };

/* Each of these gives the next instruction, or STOPPED when the state has waited, ended, divided or failed. */

static bool is_alone(const flow *run) {
    return !run->waiting && !run->crowded;
}

static int32_t divide(flow *run, word name, const weight *share) {
    const group *joint = group_of(run->engine, name);
    if (branch_suits(run, joint, share)) {
        run->divided = run->now.at + 1;
        branch_divide(run, joint, share);
    } else {
        flow_divide(run, joint->spread, joint->registers, run->now.at, false, share);
    }
    return STOPPED;
}

static int32_t end_with(flow *run, word where, const word *values, size_t count, const weight *share) {
    scratch *row = borrow(run->engine, STATE_REGISTERS + count);
    if (row) {
        row->words.items[STATE_WHERE] = where;
        row->words.items[STATE_OVERLAY] = overlay_current(run->engine);
        memcpy(row->words.items + STATE_REGISTERS, values, count * sizeof *values);
        tally_add_weight(run->engine, run->ends, row->words.items, STATE_REGISTERS + count, share);
        give_back(run->engine, row);
    }
    return STOPPED;
}

static bool return_row(void *user, const weight *share) {
    flow *run = user;
    end_with(run, WHERE_RETURNED, &run->now.registers[0], 1, share);
    return engine_ok(run->engine);
}

static int32_t return_any(flow *run, const distribution *values, const weight *share) {
    odds_engine *engine = run->engine;
    if (run->sole && mpz_cmp(share->count, denominator_value(engine, share->denominator)) == 0) {
        *run->sole = values;
    } else {
        each_row(engine, values, &(int32_t){0}, run->now.registers, share, return_row, run);
    }
    return STOPPED;
}

static int32_t tail_call(flow *run, const weight *share) {
    const instruction *step = instruction_at(&run->now);
    scratch *call = arguments_at(run->engine, &run->now, step->c);
    if (call) {
        memmove(call->words.items + 1, call->words.items, call->words.count * sizeof(word));
        call->words.items[0] = step->b;
        end_with(run, WHERE_TAIL_CALL, call->words.items, call->words.count + 1, share);
        give_back(run->engine, call);
    }
    return STOPPED;
}

_Static_assert(STEERING_INSTRUCTIONS == 16, "an instruction that steers needs a case below, or in evaluate.c");

static int32_t control(flow *run, const weight *share) {
    odds_engine *engine = run->engine;
    const instruction *step = instruction_at(&run->now);
    word value = 0;
    switch (step->op) {
    case OP_RETURN:
        value = operand_at(engine, &run->now, step->a);
        return end_with(run, WHERE_RETURNED, &value, 1, share);
    case OP_TAIL_CALL:
        return tail_call(run, share);
    case OP_FAIL:
    case OP_REFUSE:
        value = tail_end(operand_at(engine, &run->now, step->a));
        engine_fail(engine, machine_fail(engine->vm, run->now.map->body, run->now.at, value));
        return STOPPED;
    default:
        return branch_target(engine->code, &run->now);
    }
}

typedef struct {
    flow *run;
    word outcome[2]; /* A value and an overlay. */
} changed;

static bool go_on_changed(void *user, const weight *share) {
    changed *work = user;
    flow *run = work->run;
    run->now.registers[instruction_at(&run->now)->a] = work->outcome[0];
    return overlay_apply(run->engine, work->outcome[1]) && flow_arrive(run, run->now.at + 1, share);
}

static int32_t call_and_change(flow *run, const weight *share) {
    odds_engine *engine = run->engine;
    const instruction *step = instruction_at(&run->now);
    scratch *arguments = arguments_at(engine, &run->now, step->c);
    if (!arguments) {
        return STOPPED;
    }
    int32_t next = run->now.at + 1;
    if (call_is_diceless(engine, step->b, arguments->words.items)) {
        call_machine(engine, step->b, arguments->words.items, &run->now.registers[step->a]);
    } else {
        static const int32_t columns[] = {0, 1};
        changed work = {.run = run};
        const distribution *ways = call_changer(engine, step->b, arguments->words.items);
        if (ways && distribution_is_certain(ways)) {
            run->now.registers[step->a] = ways->cells[0];
            overlay_apply(engine, ways->cells[1]);
        } else if (ways) {
            tally_carry_endless(engine, run->ends, share, ways);
            each_row(engine, ways, columns, work.outcome, share, go_on_changed, &work);
            next = STOPPED;
        }
    }
    give_back(engine, arguments);
    return next;
}

static int32_t move_on(flow *run, const change *made, int32_t next, const weight *share) {
    if (!made) {
        return STOPPED;
    }
    change_apply(made, run->now.registers);
    if (made->unsettled) {
        flow_divide(run, made->unsettled->spread, made->unsettled->registers, next, true, share);
        return STOPPED;
    }
    return next;
}

static int32_t advance_state(flow *run, const weight *share) {
    return move_on(run, advance(run->engine, &run->now), run->now.at + 1, share);
}

static int32_t step_known(flow *run, const weight *share) {
    odds_engine *engine = run->engine;
    const instruction *step = instruction_at(&run->now);
    switch (run->now.map->steps[run->now.at].role) {
    case ROLE_PLAIN:
    case ROLE_WORLD:
        engine->needed = -1;
        engine_fail(engine, machine_step(engine->vm, run->now.map->body, run->now.at, run->now.registers));
        return run->now.at + 1;
    case ROLE_CHANCY:
        return step->op == OP_CALL && call_is_plain(engine, step->b) ? call_and_change(run, share)
                                                                     : advance_state(run, share);
    case ROLE_CHANGER:
        return call_and_change(run, share);
    case ROLE_CONTROL:
        return control(run, share);
    case ROLE_SILENT:
        break;
    }
    return run->now.at + 1;
}

/* For an instruction that jumps or touches the world, whose operands are not groups. */
static int32_t step_exposed(flow *run, const weight *share) {
    odds_engine *engine = run->engine;
    const instruction_plan *about = &run->now.map->steps[run->now.at];
    opcode op = instruction_at(&run->now)->op;
    bool carried = op == OP_RETURN || op == OP_TAIL_CALL || op == OP_CALL || op == OP_FAIL;
    for (size_t i = 0; i < about->reads.count; i++) {
        const int32_t *reg = &about->reads.items[i];
        word value = run->now.registers[*reg];
        const distribution *rolls = is_pool(value) ? pool_reveal(engine, &run->now, *reg) : NULL;
        if (rolls) {
            flow_divide(run, rolls, reg, run->now.at, false, share);
            return STOPPED;
        }
        if (is_tail(value) && (op == OP_STORE || op == OP_STORE_GAME) && *reg == instruction_at(&run->now)->a) {
            engine->tails_in_cells = true;
        } else if (!is_known(value) && !carried) {
            engine_cut(engine, CUT_ALWAYS);
            return STOPPED;
        }
    }
    return engine_ok(engine) ? step_known(run, share) : STOPPED;
}

/* Whether the instruction throws nothing, and one of its rolls is, or may be, a pool that terms suit. */
static bool wants_terms(odds_engine *engine, const cursor *now) {
    const instruction_plan *about = &now->map->steps[now->at];
    bool wants = false;
    for (size_t i = 0; about->is_calculation && i < about->reads.count && !wants; i++) {
        int32_t reg = about->reads.items[i];
        const group *joint = is_group(now->registers[reg]) ? group_of(engine, now->registers[reg]) : NULL;
        wants = is_pool(now->registers[reg]) && pool_wants_terms(engine, now, reg, now->registers[reg]);
        for (size_t j = 0; joint && joint->has_pools && j < joint->spread->rows * joint->spread->width && !wants; j++) {
            wants = joint->registers[j % joint->spread->width] == reg &&
                    pool_wants_terms(engine, now, reg, joint->spread->cells[j]);
        }
    }
    return wants;
}

/* The register holds a group, or a pool whose count is not known. */
static int32_t divide_register(flow *run, int32_t reg, const weight *share) {
    odds_engine *engine = run->engine;
    word *value = &run->now.registers[reg];
    pool dice;
    if (is_pool(*value) && pool_open(engine, *value, &dice)) {
        const distribution *rolls = enumerate_counts(engine, &dice);
        give_back(engine, dice.space);
        if (rolls) {
            flow_divide(run, rolls, &reg, run->now.at, false, share);
        }
        return STOPPED;
    }
    if (!engine_ok(engine) || !group_trim(engine, &run->now, reg)) {
        return STOPPED;
    }
    if (is_group(*value)) {
        return divide(run, *value, share);
    }
    flow_divide(run, distribution_certain(engine, *value), &reg, run->now.at, false, share);
    return STOPPED;
}

static int32_t step_by_terms(flow *run, const weight *share) {
    odds_engine *engine = run->engine;
    scratch *space = borrow(engine, 0);
    if (!space) {
        return STOPPED;
    }
    engine->place = run->now.map->body->places[run->now.at];
    stretch found = deal_stretch(engine, &run->now, run->from, run->to, space);
    pool_blame(engine, &run->now, found.values);
    int32_t next = engine_ok(engine) ? NOT_DEALT : STOPPED;
    if (found.wanting != NO_REGISTER) {
        next = divide_register(run, found.wanting, share);
    } else if (found.values) {
        next = found.to == STRETCH_RETURNED
                   ? return_any(run, found.values, share)
                   : move_on(run, change_from(engine, found.values, found.registers), found.to, share);
    }
    give_back(engine, space);
    return next;
}

/* Whether the loop here only works things out, and from a pool that terms suit. */
static bool loop_wants_terms(odds_engine *engine, const cursor *now) {
    bool wants = false;
    for (cursor inside = *now; inside.at < instruction_at(now)->c; inside.at++) {
        if (!now->map->steps[inside.at].is_calculation) {
            return false;
        }
        register_list reads = now->map->steps[inside.at].reads;
        for (size_t i = 0; i < reads.count && !wants; i++) {
            wants = is_live(&now->map->live, now->at, reads.items[i]) &&
                    pool_wants_terms(engine, &inside, reads.items[i], now->registers[reads.items[i]]);
        }
    }
    return wants;
}

bool flow_unroll(flow *run, const weight *share) {
    instruction_plan *about = &run->now.map->steps[run->now.at];
    if (about->resists_terms || !loop_wants_terms(run->engine, &run->now)) {
        return false;
    }
    int32_t next = step_by_terms(run, share);
    about->resists_terms = next == NOT_DEALT;
    if (next >= 0) {
        flow_arrive(run, next, share);
    }
    return next != NOT_DEALT;
}

/* Where a pass is about to tie a new group to other registers, as when the survivors fire back, and has no more to
 * remember than at the head of its loop, each row is better made a state of the chain. Many passes lead to the same. */
static bool should_pause(const flow *run) {
    odds_engine *engine = run->engine;
    const cursor *now = &run->now;
    if (!flow_is_rough(run) || engine->aim != AIM_BOUNDS || run->from == BEFORE_ALL) {
        return false;
    }
    register_list reads = now->map->steps[now->at].reads;
    bool ties = false;
    for (size_t i = 0; i < reads.count && !ties; i++) {
        word value = now->registers[reads.items[i]];
        ties = is_group(value) && value != run->inherited[reads.items[i]] && outlives(now, reads.items[i]) &&
               is_worth_keeping(engine, (double)group_of(engine, value)->spread->rows);
    }
    register_list here = plan_live(engine, now->map, now->at);
    register_list head = plan_live(engine, now->map, run->from);
    return ties && here.count == head.count && memcmp(here.items, head.items, here.count * sizeof *here.items) == 0;
}

/* A rough pass hands on a tail call's arguments as they are, if they are independent. */
static bool hands_on_groups(const flow *run) {
    const cursor *now = &run->now;
    register_list reads = now->map->steps[now->at].reads;
    bool hands_on = instruction_at(now)->op == OP_TAIL_CALL && flow_is_rough(run);
    for (size_t i = 0; hands_on && i < reads.count; i++) {
        word value = now->registers[reads.items[i]];
        const group *joint = is_group(value) ? group_of(run->engine, value) : NULL;
        hands_on = !joint || (joint->spread->width == 1 && !joint->has_pools && mentions(now, reads.items[i]) == 1);
    }
    return hands_on;
}

static int32_t advance_or_divide(flow *run, word some_group, const weight *share) {
    odds_engine *engine = run->engine;
    const cursor *now = &run->now;
    if (advance_is_too_wide(engine, now)) {
        return loop_is_too_wide(engine, now) ? STOPPED : divide(run, some_group, share);
    }
    if (advance_pays(engine, now)) {
        return advance_state(run, share);
    }
    if (!flow_is_rough(run) || !is_worth_keeping(engine, rows_if_alone(engine, now))) {
        return divide(run, some_group, share);
    }
    bool is_plain = now->map->steps[now->at].role == ROLE_PLAIN;
    return move_on(run, (is_plain ? advance_afresh : advance)(engine, now), now->at + 1, share);
}

static int32_t step_uncertain(flow *run, const weight *share) {
    const cursor *now = &run->now;
    const instruction_plan *about = &now->map->steps[now->at];
    word some_group = 0;
    for (size_t i = 0; i < about->reads.count; i++) {
        int32_t reg = about->reads.items[i];
        if (now->registers[reg] == WORD_UNKNOWN) {
            run->engine->needed = reg;
            engine_fail(run->engine, RUN_NEEDS_CELL);
            return STOPPED;
        }
        if (is_group(now->registers[reg]) && !group_trim(run->engine, now, reg)) {
            return STOPPED;
        }
        some_group = is_group(now->registers[reg]) ? now->registers[reg] : some_group;
    }
    if (some_group && should_pause(run)) {
        flow_pause(run, share);
        return STOPPED;
    }
    int32_t next = wants_terms(run->engine, now) ? step_by_terms(run, share) : NOT_DEALT;
    if (next != NOT_DEALT) {
        return next;
    }
    if (about->role == ROLE_PLAIN || about->role == ROLE_CHANCY) {
        return some_group ? advance_or_divide(run, some_group, share) : advance_state(run, share);
    }
    if (some_group && !hands_on_groups(run)) {
        return instruction_at(now)->op == OP_RETURN ? return_any(run, group_of(run->engine, some_group)->spread, share)
                                                    : divide(run, some_group, share);
    }
    return step_exposed(run, share);
}

static int32_t step(flow *run, const weight *share) {
    const instruction_plan *about = &run->now.map->steps[run->now.at];
    if (about->pass_end > run->now.at && about->pass_end < run->to &&
        run->now.map->body->code[about->pass_end].b != run->from && counted_pass(run, share)) {
        return STOPPED;
    }
    return about->role == ROLE_SILENT || operands_known(&run->now) ? step_known(run, share)
                                                                   : step_uncertain(run, share);
}

bool flow_walk(flow *run, const weight *share) {
    const plan *map = run->now.map;
    bool waits = map->steps[run->now.at].merges && flow_meets_chain(run, run->now.at);
    int32_t at = run->now.at;
    while (!waits) {
        at = step(run, share);
        if (!spend(run->engine, 2) || at == STOPPED) {
            return engine_ok(run->engine);
        }
        waits = at <= run->from || at >= run->to ||
                (map->steps[at].merges && (!is_alone(run) || flow_meets_chain(run, at)));
        run->now.at = at;
    }
    return flow_arrive(run, at, share);
}
