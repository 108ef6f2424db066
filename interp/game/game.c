/* Starting a game, and opening a saved one. */
#include "interp/game/game.h"

#include "interp/game/roster/recruit.h"
#include "interp/game/typed.h"

#include <string.h>

static status read_options(position *now, const muster_setup *setup, problems *found, given_input *given) {
    const saved_form *form = form_of(now, 0);
    value_reader reader = {.values = &now->vm->values, .found = found};
    PASS(allocated(form));
    for (size_t i = 0; i < setup->input_count; i++) {
        PASS(input_parse_word(&reader, &form->inputs, setup->inputs[i], "among the options and fields of the game",
                              &given[i]));
        PASS(check_settable(given[i].what.field, found));
    }
    return STATUS_DONE;
}

static status set_up(position *now, const muster_setup *setup, const position *saved, problems *found) {
    given_input *given = calloc(setup->input_count + 1, sizeof *given);
    status result = given ? read_options(now, setup, found, given) : STATUS_NO_MEMORY;
    if (result == STATUS_DONE) {
        result = saved ? carry_over(saved, now, given, setup->input_count, true)
                       : run_as_status(setup_game(now->vm, given, setup->input_count));
    }
    free(given);
    PASS(result);
    now->vm->dice.generator = setup->seed;
    if (setup->roster && !saved) {
        PASS(read_roster(now, setup->roster_name, setup->roster, setup->roster_length, found));
    }
    return position_save(now);
}

static void begin_at(game *played, position *now, uint64_t done) {
    position_free(played->now);
    journal_free(&played->steps);
    played->now = now;
    played->done = played->steps.earlier = done;
    played->settled_bytes = intern_memory(&now->vm->values.kept);
}

status game_start(game *played, const program *code, const muster_setup *setup, const position *saved,
                  problems *found) {
    rulebook *book;
    position *now;
    buffer_put(&played->name, "in memory");
    PASS(played->name.failed ? STATUS_NO_MEMORY : rulebook_borrow(code, &book));
    status result = position_new(book, found, &now);
    rulebook_release(book);
    PASS(result);
    result = set_up(now, setup, saved, found);
    if (result == STATUS_DONE) {
        begin_at(played, now, 0);
    } else {
        position_free(now);
    }
    return result;
}

status game_restore(game *played, record_store *records, uint64_t done, const char *name, problems *found) {
    rulebook *known = played->now && same_rules(&played->now->records, records) ? played->now->book : NULL;
    buffer copy = {0};
    position *now;
    PASS(position_open(records, known, name, found, &now));
    buffer_put(&copy, name);
    if (copy.failed) {
        position_free(now);
        return STATUS_NO_MEMORY;
    }
    buffer_free(&played->name);
    played->name = copy;
    begin_at(played, now, done);
    return STATUS_DONE;
}

void game_clear(game *played) {
    position_free(played->now);
    journal_free(&played->steps);
    buffer_free(&played->name);
}
