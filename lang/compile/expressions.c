/* Expressions. Only the last instruction of one writes its destination, so that may be a local which it reads. */
#include "lang/compile/expressions.h"
#include "lang/base/fraction.h"
#include "lang/compile/calls.h"
#include "lang/compile/dice.h"
#include "lang/compile/emit.h"
#include "lang/compile/fields.h"
#include "lang/compile/loops.h"
#include "lang/compile/statements.h"

int32_t value_by(compiler *c, evaluator *how, const model_expr *expr) {
    int32_t top = c->now.top;
    int32_t most = c->now.most;
    size_t length = c->pending.count;
    size_t names = c->names.count;
    int32_t value = how(c, expr, new_register(c));
    c->now.top = value == top ? top + 1 : top;
    if (value == top && names_registers(c)) {
        model_type type = how == evaluate_outcome ? type_as_outcome(expr->type) : expr->type;
        name_register(c, value, span_text(expr->where, &c->code->memory), type, false);
    }
    if (length == c->pending.count) {
        c->now.most = most;
        c->names.count = names;
    }
    return value;
}

void into_by(compiler *c, evaluator *how, const model_expr *expr, int32_t to) {
    int32_t top = c->now.top;
    emit_move(c, to, how(c, expr, to));
    c->now.top = top;
}

int32_t value_of(compiler *c, const model_expr *expr) {
    return value_by(c, evaluate_expr, expr);
}

int32_t evaluate_if(compiler *c, evaluator *how, const model_expr *expr, int32_t to) {
    label otherwise = new_label(c);
    label end = new_label(c);
    emit_branch(c, expr->operands[0], false, otherwise, end);
    into_by(c, how, expr->operands[1], to);
    emit_jump(c, end);
    place_label(c, otherwise);
    into_by(c, how, expr->operands[2], to);
    place_label(c, end);
    return to;
}

bool has_fractions(model_type type) {
    for (size_t i = 0; type.tag == TYPE_PARTS && i < type.shape->parts.count; i++) {
        if (type.shape->parts.items[i].type.tag == TYPE_FRACTION) {
            return true;
        }
    }
    return type.tag == TYPE_FRACTION;
}

static int32_t emit_part(compiler *c, int32_t to, int32_t whole, size_t index) {
    emit_instruction(c, (instruction){.op = OP_PART, .a = to, .b = whole, .c = (int32_t)index});
    return to;
}

static int32_t part_by_part(compiler *c, expr_tag tag, const model_shape *shape, int32_t to, int32_t left,
                            int32_t right) {
    size_t base = c->operands.count;
    int32_t other = new_register(c);
    for (size_t i = 0; i < shape->parts.count; i++) {
        int32_t one = emit_part(c, new_register(c), left, i);
        push_operand(c, emit_arithmetic(c, tag, shape->parts.items[i].type, one, one, emit_part(c, other, right, i)));
    }
    emit_instruction(c, (instruction){.op = OP_PARTS, .a = to, .b = pop_list(c, base)});
    return to;
}

int32_t emit_arithmetic(compiler *c, expr_tag tag, model_type type, int32_t to, int32_t left, int32_t right) {
    if (type.tag == TYPE_PARTS) {
        return part_by_part(c, tag, type.shape, to == ANY_REGISTER ? new_register(c) : to, left, right);
    }
    bool whole = type.tag != TYPE_FRACTION;
    opcode op = tag == EXPR_ADD         ? (whole ? OP_ADD : OP_FRACTION_ADD)
                : tag == EXPR_SUBTRACT  ? (whole ? OP_SUBTRACT : OP_FRACTION_SUBTRACT)
                : tag == EXPR_MULTIPLY  ? (whole ? OP_MULTIPLY : OP_FRACTION_MULTIPLY)
                : tag == EXPR_REMAINDER ? OP_REMAINDER
                                        : OP_FRACTION_DIVIDE;
    return emit_operation(c, op, to, left, right);
}

int32_t emit_extreme(compiler *c, bool highest, model_type type, int32_t to, int32_t left, int32_t right) {
    if (type.tag != TYPE_FRACTION) {
        return emit_operation(c, highest ? OP_MAX : OP_MIN, to, left, right);
    }
    int32_t order = emit_operation(c, OP_FRACTION_COMPARE, ANY_REGISTER, left, right);
    label otherwise = new_label(c);
    label end = new_label(c);
    emit_jump_when(c, emit_operation(c, OP_LESS, order, order, ZERO), highest, otherwise, end);
    emit_move(c, to, left);
    emit_jump(c, end);
    place_label(c, otherwise);
    emit_move(c, to, right);
    place_label(c, end);
    return to;
}

int32_t emit_clamp(compiler *c, int32_t to, int32_t value, word last) {
    int32_t raised = emit_operation(c, OP_MAX, ANY_REGISTER, value, ZERO);
    return emit_operation(c, OP_MIN, to, raised, constant(c, last));
}

int32_t emit_text(compiler *c, int32_t to, int32_t value, model_type type) {
    if (type.tag == TYPE_TEXT) {
        return value;
    }
    if (type.tag == TYPE_UNIT) {
        size_t base = c->operands.count;
        push_operand(c, value);
        return emit_call_pushed(c, to, function_for(c, FUNCTION_NAME, NULL), base);
    }
    APPEND(c, &c->code->types, type);
    emit_instruction(c, (instruction){.op = OP_TO_TEXT, .a = to, .b = value, .c = (int32_t)c->code->types.count - 1});
    return to;
}

static int32_t evaluate_list(compiler *c, const model_expr *expr, int32_t to) {
    size_t base = c->operands.count;
    for (size_t i = 0; i < expr->count; i++) {
        push_operand(c, value_of(c, expr->operands[i]));
    }
    c->where = expr->where;
    emit_instruction(c,
                     (instruction){.op = expr->tag == EXPR_JOIN ? OP_JOIN : OP_PARTS, .a = to, .b = pop_list(c, base)});
    return to;
}

static int32_t evaluate_unary(compiler *c, const model_expr *expr, int32_t to) {
    int32_t value = value_of(c, expr->operands[0]);
    c->where = expr->where;
    if (expr->tag == EXPR_TO_FRACTION) {
        return emit_operation(c, OP_TO_FRACTION, to, value, ZERO);
    }
    if (expr->tag == EXPR_TO_TEXT) {
        return emit_text(c, to, value, expr->operands[0]->type);
    }
    if (expr->tag == EXPR_NEGATE) {
        return emit_arithmetic(c, EXPR_SUBTRACT, expr->type, to, ZERO, value);
    }
    if (expr->tag == EXPR_ABS) {
        return emit_extreme(c, true, expr->type, to, value,
                            emit_arithmetic(c, EXPR_SUBTRACT, expr->type, ANY_REGISTER, ZERO, value));
    }
    rounding way = expr->tag == EXPR_ROUND_DOWN ? ROUND_DOWN : expr->tag == EXPR_ROUND_UP ? ROUND_UP : ROUND_NEAREST;
    emit_instruction(c, (instruction){.op = OP_ROUND, .a = to, .b = value, .c = (int32_t)way});
    return to;
}

static int32_t evaluate_binary(compiler *c, const model_expr *expr, int32_t to) {
    int32_t left = value_of(c, expr->operands[0]);
    int32_t right = value_of(c, expr->operands[1]);
    c->where = expr->where;
    if (expr->tag == EXPR_MIN || expr->tag == EXPR_MAX) {
        return emit_extreme(c, expr->tag == EXPR_MAX, expr->type, to, left, right);
    }
    if (expr->tag == EXPR_STEP) {
        return emit_clamp(c, to, emit_operation(c, OP_ADD, ANY_REGISTER, left, right),
                          (word)expr->type.scale->values.count - 1);
    }
    return emit_arithmetic(c, expr->tag, expr->type, to, left, right);
}

/* Such a slot is made when it is first read. The order of play, which sets it, is compiled after every rule. */
static int32_t evaluate_passing(compiler *c, int32_t *at, const char *key, int32_t to) {
    if (*at == NO_SLOT) {
        *at = add_slot(c, true, (slot){.role = SLOT_PASSING, .key = key});
    }
    return emit_load(c, to, THE_GAME, *at);
}

/* A later part of the same expression may deal from a pile, so that is copied. Only a scenario or an example can still
 * hold a unit that has been removed, and to it that is none. */
static int32_t evaluate_local(compiler *c, const model_expr *expr, int32_t to) {
    const local_state *local = &c->locals.items[expr->local];
    bool may_be_removed = expr->type.tag == TYPE_UNIT && c->has_removal && is_playing(c);
    if (!local->dealt_from && !may_be_removed) {
        return local->place;
    }
    emit_move(c, to, local->place);
    if (may_be_removed) {
        label end = open_if(c, to, true);
        emit_jump_when(c, emit_load(c, ANY_REGISTER, to, UNIT_KIND), true, end, end);
        emit_move(c, to, ZERO);
        place_label(c, end);
    }
    return to;
}

int32_t evaluate_expr(compiler *c, const model_expr *expr, int32_t to) {
    c->where = expr->where;
    switch (expr->tag) {
    case EXPR_CONSTANT:
        return constant(c, expr->value);
    case EXPR_LOCAL:
        return evaluate_local(c, expr, to);
    case EXPR_SELF:
        return c->now.self;
    case EXPR_FIELD:
        return evaluate_field(c, expr, to);
    case EXPR_CALL:
        return evaluate_call(c, expr, to, FUNCTION_RULE);
    case EXPR_NEW:
        return evaluate_new(c, expr, to);
    case EXPR_BECAUSE:
        return evaluate_passing(c, &c->passing.because[expr->value], "because", to);
    case EXPR_TURN_IS_ENDING:
        return evaluate_passing(c, &c->passing.turn_is_ending, "turn_is_ending", to);
    case EXPR_LET:
        into_by(c, evaluate_expr, expr->operands[0], c->locals.items[expr->local].place);
        return evaluate_expr(c, expr->operands[1], to);
    case EXPR_KEEP:
        into_by(c, evaluate_expr, expr->operands[0], c->locals.items[expr->local].place);
        return c->locals.items[expr->local].place;
    case EXPR_TOTAL:
    case EXPR_FACE:
        return evaluate_outcome(c, expr->operands[0], to);
    case EXPR_JOIN:
    case EXPR_PARTS:
        return evaluate_list(c, expr, to);
    case EXPR_PART:
        return emit_part(c, to, value_of(c, expr->operands[0]), expr->part);
    case EXPR_PICK:
        return evaluate_pick(c, expr, to);
    case EXPR_PUT_IN:
    case EXPR_TAKE_OUT:
        return evaluate_pile_change(c, expr, to);
    case EXPR_TO_FRACTION:
    case EXPR_TO_TEXT:
    case EXPR_NEGATE:
    case EXPR_ABS:
    case EXPR_ROUND_DOWN:
    case EXPR_ROUND_UP:
    case EXPR_ROUND:
        return evaluate_unary(c, expr, to);
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
    case EXPR_REMAINDER:
    case EXPR_MIN:
    case EXPR_MAX:
    case EXPR_STEP:
        return evaluate_binary(c, expr, to);
    case EXPR_HAS:
    case EXPR_IS_KIND:
    case EXPR_EQUAL:
    case EXPR_NOT_EQUAL:
    case EXPR_LESS:
    case EXPR_LESS_EQUAL:
    case EXPR_GREATER:
    case EXPR_GREATER_EQUAL:
    case EXPR_ONE_OF:
    case EXPR_BETWEEN:
    case EXPR_AND:
    case EXPR_OR:
    case EXPR_NOT:
        return evaluate_condition(c, expr, to);
    case EXPR_IF:
        return evaluate_if(c, evaluate_expr, expr, to);
    case EXPR_DICE:
    case EXPR_D66:
    case EXPR_ROLL:
    case EXPR_DRAW:
    case EXPR_PEEK:
    case EXPR_DEAL:
    case EXPR_TO_ROLL:
    case EXPR_WITHOUT:
    case EXPR_KEEP_HIGHEST:
    case EXPR_KEEP_LOWEST:
    case EXPR_TOGETHER:
    case EXPR_DICE_COUNT:
    case EXPR_HIGHEST_DIE:
    case EXPR_LOWEST_DIE:
    case EXPR_DOUBLES:
    case EXPR_SORTED:
        return evaluate_dice(c, expr, to);
    case EXPR_COUNT:
    case EXPR_THOSE:
    case EXPR_ROLL_OF:
    case EXPR_FIRST:
    case EXPR_WITH_HIGHEST:
    case EXPR_WITH_LOWEST:
    case EXPR_ANY:
    case EXPR_ALL:
    case EXPR_SUM:
    case EXPR_HIGHEST:
    case EXPR_LOWEST:
        return evaluate_over_loop(c, expr, to);
    case EXPR_CHANCE:
    case EXPR_MEAN:
    case EXPR_VARIANCE:
        return evaluate_chance_or_mean(c, expr, to);
    }
    return ZERO;
}

static bool is_arithmetic_on_constants(const model_expr *expr) {
    bool folds = expr->tag == EXPR_TO_FRACTION || expr->tag == EXPR_NEGATE ||
                 (expr_is(expr->tag, TRAIT_OPERATOR) && !expr->type.shape);
    for (size_t i = 0; folds && i < expr->count; i++) {
        folds = is_arithmetic_on_constants(expr->operands[i]);
    }
    return folds || expr->tag == EXPR_CONSTANT;
}

bool is_constant(compiler *c, const model_expr *expr, word *out) {
    if (expr->tag == EXPR_CONSTANT) {
        *out = expr->value;
        return true;
    }
    if (!is_arithmetic_on_constants(expr)) {
        return false;
    }
    function_state before = c->now;
    size_t length = c->pending.count;
    int32_t value = value_of(c, expr);
    c->pending.count = c->places.count = length;
    c->now = before;
    *out = value < 0 ? constant_value(c, value) : 0;
    return value < 0;
}

/* Each arm returns for itself, so that a call that comes last is followed by its RETURN. */
void emit_return_of(compiler *c, const model_expr *expr) {
    int32_t top = c->now.top;
    if (expr->tag != EXPR_IF && expr->tag != EXPR_AND && expr->tag != EXPR_OR) {
        emit_return(c, value_by(c, c->now.as_outcome ? evaluate_outcome : evaluate_expr, expr));
        c->now.top = top;
        return;
    }
    label otherwise = new_label(c);
    label end = new_label(c);
    emit_branch(c, expr->operands[0], expr->tag == EXPR_OR, otherwise, end);
    emit_return_of(c, expr->operands[1]);
    place_label(c, otherwise);
    if (expr->tag == EXPR_IF) {
        emit_return_of(c, expr->operands[2]);
    } else {
        emit_return(c, expr->tag == EXPR_OR ? ONE : ZERO);
    }
    place_label(c, end);
}
