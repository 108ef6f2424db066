/* A backward data-flow analysis, like constant propagation. Before `a = b - c`, b gains the factor that a has
 * afterwards, and c loses it. Where paths part, a factor holds only if they agree on it. */
#include "interp/odds/decision/factors.h"

#include "lang/bytecode/effects.h"

#include <string.h>

typedef struct {
    const program *code;
    const function *body;
    const liveness *live;
    int32_t *factors;
    bool *returns; /* By instruction: a way to the answer has been found, so its row means something. */
    int32_t *row;  /* What is being worked out for one instruction. */
    bool row_returns;
    bool sees_failures; /* All the ways have been found, so an instruction without one can only fail. */
} analysis;

static int32_t *row_of(const analysis *work, int32_t at) {
    return work->factors + (size_t)at * (size_t)work->body->register_count;
}

static void meet(analysis *work, int32_t next) {
    for (int32_t reg = 0; work->returns[next] && reg < work->body->register_count; reg++) {
        int32_t factor = row_of(work, next)[reg];
        work->row[reg] = work->row_returns && work->row[reg] != factor ? NO_FACTOR : factor;
    }
    work->row_returns |= work->returns[next];
}

/* An error's message may show a total. */
static void keep_for_failure(analysis *work, int32_t next) {
    for (int32_t reg = 0; work->sees_failures && !work->returns[next] && reg < work->body->register_count; reg++) {
        work->row[reg] = is_live(work->live, next, reg) ? NO_FACTOR : work->row[reg];
    }
}

static void look_ahead(analysis *work, int32_t at) {
    const instruction *op = &work->body->code[at];
    int32_t ways[2] = {at + 1, op->b};
    bool goes_on = instruction_goes_on(op->op) && op->op != OP_JUMP_IF_QUIET;
    bool jumps = instruction_form_of(op->op)->operands[1] == OPERAND_TARGET;
    if (op->op == OP_JUMP_UNLESS && op->a < 0) { /* As in `while yes`. */
        goes_on = operand_value(work->code, NULL, op->a);
        jumps = !goes_on;
    }
    int32_t count = goes_on + jumps;
    const int32_t *next = op->op == OP_SWITCH ? operand_list(work->code, op->b, &count) : ways + !goes_on;
    memset(work->row, 0, (size_t)work->body->register_count * sizeof *work->row);
    work->row_returns = op->op == OP_RETURN || op->op == OP_TAIL_CALL;
    for (int32_t i = 0; i < count; i++) {
        meet(work, next[i]);
    }
    for (int32_t i = 0; i < count; i++) {
        keep_for_failure(work, next[i]);
    }
}

static void add_factor(analysis *work, int32_t operand, int32_t factor, word times) {
    int32_t *sum = operand >= 0 ? &work->row[operand] : NULL;
    if (sum && (*sum == NO_FACTOR || factor == NO_FACTOR || __builtin_mul_overflow(factor, times, &factor) ||
                __builtin_add_overflow(*sum, factor, sum))) {
        *sum = NO_FACTOR;
    }
}

static void give_up(analysis *work, const int32_t *operands, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        add_factor(work, operands[i], NO_FACTOR, 1);
    }
}

static void step_back(analysis *work, const instruction *op) {
    int32_t factor = 1;
    if (instruction_writes(op, op->a)) {
        factor = work->row[op->a];
        work->row[op->a] = 0;
    }
    if (op->op == OP_RETURN || op->op == OP_MOVE) {
        add_factor(work, op->op == OP_RETURN ? op->a : op->b, factor, 1);
    } else if (op->op == OP_ADD || op->op == OP_SUBTRACT) {
        add_factor(work, op->b, factor, 1);
        add_factor(work, op->c, factor, op->op == OP_ADD ? 1 : -1);
    } else if (op->op == OP_MULTIPLY && (op->b < 0 || op->c < 0)) {
        add_factor(work, op->b < 0 ? op->c : op->b, factor, operand_value(work->code, NULL, op->b < 0 ? op->b : op->c));
    } else {
        int32_t room[OPERAND_COUNT];
        int32_t count = 0;
        const int32_t *read = operands_read(work->code, op, room, &count);
        give_up(work, read, count);
    }
    if (op->op == OP_CHOOSE) { /* Its list settles which answers are allowed. */
        int32_t count = 0;
        const int32_t *list = operand_list(work->code, op->c, &count);
        give_up(work, list, count);
    }
}

/* A factor that changes from one pass to the next is given up, so the passes come to an end. */
static bool pass(analysis *work) {
    bool changed = false;
    for (int32_t at = work->body->length - 1; at >= 0; at--) {
        look_ahead(work, at);
        step_back(work, &work->body->code[at]);
        int32_t *kept = row_of(work, at);
        for (int32_t reg = 0; work->row_returns && reg < work->body->register_count; reg++) {
            int32_t factor = work->returns[at] && kept[reg] != work->row[reg] ? NO_FACTOR : work->row[reg];
            changed |= !work->returns[at] || kept[reg] != factor;
            kept[reg] = factor;
        }
        work->returns[at] = work->row_returns;
    }
    return changed;
}

bool find_factors(const program *code, const function *body, const liveness *live, int32_t *factors) {
    analysis work = {code, body, live, .returns = calloc((size_t)body->length + 1, sizeof(bool)),
                     .row = calloc((size_t)body->register_count + 1, sizeof(int32_t))};
    work.factors = factors;
    bool made = work.returns && work.row;
    while (made && pass(&work)) {
    }
    work.sees_failures = true;
    while (made && pass(&work)) {
    }
    for (int32_t at = 0; made && at < body->length; at++) {
        for (int32_t reg = 0; !work.returns[at] && reg < body->register_count; reg++) {
            row_of(&work, at)[reg] = is_live(live, at, reg) ? NO_FACTOR : 0;
        }
    }
    free(work.returns);
    free(work.row);
    return made;
}
