#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

/* Rules that do not compile count as one failure, so that the last line never looks like success. */
static exit_status test_ruleset(invocation *call, const char *name, size_t *passed, size_t *failed) {
    size_t before = *passed + *failed;
    muster_ruleset *rules;
    muster_status status = load_rules(call, name, &rules);
    if (status == MUSTER_OK) {
        status = muster_test(rules, call->problems, passed, failed);
    }
    muster_ruleset_free(rules);
    if (*passed + *failed == before && status == MUSTER_OK) {
        remark("%s has no example blocks.", name);
    } else if (*passed + *failed == before) {
        ++*failed;
    }
    return conclude(call, status);
}

static exit_status run_test(invocation *call) {
    size_t passed = 0;
    size_t failed = 0;
    bool faulty = false;
    for (size_t i = 0; i < call->word_count; i++) {
        faulty |= test_ruleset(call, call->words[i], &passed, &failed) != EXIT_DONE;
    }
    if (call->output.form == MUSTER_JSON) {
        print_to(&call->output, "{\"format\": 1, \"passed\": %zu, \"failed\": %zu}\n", passed, failed);
    } else if (call->output.form == MUSTER_CSV) {
        print_to(&call->output, "passed,failed\n%zu,%zu\n", passed, failed);
    } else {
        print_to(&call->output, "%zu passed, %zu failed\n", passed, failed);
    }
    return faulty || failed ? EXIT_FAULT : EXIT_DONE;
}

const command test_command = {
    .name = "test",
    .summary = "run a ruleset's own example blocks",
    .usage = "RULES...",
    .example = "muster test stand_count",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV,
    .run = run_test,
};
