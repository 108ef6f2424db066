#include "interp/cli/session.h"
#include "interp/cli/terminal.h"

#include <stdlib.h>

static exit_status save_and_show(invocation *call, muster_game *game) {
    const char *path = call->words[0];
    muster_saved saved;
    exit_status status = conclude(call, muster_game_save(game, &saved));
    if (status != EXIT_DONE || !game_file_create(path, &saved)) {
        return EXIT_FAULT;
    }
    const char *overview = call->output.form == MUSTER_TEXT ? game_overview(&saved) : "status";
    status = conclude(call, muster_game_play(game, overview, &call->output, call->problems));
    if (call->output.form == MUSTER_TEXT) {
        print_to(&call->output, "\nThe game is saved. To play it: muster play ");
        muster_write_printable(path, &call->output);
        print_to(&call->output, "\n");
    }
    return status;
}

static exit_status start_game(invocation *call, const muster_setup *setup) {
    muster_ruleset *rules;
    muster_game *game = NULL;
    muster_status started = load_rules(call, call->words[1], &rules);
    if (started == MUSTER_OK) {
        started = muster_game_new(rules, setup, call->problems, &game);
    }
    exit_status status = conclude(call, started);
    if (status == EXIT_DONE) {
        status = save_and_show(call, game);
    }
    muster_game_free(game);
    muster_ruleset_free(rules);
    return status;
}

static exit_status run_new(invocation *call) {
    muster_setup setup = {
        .inputs = call->words + 2,
        .input_count = call->word_count - 2,
        .roster_name = option_value(call, "--roster"),
    };
    file_text roster = {0};
    if (!option_seed(call, &setup.seed)) {
        return EXIT_USAGE;
    }
    if (ends_with(call->words[0], ".rules")) {
        return usage_error(call, "the name for the new game comes first, and then the rules");
    }
    if (!game_file_name_is_free(call->words[0]) || (setup.roster_name && !read_file(setup.roster_name, &roster))) {
        return EXIT_FAULT;
    }
    setup.roster = roster.text;
    setup.roster_length = roster.length;
    exit_status status = start_game(call, &setup);
    free(roster.text);
    return status;
}

const command new_command = {
    .name = "new",
    .summary = "start a game, in a file that remembers everything",
    .usage = "GAME RULES [INPUT...]",
    .about = "GAME is the file to make; one that exists is never replaced. It keeps its own\n"
             "copy of the rules. An INPUT sets one of their options, or a field of the game.\n"
             "A roster has a row for each unit: name, kind, parent, then any fields.",
    .example = "muster new tuesday.muster ww2\n"
               "muster new tuesday.muster ww2 night --roster army.csv",
    .least_words = 2,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON,
    .options = {{"--roster", "FILE", "the units, from a spreadsheet saved as CSV"},
                {"--seed", "N", "the same number always gives the same dice"}},
    .run = run_new,
};
