/* The statements that only an example has. */
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/locals.h"
#include "lang/compile/statements.h"

static void fail_with_pushed_texts(compiler *c, size_t base) {
    int32_t message = new_register(c);
    emit_instruction(c, (instruction){.op = OP_JOIN, .a = message, .b = pop_list(c, base)});
    failure whole_message = {"", "", {.tag = TYPE_TEXT}};
    emit_failure_with(c, message, whole_message);
}

static void push_words(compiler *c, const char *before, span where, const char *after) {
    push_operand(
        c, text_constant(c, arena_format(&c->scratch, "%s%s%s", before, span_text(where, &c->code->memory), after)));
}

/* "expected a.lost = b.lost, but a.lost is 2 and b.lost is 3" */
static void fail_showing_sides(compiler *c, const model_expr *expected, const model_expr *test, const int32_t *sides) {
    size_t base = c->operands.count;
    bool any_shown = false;
    push_words(c, "expected ", expected->where, "");
    for (size_t i = 0; i < sides_of(test); i++) {
        if (sides[i] >= 0 || (i == 0 && test->operands[0]->tag != EXPR_CONSTANT)) {
            push_words(c, any_shown ? " and " : ", but ", test->operands[i]->where, " is ");
            push_operand(c, emit_text(c, new_register(c), sides[i], test->operands[i]->type));
            any_shown = true;
        }
    }
    if (!any_shown) {
        push_operand(c, text_constant(c, ", but that is not so"));
    }
    c->where = expected->where;
    fail_with_pushed_texts(c, base);
}

static void expect_flag(compiler *c, const model_expr *expected) {
    if (expected->tag == EXPR_AND) {
        expect_flag(c, expected->operands[0]);
        expect_flag(c, expected->operands[1]);
        return;
    }
    int32_t top = c->now.top;
    bool negated = expected->tag == EXPR_NOT;
    const model_expr *test = negated ? expected->operands[0] : expected;
    int32_t sides[MOST_SIDES] = {0};
    for (size_t i = 0; i < sides_of(test); i++) {
        sides[i] = value_of(c, test->operands[i]);
    }
    label met = open_if(c, sides_of(test) ? compare_sides(c, test, ANY_REGISTER, sides) : value_of(c, test), negated);
    fail_showing_sides(c, expected, test, sides);
    place_label(c, met);
    c->now.top = top;
}

static void expect_refusal(compiler *c, const model_statement *statement) {
    size_t base = c->operands.count;
    closure attempt = {0};
    closure_capture_block(c, &attempt, &statement->body);
    open_closure(c, &attempt, 0);
    compile_block(c, &statement->body);
    close_closure(c, &attempt, "attempt");
    int32_t refused = new_register(c);
    c->where = statement->where;
    emit_instruction(c, (instruction){.op = OP_TRY, .a = refused, .b = attempt.function, .c = pop_list(c, base)});
    label met = open_if(c, refused, false);
    emit_failure(c, "expected the rules to refuse this, but they allowed it");
    place_label(c, met);
}

void compile_expect(compiler *c, const model_statement *statement) {
    if (statement->value) {
        expect_flag(c, statement->value);
    } else {
        expect_refusal(c, statement);
    }
}

void compile_with_dice(compiler *c, const model_statement *statement) {
    int32_t index = (int32_t)c->code->fixed_dice.count;
    APPEND(c, &c->code->fixed_dice, statement);
    emit_instruction(c, (instruction){.op = OP_FIX_DICE, .b = index});
    compile_block(c, &statement->body);
    c->where = statement->where;
    emit_instruction(c, (instruction){.op = OP_FREE_DICE, .b = index});
}

void compile_with_choices(compiler *c, const model_statement *statement) {
    size_t base = c->operands.count;
    for (size_t i = 0; i < statement->answers.count; i++) {
        push_operand(c, value_of(c, statement->answers.items[i]));
    }
    c->where = statement->where;
    emit_instruction(
        c, (instruction){.op = OP_FIX_CHOICES, .b = pop_list(c, base), .c = (int32_t)c->code->fixed_dice.count});
    APPEND(c, &c->code->fixed_dice, statement);
    compile_block(c, &statement->body);
    c->where = statement->where;
    emit_instruction(c, (instruction){.op = OP_FREE_CHOICES});
}
