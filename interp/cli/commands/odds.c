#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <stdlib.h>
#include <string.h>

static void add_shell_word(const muster_output *line, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/%:";
    const char *quote = !*word || word[strspn(word, plain)] ? "'" : "";
    print_to(line, " %s", quote);
    for (; *word; word++) {
        print_to(line, *word == '\'' ? "'\\'%c" : "%c", *word);
    }
    print_to(line, "%s", quote);
}

static void suggest_simulation(const invocation *call, const muster_question *question) {
    file_text text = {0};
    muster_output line = output_to_memory(&text, MUSTER_TEXT);
    for (size_t i = 0; i < call->word_count; i++) {
        add_shell_word(&line, call->words[i]);
    }
    static const char *const shared[] = {"--roster", "--game", "--vs", "--each-turn"};
    if (question->given) {
        add_shell_word(&line, "--given");
        add_shell_word(&line, question->given);
    }
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++) {
        if (option_value(call, shared[i])) {
            add_shell_word(&line, shared[i]);
            add_shell_word(&line, option_value(call, shared[i]));
        }
    }
    print_to(&line, "%s", option_value(call, "--vary") ? " --vary" : "");
    if (form_option(call->output.form)) {
        add_shell_word(&line, form_option(call->output.form)->name);
    }
    advise("muster sim%s", text.text ? text.text : "");
    offer_larger_budget(question->budget);
    free(text.text);
}

exit_status answer_odds(invocation *call, const muster_ruleset *rules, muster_question question) {
    progress_bar bar;
    muster_answer *answer;
    progress_begin(&bar, "Working out the odds", &question);
    muster_status status = muster_odds(rules, &question, call->problems, &answer);
    progress_end(&bar);
    exit_status ended = conclude_with_answer(call, status, answer);
    if (ended == EXIT_OVER_BUDGET && (option_value(call, "--best") || option_value(call, "--worst"))) {
        advise("a smaller game%s. \"muster sim\" can play only the usual choices",
               option_value(call, "--within") ? "" : ", or --within 1e-6 in place of exact fractions");
        offer_larger_budget(question.budget);
    } else if (ended == EXIT_OVER_BUDGET) {
        suggest_simulation(call, &question);
    }
    return ended;
}

static exit_status run_odds(invocation *call) {
    if (option_value(call, "--watch")) {
        return watch_odds(call);
    }
    muster_ruleset *rules;
    muster_question question;
    exit_status status = read_question(call, &rules, &question);
    if (status == EXIT_DONE) {
        status = answer_odds(call, rules, question);
    }
    muster_ruleset_free(rules);
    return status;
}

const command odds_command = {
    .name = "odds",
    .summary = "the exact chance of each result",
    .usage = "RULES CHECK [INPUT...]\n'EXPRESSION'",
    .about = "RULES is a file, or a name from \"muster list\". An INPUT is name=value, or a\n"
             "flag's name alone. \"muster show RULES CHECK\" lists a check's inputs.\n"
             "To compare several values of an input, write name=1..5, name=a,c or name=all.",
    .example = "muster odds ww2 platoon_test morale_value=5 night\n"
               "muster odds stand_count morale stands=1..5 --svg > morale.svg\n"
               "muster odds 2d6 --vs d12\n"
               "muster odds 'count(d in 10d6 where d >= 4)'",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV | OFFERS_SVG,
    .options = {GIVEN_OPTION,
                SERIES_OPTIONS,
                START_OPTIONS,
                {"--best", "CHOICES", "make these choices for the highest chance or mean"},
                {"--worst", "CHOICES", "and these for the lowest, as an opponent would"},
                BOUNDS_OPTIONS,
                BUDGET_OPTION,
                {"--watch", NULL, "answer again each time the rules are saved"}},
    .run = run_odds,
};
