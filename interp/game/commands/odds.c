/* The odds of a check, or of what an event would do, as things stand. */
#include "interp/game/commands/commands.h"

static case_table *new_table(play *move, const char *name, word unit, const char *label, model_type type) {
    label = unit ? arena_format(&move->memory, "%s: %s", unit_name(move->now->vm, unit), label) : label;
    return name && label ? cases_new(name, label, type) : NULL;
}

static status fill(const play *move, case_table *table, const odds_answer *answer) {
    return allocated(table && cases_add_exact(table, move->now->odds, &move->now->vm->values, answer) &&
                     cases_finish(table));
}

status work_out_check(play *move, const word *arguments) {
    const model_rule *check = move->rule;
    odds_answer answer;
    PASS(odds_of(move->now->odds, move->now->book->code->entries.rules[check->index].call, arguments + !check->owner,
                 NO_FUNCTION, &answer));
    move->odds = new_table(move, check->name, move->unit, check->label, type_as_outcome(check->result));
    return fill(move, move->odds, &answer);
}

status work_out_event(play *move, const word *arguments) {
    (void)arguments;
    return refuse_usage(move, "that is an event, and not a check");
}
