#include "interp/vm/faults.h"

#include "lang/base/roll.h"

#include <inttypes.h>

enum { STEPS_PER_UNIT = 2000, MILLION = 1000000 };

void rule_describe(const program *code, const model_rule *rule, buffer *out) {
    if (!rule || rule == code->rules->expression) {
        buffer_put(out, rule ? "this expression" : "the game");
        return;
    }
    if (rule->tag == RULE_BEFORE || rule->tag == RULE_AFTER) {
        buffer_format(out, "the block %s \"%s\"", rule_keyword(rule), rule->subject->name);
    } else if (rule->tag == RULE_RESULT) {
        buffer_put(out, "the result \"");
        value_write(&code->rules->values, rule->value_type, rule->value, out);
        buffer_put(out, "\"");
    } else if (rule_is(rule->tag, SORT_NAMED) || rule->tag == RULE_EXAMPLE) {
        buffer_format(out, "the %s \"%s\"", rule_words(rule), rule->tag == RULE_EXAMPLE ? rule->label : rule->name);
    } else {
        buffer_format(out, rule->tag == RULE_GIVEN ? "the given %s" : "a %s", rule_words(rule));
    }
}

static run_status report(machine *vm, span where, buffer *message) {
    bool failed = message->failed;
    if (!failed) {
        problem_error(vm->found, where, "%s", buffer_text(message));
    }
    buffer_free(message);
    return failed ? RUN_NO_MEMORY : RUN_FAULT;
}

run_status fault(machine *vm, const function *body, int32_t at, const char *format, ...) {
    buffer message = {0};
    rule_describe(vm->code, body->rule, &message);
    buffer_put(&message, " ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    return report(vm, body->places[at], &message);
}

static run_status explained(machine *vm, run_status result, const char *detail, const char *advice) {
    if (result == RUN_FAULT && detail) {
        problem_detail(vm->found, "%s", detail);
    }
    if (result == RUN_FAULT && advice) {
        problem_advice(vm->found, "%s", advice);
    }
    return result;
}

static const char number_limit[] = "Whole numbers can be up to 9,000,000,000,000,000,000 either side of 0.";

static run_status refuse_large_value(machine *vm, const function *body, int32_t at) {
    run_status result = fault(vm, body, at, "worked out a value that is too large to keep");
    if (body->code[at].op == OP_ROUND) {
        return explained(vm, result, number_limit, NULL);
    }
    problem_detail(vm->found, "A fraction can have %d bits, and all the rolls, texts and fractions together %d MiB.",
                   MOST_FRACTION_BITS, MOST_VALUE_BYTES >> 20);
    return result;
}

run_status fault_of_value(machine *vm, const function *body, int32_t at, value_status result) {
    switch (result) {
    case VALUE_OK:
        return RUN_DONE;
    case VALUE_DIVIDED_BY_ZERO:
        return explained(vm, fault(vm, body, at, "tried to divide by zero"), NULL,
                         "test for 0 first, with \"if\", and say what the answer is then.");
    case VALUE_TOO_LARGE:
        return refuse_large_value(vm, body, at);
    case VALUE_NO_MEMORY:
        break;
    }
    return RUN_NO_MEMORY;
}

run_status fault_overflow(machine *vm, const function *body, int32_t at, word left, char sign, word right) {
    run_status result =
        fault(vm, body, at, "made a number that is too large (overflow): %" PRId64 " %c %" PRId64, left, sign, right);
    return explained(vm, result, number_limit, NULL);
}

run_status fault_out_of_range(machine *vm, const function *body, int32_t at, word value) {
    const range_check *range = &vm->code->ranges.items[body->code[at].b];
    buffer message = {0};
    value_complain_of_range(&vm->values, range->name, range->type, value, &message);
    if (body->rule) {
        buffer_put(&message, " by ");
        rule_describe(vm->code, body->rule, &message);
    }
    return explained(vm, report(vm, body->places[at], &message), NULL,
                     "keep it within its range with min() or max(), or widen the range.");
}

run_status fault_empty_fold(machine *vm, const function *body, int32_t at) {
    const char *which = body->code[at].d == FOLD_HIGHEST ? "highest" : "lowest";
    return explained(vm, fault(vm, body, at, "asked for the %s of nothing", which), NULL,
                     "test first that there is at least one.");
}

run_status fault_too_deep(machine *vm, const function *body, int32_t at) {
    run_status result = fault(vm, body, at, "goes too deep: rules have called rules %d times over", MOST_CALL_DEPTH);
    if (body->effects & EFFECT_WRITES) {
        return explained(vm, result,
                         "This is usually a cascade that does not end: events and checks that set one another off.",
                         "mark a trigger \"once\", or add a condition that stops it.");
    }
    return explained(vm, result, "This is usually endless recursion: a rule that calls itself, and never stops.",
                     "give it a case that returns without calling itself.");
}

run_status fault_too_long(machine *vm, const function *body, int32_t at) {
    run_status result = fault(vm, body, at, "has not ended after %u million steps", MOST_STEPS / MILLION);
    if (body->code[at].op == OP_TAIL_CALL && vm->code->functions.items[body->code[at].b].effects & EFFECT_RECURS) {
        return explained(vm, result, "This is usually endless recursion: a rule that calls itself, and never stops.",
                         "give it a case that returns without calling itself.");
    }
    return explained(vm, result, "Each pass of a loop, call of a rule and die is a step. This may be an endless loop.",
                     "make sure that every loop changes what it tests, so that it ends.");
}

uint64_t steps_allowed(const machine *vm) {
    word units = vm->state.cells.items[GAME_UNIT_COUNT];
    return MOST_STEPS + (uint64_t)(units > 0 ? units : 0) * STEPS_PER_UNIT;
}

run_status machine_fail(machine *vm, const function *body, int32_t at, word value) {
    buffer message = {0};
    if (body->code[at].op == OP_REFUSE) {
        buffer_put(&message, store_bytes(&vm->values, value, NULL));
        return report(vm, vm->at_table ? (span){0} : body->places[at], &message);
    }
    const instruction *op = &body->code[at];
    int32_t index = op->op == OP_LOOKUP ? vm->code->lookups.items[op->c].failure : op->b;
    const failure *cause = &vm->code->failures.items[index];
    buffer_put(&message, cause->before);
    if (cause->after) {
        value_write(&vm->values, cause->type, value, &message);
        buffer_put(&message, cause->after);
    }
    return report(vm, body->places[at], &message);
}

run_status machine_check_throw(machine *vm, const function *body, int32_t at, word count, word faces) {
    const throw_form *form = &vm->code->throws.items[body->code[at].d];
    if (count < 0) {
        return explained(vm, fault(vm, body, at, "cannot throw a negative number of dice: %" PRId64, count), NULL,
                         "keep the count from going below 0, with max(0, ...).");
    }
    if (count > MOST_DICE) {
        return fault(vm, body, at, "throws too many dice at once: %" PRId64 ", and the most is %d", count, MOST_DICE);
    }
    word cards = form->from_pile ? (word)roll_size(&vm->values, faces) : 0;
    if (form->from_pile && count > cards) {
        run_status result =
            cards ? fault(vm, body, at, "cannot take %" PRId64 " cards from \"%s\", which has only %" PRId64, count,
                          form->name, cards)
                  : fault(vm, body, at, "cannot take a card from \"%s\", which is empty", form->name);
        if (result == RUN_FAULT) {
            problem_advice(vm->found, "test %s.count first, or fill it again: %s = pile(%s)", form->name, form->name,
                           form->die->name);
        }
        return result;
    }
    if (form->style == THROW_DRAWN && !form->from_pile && count > form->die->sides) {
        return fault(vm, body, at, "cannot draw %" PRId64 " from %s, which has only %" PRId64, count, form->die->name,
                     form->die->sides);
    }
    if (form->style != THROW_PLAIN && form->style != THROW_EXPLODING) {
        return RUN_DONE;
    }
    if (faces < 1 || faces > MOST_FACES) {
        return fault(vm, body, at, "cannot throw a die with %" PRId64 " faces: a die has from 1 to %d", faces,
                     MOST_FACES);
    }
    if (form->style == THROW_EXPLODING && faces == 1) {
        return fault(vm, body, at, "cannot throw d1!, which would explode for ever");
    }
    return RUN_DONE;
}
