/* Formatting changes no bytecode, mends no mistake, and has nothing to do the second time. */
#include "lang/bytecode/disassemble.h"
#include "tests/fuzz/probe.h"

#include <string.h>

static bool format_into(buffer *out, const char *text, size_t length, muster_problems *found) {
    muster_output output = output_into(out, MUSTER_TEXT);
    return inspect_status(muster_format("fuzzed.rules", text, length, &output, found), found);
}

static void write_bytecode(buffer *out, const char *text, size_t length, muster_problems *found) {
    muster_ruleset *rules;
    muster_source source = {.name = "fuzzed.rules", .text = text, .length = length};
    if (inspect_status(muster_compile(&source, found, &rules), found)) {
        program_disassemble(rules->code, out);
    }
    muster_ruleset_free(rules);
}

static void expect_same(buffer *first, buffer *second, const char *promise) {
    if (first->length != second->length || memcmp(buffer_text(first), buffer_text(second), first->length) != 0) {
        broken(promise, buffer_text(second));
    }
    buffer_free(first);
    buffer_free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    muster_problems *found = muster_problems_new();
    buffer once = {0};
    if (format_into(&once, (const char *)data, size, found)) {
        buffer before = {0};
        buffer after = {0};
        buffer twice = {0};
        write_bytecode(&before, (const char *)data, size, found);
        write_bytecode(&after, buffer_text(&once), once.length, found);
        expect_same(&before, &after, "formatting keeps the bytecode");
        if (!format_into(&twice, buffer_text(&once), once.length, found)) {
            broken("formatted rules have no mistake", buffer_text(&once));
        }
        expect_same(&once, &twice, "formatting twice is formatting once");
    }
    buffer_free(&once);
    muster_problems_free(found);
    return 0;
}
