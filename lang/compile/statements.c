/* Statements, and the body of a rule. */
#include "lang/compile/statements.h"
#include "lang/compile/calls.h"
#include "lang/compile/dice.h"
#include "lang/compile/emit.h"
#include "lang/compile/expressions.h"
#include "lang/compile/fields.h"
#include "lang/compile/locals.h"
#include "lang/compile/loops.h"
#include "lang/compile/play/turns.h"

bool is_playing(const compiler *c) {
    return c->now.rule->tag == RULE_EXAMPLE || c->now.rule->tag == RULE_SCENARIO;
}

static void assign_local(compiler *c, const model_statement *statement) {
    const local_state *local = &c->locals.items[statement->local];
    into_by(c, local->reduced ? evaluate_outcome : evaluate_expr, statement->value, local->place);
    if (statement->local < c->now.rule->parameter_count) {
        const model_local *parameter = &c->now.rule->locals.items[statement->local];
        c->where = statement->where;
        emit_range_check(c, local->place, parameter->type, parameter->name);
    }
}

static void compile_if(compiler *c, const model_statement *statement) {
    label end = new_label(c);
    label otherwise = statement->otherwise.count ? new_label(c) : end;
    emit_branch(c, statement->value, false, otherwise, end);
    compile_block(c, &statement->body);
    if (statement->otherwise.count) {
        emit_jump(c, end);
        place_label(c, otherwise);
        compile_block(c, &statement->otherwise);
    }
    place_label(c, end);
}

static void compile_while(compiler *c, const model_statement *statement) {
    loop_labels loop = open_while(c);
    if (statement->value->tag == EXPR_CONSTANT) {
        int32_t test = value_of(c, statement->value); /* Every loop has its test, even `while yes`. */
        emit_instruction(c, (instruction){.op = OP_JUMP_UNLESS, .a = test, .b = loop.end, .c = loop.end});
    } else {
        emit_branch(c, statement->value, false, loop.end, loop.end);
    }
    compile_block(c, &statement->body);
    c->where = statement->where;
    close_loop(c, loop);
}

static void compile_for(compiler *c, const model_statement *statement) {
    if (compile_as_sum(c, statement)) {
        return;
    }
    running_loop loop = begin_loop(c, statement->loop, ONE, c->now.rule->changes);
    compile_block(c, &statement->body);
    c->where = statement->where;
    end_loop(c, loop);
}

static void emit_with_text(compiler *c, opcode op, const model_statement *statement) {
    int32_t text = value_of(c, statement->value);
    c->where = statement->where;
    emit_instruction(c, (instruction){.op = op, .a = text});
}

/* With nobody listening its text is not worked out, unless that would deal a card or the like. */
static void compile_say(compiler *c, const model_statement *statement) {
    label end = has_effects(statement->value) ? new_label(c) : open_if_listening(c);
    emit_with_text(c, OP_SAY, statement);
    place_label(c, end);
}

/* A result gives 0, or the value that it becomes, plus one unless that is negative. A `before` gives whether it
 * cancels. */
static void compile_become(compiler *c, const model_statement *statement) {
    c->facts[c->now.rule->index].becomes = true;
    int32_t value = value_of(c, statement->value);
    emit_return(
        c, emit_operation(c, OP_ADD, ANY_REGISTER, value, emit_operation(c, OP_AT_MOST, ANY_REGISTER, ZERO, value)));
}

static void compile_return(compiler *c, const model_statement *statement) {
    if (statement->value) {
        emit_return_of(c, statement->value);
    } else {
        emit_return(c, ZERO);
    }
}

static void compile_statement(compiler *c, const model_statement *statement) {
    switch (statement->tag) {
    case STATEMENT_SET_LOCAL:
        assign_local(c, statement);
        break;
    case STATEMENT_SET_FIELD:
        assign_field(c, statement);
        break;
    case STATEMENT_IF:
        compile_if(c, statement);
        break;
    case STATEMENT_WHILE:
        compile_while(c, statement);
        break;
    case STATEMENT_FOR:
        compile_for(c, statement);
        break;
    case STATEMENT_RETURN:
        compile_return(c, statement);
        break;
    case STATEMENT_EVALUATE:
        value_of(c, statement->value);
        break;
    case STATEMENT_SAY:
        compile_say(c, statement);
        break;
    case STATEMENT_REFUSE:
        emit_with_text(c, OP_REFUSE, statement);
        break;
    case STATEMENT_DO:
    case STATEMENT_TAKE:
        evaluate_call(c, statement->value, ANY_REGISTER,
                      statement->tag == STATEMENT_DO ? FUNCTION_RAISE : FUNCTION_TAKE);
        break;
    case STATEMENT_CANCEL:
        emit_return(c, ONE);
        break;
    case STATEMENT_BECOME:
        compile_become(c, statement);
        break;
    case STATEMENT_RESOLVE:
        emit_run(c, FUNCTION_RESOLVE);
        break;
    case STATEMENT_END_TURN:
        if (statement->deferred) {
            emit_store(c, THE_GAME, c->passing.turn_over, ONE);
        } else {
            emit_run(c, FUNCTION_END_TURN);
        }
        break;
    case STATEMENT_END_BATTLE:
        emit_run(c, FUNCTION_END_BATTLE);
        break;
    case STATEMENT_EXPECT:
        compile_expect(c, statement);
        break;
    case STATEMENT_CHOOSE:
        compile_choose(c, statement);
        break;
    case STATEMENT_REMOVE:
        compile_remove(c, statement);
        break;
    case STATEMENT_WITH_CHOICES:
        compile_with_choices(c, statement);
        break;
    case STATEMENT_WITH_DICE:
        compile_with_dice(c, statement);
        break;
    }
}

/* Whether it is a command, after which the turn ends if an event has asked for that. */
static bool may_end_turn(const compiler *c, statement_tag tag) {
    return c->passing.turn_over != NO_SLOT && is_playing(c) &&
           (tag == STATEMENT_DO || tag == STATEMENT_TAKE || tag == STATEMENT_RESOLVE || tag == STATEMENT_SET_FIELD ||
            tag == STATEMENT_REMOVE);
}

void compile_block(compiler *c, const model_block *block) {
    for (size_t i = 0; i < block->count; i++) {
        int32_t top = c->now.top;
        c->where = block->items[i]->where;
        compile_statement(c, block->items[i]);
        if (may_end_turn(c, block->items[i]->tag)) {
            emit_run(c, FUNCTION_FINISH);
        }
        c->now.top = top;
    }
}

void compile_rule(compiler *c, const model_rule *rule) {
    place_locals(c);
    if (c->failed) {
        return;
    }
    if (rule->tag == RULE_DERIVED) {
        return_if_given(c, rule->field);
    } else if (rule->tag == RULE_EXAMPLE) {
        emit_run(c, FUNCTION_BEGIN);
    }
    if (rule->table) {
        compile_table(c, rule);
    } else if (rule->tag == RULE_MODIFIERS) {
        compile_modifiers(c, rule);
    } else {
        compile_block(c, &rule->body);
    }
}
