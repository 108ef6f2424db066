#include "interp/sim/regions.h"

enum {
    LONGEST_REGION = 2000,
    LONGEST_THROW = 24, /* Instructions from a throw to the last that looks at its dice. */
    FEW_DICE = 7        /* Throwing so few is as quick as a draw. */
};

typedef struct {
    arena *memory;
    const region_rules *rules;
    const program *code;
    int32_t function_index;
    const function *body;
    const liveness *live;
    region_list *found;
    int32_t *loop_ends; /* For each instruction that heads a loop, one past its last; otherwise 0. */
} search;

int32_t next_quiet(const function *body, int32_t at) {
    while (at < body->length) {
        opcode op = body->code[at].op;
        if (op != OP_JUMP_IF_QUIET && op != OP_NOTE && op != OP_ASK && op != OP_SAY && op != OP_WHILE) {
            break;
        }
        at = op == OP_JUMP_IF_QUIET ? body->code[at].b : at + 1;
    }
    return at;
}

static int32_t after(const function *body, int32_t at) {
    return next_quiet(body, at + 1);
}

static int32_t count_throwing(const program *code, const function *body, int32_t from, int32_t to, int32_t *last) {
    int32_t count = 0;
    for (int32_t at = next_quiet(body, from); at < to; at = after(body, at)) {
        if (effects_of_instruction(code, &body->code[at]) & EFFECT_THROWS) {
            count++;
            *last = at;
        }
    }
    return count;
}

static bool is_in_loop(const function *body, int32_t at) {
    for (int32_t later = at; later < body->length; later++) {
        if (body->code[later].op == OP_REPEAT && body->code[later].b <= at) {
            return true;
        }
    }
    return false;
}

/* In `check attack = volley(10)`, all the dice are in the one call, so `volley` too must stay simulated. Otherwise the
 * whole answer would be one draw from the exact odds, and no check on them. */
bool region_rules_make(arena *memory, const program *code, int32_t asked, region_rules *out) {
    *out = (region_rules){.code = code,
                          .asked = arena_array(memory, code->functions.count, sizeof(bool)),
                          .world_changes = code->functions.items[asked].effects & EFFECT_WRITES};
    while (out->asked && !out->asked[asked]) {
        const function *body = &code->functions.items[asked];
        int32_t at = 0;
        out->asked[asked] = true;
        out->asked_recurs |= (body->effects & EFFECT_RECURS) != 0;
        if (count_throwing(code, body, 0, body->length, &at) == 1 && !is_in_loop(body, at) &&
            (body->code[at].op == OP_CALL || body->code[at].op == OP_TAIL_CALL)) {
            asked = body->code[at].b;
        }
    }
    return out->asked;
}

static bool add_register(int32_t *set, int32_t *count, int32_t most, int32_t reg) {
    for (int32_t i = 0; i < *count; i++) {
        if (set[i] == reg) {
            return true;
        }
    }
    if (*count < most) {
        set[(*count)++] = reg;
        return true;
    }
    return false;
}

/* A register that it only sometimes writes is in the key too, because its old value may be what comes out. */
static bool note_registers(const search *within, const instruction *op, region *made) {
    int32_t room[OPERAND_COUNT];
    int32_t count = 0;
    const int32_t *read = operands_read(within->code, op, room, &count);
    for (int32_t i = 0; i < count; i++) {
        if (read[i] >= 0 && is_live(within->live, made->from, read[i]) &&
            !add_register(made->key, &made->key_count, MOST_KEY_WORDS, read[i])) {
            return false;
        }
    }
    if (!instruction_writes(op, op->a)) {
        return true;
    }
    bool comes_in = is_live(within->live, made->from, op->a);
    bool goes_out = is_live(within->live, made->to, op->a) || (made->shape == REGION_PASS && comes_in);
    return (!comes_in || add_register(made->key, &made->key_count, MOST_KEY_WORDS, op->a)) &&
           (!goes_out || add_register(made->changed, &made->changed_count, MOST_CHANGED_WORDS, op->a));
}

static bool jumps_out(const search *within, const instruction *op, const region *made) {
    operand_kind kind = instruction_form_of(op->op)->operands[1];
    int32_t count = kind == OPERAND_TARGET;
    const int32_t *targets = kind == OPERAND_TARGETS ? operand_list(within->code, op->b, &count) : &op->b;
    for (int32_t i = 0; i < count; i++) {
        if (targets[i] < made->from || targets[i] > made->to) {
            return true;
        }
    }
    return false;
}

/* In a straight run, the value above which a register makes no difference, because it only goes into min(). */
static word most_that_matters(const search *within, int32_t from, int32_t to, int32_t reg) {
    word most = INT64_MIN;
    for (int32_t at = next_quiet(within->body, from); at < to; at = after(within->body, at)) {
        const instruction *op = &within->body->code[at];
        if (instruction_reads(within->code, op, reg)) {
            if (op->op != OP_MIN) {
                return INT64_MAX;
            }
            int32_t other = op->b == reg ? op->c : op->b;
            word here = other < 0 ? within->code->constants.items[~other] : INT64_MAX;
            const instruction *next = &within->body->code[at + 1];
            if (other >= 0 && at + 1 < to && next->op == OP_MIN && (next->b < 0 || next->c < 0) &&
                instruction_reads(within->code, next, op->a) &&
                (next->a == op->a || !is_live(within->live, at + 2, op->a))) {
                here = within->code->constants.items[~(next->b < 0 ? next->b : next->c)];
            }
            most = here > most ? here : most;
        }
        if (instruction_writes(op, reg)) {
            break;
        }
    }
    return most;
}

/* Adds the region if it can be one. False only when memory runs out. */
static bool offer(const search *within, int32_t from, int32_t to, region_shape shape) {
    region made = {.function_index = within->function_index, .from = from, .to = to, .shape = shape};
    unsigned barred = EFFECT_WRITES | (within->rules->world_changes ? EFFECT_READS : 0) |
                      (within->rules->asked_recurs ? EFFECT_RECURS : 0);
    unsigned effects = 0;
    for (int32_t at = next_quiet(within->body, from); at < to; at = after(within->body, at)) {
        const instruction *op = &within->body->code[at];
        effects |= effects_of_instruction(within->code, op);
        if (to - from > LONGEST_REGION || effects & barred || jumps_out(within, op, &made) ||
            !note_registers(within, op, &made)) {
            return true;
        }
    }
    for (int32_t i = 0; i < made.key_count; i++) {
        made.most[i] = shape == REGION_STRAIGHT ? most_that_matters(within, from, to, made.key[i]) : INT64_MAX;
    }
    return !(effects & EFFECT_THROWS) || ARENA_PUSH(within->memory, within->found, made);
}

static bool makes_roll(const instruction *op, bool from_roll) {
    bool passes_on = op->op == OP_MOVE || op->op == OP_KEEP_HIGHEST || op->op == OP_KEEP_LOWEST ||
                     op->op == OP_TOGETHER || (op->op == OP_FOLD_ROLL && op->d == FOLD_THOSE);
    return op->op == OP_THROW || (from_roll && passes_on);
}

static bool reaches_loop(const search *within, int32_t at) {
    for (int32_t next = after(within->body, at); ++at <= next && at < within->body->length;) {
        if (within->loop_ends[at]) {
            return true;
        }
    }
    return false;
}

/* Where the straight run of instructions from a THROW has finished with every roll that it makes; or 0. */
static int32_t end_of_throw(const search *within, int32_t from) {
    int32_t rolls[LONGEST_THROW];
    int32_t count = 0;
    int32_t at = from;
    for (int32_t taken = 0; taken < LONGEST_THROW && at < within->body->length; taken++) {
        const instruction *op = &within->body->code[at];
        if (!instruction_writes(op, op->a) && op->op != OP_CHECK_RANGE) {
            return op->op == OP_TAIL_CALL ? at + 1 : 0;
        }
        bool from_roll = false;
        int32_t kept = 0;
        for (int32_t i = 0; i < count; i++) {
            from_roll |= instruction_reads(within->code, op, rolls[i]);
            if (!instruction_writes(op, rolls[i]) && is_live(within->live, at + 1, rolls[i])) {
                rolls[kept++] = rolls[i];
            }
        }
        count = kept;
        if (makes_roll(op, from_roll) && is_live(within->live, at + 1, op->a)) {
            rolls[count++] = op->a;
        }
        if (!count) {
            return at + 1;
        }
        if (reaches_loop(within, at)) {
            break;
        }
        at = after(within->body, at);
    }
    return 0;
}

/* Where the region that one instruction's dice make would end; or 0. */
static int32_t end_of_dice(const search *within, int32_t at) {
    const instruction *op = &within->body->code[at];
    if (op->op == OP_THROW) {
        return end_of_throw(within, at);
    }
    bool few = op->op == OP_THROW_TOTAL && op->b < 0 && within->code->constants.items[~op->b] <= FEW_DICE &&
               within->code->throws.items[op->d].style == THROW_PLAIN;
    return effects_of_instruction(within->code, op) & EFFECT_THROWS && !few ? at + 1 : 0;
}

/* Outside its loops, the rule that was asked about keeps its folds over numbers, and some of its dice. */
static bool leaves_enough(const search *within, int32_t from, int32_t to, int32_t throwing) {
    int32_t last = 0;
    for (int32_t at = from; at < to; at++) {
        const instruction *op = &within->body->code[at];
        if (op->op == OP_FOLD_RANGE && effects_of_instruction(within->code, op) & EFFECT_THROWS) {
            return false;
        }
    }
    return count_throwing(within->code, within->body, from, to, &last) < throwing;
}

bool regions_find(arena *memory, const region_rules *rules, int32_t function_index, const liveness *live,
                  bool is_fold_body, region_list *out) {
    const function *body = &rules->code->functions.items[function_index];
    if (!(body->effects & EFFECT_THROWS)) {
        return true;
    }
    int32_t *loop_ends = arena_array(memory, (size_t)body->length, sizeof *loop_ends);
    search within = {memory, rules, rules->code, function_index, body, live, out, loop_ends};
    if (!loop_ends || (is_fold_body && !offer(&within, 0, body->length, REGION_BODY))) {
        return false;
    }
    for (int32_t at = next_quiet(body, 0); at < body->length; at = after(body, at)) {
        if (body->code[at].op == OP_REPEAT) {
            loop_ends[body->code[at].b] = at + 1;
        }
    }
    int32_t last = 0;
    int32_t throwing = count_throwing(rules->code, body, 0, body->length, &last);
    int32_t looping_until = 0;
    for (int32_t at = 0; at < body->length; at = body->code[at].op == OP_JUMP_IF_QUIET ? body->code[at].b : at + 1) {
        looping_until = loop_ends[at] > looping_until ? loop_ends[at] : looping_until;
        int32_t to = end_of_dice(&within, at);
        bool is_asked = rules->asked[function_index] && at >= looping_until;
        if ((loop_ends[at] && !offer(&within, at, loop_ends[at], REGION_PASS)) ||
            (to && (!is_asked || leaves_enough(&within, at, to, throwing)) &&
             !offer(&within, at, to, REGION_STRAIGHT))) {
            return false;
        }
    }
    return true;
}
