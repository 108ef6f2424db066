#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

static exit_status run_sim(invocation *call) {
    muster_simulation simulation;
    if (!option_simulation(call, &simulation)) {
        return EXIT_USAGE;
    }
    muster_ruleset *rules;
    muster_question question;
    exit_status status = read_question(call, &rules, &question);
    if (status == EXIT_DONE) {
        progress_bar bar;
        muster_answer *answer;
        progress_begin(&bar, "Simulating", &question);
        muster_status simulated = muster_simulate(rules, &question, &simulation, call->problems, &answer);
        progress_end(&bar);
        status = conclude_with_answer(call, simulated, answer);
    }
    muster_ruleset_free(rules);
    return status;
}

const command sim_command = {
    .name = "sim",
    .summary = "the same by simulation, for what is too large to work out",
    .usage = "RULES CHECK [INPUT...]\n'EXPRESSION'",
    .about = "Rolls the check many times, and counts the results. Beside each is the range\n"
             "that holds its true chance 95 times in 100; four times the trials halve it.\n"
             "Inputs are as for \"muster odds\". Ctrl-C shows the trials that have finished.",
    .example = "muster sim ww2 platoon_test morale_value=5 night\n"
               "muster sim '20d6kh5 >= 28' --trials 1000000 --seed 7",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV | OFFERS_SVG,
    .options = {{"--trials", "N", "how many times to roll it; 100000 unless you say"},
                {"--seed", "N", "the same number always gives the same counts"},
                {"--threads", "N", "how many processors to use; all unless you say"},
                {"--plain", NULL, "throw every die, and take no shortcut"},
                {"--given", "CONDITION", "count only the trials where it holds"},
                SERIES_OPTIONS,
                START_OPTIONS,
                {"--budget", "N", "allow chance() and mean() N times the usual work"}},
    .run = run_sim,
};
