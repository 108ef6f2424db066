/* A fold becomes a loop around its body, or for simple dice a sum of scores that are worked out beforehand. */
#include "interp/sim/draws.h"
#include "interp/sim/lowering.h"

enum { LONGEST_INLINED = 200, DEEPEST_INLINED = 3, MOST_SCORE = 1 << 30 };

static bool is_straightforward(const function *body) {
    for (int32_t at = 0; at < body->length; at++) {
        opcode op = body->code[at].op;
        if (op == OP_REPEAT || op == OP_FOLD_RANGE || op == OP_FOLD_ROLL) {
            return false;
        }
    }
    return !body->effects && body->parameter_count == 1;
}

/* What the body gives for each face. False if it fails for any: then the dice must find that out for themselves. */
static bool score_faces(lowering *all, int32_t function_index, word faces, word *scores) {
    machine *vm = all->vm;
    problems *found = vm->found;
    problems ignored = {0};
    bool scored = true;
    vm->found = &ignored;
    for (word face = 1; scored && face <= faces; face++) {
        word *score = &scores[face - 1];
        run_status ended = machine_call(vm, function_index, &face, score);
        all->memory->failed |= ended == RUN_NO_MEMORY;
        scored = ended == RUN_DONE && *score > -MOST_SCORE && *score < MOST_SCORE;
    }
    vm->found = found;
    problems_free(&ignored);
    return scored;
}

static bool lower_as_scores(instance *within, const instruction *op, const instruction *thrown) {
    lowering *all = within->all;
    word faces = thrown->c < 0 ? all->code->constants.items[~thrown->c] : 0;
    word scores[MOST_BATCHED_FACES];
    if (op->d != FOLD_SUM || faces < 1 || faces > MOST_BATCHED_FACES ||
        !is_straightforward(&all->code->functions.items[op->b]) || !score_faces(all, op->b, faces, scores)) {
        return false;
    }
    int32_t row = 0;
    for (word face = faces; face > 0; face--) {
        row = constant_place(all, scores[face - 1]);
    }
    int32_t count = operand_place(within, thrown->b);
    add_op(within, LOW_SCORE_DICE, operand_place(within, op->a), count, operand_place(within, thrown->c), row);
    return true;
}

static bool writes_parameters(const function *body) {
    for (int32_t at = 0; at < body->length; at++) {
        if (instruction_writes(&body->code[at], body->code[at].a) && body->code[at].a < body->parameter_count &&
            body->code[at].a > 0) {
            return true;
        }
    }
    return false;
}

static void call_body(instance *within, const instruction *op, int32_t fold_index, int32_t item) {
    lowering *all = within->all;
    int32_t count = all->code->functions.items[op->b].parameter_count;
    int32_t *parameters = arena_array(all->memory, (size_t)count, sizeof *parameters);
    if (!parameters) {
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        parameters[i] = item + i - within->base;
    }
    int32_t list = list_of_operands(within, parameters, count);
    add_op(within, LOW_CALL, item, routine_for(all, op->b, true), list, all->routine);
    add_op(within, LOW_FOLD_NEXT, 0, item, fold_index, 0);
}

static lowered_fold describe_fold(instance *within, const instruction *op, const instruction *thrown) {
    lowering *all = within->all;
    const function *body = &all->code->functions.items[op->b];
    int32_t count = 0;
    const int32_t *list = operand_list(all->code, op->c, &count);
    int32_t own = op->op == OP_FOLD_RANGE ? 2 : 1;
    lowered_fold made = {.kind = (fold)op->d, .spoils = writes_parameters(body)};
    made.source = thrown ? OVER_FRESH_DICE : op->op == OP_FOLD_RANGE ? OVER_NUMBERS : OVER_KEPT_DICE;
    made.first = operand_place(within, thrown ? thrown->b : list[0]);
    made.second = operand_place(within, thrown ? thrown->c : list[own - 1]);
    made.state = new_registers(all, FOLD_STATE_SIZE);
    made.result = operand_place(within, op->a);
    made.item = new_registers(all, body->register_count);
    made.more = list_of_operands(within, list + own, count - own);
    return made;
}

void lower_fold(instance *within, int32_t fold_at, const instruction *thrown) {
    lowering *all = within->all;
    const instruction *op = &within->body->code[fold_at];
    const function *body = &all->code->functions.items[op->b];
    if (thrown && lower_as_scores(within, op, thrown)) {
        within->at = fold_at;
        return;
    }
    lowered_fold made = describe_fold(within, op, thrown);
    made.origin = (lowered_origin){within->body, fold_at, within->base};
    int32_t index = (int32_t)all->out->folds.count;
    if (!ARENA_PUSH(all->memory, &all->out->folds, made)) {
        return;
    }
    add_op(within, LOW_FOLD_BEGIN, 0, 0, index, 0);
    within->at = fold_at;
    made.top = next_op(all);
    if (body->length <= LONGEST_INLINED && within->depth < DEEPEST_INLINED) {
        instance inner = {all, op->b, body, made.item, .fold = index, .depth = within->depth + 1};
        lower_body(&inner, true);
    } else {
        call_body(within, op, index, made.item);
    }
    made.end = next_op(all);
    all->out->folds.items[index] = made;
}
