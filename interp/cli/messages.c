/* What goes to standard error, and the exit status that goes with it. */
#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 8192 };

static void CLI_PRINTF(3, 0) say(const char *colour, const char *prefix, const char *format, va_list arguments);

static void say(const char *colour, const char *prefix, const char *format, va_list arguments) {
    char message[LONGEST_MESSAGE];
    vsnprintf(message, sizeof message, format, arguments);
    muster_output output = standard_error();
    flush_output();
    print_to(&output, "%s%s%s", output.colour ? colour : "", prefix, output.colour ? "\033[0m" : "");
    muster_write_printable(message, &output);
    print_to(&output, "\n");
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("\033[1;31m", "error: ", format, arguments);
    va_end(arguments);
}

void advise(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("\033[1m", "  Try: ", format, arguments);
    va_end(arguments);
}

void remark(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("", "", format, arguments);
    va_end(arguments);
}

exit_status usage_error(const invocation *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("\033[1;31m", "error: ", format, arguments);
    va_end(arguments);
    const char *example = call->command->example;
    advise("%.*s", (int)strcspn(example, "\n"), example);
    return EXIT_USAGE;
}

exit_status conclude(invocation *call, muster_status status) {
    if (muster_problem_count(call->problems)) {
        muster_output output = standard_error();
        flush_output();
        muster_problems_write(call->problems, &output);
        print_to(&output, "%s", status == MUSTER_OK ? "\n" : "");
    }
    muster_problems_clear(call->problems);
    switch (status) {
    case MUSTER_OK:
        return EXIT_DONE;
    case MUSTER_OVER_BUDGET:
        return EXIT_OVER_BUDGET;
    case MUSTER_CANCELLED:
        remark("Stopped.");
        return EXIT_INTERRUPTED;
    case MUSTER_NO_MEMORY:
        complain("the computer ran out of memory");
        break;
    case MUSTER_WRITE_FAILED: /* main says why. */
    case MUSTER_ASKING:
    case MUSTER_FAULT:
        break;
    }
    return EXIT_FAULT;
}

exit_status conclude_with_answer(invocation *call, muster_status status, muster_answer *answer) {
    bool faulty = false;
    for (size_t i = 0; i < muster_problem_count(call->problems); i++) {
        faulty |= muster_problem_at(call->problems, i).is_error;
    }
    if (status == MUSTER_OK) {
        if (!faulty) {
            conclude(call, status);
        }
        status = muster_answer_write(answer, &call->output);
    }
    muster_answer_free(answer);
    return conclude(call, status == MUSTER_OK && faulty ? MUSTER_FAULT : status);
}
