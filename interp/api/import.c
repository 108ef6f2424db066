#include "interp/import/import.h"
#include "interp/api/api.h"

/* The importer checks what it can trace to a cell. The compiler has the last word on the rest, such as limits. */
static muster_status check_imported(const buffer *text, muster_problems *found) {
    muster_source source = {.name = "the imported rules", .text = text->bytes, .length = text->length};
    muster_ruleset *rules;
    muster_status result = muster_compile(&source, found, &rules);
    muster_ruleset_free(rules);
    return result;
}

muster_status muster_import(const char *name, const char *text, size_t length, const char *dice,
                            const muster_output *output, muster_problems *found) {
    report out;
    if (!api_report_open(output, FORM_BIT(MUSTER_TEXT), &out)) {
        return MUSTER_FAULT;
    }
    status ended = import_rules(name ? name : "table", text, length, dice, &found->list, &out.text);
    muster_status result = api_status(ended, found);
    if (result == MUSTER_OK) {
        result = check_imported(&out.text, found);
    }
    if (result != MUSTER_OK) {
        buffer_free(&out.text);
        return result;
    }
    return api_report_close(&out);
}
