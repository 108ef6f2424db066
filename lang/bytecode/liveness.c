/* The usual backward data-flow analysis: a register is live before an instruction if that reads it, or if it is live
 * afterwards and not written. Passes repeat until a loop brings nothing new. */
#include "lang/bytecode/liveness.h"

#include <string.h>

typedef struct {
    const program *code;
    const function *body;
    bool listening;
    liveness *live;
    uint64_t *row; /* What is being worked out for one instruction. */
} flow;

static void add_live_at(const flow *f, int32_t at) {
    const uint64_t *there = f->live->bits + (size_t)at * f->live->stride;
    for (size_t i = 0; i < f->live->stride; i++) {
        f->row[i] |= there[i];
    }
}

static void add_live_after(const flow *f, int32_t at) {
    const instruction *step = &f->body->code[at];
    operand_kind second = instruction_form_of(step->op)->operands[1];
    if (instruction_goes_on(step->op) && (f->listening || step->op != OP_JUMP_IF_QUIET)) {
        add_live_at(f, at + 1);
    }
    if (second == OPERAND_TARGET && !(f->listening && step->op == OP_JUMP_IF_QUIET)) {
        add_live_at(f, step->b);
    } else if (second == OPERAND_TARGETS) {
        int32_t count;
        const int32_t *targets = operand_list(f->code, step->b, &count);
        for (int32_t i = 0; i < count; i++) {
            add_live_at(f, targets[i]);
        }
    }
}

static void add_read(const flow *f, int32_t operand) {
    if (operand >= 0) {
        f->row[operand / 64] |= (uint64_t)1 << (operand % 64);
    }
}

static void step_back(const flow *f, const instruction *step) {
    const operand_kind *kinds = instruction_form_of(step->op)->operands;
    const int32_t operands[OPERAND_COUNT] = {step->a, step->b, step->c, step->d};
    if (kinds[0] == OPERAND_WRITE) {
        f->row[step->a / 64] &= ~((uint64_t)1 << (step->a % 64));
    }
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        if (kinds[i] == OPERAND_READ || (kinds[i] == OPERAND_SHOWN && f->listening)) {
            add_read(f, operands[i]);
        } else if (kinds[i] == OPERAND_LIST) {
            int32_t count;
            const int32_t *list = operand_list(f->code, operands[i], &count);
            for (int32_t item = 0; item < count; item++) {
                add_read(f, list[item]);
            }
        }
    }
}

/* Gives whether another pass could find more, which only a loop can bring about. */
static bool pass(const flow *f) {
    size_t size = f->live->stride * sizeof *f->row;
    bool changed = false;
    bool loops = false;
    for (int32_t at = f->body->length - 1; at >= 0; at--) {
        uint64_t *kept = f->live->bits + (size_t)at * f->live->stride;
        memset(f->row, 0, size);
        add_live_after(f, at);
        step_back(f, &f->body->code[at]);
        changed |= memcmp(kept, f->row, size) != 0;
        loops |= f->body->code[at].op == OP_REPEAT;
        memcpy(kept, f->row, size);
    }
    return changed && loops;
}

static bool find(arena *memory, flow f) {
    f.live->stride = (size_t)f.body->register_count / 64 + 1;
    f.live->bits = arena_array(memory, (size_t)f.body->length + 1, f.live->stride * sizeof *f.row);
    f.row = arena_array(memory, f.live->stride, sizeof *f.row);
    if (!f.live->bits || !f.row) {
        return false;
    }
    while (pass(&f)) {
    }
    return true;
}

bool liveness_find(arena *memory, const program *code, const function *body, liveness *out) {
    return find(memory, (flow){.code = code, .body = body, .live = out});
}

bool liveness_find_listening(arena *memory, const program *code, const function *body, liveness *out) {
    return find(memory, (flow){.code = code, .body = body, .listening = true, .live = out});
}
