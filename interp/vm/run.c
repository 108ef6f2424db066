/* Runs a function: jumps, calls and folds. Calls use a stack of frames, and never the C stack. */
#include "interp/vm/workings.h"
#include "lang/base/parts.h"
#include "lang/base/roll.h"

#include <string.h>

static call_frame *top(const call_stack *run) {
    return &run->frames.items[run->frames.count - 1];
}

static word *registers_of(const call_stack *run, const call_frame *call) {
    return run->registers.items + call->base;
}

word current_unit(const machine *vm) {
    const call_stack *run = vm->workings->running ? vm->workings->stacks[vm->workings->running - 1] : NULL;
    return run && run->frames.count ? top(run)->unit : 0;
}

static run_status count_step(machine *vm, const call_stack *run, const call_frame *call) {
    uint64_t taken = ++vm->steps - run->frames.items[0].first_step;
    if (taken <= MOST_STEPS || taken <= steps_allowed(vm)) {
        return RUN_DONE;
    }
    const call_frame *blamed = call;
    while (blamed > run->frames.items && !is_to_blame(blamed->body, vm->steps - blamed->first_step)) {
        blamed--;
    }
    return fault_too_long(vm, blamed->body, blamed->at);
}

static word own_unit(const machine *vm, const function *body, const word *arguments, word otherwise) {
    bool has_self = body->rule && body->rule->owner && body->parameter_count;
    return has_self && arguments[0] > 0 && (size_t)arguments[0] <= vm->state.marks.count ? arguments[0] : otherwise;
}

/* Puts the values of the instruction's list, from number `skip` on, where the next frame's registers will be, from
 * register `first` on. Gives those registers, or NULL when memory runs out. */
static word *pass_arguments(const machine *vm, call_stack *run, int32_t skip, int32_t first) {
    const call_frame *caller = top(run);
    const instruction *op = &caller->body->code[caller->at];
    int32_t count = 0;
    const int32_t *list = operand_list(vm->code, op->c, &count);
    size_t base = caller->base + (size_t)caller->body->register_count;
    size_t needed = base + (size_t)vm->code->functions.items[op->b].register_count + (size_t)count + 1;
    if (!LIST_RESERVE(&run->registers, needed)) {
        return NULL;
    }
    word *arguments = run->registers.items + base;
    for (int32_t i = skip; i < count; i++) {
        arguments[first + i - skip] = operand_value(vm->code, registers_of(run, caller), list[i]);
    }
    return arguments;
}

static run_status push_frame(machine *vm, call_stack *run, const function *body, size_t base, int32_t depth,
                             word unit) {
    TRY(enough_memory(LIST_RESERVE(&run->frames, run->frames.count + 1)));
    call_frame *call = &run->frames.items[run->frames.count++];
    call->body = body;
    call->at = 0;
    call->depth = depth;
    call->base = base;
    call->first_step = vm->steps;
    call->open_calls = vm->workings->open_calls.count;
    call->unit = unit;
    call->fold.running = false;
    return RUN_DONE;
}

static run_status call_function(machine *vm, call_stack *run) {
    call_frame *caller = top(run);
    const instruction *op = &caller->body->code[caller->at];
    const function *body = &vm->code->functions.items[op->b];
    span where = caller->body->places[caller->at];
    TRY(count_step(vm, run, caller));
    word *arguments = pass_arguments(vm, run, 0, 0);
    TRY(enough_memory(arguments));
    if (is_script(caller->body)) {
        machine_begin_cascade(vm);
    }
    word unit = own_unit(vm, body, arguments, caller->unit);
    int32_t depth = caller->depth + ((caller->body->effects & EFFECT_RECURS) != 0);
    if (op->op == OP_TAIL_CALL) {
        memmove(registers_of(run, caller), arguments, (size_t)body->parameter_count * sizeof(word));
        caller->body = body;
        caller->at = 0;
        caller->unit = unit;
    } else if (depth > MOST_CALL_DEPTH) {
        return fault_too_deep(vm, caller->body, caller->at);
    } else {
        TRY(push_frame(vm, run, body, (size_t)(arguments - run->registers.items), depth, unit));
    }
    return trace_call(vm, body, where);
}

static run_status end_fold(machine *vm, call_stack *run) {
    call_frame *call = top(run);
    const instruction *op = &call->body->code[call->at];
    folding *state = &call->fold;
    state->running = false;
    if (state->empty && (op->d == FOLD_HIGHEST || op->d == FOLD_LOWEST)) {
        return fault_empty_fold(vm, call->body, call->at);
    }
    if (run->kept.count > state->kept_from) {
        size_t count = run->kept.count - state->kept_from;
        bool ordered = op->d != FOLD_GATHER || !vm->quiet;
        run->kept.count = state->kept_from;
        TRY(keep_roll(vm, call->body, call->at, run->kept.items + state->kept_from, count, ordered, &state->so_far));
    }
    registers_of(run, call)[op->a] = state->so_far;
    call->at++;
    return RUN_DONE;
}

static word fold_item(const machine *vm, const call_frame *call) {
    bool over_roll = call->body->code[call->at].op == OP_FOLD_ROLL;
    return over_roll ? roll_fallen(&vm->values, call->fold.roll, (size_t)call->fold.next) : call->fold.next;
}

static run_status continue_fold(machine *vm, call_stack *run) {
    call_frame *call = top(run);
    const instruction *op = &call->body->code[call->at];
    if (call->fold.next > call->fold.last) {
        return end_fold(vm, run);
    }
    TRY(count_step(vm, run, call));
    word *arguments = pass_arguments(vm, run, op->op == OP_FOLD_ROLL ? 1 : 2, 1);
    TRY(enough_memory(arguments));
    arguments[0] = fold_item(vm, call);
    return push_frame(vm, run, &vm->code->functions.items[op->b], (size_t)(arguments - run->registers.items),
                      call->depth, call->unit);
}

static run_status begin_fold(machine *vm, call_stack *run) {
    call_frame *call = top(run);
    const instruction *op = &call->body->code[call->at];
    int32_t count = 0;
    const int32_t *list = operand_list(vm->code, op->c, &count);
    word first = operand_value(vm->code, registers_of(run, call), list[0]);
    call->fold = (folding){.running = true, .empty = true, .so_far = op->d == FOLD_ALL, .kept_from = run->kept.count};
    if (op->op == OP_FOLD_ROLL) {
        call->fold.roll = first;
        call->fold.last = (word)roll_size(&vm->values, first) - 1;
    } else {
        call->fold.next = first;
        call->fold.last = operand_value(vm->code, registers_of(run, call), list[1]);
    }
    return continue_fold(vm, run);
}

static run_status add_to_fold(machine *vm, call_stack *run, word value) {
    call_frame *call = top(run);
    folding *state = &call->fold;
    word before = state->so_far;
    switch ((fold)call->body->code[call->at].d) {
    case FOLD_SUM:
        if (!number_add(before, value, &state->so_far)) {
            return fault_overflow(vm, call->body, call->at, before, '+', value);
        }
        break;
    case FOLD_ANY:
    case FOLD_ALL:
        state->so_far = value != 0;
        state->next = state->so_far == before ? state->next : state->last;
        break;
    case FOLD_HIGHEST:
        state->so_far = state->empty || value > before ? value : before;
        break;
    case FOLD_LOWEST:
        state->so_far = state->empty || value < before ? value : before;
        break;
    case FOLD_THOSE:
        TRY(enough_memory(!value || LIST_PUSH(&run->kept, fold_item(vm, call))));
        break;
    case FOLD_PARTS:
        TRY(fault_of_value(vm, call->body, call->at, parts_add(&vm->values, before, value, &state->so_far)));
        break;
    case FOLD_GATHER:
        TRY(enough_memory(LIST_PUSH(&run->kept, value)));
        break;
    }
    state->empty = false;
    state->next++;
    return continue_fold(vm, run);
}

static run_status return_value(machine *vm, call_stack *run, word value, word *out) {
    TRY(trace_returns(vm, top(run)->open_calls, value));
    if (!--run->frames.count) {
        *out = value;
        return RUN_DONE;
    }
    call_frame *caller = top(run);
    if (caller->fold.running) {
        return add_to_fold(vm, run, value);
    }
    registers_of(run, caller)[caller->body->code[caller->at++].a] = value;
    return RUN_DONE;
}

static run_status try_call(machine *vm, int32_t function_index, const word *arguments, word *out) {
    struct machine_workings *work = vm->workings;
    bool logging = vm->state.logging;
    bool trying = work->trying;
    bool fixed = vm->dice.fixed;
    bool listed = vm->choices.fixed;
    size_t changes = vm->state.log.count;
    vm->state.logging = work->trying = true;
    run_status result = machine_call(vm, function_index, arguments, out);
    *out = work->refused;
    if (work->refused) {
        world_roll_back(&vm->state, changes);
        result = RUN_DONE;
    }
    if (!fixed) {
        dice_forget(&vm->dice);
    }
    if (!listed) {
        choices_forget(&vm->choices);
    }
    vm->state.log.count = logging ? vm->state.log.count : changes;
    vm->state.logging = logging;
    work->trying = trying;
    work->refused = false;
    return result;
}

/* CHANCE, MEAN and TRY each start a run of their own. */
static run_status call_apart(machine *vm, call_stack *run) {
    call_frame *call = top(run);
    const instruction *op = &call->body->code[call->at];
    TRY(count_step(vm, run, call));
    const word *arguments = pass_arguments(vm, run, 0, 0);
    TRY(enough_memory(arguments));
    word answer = 0;
    TRY(op->op == OP_TRY ? try_call(vm, op->b, arguments, &answer)
                         : machine_ask_odds(vm, call->body, call->at, arguments, &answer));
    registers_of(run, call)[op->a] = answer;
    call->at++;
    return RUN_DONE;
}

static run_status leave_function(machine *vm, call_stack *run, word *out) {
    const call_frame *call = top(run);
    const instruction *op = &call->body->code[call->at];
    word value = operand_value(vm->code, registers_of(run, call), op->a);
    if (op->op == OP_RETURN) {
        return return_value(vm, run, value, out);
    }
    vm->workings->refused = op->op == OP_REFUSE && vm->workings->trying;
    return vm->workings->refused ? RUN_FAULT : machine_fail(vm, call->body, call->at, value);
}

_Static_assert(STEERING_INSTRUCTIONS == 16, "an instruction that steers needs a case below");

/* Runs the top frame until it calls or returns. */
static run_status run_frame(machine *vm, call_stack *run, word *out) {
    const program *code = vm->code;
    call_frame *call = top(run);
    word *registers = registers_of(run, call);
    for (;;) {
        const instruction *op = &call->body->code[call->at];
        switch (op->op) {
        case OP_JUMP:
        case OP_JUMP_IF:
        case OP_JUMP_UNLESS:
        case OP_SWITCH:
            call->at = jump_target(code, op, call->at, registers);
            break;
        case OP_JUMP_IF_QUIET:
            call->at = vm->quiet ? op->b : call->at + 1;
            break;
        case OP_REPEAT:
            TRY(count_step(vm, run, call));
            call->at = op->b;
            break;
        case OP_CALL:
        case OP_TAIL_CALL:
            return call_function(vm, run);
        case OP_FOLD_ROLL:
        case OP_FOLD_RANGE:
            return begin_fold(vm, run);
        case OP_TRY:
        case OP_CHANCE:
        case OP_MEAN:
            return call_apart(vm, run);
        case OP_RETURN:
        case OP_FAIL:
        case OP_REFUSE:
            return leave_function(vm, run, out);
        default:
            TRY(machine_step(vm, call->body, call->at, registers));
            call->at++;
        }
    }
}

static run_status run_function(machine *vm, call_stack *run, const function *body, const word *arguments, int32_t depth,
                               word *out) {
    TRY(enough_memory(LIST_RESERVE(&run->registers, (size_t)body->register_count + 1)));
    for (int32_t i = 0; i < body->parameter_count; i++) {
        run->registers.items[i] = arguments[i];
    }
    vm->steps++;
    TRY(push_frame(vm, run, body, 0, depth, own_unit(vm, body, run->registers.items, 0)));
    TRY(trace_call(vm, body, body->places[0]));
    while (run->frames.count) {
        TRY(run_frame(vm, run, out));
    }
    return RUN_DONE;
}

run_status machine_call(machine *vm, int32_t function_index, const word *arguments, word *out) {
    struct machine_workings *work = vm->workings;
    const function *body = &vm->code->functions.items[function_index];
    if (work->running == MOST_NESTED_RUNS) {
        return fault(vm, body, 0, "goes too deep: it has chance() or mean() %d times within itself", MOST_NESTED_RUNS);
    }
    if (!work->stacks[work->running]) {
        work->stacks[work->running] = calloc(1, sizeof(call_stack));
        TRY(enough_memory(work->stacks[work->running]));
    }
    int32_t depth = work->running ? top(work->stacks[work->running - 1])->depth : 0;
    if (!work->running) {
        machine_begin_cascade(vm);
        work->taking = NULL;
        work->checklist.count = 0;
        work->text.failed = false;
    }
    call_stack *run = work->stacks[work->running++];
    size_t open_calls = work->open_calls.count;
    word answer = 0;
    run_status result = run_function(vm, run, body, arguments, depth, &answer);
    run->frames.count = run->kept.count = 0;
    work->open_calls.count = open_calls;
    work->running--;
    if (out && result == RUN_DONE) {
        *out = answer;
    }
    return result;
}
