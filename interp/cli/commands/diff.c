#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <string.h>

static bool looks_like_an_input(const char *word) {
    size_t name = strcspn(word, "= <>!(");
    return name && word[name] == '=';
}

static exit_status compare_rulesets(invocation *call, const muster_ruleset *base, const muster_ruleset *changed,
                                    muster_question question) {
    size_t first_input = 2;
    if (call->word_count > 2 && !looks_like_an_input(call->words[2])) {
        question.check = call->words[first_input++];
    }
    question.inputs = call->words + first_input;
    question.input_count = call->word_count - first_input;

    progress_bar bar;
    muster_answer *answer;
    progress_begin(&bar, "Comparing", &question);
    muster_status status = muster_diff(base, changed, &question, call->problems, &answer);
    progress_end(&bar);
    exit_status ended = conclude_with_answer(call, status, answer);
    if (ended == EXIT_OVER_BUDGET) {
        advise("muster sim on each ruleset");
        offer_larger_budget(question.budget);
    }
    return ended;
}

static exit_status run_diff(invocation *call) {
    muster_question question = {.given = option_value(call, "--given")};
    if (!option_budget(call, &question.budget)) {
        return EXIT_USAGE;
    }
    muster_ruleset *base;
    muster_ruleset *changed = NULL;
    muster_status status = load_rules(call, call->words[0], &base);
    if (status == MUSTER_OK) {
        status = load_rules(call, call->words[1], &changed);
    }
    exit_status ended = status == MUSTER_OK ? compare_rulesets(call, base, changed, question) : conclude(call, status);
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
    .options = {{"--given", "CONDITION", "only the throws where it holds: 'outcome is not pass'"},
                {"--budget", "N", "allow N times the usual work and memory"}},
    .run = run_diff,
};
