#include "interp/cli/command.h"

static exit_status run_export(invocation *call) {
    if (!option_value(call, "--foundry")) {
        return usage_error(call, "say what it is for: --foundry");
    }
    muster_ruleset *rules;
    muster_question question;
    exit_status ended = read_question(call, &rules, &question);
    if (ended == EXIT_DONE) {
        call->output.form = MUSTER_JSON;
        muster_status status = muster_export_foundry(rules, &question, &call->output, call->problems);
        call->output.form = MUSTER_TEXT;
        ended = conclude(call, status);
    }
    muster_ruleset_free(rules);
    return ended;
}

const command export_command = {
    .name = "export",
    .summary = "write a chart as a roll table for Foundry VTT",
    .usage = "RULES CHART [INPUT...] --foundry",
    .about = "The table has the chart's odds with these inputs. In Foundry, make a roll table,\n"
             "right-click it, and choose Import Data.",
    .example = "muster export stand_count failure --foundry > failure.json",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .options = {{"--foundry", NULL, "write it as version 13 of Foundry VTT does"}, BUDGET_OPTION},
    .run = run_export,
};
