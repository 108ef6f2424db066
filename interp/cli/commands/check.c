#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

static void summarise(const invocation *call, const char *name, size_t errors, size_t warnings) {
    const muster_output *output = &call->output;
    muster_write_printable(name, output);
    if (errors) {
        print_to(output, ": %zu error%s", errors, errors == 1 ? "" : "s");
    }
    if (warnings) {
        print_to(output, "%s %zu warning%s", errors ? "," : ":", warnings, warnings == 1 ? "" : "s");
    }
    print_to(output, "%s\n", errors || warnings ? "" : ": no problems");
}

static void show_problems(invocation *call, const char *name, muster_status status) {
    size_t count = muster_problem_count(call->problems);
    size_t errors = 0;
    for (size_t i = 0; i < count; i++) {
        errors += muster_problem_at(call->problems, i).is_error;
    }
    conclude(call, status);
    summarise(call, name, errors, count - errors);
}

static exit_status run_check(invocation *call) {
    bool faulty = false;
    for (size_t i = 0; i < call->word_count; i++) {
        muster_ruleset *rules;
        muster_status status = load_rules(call, call->words[i], &rules);
        muster_ruleset_free(rules);
        if (status == MUSTER_NO_MEMORY) {
            return conclude(call, status);
        }
        faulty |= status != MUSTER_OK;
        if (call->output.form == MUSTER_TEXT) {
            show_problems(call, call->words[i], status);
        }
    }
    muster_status written = MUSTER_OK;
    if (call->output.form != MUSTER_TEXT) {
        written = muster_problems_write(call->problems, &call->output);
        muster_problems_clear(call->problems);
    }
    return faulty ? EXIT_FAULT : conclude(call, written);
}

const command check_command = {
    .name = "check",
    .summary = "find mistakes in rules, without rolling",
    .usage = "FILE...",
    .about = "An error stops the rules from running. A warning marks something that is\n"
             "allowed, but probably not what you meant.",
    .example = "muster check club.rules",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV,
    .run = run_check,
};
