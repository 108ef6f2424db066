/* The command `rules`, which moves a game to amended rules between battles. */
#include "interp/game/commands/commands.h"

#include "interp/game/army.h"
#include "interp/game/typed.h"

#include <inttypes.h>

/* The rest of the line may set options, since this is as much a fresh start as `new` is. */
static status move_game(play *move) {
    position *to = move->next;
    const saved_form *form = form_of(to, 0);
    value_reader reader = {.values = &to->vm->values, .found = move->found};
    given_list given = {0};
    PASS(allocated(form));
    for (const command_word *typed; (typed = next_word(&move->line));) {
        given_input next;
        PASS(input_parse_word(&reader, &form->inputs, typed->text, "among the options of those rules", &next));
        PASS(check_settable(next.what.field, move->found));
        PASS(allocated(ARENA_PUSH(&move->memory, &given, next)));
    }
    PASS(carry_over(move->now, to, given.items, given.count, false));
    to->vm->dice.generator = move->now->vm->dice.generator;
    PASS(allocated(records_put(&to->records, SETTINGS_RECORD, records_get(&move->now->records, SETTINGS_RECORD))));
    return position_save(to);
}

static status check_between_battles(play *move) {
    due_list due = {0};
    PASS(list_due(&move->memory, move->now, &due));
    if (move->turn == 1 && !move->now->under_way && !due.count) {
        return STATUS_DONE;
    }
    problem_error(move->found, NOWHERE, "the rules can change only between battles, and battle %" PRId64 " has begun",
                  move->battle);
    problem_advice(move->found, "end battle, first");
    return STATUS_FAULT;
}

status adopt_rules(play *move) {
    const muster_host *host = &move->played->host;
    const command_word *name = next_word(&move->line);
    if (!name) {
        return refuse_usage(move, "which rules? Give the path of a file, or the name of a bundled ruleset");
    }
    PASS(check_between_battles(move));
    rulebook *book;
    analysis_request request = {
        .name = name->text, .load = host->load, .user = host->user, .bundled = move->played->bundled, .warnings = true};
    PASS(rulebook_compile(&request, move->found, &book));
    status result = position_new(book, move->found, &move->next);
    rulebook_release(book);
    PASS(result);
    result = move_game(move);
    begin_change(move);
    buffer_format(&move->remark, "The game is now played under \"%s\".\n", model_title(move->next->book->rules));
    return result;
}
