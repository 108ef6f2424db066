/* The body of a choice. It works out the usual answer and sees that it is allowed. The other answers are listed by a
 * function of their own, which only a player or best play needs, so exact odds and simulation never pay for them. */
#include "lang/compile/calls.h"
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/locals.h"
#include "lang/compile/loops.h"
#include "lang/compile/statements.h"

/* It also gives whether there are any. */
void compile_allowed(compiler *c, const model_rule *choice) {
    const model_loop *among = choice->body.items[0]->loop;
    place_locals(c);
    if (c->failed) {
        return;
    }
    int32_t any = copy_of(c, ZERO);
    running_loop loop = begin_loop(c, among, ONE, false);
    emit_instruction(c, (instruction){.op = OP_OFFER, .a = c->locals.items[among->local].place});
    emit_move(c, any, ONE);
    end_loop(c, loop);
    emit_return(c, any);
}

/* Sets `missing` to no if the usual answer is among those allowed. */
static void look_for_usual(compiler *c, const model_loop *among, int32_t usual, int32_t missing) {
    model_loop unfiltered = *among;
    unfiltered.filter = NULL;
    running_loop loop = {0};
    if (among->over == OVER_RANGE) {
        loop.next = open_if(c, emit_operation(c, OP_AT_MOST, ANY_REGISTER, value_of(c, among->from), usual), true);
        emit_jump_when(c, emit_operation(c, OP_AT_MOST, ANY_REGISTER, usual, value_of(c, among->to)), false, loop.next,
                       loop.next);
        c->locals.items[among->local].place = usual;
    } else {
        loop = begin_loop(c, &unfiltered, ONE, false);
        int32_t each = c->locals.items[among->local].place;
        emit_jump_when(c, emit_operation(c, OP_EQUAL, ANY_REGISTER, each, usual), false, loop.next, loop.next);
    }
    if (among->filter) {
        emit_branch(c, among->filter, false, loop.next, loop.next);
    }
    emit_move(c, missing, ZERO);
    if (among->over == OVER_RANGE) {
        place_label(c, loop.next);
    } else {
        end_loop(c, loop);
    }
}

static void refuse_usual(compiler *c, int32_t allowed, int32_t usual) {
    const model_rule *choice = c->now.rule;
    arena *memory = &c->code->memory;
    label some = open_if(c, emit_call_with_own(c, allowed), false);
    emit_failure(c, arena_format(memory, "the choice \"%s\" has no allowed answer here: test first that there is one",
                                 choice->name));
    place_label(c, some);
    failure wrong = {arena_format(memory, "the usual answer to the choice \"%s\" is ", choice->name),
                     ", which is not among those allowed here", choice->result};
    if (choice->result.tag == TYPE_UNIT) {
        usual = emit_text(c, new_register(c), usual, choice->result);
        wrong.type = (model_type){.tag = TYPE_TEXT};
    }
    emit_failure_with(c, usual, wrong);
}

/* Whether the answers are all the values of their type, as yes and no are, so that the usual one needs no check. */
static bool allows_all(const model_loop *among, model_type type) {
    if (among->over != OVER_RANGE || among->filter || among->from->tag != EXPR_CONSTANT ||
        among->to->tag != EXPR_CONSTANT || among->from->value != 0) {
        return false;
    }
    return type.tag == TYPE_FLAG ? among->to->value == 1
                                 : type.tag == TYPE_SCALE && (size_t)among->to->value + 1 == type.scale->values.count;
}

static void settle_usual(compiler *c, const model_statement *statement, int32_t allowed, int32_t usual) {
    int32_t missing = copy_of(c, ONE);
    if (statement->value) {
        look_for_usual(c, statement->loop, usual, missing);
    } else {
        find_first(c, statement->loop, usual, missing, false);
    }
    label sound = open_if(c, missing, true);
    c->where = statement->value && statement->value->where.file ? statement->value->where : c->now.rule->where;
    refuse_usual(c, allowed, usual);
    place_label(c, sound);
}

void compile_choose(compiler *c, const model_statement *statement) {
    const model_rule *choice = c->now.rule;
    int32_t allowed = function_for(c, FUNCTION_ALLOWED, choice);
    int32_t usual = copy_of(c, statement->value ? value_of(c, statement->value) : ZERO);
    if (!allows_all(statement->loop, choice->result)) {
        settle_usual(c, statement, allowed, usual);
    }

    size_t base = c->operands.count;
    for (int32_t argument = 0; argument < c->now.parameter_count; argument++) {
        push_operand(c, argument);
    }
    APPEND(c, &c->code->choices, (choice_form){choice, allowed});
    c->where = choice->where;
    emit_instruction(c, (instruction){OP_CHOOSE, usual, usual, pop_list(c, base), (int32_t)c->code->choices.count - 1});
    emit_return(c, usual);
}
