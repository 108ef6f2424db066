/* A prompt for trying expressions, checks and new rules. */
#include "interp/cli/command.h"
#include "interp/cli/lines.h"
#include "interp/cli/terminal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_INPUTS = 64 };

typedef struct {
    invocation *call;
    line_reader *reader;
    muster_ruleset *rules;
    file_text declared; /* The `use` of the ruleset, and every declaration that has been accepted. */
    file_text warned;   /* A line for each warning that has been shown. */
    uint64_t seed;
} session;

static const char help[] = "  2d6 >= 7                 the odds of an expression\n"
                           "  morale stands=1..5       the odds of a check, with its inputs\n"
                           "  3d6 given outcome > 9    only the throws where a condition holds\n"
                           "  roll 4d6kh3              one roll; it may end \"dice 3,5\" or \"choose yes\"\n"
                           "  check hits = d6 >= 4     adds a rule; so do chart, table, scale, use, amend...\n"
                           "  show [NAME]              the checks that there are, or one of them\n"
                           "  rules                    what you have added, to copy into a file\n"
                           "  quit                     or Ctrl-D\n";

static const char *const declaration_words[] = {
    "amend",    "chart", "check", "die", "event", "game",   "modifiers", "option",   "replace", "scale",
    "scenario", "table", "unit",  "use", "after", "before", "result",    "triggers", "choice",  NULL};
static const char *const joining_words[] = {"and", "or", "not", "is", "in", "if", "else", "to", NULL};

/* What follows the first word, if that is `word`; or NULL. */
static char *after_word(char *line, const char *word) {
    size_t length = strlen(word);
    bool matches = !strncasecmp(line, word, length) && (!line[length] || line[length] == ' ');
    return matches ? line + length + strspn(line + length, " ") : NULL;
}

static char *after_any(char *line, const char *const *words) {
    for (; *words; words++) {
        if (after_word(line, *words)) {
            return after_word(line, *words);
        }
    }
    return NULL;
}

static bool starts_a_name(char letter) {
    return isalpha((unsigned char)letter) || (letter & 0x80);
}

static bool add_text(file_text *text, const char *more) {
    muster_output output = output_to_memory(text, MUSTER_TEXT);
    return output.write(output.user, more, strlen(more));
}

/* Everything is compiled again for each declaration, but each warning is shown once. */
static void show_new_warnings(session *state) {
    muster_problems *found = state->call->problems;
    for (size_t i = 0; i < muster_problem_count(found); i++) {
        muster_problem warning = muster_problem_at(found, i);
        file_text key = {0};
        muster_output output = output_to_memory(&key, MUSTER_TEXT);
        print_to(&output, "\n%s:%d: warning: %s\n", warning.file ? warning.file : "", warning.line, warning.message);
        if (key.text && !(state->warned.text && strstr(state->warned.text, key.text)) &&
            add_text(&state->warned, key.text)) {
            remark("%.*s", (int)key.length - 2, key.text + 1);
            if (warning.advice) {
                advise("%s", warning.advice);
            }
        }
        free(key.text);
    }
    muster_problems_clear(found);
}

/* Adopts the declarations as they now stand, or else goes back to the first `length` bytes. */
static exit_status recompile(session *state, size_t length) {
    muster_source source = {.name = "typed",
                            .text = state->declared.text,
                            .length = state->declared.length,
                            .load = load_file,
                            .user = &state->call->loaded,
                            .warnings = true};
    muster_ruleset *rules;
    muster_status status = muster_compile(&source, state->call->problems, &rules);
    if (status == MUSTER_OK) {
        muster_ruleset_free(state->rules);
        state->rules = rules;
        show_new_warnings(state);
    } else {
        state->declared.text[state->declared.length = length] = '\0';
    }
    return conclude(state->call, status);
}

static int brackets_opened(const char *line) {
    int opened = 0;
    bool quoted = false;
    for (; *line && (quoted || *line != '#'); line++) {
        if (quoted && line[0] == '\\' && line[1]) {
            line++;
            continue;
        }
        quoted ^= *line == '"';
        opened += quoted ? 0 : (*line == '{' || *line == '(') - (*line == '}' || *line == ')');
    }
    return opened;
}

static exit_status declare(session *state, const char *line) {
    size_t length = state->declared.length;
    line_result next = LINE_READ;
    for (int open = 0; next == LINE_READ;) {
        if (!add_text(&state->declared, line) || !add_text(&state->declared, "\n")) {
            return conclude(state->call, MUSTER_NO_MEMORY);
        }
        open += brackets_opened(line);
        next = open > 0 ? read_line(state->reader, "... ", &line) : LINE_ENDED;
    }
    if (next == LINE_INTERRUPTED || next == LINE_FAILED) {
        state->declared.text[state->declared.length = length] = '\0';
        return next == LINE_FAILED ? EXIT_FAULT : EXIT_DONE;
    }
    return recompile(state, length);
}

/* Cuts the line at a word such as "given", and gives what followed it. */
static char *cut_at(char *line, const char *word) {
    bool quoted = false;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '"';
        char *rest = !quoted && *at == ' ' ? after_word(at + 1, word) : NULL;
        if (rest && *rest) {
            *at = '\0';
            return rest;
        }
    }
    return NULL;
}

/* No expression has two names side by side, so inputs start where the rest of the line is all such words. */
static bool is_input(char *line, char *word) {
    char *before = word;
    while (before > line && before[-1] == ' ') {
        before--;
    }
    char *previous = before;
    while (previous > line && previous[-1] != ' ') {
        previous--;
    }
    return before > line && starts_a_name(*word) && !after_any(word, joining_words) &&
           !after_any(previous, joining_words) && !strchr("+-*/<>=(,:{", before[-1]) && !strpbrk(word, "(){}");
}

static size_t cut_inputs(char *line, const char **inputs) {
    size_t count = 0;
    for (char *space = strrchr(line, ' '); space && count < MOST_INPUTS; space = strrchr(line, ' ')) {
        if (space[1] && !is_input(line, space + 1)) {
            break;
        }
        *space = '\0';
        if (space[1]) {
            memmove(inputs + 1, inputs, count++ * sizeof *inputs);
            inputs[0] = space + 1;
        }
    }
    return count;
}

static exit_status ask(session *state, char *line, bool rolling) {
    const char *inputs[MOST_INPUTS];
    muster_question question = {.check = line, .inputs = inputs, .seed = state->seed++};
    const char *dashed = rolling ? "--dice" : "--given";
    char *value = cut_at(line, dashed);
    value = value ? value : cut_at(line, dashed + strlen("--"));
    char *choices = !rolling                             ? NULL
                    : value && strstr(value, " choose ") ? cut_at(value, "choose")
                                                         : cut_at(line, "choose");
    *(rolling ? &question.dice : &question.given) = value;
    question.choices = choices;
    question.input_count = cut_inputs(line, inputs);
    progress_bar bar;
    muster_answer *answer;
    progress_begin(&bar, "Working", &question);
    muster_status status =
        (rolling ? muster_roll : muster_odds)(state->rules, &question, state->call->problems, &answer);
    progress_end(&bar);
    exit_status ended = conclude_with_answer(state->call, status, answer);
    if (ended == EXIT_OVER_BUDGET) {
        advise("\"muster sim\", which simulates it");
    }
    return ended;
}

static exit_status obey(session *state, char *line) {
    invocation *call = state->call;
    char *rest = after_any(line, declaration_words);
    if (rest && *rest && !after_any(rest, joining_words) && (starts_a_name(*rest) || strchr("\"{", *rest))) {
        return declare(state, line);
    }
    if ((rest = after_word(line, "muster")) && (after_word(rest, "odds") || after_word(rest, "roll"))) {
        complain("this is Muster's own prompt, so a line needs no \"muster\" and no file");
        advise("a check's name or some dice; or quit, to go back to your usual prompt");
        return EXIT_FAULT;
    }
    if (after_word(line, "help") || !strcmp(line, "?")) {
        print_to(&call->output, "%s", help);
        return EXIT_DONE;
    }
    if (!strcasecmp(line, "rules")) {
        return conclude(call, muster_write_printable(state->declared.text, &call->output));
    }
    if ((rest = after_word(line, "show"))) {
        return conclude(call,
                        muster_show(state->rules, *rest ? rest : NULL, MUSTER_SUMMARY, &call->output, call->problems));
    }
    if ((rest = after_word(line, "roll"))) {
        return ask(state, rest, true);
    }
    rest = after_word(line, "odds");
    return ask(state, rest && *rest ? rest : line, false);
}

static void complete(void *user, const char *before, line_reader *reader) {
    static const char *const commands[] = {"help", "odds", "quit", "roll", "rules", "show"};
    const session *state = user;
    for (size_t i = 0; !*before && i < sizeof commands / sizeof *commands; i++) {
        offer_completion(reader, commands[i]);
    }
    for (size_t i = 0; muster_check_name(state->rules, i); i++) {
        offer_completion(reader, muster_check_name(state->rules, i));
    }
}

/* From a pipe, the first mistake ends the run, as it would a script. */
static exit_status converse(session *state) {
    bool interactive = line_reader_is_interactive(state->reader);
    exit_status status = EXIT_DONE;
    const char *typed;
    if (interactive) {
        print_to(&state->call->output, "Type dice such as 2d6, or the name of a check. \"help\" says more.\n");
    }
    while ((interactive || status == EXIT_DONE) && !flush_output()) {
        line_result result = read_line(state->reader, "> ", &typed);
        if (result == LINE_FAILED) {
            return EXIT_FAULT;
        }
        typed += strspn(typed, " \t");
        if (result == LINE_ENDED || !strcasecmp(typed, "quit") || !strcasecmp(typed, "exit")) {
            break;
        }
        if (*typed && *typed != '#') {
            char *line = strdup(typed);
            status = line ? obey(state, line) : conclude(state->call, MUSTER_NO_MEMORY);
            free(line);
        }
    }
    return interactive ? EXIT_DONE : status;
}

static exit_status run_repl(invocation *call) {
    session state = {.call = call};
    const char *name = call->words[0];
    if (!option_seed(call, &state.seed)) {
        return EXIT_USAGE;
    }
    muster_status loaded = load_rules(call, name, &state.rules);
    if (loaded == MUSTER_OK) {
        show_new_warnings(&state);
    }
    exit_status status = conclude(call, loaded);
    if (status == EXIT_DONE) {
        state.reader = line_reader_open(complete, &state);
        bool ready = state.reader && add_text(&state.declared, name ? "use \"" : "") &&
                     (!name || (add_text(&state.declared, name) && add_text(&state.declared, "\"\n")));
        status = ready ? converse(&state) : conclude(call, MUSTER_NO_MEMORY);
    }
    line_reader_close(state.reader);
    muster_ruleset_free(state.rules);
    free(state.declared.text);
    free(state.warned.text);
    return status;
}

const command repl_command = {
    .name = "repl",
    .summary = "try expressions, checks and new rules at a prompt",
    .usage = "[RULES]",
    .about = help,
    .example = "muster repl stand_count",
    .most_words = 1,
    .options = {{"--seed", "N", "the same number always gives the same rolls"}},
    .run = run_repl,
};
