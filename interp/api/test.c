/* Runs a ruleset's examples. */
#include "interp/api/api.h"

#include "interp/api/bundled.h"
#include "interp/odds/odds.h"
#include "interp/vm/setup.h"

#include <string.h>

static status run_example(const program *code, const model_rule *example, problems *found) {
    problems own = {0};
    machine *vm = machine_new(code, &own);
    odds_engine *engine = vm ? odds_engine_new(vm, NULL) : NULL;
    status ended = engine ? run_as_status(example_run(vm, example)) : STATUS_NO_MEMORY;
    odds_engine_free(engine);
    machine_free(vm);
    problem_more_detail(&own, "This is in the example \"%s\".", example->label);
    problems_move(found, &own);
    return ended;
}

/* Examples are compiled only here, into a copy, so that asking a question does not pay for them. */
static status run_examples(analysis_request request, muster_problems *found, size_t *passed, size_t *failed) {
    muster_ruleset copy = {0};
    status ended = api_compile(&request, WITH_EXAMPLES, &found->list, &copy);
    for (size_t i = 0; ended == STATUS_DONE && i < copy.rules->examples.count; i++) {
        status result = run_example(copy.code, copy.rules->examples.items[i], &found->list);
        if (result == STATUS_NO_MEMORY) {
            ended = result;
        } else {
            ++*(result == STATUS_DONE ? passed : failed);
        }
    }
    api_ruleset_release(&copy);
    return ended;
}

static const bundled_file *find_companion(const model *rules) {
    const model_file *own = rules->files.count ? rules->files.items[0] : NULL;
    for (const bundled_file *file = bundled_files; own && own->bundled && file->name; file++) {
        size_t stem = strlen(own->source.name) - strlen(".rules");
        if (!strncmp(file->path, own->source.name, stem) && !strcmp(file->path + stem, COMPANION_ENDING)) {
            return file;
        }
    }
    return NULL;
}

muster_status muster_test(const muster_ruleset *rules, muster_problems *found, size_t *passed, size_t *failed) {
    const bundled_file *companion = find_companion(rules->rules);
    status ended =
        run_examples((analysis_request){.earlier = rules->rules, .restore_examples = true}, found, passed, failed);
    if (ended == STATUS_DONE && companion) {
        ended =
            run_examples((analysis_request){.name = companion->name, .bundled = bundled_files}, found, passed, failed);
    }
    return api_status(ended, found);
}
