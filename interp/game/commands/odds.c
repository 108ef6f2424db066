/* The odds of a check, as things stand. */
#include "interp/game/commands/commands.h"

case_table *table_of_odds(play *move, const char *name, word unit, const char *label, model_type type,
                          odds_engine *engine, const odds_answer *answer) {
    label = unit ? arena_format(&move->memory, "%s: %s", unit_name(move->now->vm, unit), label) : label;
    case_table *table = name && label ? cases_new(name, label, type) : NULL;
    if (table && cases_add_exact(table, engine, &move->now->vm->values, answer) && cases_finish(table)) {
        return table;
    }
    cases_free(table);
    return NULL;
}

status work_out_check(play *move, const word *arguments) {
    const model_rule *check = move->rule;
    odds_engine *engine = move->now->odds;
    odds_answer answer;
    PASS(odds_of(engine, move->now->book->code->entries.rules[check->index].call, arguments + !check->owner,
                 NO_FUNCTION, &answer));
    move->odds =
        table_of_odds(move, check->name, move->unit, check->label, type_as_outcome(check->result), engine, &answer);
    return allocated(move->odds);
}
