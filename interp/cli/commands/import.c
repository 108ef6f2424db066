#include "interp/cli/command.h"

#include <stdlib.h>
#include <string.h>

static exit_status run_import(invocation *call) {
    const char *path = call->words[0];
    file_text table;
    if (!read_file(path, &table)) {
        return EXIT_FAULT;
    }
    muster_status status = muster_import(strcmp(path, "-") != 0 ? path : "pasted", table.text, table.length,
                                         option_value(call, "--dice"), &call->output, call->problems);
    free(table.text);
    return conclude(call, status);
}

const command import_command = {
    .name = "import",
    .summary = "make rules from a chart in a spreadsheet, a page or Foundry VTT",
    .usage = "FILE",
    .about = "Reads CSV, TSV, Markdown, text pasted from a PDF or a Foundry VTT roll table,\n"
             "and prints it as rules. With - for FILE, it reads standard input.",
    .example = "muster import morale.csv > morale.rules\nmuster import loot.md --dice 2d6 > loot.rules",
    .least_words = 1,
    .most_words = 1,
    .options = {{"--dice", "DICE", "what is rolled on the chart, such as 2d6"}},
    .run = run_import,
};
