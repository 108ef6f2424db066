#include "tests/support/verify.h"

#include "lang/base/fraction.h"
#include "lang/bytecode/liveness.h"

static bool is_below(int32_t index, size_t count) {
    return index >= 0 && (size_t)index < count;
}

static size_t index_limit(const program *code, opcode op) {
    switch (op) {
    case OP_ROUND:
        return ROUND_NEAREST + 1;
    case OP_TO_TEXT:
        return code->types.count;
    case OP_CHECK_RANGE:
        return code->ranges.count;
    case OP_LOOKUP:
        return code->lookups.count;
    case OP_THROW:
    case OP_THROW_TOTAL:
        return code->throws.count;
    case OP_FOLD_ROLL:
    case OP_FOLD_RANGE:
        return FOLD_GATHER + 1;
    case OP_PART:
        return MOST_VALUE_PARTS;
    case OP_CHOOSE:
        return code->choices.count;
    case OP_TO_PILE:
    case OP_LAY_OUT:
        return code->rules->dice.count;
    case OP_MEAN:
        return (MEAN_OF_FRACTIONS | MEAN_VARIANCE) + 1;
    case OP_TOGETHER:
    case OP_HOLD:
        return 2;
    case OP_FAIL:
        return code->failures.count;
    case OP_NEW_UNIT:
        return code->rules->kinds.count;
    case OP_NEXT_MARKED:
    case OP_MARKED_SLOT:
        return MARK_COUNT;
    case OP_FIX_DICE:
    case OP_FREE_DICE:
    case OP_FIX_CHOICES:
        return code->fixed_dice.count;
    case OP_CHECKLIST:
        return code->rules->rules.count;
    case OP_ASK:
    case OP_ASK_LATER:
        return code->rules->fields.count;
    case OP_NOTE:
        return code->notes.count;
    default:
        return 0;
    }
}

static bool is_sound(const program *code, const function *body, int32_t at, operand_kind kind, int32_t operand);

static bool is_sound_list(const program *code, const function *body, int32_t at, operand_kind kind, int32_t operand) {
    if (!is_below(operand, code->lists.count) ||
        !is_below(code->lists.items[operand], code->lists.count - (size_t)operand)) {
        return false;
    }
    int32_t count;
    const int32_t *items = operand_list(code, operand, &count);
    for (int32_t i = 0; i < count; i++) {
        if (!is_sound(code, body, at, kind, items[i])) {
            return false;
        }
    }
    return true;
}

static bool is_sound(const program *code, const function *body, int32_t at, operand_kind kind, int32_t operand) {
    const instruction *step = &body->code[at];
    switch (kind) {
    case OPERAND_NONE:
        return true;
    case OPERAND_WRITE:
        return is_below(operand, (size_t)body->register_count);
    case OPERAND_READ:
    case OPERAND_SHOWN:
        return operand >= 0 ? operand < body->register_count : is_below(~operand, code->constants.count);
    case OPERAND_LIST:
        return is_sound_list(code, body, at, OPERAND_READ, operand);
    case OPERAND_TARGETS:
        return is_sound_list(code, body, at, OPERAND_TARGET, operand);
    case OPERAND_TARGET:
        if (step->op == OP_REPEAT) {
            return operand >= 0 && operand <= at;
        }
        return operand > at && operand < body->length &&
               (instruction_form_of(step->op)->operands[2] != OPERAND_JOIN || operand <= step->c);
    case OPERAND_JOIN:
        return operand > at && operand < body->length;
    case OPERAND_FUNCTION:
        return is_below(operand, code->functions.count);
    case OPERAND_SLOT:
        return is_below(operand, step->op == OP_LOAD || step->op == OP_STORE ? code->layout.unit.count
                                                                             : code->layout.game.count);
    case OPERAND_INDEX:
        return is_below(operand, index_limit(code, step->op));
    }
    return false;
}

/* Whether a path that starts inside a branch stays inside it until it reaches the join, or returns. */
static bool stays_within(const function *body, int32_t from, int32_t join) {
    for (int32_t at = from + 1; at < join; at++) {
        const instruction *step = &body->code[at];
        const operand_kind *kinds = instruction_form_of(step->op)->operands;
        if ((kinds[1] == OPERAND_TARGET && step->b > join) || (kinds[2] == OPERAND_JOIN && step->c > join)) {
            return false;
        }
        if (kinds[2] == OPERAND_JOIN && step->c == join) {
            break; /* The rest is that branch's to check. */
        }
    }
    return true;
}

static const char *instruction_fault(const program *code, const function *body, int32_t at) {
    const instruction *step = &body->code[at];
    const operand_kind *kinds = instruction_form_of(step->op)->operands;
    const int32_t operands[OPERAND_COUNT] = {step->a, step->b, step->c, step->d};
    for (size_t i = 0; i < OPERAND_COUNT; i++) {
        if (!is_sound(code, body, at, kinds[i], operands[i])) {
            return "an operand is out of range";
        }
    }
    if (kinds[1] == OPERAND_FUNCTION) {
        const function *callee = &code->functions.items[step->b];
        if (code->lists.items[step->c] - (step->op == OP_FOLD_RANGE) != callee->parameter_count) {
            return "a call has the wrong number of arguments";
        }
    }
    if (kinds[2] == OPERAND_JOIN && !stays_within(body, at, step->c)) {
        return "a branch is left before its join";
    }
    if (step->op == OP_WHILE && (body->code[step->c - 1].op != OP_REPEAT || body->code[step->c - 1].b != at)) {
        return "a loop does not end with its REPEAT";
    }
    return at == body->length - 1 && instruction_goes_on(step->op) ? "it runs off its end" : NULL;
}

static const char *register_fault(const program *code, const function *body) {
    arena memory = {0};
    liveness quiet;
    liveness listening;
    const char *fault = NULL;
    if (!liveness_find(&memory, code, body, &quiet) || !liveness_find_listening(&memory, code, body, &listening)) {
        fault = "memory ran out";
    }
    for (int32_t reg = body->parameter_count; !fault && reg < body->register_count; reg++) {
        if (is_live(&quiet, 0, reg) || is_live(&listening, 0, reg)) {
            fault = "a register may be read before it is written";
        }
    }
    arena_free(&memory);
    return fault;
}

bool program_verify(const program *code, buffer *why) {
    for (size_t i = 0; i < code->functions.count; i++) {
        const function *body = &code->functions.items[i];
        const char *fault = body->length ? NULL : "it is empty";
        int32_t at = 0;
        while (!fault && at < body->length && !(fault = instruction_fault(code, body, at))) {
            at++;
        }
        fault = fault ? fault : register_fault(code, body);
        if (fault) {
            buffer_format(why, "function %zu (%s), instruction %d: %s", i, body->name, (int)at, fault);
            return false;
        }
    }
    return true;
}
