/* The list of commands, and each one's help. */
#include "interp/cli/command.h"
#include "interp/cli/terminal.h"

#include <string.h>

enum { OPTION_COLUMNS = 20 };

static void print_heading(const muster_output *output, const char *title) {
    print_to(output, output->colour ? "\n\033[1m%s\033[0m\n" : "\n%s\n", title);
}

void print_overview(const muster_output *output) {
    print_to(output, "Muster rolls a wargame's checks, gives their exact odds, and keeps the books.\n\n"
                     "Usage: muster COMMAND ...\n");
    for (const command_group *group = command_groups; group->title; group++) {
        print_heading(output, group->title);
        for (const command *const *each = group->commands; *each; each++) {
            print_to(output, "  %-8s%s\n", (*each)->name, (*each)->summary);
        }
    }
    print_heading(output, "Start with");
    print_to(output, "  muster list\n"
                     "  muster odds '2d6 >= 7'\n\n"
                     "\"muster COMMAND --help\" explains one command. \"muster --version\" names this release.\n");
}

static const char *next_line(const char *lines) {
    const char *end = strchr(lines, '\n');
    return end && end[1] ? end + 1 : NULL;
}

static void print_option(const muster_output *output, const option *shown) {
    int room = OPTION_COLUMNS - (int)strlen(shown->name);
    print_to(output, "  %s %-*s%s\n", shown->name, room, shown->value ? shown->value : "", shown->help);
}

static void print_options(const command *about, const muster_output *output) {
    if (about->options[0].name || about->forms) {
        print_heading(output, "Options");
    }
    for (int i = 0; i < MOST_OPTIONS && about->options[i].name; i++) {
        print_option(output, &about->options[i]);
    }
    for (muster_form form = MUSTER_JSON; about->forms >> form; form++) {
        if (about->forms & (1U << form)) {
            print_option(output, form_option(form));
        }
    }
}

void print_help(const command *about, const muster_output *output) {
    print_to(output, "muster %s: %s\n", about->name, about->summary);
    print_heading(output, "Usage");
    for (const char *line = about->usage; line; line = next_line(line)) {
        print_to(output, "  muster %s%s%.*s\n", about->name, *line ? " " : "", (int)strcspn(line, "\n"), line);
    }
    if (about->about) {
        print_to(output, "\n");
    }
    for (const char *line = about->about; line; line = next_line(line)) {
        print_to(output, "%.*s\n", (int)strcspn(line, "\n"), line);
    }
    print_options(about, output);
    print_heading(output, next_line(about->example) ? "Examples" : "Example");
    for (const char *line = about->example; line; line = next_line(line)) {
        print_to(output, "  %.*s\n", (int)strcspn(line, "\n"), line);
    }
}
