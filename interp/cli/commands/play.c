#include "interp/cli/session.h"
#include "interp/cli/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_PROMPT = 80 };

static bool is_farewell(const char *line) {
    line += strspn(line, " \t");
    return (!strncasecmp(line, "quit", 4) || !strncasecmp(line, "exit", 4)) && !line[4 + strspn(line + 4, " \t")];
}

static exit_status play_at_prompt(session *table) {
    session_play(table, table->overview);
    remark("\nEach command is saved at once. \"help\" lists them, Tab completes, \"quit\" leaves.");
    for (;;) {
        char prompt[LONGEST_PROMPT];
        int64_t battle;
        int64_t turn;
        muster_game_clock(table->game, &battle, &turn);
        int start = battle > 1 ? snprintf(prompt, sizeof prompt, "battle %" PRId64 ", ", battle) : 0;
        snprintf(prompt + start, sizeof prompt - (size_t)start, "turn %" PRId64 "> ", turn);
        const char *line;
        print_to(&table->call->output, "\n");
        line_result result = read_line(table->reader, prompt, &line);
        if (result == LINE_ENDED || result == LINE_FAILED || is_farewell(line)) {
            return result == LINE_FAILED ? EXIT_FAULT : EXIT_DONE;
        }
        session_play(table, line);
    }
}

static exit_status play_script(session *table) {
    const char *line;
    line_result result = LINE_READ;
    exit_status status = EXIT_DONE;
    while (status == EXIT_DONE && !flush_output() && (result = read_line(table->reader, "", &line)) == LINE_READ &&
           !is_farewell(line)) {
        status = session_play_scripted(table, line);
    }
    status = session_settle(table) ? status : EXIT_FAULT;
    if (status != EXIT_DONE && table->line > 1) {
        remark("Stopped at line %zu. The commands before it are saved.", table->line);
    }
    return result == LINE_FAILED ? EXIT_FAULT : status;
}

/* The shell has taken the quotes from around a name that has spaces, so they are put back. */
static bool add_word(const muster_output *line, const char *word, bool alone) {
    bool quoted = !alone && (!*word || strpbrk(word, " \t#\"")) && *word != '"' && !strstr(word, "=\"");
    bool added = line->write(line->user, "\"", quoted);
    for (const char *at = word; added && *at; at++) {
        added = line->write(line->user, "\\", quoted && (*at == '"' || *at == '\\')) && line->write(line->user, at, 1);
    }
    return added && line->write(line->user, quoted ? "\" " : " ", quoted ? 2 : 1);
}

static exit_status play_one(session *table) {
    invocation *call = table->call;
    muster_output line = output_to_memory(&call->joined, MUSTER_TEXT);
    const char *dice = option_value(call, "--dice");
    const char *choices = option_value(call, "--choose");
    bool joined = true;
    for (size_t i = 1; joined && i < call->word_count; i++) {
        joined = add_word(&line, call->words[i], call->word_count == 2);
    }
    joined = joined && (!dice || (add_word(&line, "dice", true) && add_word(&line, dice, true)));
    joined = joined && (!choices || (add_word(&line, "--choose", true) && add_word(&line, choices, true)));
    return joined ? session_play(table, call->joined.text) : conclude(call, MUSTER_NO_MEMORY);
}

static exit_status run_play(invocation *call) {
    if (call->word_count == 1 && (option_value(call, "--dice") || option_value(call, "--choose"))) {
        return usage_error(
            call, "--dice and --choose go with one command; at the prompt, end a command with: dice 3,5 choose yes");
    }
    call->output.form = option_value(call, "--html") ? MUSTER_HTML : call->output.form;
    session table;
    exit_status status = session_open(&table, call);
    if (status == EXIT_DONE && call->word_count > 1) {
        status = play_one(&table);
    } else if (status == EXIT_DONE) {
        /* Once for a sitting. Single commands come by the dozen, and would repeat the warnings each time. */
        conclude(call, muster_game_check_rules(table.game, call->problems));
        status = table.at_terminal ? play_at_prompt(&table) : play_script(&table);
    }
    session_close(&table);
    return status;
}

const command play_command = {
    .name = "play",
    .summary = "report what happens on the table, and take the checks that follow",
    .usage = "GAME [COMMAND]",
    .about = "Without a COMMAND there is a prompt, or commands are read from standard input.\n"
             "\"muster play GAME help\" lists them, with the events of that game's rules.",
    .example = "muster play tuesday.muster\n"
               "muster play tuesday.muster Alpha hit disabled=1\n"
               "muster play tuesday.muster resolve dice 3,5\n"
               "muster play tuesday.muster export > army.csv",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV | OFFERS_MARKDOWN,
    .options = {{"--dice", "FACES", "the same as ending the command with: dice 3,5"},
                {"--choose", "ANSWERS", "the same as ending it with: choose yes,evade"},
                {"--ask", NULL, "ask for choices and facts even away from a terminal"},
                {"--html", NULL, "answer \"report\" with a page to print"}},
    .run = run_play,
};
