#include "interp/cli/command.h"

static exit_status run_sheet(invocation *call) {
    muster_ruleset *rules;
    muster_output output = call->output;
    output.form = output.form == MUSTER_TEXT ? MUSTER_HTML : output.form;
    if (output.form == MUSTER_HTML && would_fill_the_screen(call, "a web page", "html")) {
        return EXIT_USAGE;
    }
    muster_question game;
    exit_status read = read_question_options(call, &game);
    if (read != EXIT_DONE) {
        return read;
    }
    game.inputs = call->words + 1;
    game.input_count = call->word_count - 1;
    muster_status status = load_rules(call, call->words[0], &rules);
    if (status == MUSTER_OK) {
        status = muster_sheet_for(rules, &game, &output, call->problems);
    }
    muster_ruleset_free(rules);
    return conclude(call, status);
}

const command sheet_command = {
    .name = "sheet",
    .summary = "a quick-reference sheet to print",
    .usage = "RULES [OPTION=VALUE...]",
    .about = "It writes a web page. Save it, open it in a browser and print it on A4.\n"
             "House rules are marked.",
    .example = "muster sheet ww2 > ww2.html\n"
               "muster sheet ww2 --roster army.csv > cards.html\n"
               "muster sheet stand_count --markdown",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .options = {{"--roster", "FILE", "add a record card for each unit in this spreadsheet"},
                {"--game", "FILE", "the same for a saved game, which is not changed"}},
    .forms = OFFERS_MARKDOWN,
    .run = run_sheet,
};
