#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* NAME.examples.rules, beside a file of the user's. The library finds that of a bundled ruleset. */
static bool find_companion(const muster_ruleset *rules, const char *typed, char companion[PATH_MAX]) {
    const char *path;
    muster_file file;
    if (!muster_ruleset_file(rules, 0, &path, &file) || !ends_with(path, ".rules")) {
        return false;
    }
    size_t stem = strlen(path) - strlen(".rules");
    bool own = !strcmp(path, typed) || (strlen(typed) == stem && !strncmp(path, typed, stem));
    snprintf(companion, PATH_MAX, "%.*s.examples.rules", (int)stem, path);
    return own && access(companion, F_OK) == 0;
}

/* Rules that do not compile count as one failure, so that the last line never looks like success. */
static exit_status test_ruleset(invocation *call, const char *name, size_t *passed, size_t *failed) {
    size_t before = *passed + *failed;
    char companion[PATH_MAX];
    muster_ruleset *rules;
    muster_status status = load_rules(call, name, &rules);
    if (status == MUSTER_OK) {
        status = muster_test(rules, call->problems, passed, failed);
    }
    if (status == MUSTER_OK && find_companion(rules, name, companion)) {
        muster_ruleset_free(rules);
        status = load_rules(call, companion, &rules);
        status = status == MUSTER_OK ? muster_test(rules, call->problems, passed, failed) : status;
    }
    muster_ruleset_free(rules);
    if (status != MUSTER_OK) {
        ++*failed;
    } else if (*passed + *failed == before) {
        remark("%s has no example blocks.", name);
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
    .about = "It also runs those in NAME.examples.rules, if that file is beside NAME.rules.",
    .example = "muster test stand_count",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .forms = OFFERS_JSON | OFFERS_CSV,
    .run = run_test,
};
