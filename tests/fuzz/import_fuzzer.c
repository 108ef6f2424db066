/* A table is refused at one of its own cells, or else becomes rules that compile. Its content picks the importer. */
#include "tests/fuzz/probe.h"

#include <string.h>

static void import(const char *text, size_t length, muster_import_options options, muster_problems *found) {
    buffer rules = {0};
    muster_output output = output_into(&rules, MUSTER_TEXT);
    muster_source file = {.name = "table.txt", .text = text, .length = length};
    muster_status ended = muster_import_files(&file, 1, &options, &output, found);
    for (size_t i = 0; i < muster_problem_count(found); i++) {
        muster_problem said = muster_problem_at(found, i);
        if (said.is_error && said.file && strcmp(said.file, "table.txt") != 0) {
            broken("a mistake is traced to the table, and not to the rules made from it", said.message);
        }
    }
    if (inspect_status(ended, found) != (rules.length > 0)) {
        broken("rules are written exactly when there is no error", buffer_text(&rules));
    }
    inspect_output(&rules, MUSTER_TEXT);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    muster_problems *found = muster_problems_new();
    import((const char *)data, size, (muster_import_options){0}, found);
    import((const char *)data, size, (muster_import_options){.dice = size % 2 ? "2d6" : NULL, .as_scale = true}, found);
    muster_problems_free(found);
    return 0;
}
