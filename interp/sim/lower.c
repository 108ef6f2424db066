/* Lowers each function that a question can reach. */
#include "interp/sim/lowering.h"

int32_t next_op(const lowering *all) {
    return (int32_t)all->out->ops.count;
}

void add_op(instance *within, lowered_code code, int32_t a, int32_t b, int32_t c, int32_t d) {
    lowered_program *out = within->all->out;
    if (ARENA_PUSH(&out->memory, &out->origins, (lowered_origin){within->body, within->at, within->base})) {
        (void)ARENA_PUSH(&out->memory, &out->ops, (lowered_op){code, a, b, c, d});
    }
}

int32_t new_registers(lowering *all, int32_t count) {
    all->out->register_count += count;
    return all->out->register_count - count;
}

int32_t constant_place(lowering *all, word value) {
    (void)ARENA_PUSH(all->memory, &all->out->constants, value);
    return -(int32_t)all->out->constants.count;
}

int32_t operand_place(instance *within, int32_t operand) {
    return operand >= 0 ? within->base + operand
                        : constant_place(within->all, within->all->code->constants.items[~operand]);
}

int32_t list_of_operands(instance *within, const int32_t *operands, int32_t count) {
    lowered_program *out = within->all->out;
    int32_t place = (int32_t)out->lists.count;
    (void)ARENA_PUSH(&out->memory, &out->lists, count);
    for (int32_t i = 0; i < count; i++) {
        (void)ARENA_PUSH(&out->memory, &out->lists, operand_place(within, operands[i]));
    }
    out->longest_list = count > out->longest_list ? count : out->longest_list;
    return place;
}

int32_t routine_for(lowering *all, int32_t function_index, bool is_fold_body) {
    if (!all->routine_of[function_index]) {
        lowered_routine made = {.function_index = function_index,
                                .recurs = all->code->functions.items[function_index].effects & EFFECT_RECURS,
                                .is_fold_body = is_fold_body};
        (void)ARENA_PUSH(all->memory, &all->out->routines, made);
        all->routine_of[function_index] = (int32_t)all->out->routines.count;
    }
    return all->routine_of[function_index] - 1;
}

void add_return(instance *within, int32_t value) {
    int32_t memo = memo_of(&within->all->out->memos, within->function_index);
    if (within->fold != NO_FOLD) {
        add_op(within, LOW_FOLD_NEXT, 0, value, within->fold, 0);
    } else {
        add_op(within, memo < 0 ? LOW_RETURN : LOW_REMEMBER, 0, value, memo, 0);
    }
}

const instruction *fusable_next(const instance *within, int32_t *at) {
    *at = next_quiet(within->body, within->at + 1);
    for (int32_t between = within->at + 1; between <= *at; between++) {
        if (between == within->body->length || within->is_target[between]) {
            return NULL;
        }
    }
    return &within->body->code[*at];
}

static void mark_targets(instance *within, const region_list *regions) {
    const function *body = within->body;
    for (int32_t at = next_quiet(body, 0); at < body->length; at = next_quiet(body, at + 1)) {
        const instruction *op = &body->code[at];
        operand_kind kind = instruction_form_of(op->op)->operands[1];
        int32_t count = kind == OPERAND_TARGET;
        const int32_t *targets = kind == OPERAND_TARGETS ? operand_list(within->all->code, op->b, &count) : &op->b;
        for (int32_t i = 0; i < count; i++) {
            within->is_target[targets[i]] = true;
        }
    }
    for (size_t i = 0; i < regions->count; i++) {
        within->is_target[regions->items[i].to] = true;
    }
}

static void add_shortcut(instance *within, const region *part) {
    lowered_program *out = within->all->out;
    shortcut made = {.part = *part, .base = within->base, .op_at = within->op_at, .op = next_op(within->all)};
    add_op(within, LOW_COUNT, 0, 0, (int32_t)out->shortcuts.count, 0);
    (void)ARENA_PUSH(&out->memory, &out->shortcuts, made);
}

/* A region that ends by returning goes on at an op of its own, after the function's last. */
static void finish_shortcuts(instance *within, size_t first) {
    lowered_program *out = within->all->out;
    int32_t returned = new_registers(within->all, 1);
    for (size_t i = first; i < out->shortcuts.count; i++) {
        if (out->shortcuts.items[i].op_at == within->op_at) {
            out->shortcuts.items[i].returned = returned;
            out->shortcuts.items[i].returning_op = next_op(within->all);
        }
    }
    within->at = within->body->length - 1;
    add_return(within, returned);
}

static void lower_each(instance *within, const region_list *regions) {
    const function *body = within->body;
    size_t next_region = 0;
    for (within->at = 0; within->at < body->length && !within->all->memory->failed;) {
        const instruction *op = &body->code[within->at];
        within->op_at[within->at] = next_op(within->all);
        for (; next_region < regions->count && regions->items[next_region].from <= within->at; next_region++) {
            if (regions->items[next_region].from == within->at) {
                add_shortcut(within, &regions->items[next_region]);
            }
        }
        lower_instruction(within);
        within->at = op->op == OP_JUMP_IF_QUIET ? op->b : within->at + 1;
    }
}

void lower_body(instance *within, bool is_fold_body) {
    lowering *all = within->all;
    size_t places = (size_t)within->body->length + 1;
    size_t first_shortcut = all->out->shortcuts.count;
    region_list regions = {0};
    within->is_target = arena_array(all->memory, places, sizeof *within->is_target);
    within->op_at = arena_array(all->memory, places, sizeof *within->op_at);
    if (all->memory->failed || !liveness_find(all->memory, all->code, within->body, &within->live) ||
        (all->shortcuts &&
         !regions_find(all->memory, &all->rules, within->function_index, &within->live, is_fold_body, &regions))) {
        all->memory->failed = true;
        return;
    }
    mark_targets(within, &regions);
    lower_each(within, &regions);
    if (regions.count) {
        finish_shortcuts(within, first_shortcut);
    }
    for (size_t i = 0; i < within->jumps.count && !all->memory->failed; i++) {
        lowered_op *jump = &all->out->ops.items[within->jumps.items[i]];
        jump->d = within->op_at[jump->d];
    }
}

static void lower_routine(lowering *all) {
    lowered_routine made = all->out->routines.items[all->routine];
    const function *body = &all->code->functions.items[made.function_index];
    made.entry = next_op(all);
    made.base = new_registers(all, body->register_count);
    instance within = {all, made.function_index, body, made.base, .fold = NO_FOLD};
    int32_t memo = memo_of(&all->out->memos, made.function_index);
    if (memo >= 0) {
        add_op(&within, LOW_RECALL, 0, made.base, memo, body->parameter_count);
    }
    lower_body(&within, made.is_fold_body);
    made.size = all->out->register_count - made.base;
    all->out->routines.items[all->routine] = made;
}

bool lower_program(machine *vm, int32_t function_index, int32_t given, bool shortcuts, lowered_program *out) {
    lowering all = {.vm = vm, .code = vm->code, .out = out, .memory = &out->memory, .shortcuts = shortcuts};
    out->code = vm->code;
    all.routine_of = arena_array(all.memory, vm->code->functions.count, sizeof *all.routine_of);
    if (!all.routine_of || !region_rules_make(all.memory, vm->code, function_index, &all.rules) ||
        !memo_plan_make(all.memory, vm->code, function_index, &out->memos)) {
        return false;
    }
    routine_for(&all, function_index, false);
    out->given = given == NO_FUNCTION ? NO_FUNCTION : routine_for(&all, given, false);
    for (; (size_t)all.routine < out->routines.count && !out->memory.failed; all.routine++) {
        lower_routine(&all);
    }
    return !out->memory.failed;
}
