#include "interp/cli/command.h"

static exit_status run_show(invocation *call) {
    bool source = option_value(call, "--source");
    bool bytecode = option_value(call, "--bytecode");
    if (source + bytecode + (call->output.form != MUSTER_TEXT) > 1) {
        return usage_error(call, "choose one of --source, --bytecode, --json and --csv");
    }
    muster_ruleset *rules;
    muster_status status = load_rules(call, call->words[0], &rules);
    if (status == MUSTER_OK) {
        muster_view view = source ? MUSTER_SOURCE : bytecode ? MUSTER_BYTECODE : MUSTER_SUMMARY;
        status = muster_show(rules, call->words[1], view, &call->output, call->problems);
    }
    muster_ruleset_free(rules);
    return conclude(call, status);
}

const command show_command = {
    .name = "show",
    .summary = "a ruleset's checks, events and inputs, or one of its rules",
    .usage = "RULES [NAME]\nRULES SECTION",
    .about = "RULES is a file, or a name from \"muster list\". A SECTION is a paragraph of the\n"
             "rulebook: you get every passage whose ref cites it.",
    .example = "muster show ww2\n"
               "muster show ww2 platoon_test\n"
               "muster show ww2 16.4.7\n"
               "muster show stand_count --source > mine.rules",
    .least_words = 1,
    .most_words = 2,
    .forms = OFFERS_JSON | OFFERS_CSV,
    .options = {{"--source", NULL, "print the rules as they are written, to copy and change"},
                {"--bytecode", NULL, "print the instructions that they compile to"}},
    .run = run_show,
};
