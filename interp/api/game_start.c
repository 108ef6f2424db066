/* The position that a question starts from: a roster, or a saved game. */
#include "interp/api/game.h"

#include "interp/game/roster/recruit.h"

struct starting_position {
    muster_start given;
    position *saved; /* Under its own rules. */
    bool warned;     /* A sweep starts again for each case, and a roster's warnings are given once. */
};

status api_start_open(const muster_start *start, problems *found, starting_position **out) {
    record_store records = {0};
    PASS(allocated((*out = calloc(1, sizeof **out))));
    (*out)->given = *start;
    if (!start->game) {
        return STATUS_DONE;
    }
    PASS(api_take_records(start->game, &records));
    return position_open(&records, NULL, api_name_of(start->game), found, &(*out)->saved);
}

void api_start_close(starting_position *start) {
    if (start) {
        position_free(start->saved);
        free(start);
    }
}

static status start_from_roster(starting_position *start, position *now, const given_input *given, size_t count) {
    problems own = {0};
    const muster_start *from = &start->given;
    PASS(run_as_status(setup_game(now->vm, given, count)));
    status result =
        from->roster ? read_roster(now, from->roster_name, from->roster, from->roster_length, &own) : STATUS_DONE;
    if (result != STATUS_DONE || !start->warned) {
        problems_move(now->vm->found, &own);
    }
    problems_free(&own);
    start->warned = true;
    return result;
}

run_status api_start_position(void *user, machine *vm, const given_input *given, size_t count) {
    starting_position *start = user;
    position now = {.vm = vm};
    status result = rulebook_borrow(vm->code, &now.book);
    if (result == STATUS_DONE) {
        result = start->saved ? carry_over(start->saved, &now, given, count, true)
                              : start_from_roster(start, &now, given, count);
    }
    position_release(&now);
    return status_as_run(result);
}

status api_start_game(const program *code, const muster_question *question, problems *found, game *out) {
    static const muster_start nothing;
    const muster_start *from = question->start ? question->start : &nothing;
    muster_setup setup = {.inputs = question->inputs,
                          .input_count = question->input_count,
                          .roster = from->roster,
                          .roster_length = from->roster_length,
                          .roster_name = from->roster_name};
    starting_position *start;
    status result = api_start_open(from, found, &start);
    result = result == STATUS_DONE ? game_start(out, code, &setup, start->saved, found) : result;
    api_start_close(start);
    return result;
}
