/* Turns a command's words into rules, and a question about them. */
#include "interp/cli/command.h"

#include <ctype.h>
#include <string.h>

muster_status load_rules(invocation *call, const char *name, muster_ruleset **out) {
    if (name && is_spreadsheet(name)) {
        complain("\"%s\" is a spreadsheet, and has to be made into rules first", name);
        advise("muster import \"%s\" > chart.rules", name);
        *out = NULL;
        return MUSTER_FAULT;
    }
    muster_source source = {.name = name, .load = load_file, .user = &call->loaded, .warnings = true};
    return muster_compile(&source, call->problems, out);
}

bool ends_with(const char *text, const char *end) {
    size_t length = strlen(text);
    return length >= strlen(end) && !strcmp(text + length - strlen(end), end);
}

static bool names_rules(invocation *call, const char *word) {
    if (ends_with(word, ".rules") || is_spreadsheet(word)) {
        return true;
    }
    if (strpbrk(word, " (<>=+*")) {
        return false;
    }
    muster_ruleset *rules;
    bool found = load_rules(call, word, &rules) == MUSTER_OK;
    muster_ruleset_free(rules);
    muster_problems_clear(call->problems);
    return found;
}

static bool starts_with_dice(const char *word) {
    const char *letter = word + strspn(word, "0123456789");
    return tolower((unsigned char)*letter) == 'd' && letter[1] && strchr("0123456789%(", letter[1]) &&
           !strpbrk(word, "._/");
}

/* (n)d20 or 2d(n) */
static bool has_dice_in_brackets(const char *word) {
    return (strstr(word, ")d") || strstr(word, "d(")) && !ends_with(word, ".rules");
}

/* People forget the quotes in: muster odds 2d6 + 1 */
static bool is_unquoted_expression(const invocation *call) {
    const char *second = call->words[1];
    return (starts_with_dice(call->words[0]) || strchr("+-*/", *second)) && !isalpha((unsigned char)*second) &&
           *second && !ends_with(call->words[0], ".rules");
}

static exit_status join_words(invocation *call, muster_question *question) {
    muster_output joined = output_to_memory(&call->joined, MUSTER_TEXT);
    for (size_t i = 0; i < call->word_count; i++) {
        if (!joined.write(joined.user, " ", i > 0) ||
            !joined.write(joined.user, call->words[i], strlen(call->words[i]))) {
            return conclude(call, MUSTER_NO_MEMORY);
        }
    }
    question->check = call->joined.text;
    return EXIT_DONE;
}

static exit_status ask_which_check(invocation *call, const char *name) {
    muster_ruleset *rules;
    muster_status status = load_rules(call, name, &rules);
    if (status != MUSTER_OK) {
        return conclude(call, status);
    }
    complain("which check of \"%s\"? Its name goes next: muster %s %s CHECK", name, call->command->name, name);
    if (muster_check_name(rules, 0) && !muster_check_name(rules, 1)) {
        advise("muster %s %s %s", call->command->name, name, muster_check_name(rules, 0));
    } else {
        advise("muster show %s, which lists them", name);
    }
    muster_ruleset_free(rules);
    return EXIT_USAGE;
}

static bool gives_both(const invocation *call, const char *first, const char *second) {
    bool both = option_value(call, first) && option_value(call, second);
    if (both) {
        usage_error(call, "choose one of %s and %s", first, second);
    }
    return both;
}

static exit_status read_start(invocation *call, muster_question *question) {
    const char *roster = option_value(call, "--roster");
    const char *game = option_value(call, "--game");
    if ((roster && !read_file(roster, &call->roster)) || (game && !read_saved_game(game, &call->game, &call->saved))) {
        return EXIT_FAULT;
    }
    call->start = (muster_start){.roster = call->roster.text,
                                 .roster_length = call->roster.length,
                                 .roster_name = roster,
                                 .game = game ? &call->saved : NULL};
    question->start = roster || game ? &call->start : NULL;
    return EXIT_DONE;
}

exit_status read_question_options(invocation *call, muster_question *question) {
    call->method = (muster_method){.keep_going = true,
                                   .exact = option_value(call, "--exact"),
                                   .vary = option_value(call, "--vary"),
                                   .best = option_value(call, "--best"),
                                   .worst = option_value(call, "--worst"),
                                   .versus = option_value(call, "--vs"),
                                   .each_turn = option_value(call, "--each-turn")};
    *question = (muster_question){.given = option_value(call, "--given"),
                                  .dice = option_value(call, "--dice"),
                                  .choices = option_value(call, "--choose"),
                                  .method = &call->method};
    if (!option_seed(call, &question->seed) || !option_budget(call, &question->budget) ||
        !option_within(call, &call->method.within) || gives_both(call, "--roster", "--game") ||
        gives_both(call, "--exact", "--within") || gives_both(call, "--vs", "--vary") ||
        gives_both(call, "--vs", "--each-turn") || gives_both(call, "--vary", "--each-turn")) {
        return EXIT_USAGE;
    }
    return read_start(call, question);
}

exit_status parse_question(invocation *call, const char **rules_name, muster_question *question) {
    const char *first = call->words[0];
    *rules_name = NULL;
    exit_status status = read_question_options(call, question);
    if (status != EXIT_DONE) {
        return status;
    }
    question->check = first;
    if (call->word_count == 1) {
        if (starts_with_dice(first) || !names_rules(call, first)) {
            return EXIT_DONE;
        }
        return ask_which_check(call, first);
    }
    if (is_unquoted_expression(call)) {
        return join_words(call, question);
    }
    size_t check_at = has_dice_in_brackets(first) && strchr(call->words[1], '=') ? 0 : 1;
    *rules_name = check_at ? first : NULL;
    question->check = call->words[check_at];
    question->inputs = call->words + check_at + 1;
    question->input_count = call->word_count - check_at - 1;
    return gives_dice_without_dashes(question) ? EXIT_USAGE : EXIT_DONE;
}

exit_status read_question(invocation *call, muster_ruleset **rules, muster_question *question) {
    const char *name;
    *rules = NULL;
    exit_status status = parse_question(call, &name, question);
    return status == EXIT_DONE ? conclude(call, load_rules(call, name, rules)) : status;
}
