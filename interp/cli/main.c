/* Finds the command, and runs it. */
#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_COMMANDS = 64 };

static const command *find_command(const char *typed) {
    const char *names[MOST_COMMANDS];
    size_t count = 0;
    for (const command_group *group = command_groups; group->title; group++) {
        for (const command *const *each = group->commands; *each; each++) {
            if (!strcasecmp((*each)->name, typed)) {
                return *each;
            }
            names[count++] = (*each)->name;
        }
    }
    const char *meant = muster_nearest(typed, names, count);
    complain("there is no command called \"%s\"", typed);
    if (meant) {
        advise("muster %s", meant);
    } else {
        advise("muster --help, which lists the commands");
    }
    return NULL;
}

static exit_status run_command(const command *chosen, int count, char **arguments) {
    invocation call = {
        .command = chosen,
        .words = calloc((size_t)count + 1, sizeof *call.words),
        .output = standard_output(),
        .problems = muster_problems_new(),
    };
    exit_status status = EXIT_FAULT;
    if (call.words && call.problems) {
        status = parse_arguments(&call, count, arguments);
    } else {
        complain("the computer ran out of memory");
    }
    if (status == EXIT_DONE && call.wants_help) {
        print_help(chosen, &call.output);
    } else if (status == EXIT_DONE) {
        status = chosen->run(&call);
    }
    free(call.loaded.text);
    free(call.joined.text);
    free(call.roster.text);
    game_file_close(call.game);
    muster_problems_free(call.problems);
    free(call.words);
    return status;
}

static exit_status run_help(const char *topic) {
    muster_output output = standard_output();
    if (!topic) {
        print_overview(&output);
        return EXIT_DONE;
    }
    const command *chosen = find_command(topic);
    if (chosen) {
        print_help(chosen, &output);
    }
    return chosen ? EXIT_DONE : EXIT_USAGE;
}

static exit_status dispatch(int count, char **arguments) {
    if (count < 2) {
        muster_output output = standard_error();
        print_overview(&output);
        return EXIT_USAGE;
    }
    const char *first = arguments[1];
    if (!strcmp(first, "--help") || !strcmp(first, "-h") || !strcmp(first, "help")) {
        return run_help(count > 2 ? arguments[2] : NULL);
    }
    if (!strcmp(first, "--version") || !strcmp(first, "-V") || !strcmp(first, "version")) {
        muster_output output = standard_output();
        print_to(&output, "muster %s\n", muster_version());
        return EXIT_DONE;
    }
    const command *chosen = find_command(first);
    return chosen ? run_command(chosen, count - 2, arguments + 2) : EXIT_USAGE;
}

int main(int count, char **arguments) {
    /* A failed write should be an error that a command can clean up after, and not sudden death. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    watch_big_numbers();
    exit_status status = dispatch(count, arguments);
    int failure = flush_output();
    if (failure == EPIPE) {
        return EXIT_PIPE_CLOSED;
    }
    if (failure) {
        complain("the answer could not be written: %s", strerror(failure));
        return EXIT_FAULT;
    }
    return (int)status;
}
