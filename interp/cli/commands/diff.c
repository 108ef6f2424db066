#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <string.h>

static bool looks_like_an_input(const char *word) {
    size_t name = strcspn(word, "= <>!(");
    return name && word[name] == '=';
}

static exit_status compare_rulesets(invocation *call, const muster_ruleset *base, const muster_ruleset *changed,
                                    muster_question question, const muster_simulation *simulation) {
    size_t first_input = 2;
    if (call->word_count > 2 && !looks_like_an_input(call->words[2])) {
        question.check = call->words[first_input++];
    }
    question.inputs = call->words + first_input;
    question.input_count = call->word_count - first_input;

    progress_bar bar;
    muster_answer *answer;
    progress_begin(&bar, "Comparing", &question);
    muster_status status =
        muster_diff_trials(base, changed, &question, simulation->trials ? simulation : NULL, call->problems, &answer);
    progress_end(&bar);
    exit_status ended = conclude_with_answer(call, status, answer);
    if (ended == EXIT_OVER_BUDGET) {
        advise("--trials 100000, to compare them by simulation");
        offer_larger_budget(question.budget);
    }
    return ended;
}

static exit_status run_diff(invocation *call) {
    muster_question question = {0};
    muster_simulation simulation;
    exit_status read = option_simulation(call, &simulation) ? read_question_options(call, &question) : EXIT_USAGE;
    if (read != EXIT_DONE) {
        return read;
    }
    muster_ruleset *base;
    muster_ruleset *changed = NULL;
    muster_status status = load_rules(call, call->words[0], &base);
    if (status == MUSTER_OK) {
        status = load_rules(call, call->words[1], &changed);
    }
    exit_status ended =
        status == MUSTER_OK ? compare_rulesets(call, base, changed, question, &simulation) : conclude(call, status);
    muster_ruleset_free(base);
    muster_ruleset_free(changed);
    return ended;
}

const command diff_command = {
    .name = "diff",
    .summary = "what a house rule changes: the rows, then the odds",
    .usage = "RULES RULES [CHECK [INPUT...]]",
    .about = "The first ruleset is the one before, and the second the one after. Without a\n"
             "CHECK, it compares every check and scenario that the change reaches. Without\n"
             "inputs, it looks for those at which the odds shift most.",
    .example = "muster diff stand_count thursday.rules\n"
               "muster diff stand_count thursday.rules morale stands=1..5\n"
               "muster diff stand_count thursday.rules --svg > change.svg",
    .least_words = 2,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV | OFFERS_SVG,
    .options = {GIVEN_OPTION,
                {"--trials", "N", "simulate each N times, for what is too large to work out"},
                {"--seed", "N", "with --trials, the same number gives the same counts"},
                START_OPTIONS,
                BOUNDS_OPTIONS,
                BUDGET_OPTION},
    .run = run_diff,
};
