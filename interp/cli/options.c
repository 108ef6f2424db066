/* Separates a command's options from its words. */
#include "interp/cli/command.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_OPTION = 64 };

static const option form_options[] = {
    [MUSTER_JSON] = {"--json", NULL, "answer in JSON, for a program"},
    [MUSTER_CSV] = {"--csv", NULL, "answer in CSV, for a spreadsheet"},
    [MUSTER_SVG] = {"--svg", NULL, "answer with a picture"},
    [MUSTER_MARKDOWN] = {"--markdown", NULL, "answer in Markdown"},
};
enum { FORM_COUNT = sizeof form_options / sizeof *form_options };

const option *form_option(muster_form form) {
    return (size_t)form < FORM_COUNT && form_options[form].name ? &form_options[form] : NULL;
}

static int find_option(const command *within, const char *name) {
    for (int i = 0; i < MOST_OPTIONS && within->options[i].name; i++) {
        if (!strcmp(within->options[i].name, name)) {
            return i;
        }
    }
    return -1;
}

static muster_form find_form(const command *within, const char *name) {
    for (muster_form form = MUSTER_JSON; within->forms >> form; form++) {
        if ((within->forms & (1U << form)) && !strcmp(form_option(form)->name, name)) {
            return form;
        }
    }
    return MUSTER_TEXT;
}

static const command *command_with(const char *option_name) {
    for (const command_group *group = command_groups; group->title; group++) {
        for (const command *const *each = group->commands; *each; each++) {
            if (find_option(*each, option_name) >= 0 || find_form(*each, option_name)) {
                return *each;
            }
        }
    }
    return NULL;
}

static exit_status unknown_option(const command *within, const char *name, const char *typed) {
    const char *names[MOST_OPTIONS + FORM_COUNT + 1] = {"help"};
    size_t count = 1;
    for (int i = 0; i < MOST_OPTIONS && within->options[i].name; i++) {
        names[count++] = within->options[i].name + 2;
    }
    for (muster_form form = MUSTER_JSON; within->forms >> form; form++) {
        if (within->forms & (1U << form)) {
            names[count++] = form_option(form)->name + 2;
        }
    }
    const char *meant = muster_nearest(name + strspn(name, "-"), names, count);
    complain("\"muster %s\" has no option %s", within->name, name);
    if (meant) {
        advise("--%s", meant);
    } else if (command_with(name)) {
        advise("muster %s, which has it; or muster %s --help", command_with(name)->name, within->name);
    } else if (strstr(within->usage, "INPUT")) {
        advise("%s with no dashes, if it is an input; or muster %s --help", typed + strspn(typed, "-"), within->name);
    } else {
        advise("muster %s --help", within->name);
    }
    return EXIT_USAGE;
}

static exit_status set_form(invocation *call, muster_form form) {
    if (call->output.form != MUSTER_TEXT && call->output.form != form) {
        return usage_error(call, "choose one of %s and %s", form_option(call->output.form)->name,
                           form_option(form)->name);
    }
    call->output.form = form;
    call->output.colour = false;
    return EXIT_DONE;
}

/* Takes "--name", "--name=value" or "--name value", and moves *at to the last argument that it used. */
static exit_status take_option(invocation *call, int count, char **arguments, int *at) {
    const char *typed = arguments[*at];
    size_t length = strcspn(typed, "=");
    const char *value = typed[length] ? typed + length + 1 : NULL;
    char name[LONGEST_OPTION];
    snprintf(name, sizeof name, "%.*s", (int)length, typed);
    muster_form form = find_form(call->command, name);
    int index = find_option(call->command, name);
    if (index < 0 && form == MUSTER_TEXT) {
        return unknown_option(call->command, name, typed);
    }
    const option *found = index < 0 ? form_option(form) : &call->command->options[index];
    if (value && !found->value) {
        return usage_error(call, "%s takes no value", name);
    }
    if (index < 0) {
        return set_form(call, form);
    }
    if (found->value && !value) {
        if (*at + 1 == count || !strncmp(arguments[*at + 1], "--", 2)) {
            return usage_error(call, "%s needs something after it: %s %s", name, name, found->value);
        }
        value = arguments[++*at];
    }
    if (value && call->values[index]) {
        return usage_error(call, "%s is given twice", name);
    }
    if (value && *at + 1 < count && spills_over(name, value, arguments[*at + 1])) {
        return EXIT_USAGE;
    }
    call->values[index] = value ? value : "";
    return EXIT_DONE;
}

/* A single dash usually starts an expression, such as "-d6", so it is an option only before an option's name. */
static bool looks_like_option(const command *within, const char *argument) {
    char doubled[LONGEST_OPTION];
    snprintf(doubled, sizeof doubled, "-%s", argument);
    return !strncmp(argument, "--", 2) || find_option(within, doubled) >= 0 || find_form(within, doubled);
}

static exit_status check_word_count(const invocation *call) {
    const command *chosen = call->command;
    if (call->word_count < chosen->least_words) {
        return usage_error(call, "something is missing from: muster %s %.*s", chosen->name,
                           (int)strcspn(chosen->usage, "\n"), chosen->usage);
    }
    if (call->word_count > chosen->most_words) {
        if (splits_a_file_name(call)) {
            return EXIT_USAGE;
        }
        return usage_error(call, "\"muster %s\" has no use for \"%s\"", chosen->name, call->words[chosen->most_words]);
    }
    return EXIT_DONE;
}

exit_status parse_arguments(invocation *call, int count, char **arguments) {
    bool only_words = false;
    for (int at = 0; at < count; at++) {
        const char *argument = arguments[at];
        if (!only_words && (!strcmp(argument, "--help") || !strcmp(argument, "-h"))) {
            call->wants_help = true;
            return EXIT_DONE;
        }
        if (only_words || !looks_like_option(call->command, argument)) {
            call->words[call->word_count++] = argument;
        } else if (!strcmp(argument, "--")) {
            only_words = true;
        } else if (take_option(call, count, arguments, &at) != EXIT_DONE) {
            return EXIT_USAGE;
        }
    }
    exit_status status = check_word_count(call);
    bool draws = status == EXIT_DONE && call->output.form == MUSTER_SVG;
    return draws && would_fill_the_screen(call, "a picture", "svg") ? EXIT_USAGE : status;
}

const char *option_value(const invocation *call, const char *name) {
    int index = find_option(call->command, name);
    return index < 0 ? NULL : call->values[index];
}
