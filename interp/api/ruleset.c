/* Compiling a ruleset. */
#include "interp/api/api.h"

#include "interp/api/bundled.h"
#include "interp/report/show/summary.h"

status api_compile(const analysis_request *request, compile_scope scope, problems *found, muster_ruleset *out) {
    problems own = {0};
    status ended = analyse(request, &own, &out->rules);
    if (ended == STATUS_DONE) {
        ended = compile(out->rules, scope, &out->code);
    }
    problems_move(found, &own);
    return ended;
}

void api_ruleset_release(muster_ruleset *compiled) {
    program_free(compiled->code);
    model_free(compiled->rules);
    LIST_FREE(&compiled->check_names);
    *compiled = (muster_ruleset){0};
}

static bool name_checks(muster_ruleset *compiled) {
    for (size_t i = 0; i < compiled->rules->families.count; i++) {
        const model_family *family = compiled->rules->families.items[i];
        if (family->members.count && rule_is_listed(compiled->rules, family->members.items[0]) &&
            rule_is(family->members.items[0]->tag, SORT_ASKED) && !LIST_PUSH(&compiled->check_names, family->name)) {
            return false;
        }
    }
    return true;
}

muster_status muster_compile(const muster_source *source, muster_problems *found, muster_ruleset **out) {
    analysis_request request = {.name = source->name,
                                .text = source->text,
                                .length = source->length,
                                .load = source->load,
                                .user = source->user,
                                .bundled = bundled_files,
                                .warnings = source->warnings,
                                .skip_examples = true};
    request.name = source->text && !source->name ? "rules" : source->name;
    *out = calloc(1, sizeof **out);
    status ended = *out ? api_compile(&request, WITHOUT_EXAMPLES, &found->list, *out) : STATUS_NO_MEMORY;
    muster_status result = api_status(ended == STATUS_DONE && !name_checks(*out) ? STATUS_NO_MEMORY : ended, found);
    if (result != MUSTER_OK) {
        muster_ruleset_free(*out);
        *out = NULL;
    }
    return result;
}

void muster_ruleset_free(muster_ruleset *rules) {
    if (rules) {
        api_ruleset_release(rules);
        free(rules);
    }
}

bool muster_ruleset_file(const muster_ruleset *rules, size_t index, const char **path, muster_file *file) {
    if (index >= rules->rules->files.count) {
        return false;
    }
    const source_file *source = &rules->rules->files.items[index]->source;
    *path = source->name;
    *file = (muster_file){.text = source->text, .length = source->length};
    return true;
}

const char *muster_check_name(const muster_ruleset *rules, size_t index) {
    return index < rules->check_names.count ? rules->check_names.items[index] : NULL;
}
