/* Chooses the op for one instruction, or for two that can be fused. */
#include "interp/sim/lowering.h"

enum { LONGEST_DENSE_LOOKUP = 256 };

static void add_jump(instance *within, lowered_code code, int32_t left, int32_t right, int32_t target) {
    (void)ARENA_PUSH(within->all->memory, &within->jumps, next_op(within->all));
    add_op(within, code, 0, left, right, target);
}

static void add_same(instance *within, lowered_code code, const instruction *op) {
    const operand_kind *kinds = instruction_form_of(op->op)->operands;
    int32_t a = operand_place(within, op->a);
    int32_t b = kinds[1] == OPERAND_READ ? operand_place(within, op->b) : op->b;
    add_op(within, code, a, b, kinds[2] == OPERAND_READ ? operand_place(within, op->c) : op->c, 0);
}

static void lower_comparison(instance *within, const instruction *op, lowered_code alone, lowered_code if_so,
                             lowered_code if_not) {
    int32_t at = 0;
    const instruction *jump = fusable_next(within, &at);
    if (!jump || (jump->op != OP_JUMP_IF && jump->op != OP_JUMP_UNLESS) || jump->a != op->a ||
        is_live(&within->live, at + 1, op->a) || is_live(&within->live, jump->b, op->a)) {
        add_same(within, alone, op);
        return;
    }
    int32_t left = operand_place(within, op->b);
    int32_t right = operand_place(within, op->c);
    if (jump->op == OP_JUMP_IF) {
        add_jump(within, if_so, left, right, jump->b);
    } else {
        add_jump(within, if_not, right, left, jump->b);
    }
    within->at = at;
}

static void lower_switch(instance *within, const instruction *op) {
    int32_t count = 0;
    const int32_t *targets = operand_list(within->all->code, op->b, &count);
    add_op(within, LOW_SWITCH, 0, operand_place(within, op->a), 0, 0);
    for (int32_t i = 0; i < count; i++) {
        add_jump(within, LOW_JUMP, 0, 0, targets[i]);
    }
}

static void lower_check_range(instance *within, const instruction *op) {
    const model_type *type = &within->all->code->ranges.items[op->b].type;
    int32_t low = constant_place(within->all, type->low);
    int32_t high = constant_place(within->all, type->high);
    add_op(within, type->tag == TYPE_FRACTION ? LOW_BY_MACHINE : LOW_CHECK_RANGE, operand_place(within, op->a), low,
           high, 0);
}

/* The answers are laid out key by key, from the last key of the first arm to the first key of the last. */
static void lower_lookup(instance *within, const instruction *op) {
    lowering *all = within->all;
    const lookup *table = &all->code->lookups.items[op->c];
    word low = table->count > 1 ? table->arms[1].from - 1 : 0;
    word high = table->count > 1 ? table->arms[table->count - 1].from : 0;
    if (table->fractions || (uint64_t)high - (uint64_t)low >= LONGEST_DENSE_LOOKUP) {
        add_op(within, LOW_BY_MACHINE, 0, 0, 0, 0);
        return;
    }
    size_t arm = table->count - 1;
    for (word key = high; key >= low; key--) {
        while (arm && table->arms[arm].from > key) {
            arm--;
        }
        constant_place(all, table->arms[arm].missing ? WORD_UNKNOWN : table->arms[arm].gives);
    }
    constant_place(all, high);
    int32_t row = constant_place(all, low);
    add_op(within, LOW_LOOKUP, operand_place(within, op->a), operand_place(within, op->b), row, 0);
}

static bool only_folds(const instance *within, const instruction *thrown, const instruction *next, int32_t at) {
    if (next->op != OP_FOLD_ROLL || next->d == FOLD_THOSE) {
        return false;
    }
    int32_t count = 0;
    const int32_t *list = operand_list(within->all->code, next->c, &count);
    for (int32_t i = 0; i < count; i++) {
        if ((list[i] == thrown->a) != (i == 0)) {
            return false;
        }
    }
    return next->a == thrown->a || !is_live(&within->live, at + 1, thrown->a);
}

static void lower_throw(instance *within, const instruction *op) {
    int32_t at = 0;
    const instruction *next = fusable_next(within, &at);
    const throw_form *form = &within->all->code->throws.items[op->d];
    if (form->style != THROW_PLAIN || form->ordered) {
        add_op(within, LOW_BY_MACHINE, 0, 0, 0, 0);
    } else if (op->op == OP_THROW && next && only_folds(within, op, next, at)) {
        lower_fold(within, at, op);
    } else {
        add_same(within, op->op == OP_THROW ? LOW_THROW : LOW_THROW_TOTAL, op);
    }
}

static void lower_store(instance *within, const instruction *op) {
    const slot *place = &within->all->code->layout.unit.items[op->c];
    if (!place->only_kept) {
        add_same(within, op->c >= UNIT_BUILT_IN && place->marks == MARK_NONE ? LOW_STORE : LOW_BY_MACHINE, op);
    } else if (op->b != 0 || !within->body->rule || !within->body->rule->owner) {
        add_op(within, LOW_BY_MACHINE, 0, 0, 0, 0); /* It is still an error if there is no unit. */
    }
}

static void lower_call(instance *within, const instruction *op) {
    lowering *all = within->all;
    int32_t count = 0;
    const int32_t *operands = operand_list(all->code, op->c, &count);
    int32_t list = list_of_operands(within, operands, count);
    if (op->op == OP_CHANCE || op->op == OP_MEAN) {
        add_op(within, LOW_ODDS, operand_place(within, op->a), 0, list, 0);
        return;
    }
    int32_t routine = routine_for(all, op->b, false);
    if (is_script(within->body)) {
        add_op(within, LOW_CASCADE, 0, 0, 0, 0);
    }
    if (op->op == OP_CALL) {
        add_op(within, LOW_CALL, operand_place(within, op->a), routine, list, all->routine);
    } else if (within->fold == NO_FOLD) {
        add_op(within, LOW_TAIL_CALL, 0, routine, list, all->routine);
    } else {
        int32_t answer = new_registers(all, 1);
        add_op(within, LOW_CALL, answer, routine, list, all->routine);
        add_return(within, answer);
    }
}

static lowered_code same_code(opcode op) {
    static const struct {
        opcode op;
        lowered_code code;
    } same[] = {
        {OP_MOVE, LOW_MOVE},
        {OP_ADD, LOW_ADD},
        {OP_SUBTRACT, LOW_SUBTRACT},
        {OP_MIN, LOW_MIN},
        {OP_MAX, LOW_MAX},
        {OP_MULTIPLY, LOW_MULTIPLY},
        {OP_TOTAL, LOW_TOTAL},
        {OP_LOAD, LOW_LOAD},
        {OP_LOAD_GAME, LOW_LOAD_GAME},
        {OP_SORTED, LOW_SORTED},
        {OP_KEEP_HIGHEST, LOW_KEEP_HIGHEST},
    };
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        if (same[i].op == op) {
            return same[i].code;
        }
    }
    return LOW_BY_MACHINE;
}

_Static_assert(STEERING_INSTRUCTIONS == 16, "an instruction that steers needs a case below");

void lower_instruction(instance *within) {
    const instruction *op = &within->body->code[within->at];
    uint64_t spoilt = memos_spoilt_by(&within->all->out->memos, op);
    if (spoilt) {
        add_op(within, LOW_FORGET, 0, constant_place(within->all, (word)spoilt), 0, 0);
    }
    switch (op->op) {
    case OP_EQUAL:
        lower_comparison(within, op, LOW_EQUAL, LOW_JUMP_EQUAL, LOW_JUMP_UNEQUAL);
        break;
    case OP_UNEQUAL:
        lower_comparison(within, op, LOW_UNEQUAL, LOW_JUMP_UNEQUAL, LOW_JUMP_EQUAL);
        break;
    case OP_LESS:
        lower_comparison(within, op, LOW_LESS, LOW_JUMP_LESS, LOW_JUMP_AT_MOST);
        break;
    case OP_AT_MOST:
        lower_comparison(within, op, LOW_AT_MOST, LOW_JUMP_AT_MOST, LOW_JUMP_LESS);
        break;
    case OP_JUMP:
    case OP_REPEAT:
        add_jump(within, op->op == OP_JUMP ? LOW_JUMP : LOW_REPEAT, 0, 0, op->b);
        break;
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS: {
        int32_t tested = operand_place(within, op->a);
        add_jump(within, op->op == OP_JUMP_IF ? LOW_JUMP_UNEQUAL : LOW_JUMP_EQUAL, tested,
                 constant_place(within->all, 0), op->b);
        break;
    }
    case OP_SWITCH:
        lower_switch(within, op);
        break;
    case OP_CHECK_RANGE:
        lower_check_range(within, op);
        break;
    case OP_LOOKUP:
        lower_lookup(within, op);
        break;
    case OP_THROW:
    case OP_THROW_TOTAL:
        lower_throw(within, op);
        break;
    case OP_HIGHEST:
        add_op(within, LOW_SORTED, operand_place(within, op->a), operand_place(within, op->b),
               constant_place(within->all, 1), 0);
        break;
    case OP_CHOOSE:
        add_op(within, LOW_MOVE, operand_place(within, op->a), operand_place(within, op->b), 0, 0);
        break;
    case OP_STORE_GAME:
        if (!within->all->code->layout.game.items[op->c].only_kept) {
            add_same(within, LOW_STORE_GAME, op);
        }
        break;
    case OP_STORE:
        lower_store(within, op);
        break;
    case OP_FOLD_ROLL:
    case OP_FOLD_RANGE:
        lower_fold(within, within->at, NULL);
        break;
    case OP_CALL:
    case OP_TAIL_CALL:
    case OP_CHANCE:
    case OP_MEAN:
        lower_call(within, op);
        break;
    case OP_RETURN:
        add_return(within, operand_place(within, op->a));
        break;
    case OP_FAIL:
    case OP_REFUSE:
        add_op(within, LOW_FAIL, 0, operand_place(within, op->a), 0, 0);
        break;
    case OP_NOTE:
        if (counts_in_cascade(&within->all->code->notes.items[op->c])) {
            int32_t unit = operand_place(within, op->a);
            add_op(within, LOW_NOTE, 0, unit, operand_place(within, op->b), op->c);
        }
        break;
    case OP_JUMP_IF_QUIET:
    case OP_WHILE:
    case OP_SAY:
    case OP_ASK:
    case OP_OFFER:
    case OP_ASK_LATER:
    case OP_CHECKLIST:
        break;
    default: /* Whatever has no lowered form is left to the machine. */
        add_same(within, same_code(op->op), op);
    }
}
