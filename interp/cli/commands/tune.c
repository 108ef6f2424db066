#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

static exit_status run_tune(invocation *call) {
    const char *want = option_value(call, "--want");
    if (!want) {
        return usage_error(call, "say what is wanted, as in --want 'rout=10%%'");
    }
    muster_simulation simulation;
    if (!option_simulation(call, &simulation)) {
        return EXIT_USAGE;
    }
    muster_tuning goal = {.want = want,
                          .chart = option_value(call, "--chart"),
                          .each = option_value(call, "--each"),
                          .simulation = simulation.trials ? &simulation : NULL};
    muster_ruleset *rules;
    muster_question question;
    exit_status ended = read_question(call, &rules, &question);
    if (ended == EXIT_DONE) {
        progress_bar bar;
        muster_answer *answer;
        progress_begin(&bar, "Searching", &question);
        muster_status status = muster_tune_with(rules, &question, &goal, call->problems, &answer);
        progress_end(&bar);
        ended = conclude_with_answer(call, status, answer);
    }
    if (ended == EXIT_OVER_BUDGET) {
        advise("a smaller question, or --trials 10000 to simulate each case");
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
             "commas between several. For a part of the answer, name it: 'hits 3+=50%'.",
    .example = "muster tune stand_count morale stands=1..6 quality=all --want 'rout=10%'\n"
               "muster tune stand_count morale stands=3 --chart failure --want 'rout=15%'",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV,
    .options = {{"--want", "GOAL", "an outcome, and how often it should happen"},
                {"--chart", "NAME", "move the boundaries between this chart's rows"},
                {"--each", "INPUT", "search once for each value of this input"},
                {"--trials", "N", "simulate each N times, for what is too large to work out"},
                {"--seed", "N", "with --trials, the same number gives the same counts"},
                GIVEN_OPTION,
                START_OPTIONS,
                BOUNDS_OPTIONS,
                BUDGET_OPTION},
    .run = run_tune,
};
