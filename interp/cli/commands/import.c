#include "interp/cli/command.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static exit_status import_files(invocation *call, muster_source *files, const muster_import_options *options) {
    for (size_t i = 0; i < call->word_count; i++) {
        const char *path = call->words[i];
        file_text table;
        if (!read_file(path, &table)) {
            return EXIT_FAULT;
        }
        files[i] = (muster_source){
            .name = strcmp(path, "-") != 0 ? path : "pasted", .text = table.text, .length = table.length};
    }
    return conclude(call, muster_import_files(files, call->word_count, options, &call->output, call->problems));
}

static exit_status run_import(invocation *call) {
    if (access(call->words[0], F_OK) != 0 && splits_a_file_name(call)) {
        return EXIT_USAGE;
    }
    const char *columns = option_value(call, "--columns");
    if (columns && strcmp(columns, "scale") != 0 && strcmp(columns, "parts") != 0) {
        return usage_error(call, "--columns is scale or parts, and not \"%s\"", columns);
    }
    muster_import_options options = {.dice = option_value(call, "--dice"), .as_scale = option_value(call, "--scale")};
    options.columns = !columns          ? MUSTER_COLUMNS_INFERRED
                      : *columns == 's' ? MUSTER_COLUMNS_SCALE
                                        : MUSTER_COLUMNS_PARTS;
    muster_source *files = calloc(call->word_count, sizeof *files);
    exit_status ended = files ? import_files(call, files, &options) : conclude(call, MUSTER_NO_MEMORY);
    for (size_t i = 0; files && i < call->word_count; i++) {
        free((char *)files[i].text);
    }
    free(files);
    return ended;
}

const command import_command = {
    .name = "import",
    .summary = "make rules from charts in a spreadsheet, a page or Foundry VTT",
    .usage = "FILE...",
    .about = "Reads CSV, TSV, Markdown, HTML, text pasted from a PDF, and Foundry VTT roll\n"
             "tables and compendia, and prints them as rules. With - for FILE, it reads\n"
             "standard input.",
    .example = "muster import morale.csv > morale.rules\nmuster import loot.md --dice 2d6 > loot.rules",
    .least_words = 1,
    .most_words = ANY_NUMBER,
    .options = {{"--dice", "DICE", "what is rolled on the chart, such as 2d6"},
                {"--scale", NULL, "make the results a scale, ready for result blocks"},
                {"--columns", "HOW", "scale, to pick one named column; parts, to read them all"}},
    .run = run_import,
};
