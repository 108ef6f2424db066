#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

static exit_status run_tune(invocation *call) {
    const char *want = option_value(call, "--want");
    if (!want) {
        return usage_error(call, "say what is wanted, as in --want 'rout=10%%'");
    }
    muster_ruleset *rules;
    muster_question question;
    exit_status ended = read_question(call, &rules, &question);
    if (ended == EXIT_DONE) {
        progress_bar bar;
        muster_answer *answer;
        progress_begin(&bar, "Searching", &question);
        muster_status status =
            muster_tune(rules, &question, want, option_value(call, "--chart"), call->problems, &answer);
        progress_end(&bar);
        ended = conclude_with_answer(call, status, answer);
    }
    if (ended == EXIT_OVER_BUDGET) {
        advise("a smaller question");
        offer_larger_budget(question.budget);
    }
    muster_ruleset_free(rules);
    return ended;
}

const command tune_command = {
    .name = "tune",
    .summary = "the inputs or chart rows that come nearest to the odds you want",
    .usage = "RULES CHECK [INPUT...] --want GOAL",
    .about = "It searches the inputs that have several values, such as stands=1..8. With\n"
             "--chart it moves that chart's row boundaries, and prints the amend to paste.\n"
             "A GOAL is 'rout=10%', 'hold or rout=1 in 3', '3+=50%' or 'mean=2.5'. Put\n"
             "commas between several.",
    .example = "muster tune stand_count morale stands=1..6 quality=all --want 'rout=10%'\n"
               "muster tune stand_count morale stands=3 --chart failure --want 'rout=15%'",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV,
    .options = {{"--want", "GOAL", "an outcome, and how often it should happen"},
                {"--chart", "NAME", "move the boundaries between this chart's rows"},
                {"--given", "CONDITION", "only the throws where it holds: 'outcome is not pass'"},
                {"--budget", "N", "allow N times the usual work and memory"}},
    .run = run_tune,
};
