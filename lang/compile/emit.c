/* Writes the instructions of a function, with labels in place of targets until it is closed. */
#include "lang/compile/emit.h"
#include "lang/base/fraction.h"
#include "lang/bytecode/liveness.h"

#include <string.h>

function_state open_function(compiler *c, const model_rule *rule, size_t parameter_count) {
    function_state outside = c->now;
    int32_t count = (int32_t)parameter_count;
    c->now = (function_state){.rule = rule,
                              .first_name = c->names.count,
                              .base = c->pending.count,
                              .parameter_count = count,
                              .top = count,
                              .most = count,
                              .self = ZERO,
                              .answer_note = NO_NOTE,
                              .reachable = true};
    return outside;
}

static void resolve_labels(compiler *c, instruction *made) {
    const instruction_form *form = instruction_form_of(made->op);
    if (form->operands[1] == OPERAND_TARGET) {
        made->b = c->labels.items[made->b];
    } else if (form->operands[1] == OPERAND_TARGETS) {
        int32_t *list = c->code->lists.items + made->b;
        for (int32_t i = 1; i <= list[0]; i++) {
            list[i] = c->labels.items[list[i]];
        }
    }
    if (form->operands[2] == OPERAND_JOIN) {
        made->c = c->labels.items[made->c];
    }
}

/* What is left after the last deal from a pile is not worked out, so exact odds need only count that hand. */
static void drop_dead_piles(compiler *c, instruction *code, size_t length) {
    function body = {.code = code, .length = (int32_t)length, .register_count = c->now.most};
    liveness live = {0};
    for (int32_t at = 0; at < body.length; at++) {
        if (code[at].op == OP_WITHOUT && (live.bits || liveness_find_listening(&c->scratch, c->code, &body, &live)) &&
            !is_live(&live, at + 1, code[at].a)) {
            code[at] = (instruction){.op = OP_MOVE, .a = code[at].a, .b = ZERO};
        }
    }
}

void close_function(compiler *c, int32_t index, const char *name, function_state outside) {
    if (c->now.reachable) {
        emit_instruction(c, (instruction){.op = OP_RETURN, .a = ZERO});
    }
    size_t length = c->pending.count - c->now.base;
    if (!c->failed) {
        instruction *code = c->pending.items + c->now.base;
        for (size_t i = 0; i < length; i++) {
            resolve_labels(c, &code[i]);
        }
        drop_dead_piles(c, code, length);
        arena *memory = &c->code->memory;
        size_t names = c->names.count - c->now.first_name;
        c->code->functions.items[index] = (function){
            .rule = c->now.rule,
            .name = name,
            .code = arena_copy(memory, code, length * sizeof *code),
            .places = arena_copy(memory, c->places.items + c->now.base, length * sizeof(span)),
            .length = (int32_t)length,
            .names =
                names ? arena_copy(memory, c->names.items + c->now.first_name, names * sizeof(named_register)) : NULL,
            .name_count = names,
            .parameter_count = c->now.parameter_count,
            .register_count = c->now.most,
        };
    }
    c->pending.count = c->places.count = c->now.base;
    c->names.count = c->now.first_name;
    c->now = outside;
}

void emit_instruction(compiler *c, instruction made) {
    if (!c->failed && APPEND(c, &c->places, c->where)) {
        APPEND(c, &c->pending, made);
    }
    c->now.reachable = instruction_goes_on(made.op);
}

bool names_registers(const compiler *c) {
    return c->now.rule && (c->now.rule->chooses || c->now.rule->tag == RULE_CHOICE);
}

void name_register(compiler *c, int32_t reg, const char *name, model_type type, bool is_variable) {
    if (names_registers(c)) {
        APPEND(c, &c->names, (named_register){reg, (int32_t)(c->pending.count - c->now.base), name, is_variable, type});
    }
}

int32_t new_register(compiler *c) {
    name_register(c, c->now.top, NULL, (model_type){0}, false);
    if (++c->now.top > c->now.most) {
        c->now.most = c->now.top;
    }
    return c->now.top - 1;
}

static int32_t register_or_new(compiler *c, int32_t to) {
    return to == ANY_REGISTER ? new_register(c) : to;
}

int32_t constant(compiler *c, word value) {
    bool added = false;
    int32_t number = c->failed ? NOT_INTERNED : intern(&c->constants, &value, sizeof value, &added);
    if (number == NOT_INTERNED || (added && !APPEND(c, &c->code->constants, value))) {
        c->failed = true;
        return ZERO;
    }
    return ~number;
}

word constant_value(const compiler *c, int32_t operand) {
    return c->code->constants.items[~operand];
}

int32_t text_constant(compiler *c, const char *text) {
    word kept = 0;
    c->failed |= !text || store_keep(&c->rules->values, text, strlen(text), &kept) != VALUE_OK;
    return constant(c, kept);
}

void emit_move(compiler *c, int32_t to, int32_t from) {
    if (to != from) {
        emit_instruction(c, (instruction){.op = OP_MOVE, .a = to, .b = from});
    }
}

int32_t copy_of(compiler *c, int32_t from) {
    int32_t to = new_register(c);
    emit_move(c, to, from);
    return to;
}

static bool fold_fractions(compiler *c, opcode op, word left, word right, word *out) {
    value_store *values = &c->rules->values;
    value_status result = op == OP_TO_FRACTION         ? fraction_make(values, left, 1, out)
                          : op == OP_FRACTION_ADD      ? fraction_add(values, left, right, out)
                          : op == OP_FRACTION_SUBTRACT ? fraction_subtract(values, left, right, out)
                          : op == OP_FRACTION_MULTIPLY ? fraction_multiply(values, left, right, out)
                                                       : fraction_divide(values, left, right, out);
    c->failed |= result == VALUE_NO_MEMORY;
    return result == VALUE_OK;
}

/* What would be an error is left for the machine, which reports it only if it is reached. */
static bool fold_constants(compiler *c, opcode op, word left, word right, word *out) {
    if (instruction_compares(op)) {
        *out = instruction_compare(op, left, right);
        return true;
    }
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
        return number_add(left, op == OP_ADD ? right : -right, out);
    case OP_MULTIPLY:
        return number_multiply(left, right, out);
    case OP_TO_FRACTION:
    case OP_FRACTION_ADD:
    case OP_FRACTION_SUBTRACT:
    case OP_FRACTION_MULTIPLY:
    case OP_FRACTION_DIVIDE:
        return fold_fractions(c, op, left, right, out);
    default:
        return false;
    }
}

int32_t emit_operation(compiler *c, opcode op, int32_t to, int32_t left, int32_t right) {
    word folded;
    if (left < 0 && right < 0 && fold_constants(c, op, constant_value(c, left), constant_value(c, right), &folded)) {
        return constant(c, folded);
    }
    bool unary = instruction_form_of(op)->operands[2] == OPERAND_NONE;
    to = register_or_new(c, to);
    emit_instruction(c, (instruction){.op = op, .a = to, .b = left, .c = unary ? 0 : right});
    return to;
}

int32_t emit_load(compiler *c, int32_t to, int32_t unit, int32_t at) {
    bool game = unit == THE_GAME;
    to = register_or_new(c, to);
    emit_instruction(c, (instruction){.op = game ? OP_LOAD_GAME : OP_LOAD, .a = to, .b = game ? 0 : unit, .c = at});
    return to;
}

int32_t emit_load_to_count(compiler *c, int32_t unit, int32_t at) {
    int32_t count = emit_load(c, ANY_REGISTER, unit, at);
    if (!c->failed) {
        c->pending.items[c->pending.count - 1].d = ONLY_TO_COUNT;
    }
    return count;
}

void emit_store(compiler *c, int32_t unit, int32_t at, int32_t value) {
    bool game = unit == THE_GAME;
    emit_instruction(c,
                     (instruction){.op = game ? OP_STORE_GAME : OP_STORE, .a = value, .b = game ? 0 : unit, .c = at});
}

void emit_return(compiler *c, int32_t value) {
    if (c->now.answer_note != NO_NOTE) {
        emit_instruction(c, (instruction){.op = OP_NOTE, .a = value, .b = ZERO, .c = c->now.answer_note});
    }
    emit_instruction(c, (instruction){.op = OP_RETURN, .a = value});
}

int32_t add_note(compiler *c, note made) {
    APPEND(c, &c->code->notes, made);
    return (int32_t)c->code->notes.count - 1;
}

void emit_note(compiler *c, note made, int32_t first, int32_t second) {
    emit_instruction(c, (instruction){.op = OP_NOTE, .a = first, .b = second, .c = add_note(c, made)});
}

int32_t add_failure(compiler *c, failure made) {
    APPEND(c, &c->code->failures, made);
    return (int32_t)c->code->failures.count - 1;
}

void emit_failure_with(compiler *c, int32_t value, failure made) {
    emit_instruction(c, (instruction){.op = OP_FAIL, .a = value, .b = add_failure(c, made)});
}

void emit_failure(compiler *c, const char *message) {
    emit_failure_with(c, ZERO, (failure){.before = message});
}

label new_label(compiler *c) {
    APPEND(c, &c->labels, 0);
    return (label)c->labels.count - 1;
}

void place_label(compiler *c, label here) {
    if (!c->failed) {
        c->labels.items[here] = (int32_t)(c->pending.count - c->now.base);
    }
    c->now.reachable = true;
}

void emit_jump(compiler *c, label to) {
    if (c->now.reachable) {
        emit_instruction(c, (instruction){.op = OP_JUMP, .b = to});
    }
}

void emit_jump_when(compiler *c, int32_t test, bool truth, label to, label join) {
    if (test >= 0 || (test != ZERO) == truth) {
        emit_instruction(c, (instruction){.op = truth ? OP_JUMP_IF : OP_JUMP_UNLESS, .a = test, .b = to, .c = join});
    }
}

label open_if(compiler *c, int32_t test, bool truth) {
    label end = new_label(c);
    emit_jump_when(c, test, !truth, end, end);
    return end;
}

label open_if_listening(compiler *c) {
    label end = new_label(c);
    emit_instruction(c, (instruction){.op = OP_JUMP_IF_QUIET, .b = end});
    return end;
}

label open_switch(compiler *c, int32_t test, size_t count, label *join) {
    size_t base = c->operands.count;
    *join = new_label(c);
    for (size_t i = 0; i < count; i++) {
        push_operand(c, new_label(c));
    }
    if (count > 1) {
        emit_instruction(c, (instruction){.op = OP_SWITCH, .a = test, .b = pop_list(c, base), .c = *join});
    }
    c->operands.count = base;
    return *join + 1;
}

void open_arm(compiler *c, label first, size_t arm, label join) {
    if (arm) {
        emit_jump(c, join);
    }
    place_label(c, first + (label)arm);
}

loop_labels open_counted(compiler *c) {
    loop_labels loop;
    loop.head = new_label(c);
    loop.end = new_label(c);
    place_label(c, loop.head);
    return loop;
}

loop_labels open_while(compiler *c) {
    loop_labels loop = open_counted(c);
    emit_instruction(c, (instruction){.op = OP_WHILE, .c = loop.end});
    return loop;
}

void close_loop(compiler *c, loop_labels loop) {
    emit_instruction(c, (instruction){.op = OP_REPEAT, .b = loop.head});
    place_label(c, loop.end);
}

void push_operand(compiler *c, int32_t operand) {
    APPEND(c, &c->operands, operand);
}

int32_t pop_list(compiler *c, size_t base) {
    int32_t place = (int32_t)c->code->lists.count;
    APPEND(c, &c->code->lists, (int32_t)(c->operands.count - base));
    for (size_t i = base; i < c->operands.count; i++) {
        APPEND(c, &c->code->lists, c->operands.items[i]);
    }
    c->operands.count = base;
    return place;
}

int32_t emit_call_pushed(compiler *c, int32_t to, int32_t callee, size_t base) {
    to = register_or_new(c, to);
    emit_instruction(c, (instruction){.op = OP_CALL, .a = to, .b = callee, .c = pop_list(c, base)});
    return to;
}

int32_t emit_call(compiler *c, int32_t callee, size_t count, const int32_t *arguments) {
    size_t base = c->operands.count;
    for (size_t i = 0; i < count; i++) {
        push_operand(c, arguments[i]);
    }
    return emit_call_pushed(c, ANY_REGISTER, callee, base);
}

void emit_run(compiler *c, function_sort what) {
    emit_call(c, function_for(c, what, NULL), 0, NULL);
}

void add_arm(compiler *c, lookup_arm arm) {
    lookup_arm last = c->arms.count ? c->arms.items[c->arms.count - 1] : arm;
    if (!c->arms.count || last.gives != arm.gives || last.missing != arm.missing) {
        APPEND(c, &c->arms, arm);
    }
}

int32_t emit_lookup(compiler *c, int32_t to, int32_t key, lookup form) {
    form.count = c->arms.count;
    c->arms.count = 0;
    if (form.count == 0 || (form.count == 1 && !c->arms.items[0].missing)) {
        return form.count ? constant(c, c->arms.items[0].gives) : ZERO;
    }
    form.arms = arena_copy(&c->code->memory, c->arms.items, form.count * sizeof *form.arms);
    APPEND(c, &c->code->lookups, form);
    to = register_or_new(c, to);
    emit_instruction(c, (instruction){.op = OP_LOOKUP, .a = to, .b = key, .c = (int32_t)c->code->lookups.count - 1});
    return to;
}
