/* The instructions that go on to the next one. */
#include "interp/vm/workings.h"
#include "lang/base/fraction.h"
#include "lang/base/parts.h"

static run_status whole_arithmetic(const execution *now) {
    word left = operand_of(now, now->op->b);
    word right = operand_of(now, now->op->c);
    word answer = 0;
    opcode op = now->op->op;
    if (op == OP_REMAINDER) {
        if (!right) {
            return fault_of_value(now->vm, now->body, now->at, VALUE_DIVIDED_BY_ZERO);
        }
        answer = left % right;
        answer += answer && (answer < 0) != (right < 0) ? right : 0;
    } else if (op == OP_MULTIPLY ? !number_multiply(left, right, &answer)
                                 : !number_add(left, op == OP_ADD ? right : -right, &answer)) {
        const char *sign = op == OP_ADD ? "+" : op == OP_SUBTRACT ? "-" : "*";
        return fault_overflow(now->vm, now->body, now->at, left, *sign, right);
    }
    now->registers[now->op->a] = answer;
    return RUN_DONE;
}

/* A fraction whose word is odd is kept in the store, and work on it takes time in proportion to its length. */
static void charge_for_fraction(machine *vm, word fraction) {
    if (fraction & 1) {
        size_t length = 0;
        store_bytes(&vm->values, fraction >> 1, &length);
        vm->steps += length;
    }
}

static value_status fraction_arithmetic(const execution *now) {
    value_store *values = &now->vm->values;
    word left = operand_of(now, now->op->b);
    word *out = &now->registers[now->op->a];
    if (now->op->op == OP_TO_FRACTION) {
        return fraction_make(values, left, 1, out);
    }
    now->vm->steps++;
    charge_for_fraction(now->vm, left);
    if (now->op->op == OP_ROUND) {
        return fraction_round(values, left, (rounding)now->op->c, out);
    }
    word right = operand_of(now, now->op->c);
    charge_for_fraction(now->vm, right);
    switch (now->op->op) {
    case OP_FRACTION_ADD:
        return fraction_add(values, left, right, out);
    case OP_FRACTION_SUBTRACT:
        return fraction_subtract(values, left, right, out);
    case OP_FRACTION_MULTIPLY:
        return fraction_multiply(values, left, right, out);
    case OP_FRACTION_DIVIDE:
        return fraction_divide(values, left, right, out);
    default: {
        int order = fraction_compare(values, left, right);
        *out = (order > 0) - (order < 0);
        return VALUE_OK;
    }
    }
}

static run_status make_text(const execution *now) {
    machine *vm = now->vm;
    buffer *text = &vm->workings->text;
    text->length = 0;
    if (now->op->op == OP_TO_TEXT) {
        model_type type = vm->code->types.items[now->op->c];
        value_write_as(&vm->values, type, operand_of(now, now->op->b), type.tag == TYPE_FLAG ? AS_TYPED : AS_LABEL,
                       text);
    } else {
        int32_t count = 0;
        const int32_t *parts = operand_list(vm->code, now->op->b, &count);
        for (int32_t i = 0; i < count && text->length <= MOST_TEXT_BYTES; i++) {
            size_t length = 0;
            const char *part = store_bytes(&vm->values, operand_of(now, parts[i]), &length);
            buffer_add(text, part, length);
        }
    }
    TRY(enough_memory(!text->failed));
    if (text->length > MOST_TEXT_BYTES) {
        return fault(vm, now->body, now->at, "made a text that is too long: the most is %d bytes", MOST_TEXT_BYTES);
    }
    vm->steps += WORDS_PER_STEP + text->length / WORDS_PER_STEP;
    value_status result = store_keep(&vm->values, text->bytes, text->length, &now->registers[now->op->a]);
    return fault_of_value(vm, now->body, now->at, result);
}

static run_status check_range(const execution *now) {
    const model_type *type = &now->vm->code->ranges.items[now->op->b].type;
    word value = operand_of(now, now->op->a);
    return type_admits(&now->vm->values, type, value) ? RUN_DONE
                                                      : fault_out_of_range(now->vm, now->body, now->at, value);
}

static run_status look_up(const execution *now) {
    const lookup *table = &now->vm->code->lookups.items[now->op->c];
    word key = operand_of(now, now->op->b);
    size_t low = 0;
    size_t high = table->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        const lookup_arm *arm = &table->arms[middle];
        int order = table->fractions ? fraction_compare(&now->vm->values, key, arm->from) : ORDER_OF(key, arm->from);
        *(order > 0 || (order == 0 && !arm->above) ? &low : &high) = middle;
    }
    if (table->arms[low].missing) {
        return machine_fail(now->vm, now->body, now->at, key);
    }
    now->registers[now->op->a] = table->arms[low].gives;
    return RUN_DONE;
}

static run_status use_unit(const execution *now) {
    machine *vm = now->vm;
    const instruction *op = now->op;
    word unit = operand_of(now, op->b);
    if (unit <= 0) {
        run_status result = fault(vm, now->body, now->at, "needs a unit here, but there is none");
        if (result == RUN_FAULT) {
            problem_advice(vm->found, "test has_parent, or has_ and the field's name, before using it.");
        }
        return result;
    }
    if (op->op == OP_LOAD) {
        return read_slot(vm, unit, op->c, &now->registers[op->a]);
    }
    if (op->op == OP_SET_PARENT) {
        return army_set_parent(vm, now->body->places[now->at], unit, operand_of(now, op->a));
    }
    if (vm->quiet && !vm->keeps_all &&
        (vm->code->layout.unit.items[op->c].only_kept || (vm->spare.unit && vm->spare.unit[op->c]))) {
        return RUN_DONE;
    }
    return write_slot(vm, unit, op->c, operand_of(now, op->a));
}

static run_status store_game(const execution *now) {
    const machine *vm = now->vm;
    int32_t at = now->op->c;
    if (vm->quiet && !vm->keeps_all &&
        (vm->code->layout.game.items[at].only_kept || (vm->spare.game && vm->spare.game[at]))) {
        return RUN_DONE;
    }
    return write_cell(now->vm, (size_t)now->op->c, operand_of(now, now->op->a));
}

static run_status fix_dice(const execution *now) {
    machine *vm = now->vm;
    if (now->op->op == OP_FREE_DICE) {
        return status_as_run(dice_finish(&vm->dice, vm->found));
    }
    if (vm->dice.fixed) {
        return fault(vm, now->body, now->at, "has one \"with dice\" inside another");
    }
    return status_as_run(dice_fix_example(&vm->dice, &vm->values, vm->code->fixed_dice.items[now->op->b]));
}

static run_status make_parts(const execution *now) {
    word parts[MOST_VALUE_PARTS];
    int32_t count = 0;
    const int32_t *list = operand_list(now->vm->code, now->op->b, &count);
    for (int32_t i = 0; i < count; i++) {
        parts[i] = operand_of(now, list[i]);
    }
    value_status made = parts_make(&now->vm->values, parts, (size_t)count, &now->registers[now->op->a]);
    return fault_of_value(now->vm, now->body, now->at, made);
}

run_status machine_step_in_full(machine *vm, const function *body, int32_t at, word *registers) {
    const instruction *op = &body->code[at];
    const execution now = {vm, body, at, op, registers};
    switch (op->op) {

    case OP_ADD:
    case OP_SUBTRACT:
    case OP_MULTIPLY:
    case OP_REMAINDER:
        return whole_arithmetic(&now);
    case OP_TO_FRACTION:
    case OP_FRACTION_ADD:
    case OP_FRACTION_SUBTRACT:
    case OP_FRACTION_MULTIPLY:
    case OP_FRACTION_DIVIDE:
    case OP_FRACTION_COMPARE:
    case OP_ROUND:
        return fault_of_value(vm, body, at, fraction_arithmetic(&now));
    case OP_TO_TEXT:
    case OP_JOIN:
        return make_text(&now);
    case OP_CHECK_RANGE:
        return check_range(&now);
    case OP_LOOKUP:
        return look_up(&now);
    case OP_PARTS:
        return make_parts(&now);
    case OP_PART:
        registers[op->a] = parts_get(&vm->values, operand_of(&now, op->b), (size_t)op->c);
        return RUN_DONE;
    case OP_CHOOSE:
        return execute_choose(&now);
    case OP_THROW:
    case OP_THROW_TOTAL:
        return execute_throw(&now);
    case OP_KEEP_HIGHEST:
    case OP_KEEP_LOWEST:
    case OP_TOGETHER:
    case OP_WITHOUT:
    case OP_TO_ROLL:
        return execute_make_roll(&now);
    case OP_TO_PILE:
    case OP_LAY_OUT:
        return execute_pile(&now);
    case OP_TOTAL:
    case OP_SIZE:
    case OP_FACE:
    case OP_HIGHEST:
    case OP_LOWEST:
    case OP_SORTED:
    case OP_NEXT_DIE:
    case OP_DOUBLES:
        return execute_read_roll(&now);
    case OP_LOAD:
    case OP_STORE:
    case OP_SET_PARENT:
        return use_unit(&now);
    case OP_LOAD_GAME:
        return read_cell(vm, (size_t)op->c, &registers[op->a]);
    case OP_STORE_GAME:
        return store_game(&now);
    case OP_NEW_UNIT:
        return army_add(vm, body->places[at], (size_t)op->b, &registers[op->a]);
    case OP_REMOVE_UNIT:
        TRY(trace_add(
            vm,
            (trace_entry){.tag = TRACE_REMOVE, .body = body, .where = body->places[at], .a = operand_of(&now, op->a)}));
        return army_remove(vm, operand_of(&now, op->a));
    case OP_NEXT_MARKED:
        return army_next_marked(vm, (mark)op->b, &registers[op->a]);
    case OP_MARKED_SLOT:
        registers[op->a] = army_marked_slot(vm, operand_of(&now, op->b), (mark)op->c);
        return RUN_DONE;
    case OP_HOLD:
        return hold_begin(vm, now.op->b);
    case OP_RELEASE:
        return hold_release(vm);
    case OP_FIX_DICE:
    case OP_FREE_DICE:
        return fix_dice(&now);
    case OP_FIX_CHOICES:
    case OP_FREE_CHOICES:
        return execute_fix_choices(&now);
    case OP_SAY:
        return vm->quiet ? RUN_DONE : execute_say(&now);
    case OP_OFFER:
        return enough_memory(LIST_PUSH(&vm->workings->offered, operand_of(&now, op->a)));
    case OP_ASK:
    case OP_ASK_LATER:
    case OP_CHECKLIST:
        return vm->quiet ? RUN_DONE : execute_ask(&now);
    case OP_NOTE:
        return vm->quiet ? RUN_DONE : execute_note(&now);
    case OP_MOVE: /* machine_step has done these. */
    case OP_MIN:
    case OP_MAX:
    case OP_EQUAL:
    case OP_UNEQUAL:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_WHILE: /* It does nothing, and whoever runs the function deals with the rest. */
    case OP_FOLD_ROLL:
    case OP_FOLD_RANGE:
    case OP_CALL:
    case OP_TAIL_CALL:
    case OP_TRY:
    case OP_CHANCE:
    case OP_MEAN:
    case OP_RETURN:
    case OP_FAIL:
    case OP_REFUSE:
    case OP_JUMP:
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
    case OP_SWITCH:
    case OP_JUMP_IF_QUIET:
    case OP_REPEAT:
        break;
    }
    return RUN_DONE;
}
