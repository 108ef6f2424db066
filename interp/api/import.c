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

static status import_sources(const muster_source *sources, size_t count, muster_import_options asked, problems *found,
                             buffer *out) {
    source_file *files = calloc(count + 1, sizeof *files);
    for (size_t i = 0; files && i < count; i++) {
        files[i] = (source_file){sources[i].name ? sources[i].name : "table", sources[i].text, sources[i].length, 0};
    }
    import_options options = {asked.dice, asked.as_scale,
                              asked.columns == MUSTER_COLUMNS_SCALE   ? COLUMNS_AS_SCALE
                              : asked.columns == MUSTER_COLUMNS_PARTS ? COLUMNS_AS_PARTS
                                                                      : COLUMNS_INFERRED};
    status ended = files ? import_rules(files, count, options, found, out) : STATUS_NO_MEMORY;
    free(files);
    return ended;
}

muster_status muster_import_files(const muster_source *files, size_t count, const muster_import_options *options,
                                  const muster_output *output, muster_problems *found) {
    report out;
    if (!api_report_open(output, FORM_BIT(MUSTER_TEXT), &out)) {
        return MUSTER_FAULT;
    }
    status ended =
        import_sources(files, count, options ? *options : (muster_import_options){0}, &found->list, &out.text);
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

muster_status muster_import(const char *name, const char *text, size_t length, const char *dice,
                            const muster_output *output, muster_problems *found) {
    return muster_import_files(&(muster_source){.name = name, .text = text, .length = length}, 1,
                               &(muster_import_options){.dice = dice}, output, found);
}
