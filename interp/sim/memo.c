#include "interp/sim/memo.h"

#include "lang/bytecode/effects.h"
#include "lang/bytecode/reads.h"

/* It reads the world, does nothing else, and has a loop, so that remembering it is cheaper than running it. */
static bool is_worth_a_memo(const function *body) {
    if (!body->rule || (body->effects & ~(unsigned)EFFECT_CHOOSES) != EFFECT_READS ||
        body->parameter_count > MEMO_KEY_WORDS) {
        return false;
    }
    for (int32_t at = 0; at < body->length; at = next_run(body, at, false)) {
        if (body->code[at].op == OP_REPEAT) {
            return true;
        }
    }
    return false;
}

static void add_reader(uint64_t *readers, const bool *read, size_t count, int32_t memo) {
    for (size_t i = 0; i < count; i++) {
        readers[i] |= (uint64_t)read[i] << memo;
    }
}

bool memo_plan_make(arena *memory, const program *code, int32_t asked, memo_plan *out) {
    reachable all;
    *out = (memo_plan){.game_readers = arena_array(memory, code->layout.game.count, sizeof(uint64_t)),
                       .unit_readers = arena_array(memory, code->layout.unit.count, sizeof(uint64_t))};
    bool done = program_reach(code, asked, false, memory, &all);
    for (int32_t i = 0; done && (size_t)i < code->functions.count && out->count < MOST_MEMOS; i++) {
        reachable own;
        if (all.functions[i] && is_worth_a_memo(&code->functions.items[i]) &&
            (done = program_reach(code, i, false, memory, &own))) {
            add_reader(out->game_readers, own.game, code->layout.game.count, out->count);
            add_reader(out->unit_readers, own.unit, code->layout.unit.count, out->count);
            out->functions[out->count++] = i;
        }
    }
    return done;
}

int32_t memo_of(const memo_plan *plan, int32_t function_index) {
    int32_t memo = plan->count - 1;
    while (memo >= 0 && plan->functions[memo] != function_index) {
        memo--;
    }
    return memo;
}

uint64_t memos_spoilt_by(const memo_plan *plan, const instruction *op) {
    if (op->op == OP_STORE || op->op == OP_STORE_GAME) {
        return (op->op == OP_STORE ? plan->unit_readers : plan->game_readers)[op->c];
    }
    bool changes_army = instruction_effects(op->op) & EFFECT_WRITES && op->op != OP_HOLD && op->op != OP_RELEASE;
    return changes_army && plan->count ? UINT64_MAX : 0;
}
