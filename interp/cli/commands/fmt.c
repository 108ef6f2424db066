#include "interp/cli/command.h"

#include <stdlib.h>
#include <string.h>

static muster_status compile(invocation *call, const char *path, const file_text *old) {
    muster_source source = {
        .name = path, .text = old->text, .length = old->length, .load = load_file, .user = &call->loaded};
    muster_ruleset *rules;
    muster_status status = muster_compile(&source, call->problems, &rules);
    muster_ruleset_free(rules);
    return status;
}

static exit_status deliver(invocation *call, const char *path, const file_text *old, const file_text *fresh) {
    const char *text = fresh->text ? fresh->text : "";
    bool same = old->length == fresh->length && !memcmp(old->text, text, old->length);
    if (option_value(call, "--check")) {
        if (!same) {
            remark("%s is not formatted", path);
        }
        return same ? EXIT_DONE : EXIT_FAULT;
    }
    if (!strcmp(path, "-")) {
        return conclude(call,
                        call->output.write(call->output.user, text, fresh->length) ? MUSTER_OK : MUSTER_WRITE_FAILED);
    }
    if (same) {
        return EXIT_DONE;
    }
    if (!replace_file(path, text, fresh->length)) {
        return EXIT_FAULT;
    }
    remark("Formatted %s", path);
    return EXIT_DONE;
}

static exit_status format_file(invocation *call, const char *path) {
    file_text old;
    if (!read_file(path, &old)) {
        return EXIT_FAULT;
    }
    file_text fresh = {0};
    muster_output output = output_to_memory(&fresh, MUSTER_TEXT);
    muster_status status = compile(call, path, &old);
    if (status == MUSTER_OK) {
        status = muster_format(path, old.text, old.length, &output, call->problems);
    }
    exit_status result = conclude(call, status == MUSTER_WRITE_FAILED ? MUSTER_NO_MEMORY : status);
    if (result == EXIT_DONE) {
        result = deliver(call, path, &old, &fresh);
    } else if (strcmp(path, "-") != 0) {
        remark("%s is left as it was.", path);
    }
    free(old.text);
    free(fresh.text);
    return result;
}

static exit_status run_fmt(invocation *call) {
    exit_status worst = EXIT_DONE;
    for (size_t i = 0; i < call->word_count; i++) {
        exit_status result = format_file(call, call->words[i]);
        worst = result > worst ? result : worst;
    }
    return worst;
}

const command fmt_command = {
    .name = "fmt",
    .summary = "tidy rules files: indent them, and align their tables",
    .usage = "FILE...",
    .about = "Comments and meaning are kept. A file that has an error is left as it was.\n"
             "With - for FILE, it reads standard input and writes standard output.",
    .example = "muster fmt club.rules\nmuster fmt --check club.rules",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .options = {{"--check", NULL, "change nothing; exit with 1 if a file would change"}},
    .run = run_fmt,
};
