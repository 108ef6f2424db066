/* A saved game's rules are let through with mistakes that a later release has learnt to find. This finds them. */
#include "interp/game/saved/rulebook.h"

#include <string.h>

static muster_file load_saved(void *user, const char *path) {
    const model *saved = user;
    for (size_t i = 0; i < saved->files.count; i++) {
        const model_file *file = saved->files.items[i];
        if (!file->bundled && !strcmp(file->source.name, path)) {
            return (muster_file){.text = file->source.text, .length = file->source.length};
        }
    }
    return (muster_file){0};
}

static status analyse_afresh(const model *saved, problems *found) {
    bundled_file *bundled = calloc(saved->files.count + 1, sizeof *bundled);
    PASS(allocated(bundled));
    for (size_t i = 0, count = 0; i < saved->files.count; i++) {
        const source_file *source = &saved->files.items[i]->source;
        if (saved->files.items[i]->bundled) {
            bundled[count++] = (bundled_file){source->name, source->name, source->text, source->length};
        }
    }
    const source_file *own = &saved->files.items[0]->source;
    analysis_request request = {.name = own->name,
                                .text = own->text,
                                .length = own->length,
                                .load = load_saved,
                                .user = (void *)saved,
                                .bundled = bundled,
                                .warnings = true,
                                .skip_examples = true};
    model *rules;
    status result = analyse(&request, found, &rules);
    model_free(rules);
    free(bundled);
    return result;
}

status rulebook_vet(const rulebook *book, problems *found) {
    const model *saved = book->rules;
    problems own = {0};
    if (!saved->files.count || saved->files.items[0]->bundled) {
        return STATUS_DONE;
    }
    status result = analyse_afresh(saved, &own);
    for (size_t i = 0; i < own.found.count; i++) {
        own.found.items[i].level = SEVERITY_WARNING;
    }
    own.warnings += own.errors;
    own.errors = 0;
    if (result == STATUS_FAULT) {
        problem_warning(&own, NOWHERE,
                        "a new game could not start with these rules, but this one plays as it always has");
        problem_advice(&own, "correct the file, and between battles give the command: rules %s",
                       saved->files.items[0]->source.name);
    }
    problems_move(found, &own);
    return result == STATUS_FAULT ? STATUS_DONE : result;
}
