/* The life of a request, and those that need no question and no game. */
#include "interp/web/bridge/bridge.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

void *allocate(size_t size) {
    return malloc(size);
}

void release(void *block) {
    free(block);
}

page *page_new(void) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* Without it, wasi-libc's iconv cannot write UTF-8. */
    page *self = calloc(1, sizeof *self);
    muster_problems *problems = muster_problems_new();
    if (!self || !problems) {
        free(self);
        muster_problems_free(problems);
        return NULL;
    }
    self->problems = problems;
    return self;
}

muster_status page_compile(page *self, int slot, const char *name, bool warnings) {
    muster_ruleset_free(self->rules[slot]);
    muster_source source = {.name = name, .load = load_file, .warnings = warnings};
    return muster_compile(&source, self->problems, &self->rules[slot]);
}

static muster_status list_bundled(page *self) {
    (void)self;
    muster_output output = output_in(MUSTER_JSON);
    return muster_list(&output);
}

static muster_status describe_rules(page *self) {
    const char *path;
    muster_file file;
    for (size_t index = 0; muster_ruleset_file(self->rules[RULES], index, &path, &file); index++) {
        take_file(path, file.text, file.length);
    }
    muster_output output = output_in(MUSTER_JSON);
    return muster_show(self->rules[RULES], NULL, MUSTER_SUMMARY, &output, self->problems);
}

static muster_status show_rule(page *self) {
    bool as_written = flag_in(self->request, "asWritten");
    muster_output output = output_in(form_called(text_in(self->request, "form")));
    return muster_show(self->rules[RULES], text_in(self->request, "name"), as_written ? MUSTER_SOURCE : MUSTER_SUMMARY,
                       &output, self->problems);
}

static muster_status run_examples(page *self) {
    size_t passed = 0;
    size_t failed = 0;
    muster_status ended = muster_test(self->rules[RULES], self->problems, &passed, &failed);
    take_examples(passed, failed);
    return ended;
}

static muster_status import_tables(page *self) {
    const json_t *given = json_object_get(self->request, "files");
    const char *columns = text_in(self->request, "columns");
    muster_import_options options = {.dice = text_in(self->request, "dice"),
                                     .as_scale = flag_in(self->request, "asScale"),
                                     .columns = !columns                    ? MUSTER_COLUMNS_INFERRED
                                                : !strcmp(columns, "parts") ? MUSTER_COLUMNS_PARTS
                                                                            : MUSTER_COLUMNS_SCALE};
    size_t count = json_array_size(given);
    muster_source *files = calloc(count + 1, sizeof *files);
    for (size_t i = 0; files && i < count; i++) {
        files[i] = file_from(json_array_get(given, i));
    }
    muster_output output = output_in(MUSTER_TEXT);
    muster_status ended =
        files ? muster_import_files(files, count, &options, &output, self->problems) : MUSTER_NO_MEMORY;
    free(files);
    return ended;
}

static muster_status format_rules(page *self) {
    muster_source file = file_from(json_object_get(self->request, "file"));
    muster_output output = output_in(MUSTER_TEXT);
    return muster_format(file.name, file.text, file.length, &output, self->problems);
}

static muster_status decode_text(page *self) {
    muster_source file = file_from(json_object_get(self->request, "file"));
    muster_output output = output_in(MUSTER_TEXT);
    return muster_decode(file.name, file.text, file.length, &output, self->problems);
}

muster_status page_answer(page *self, const char *request) {
    static const struct {
        const char *kind;
        muster_status (*answer)(page *self);
    } kinds[] = {{"list", list_bundled},  {"describe", describe_rules}, {"show", show_rule},
                 {"test", run_examples},  {"import", import_tables},    {"format", format_rules},
                 {"decode", decode_text}, {"start", start_game},        {"open", open_game},
                 {"play", play_game}};
    self->request = json_loads(request, JSON_DECODE_INT_AS_REAL, NULL);
    const char *kind = text_in(self->request, "kind");
    for (size_t i = 0; kind && i < sizeof kinds / sizeof *kinds; i++) {
        if (!strcmp(kind, kinds[i].kind)) {
            return kinds[i].answer(self);
        }
    }
    return kind ? ask_question(self) : MUSTER_NO_MEMORY;
}

void page_finish(page *self) {
    for (size_t index = 0; index < muster_problem_count(self->problems); index++) {
        muster_problem problem = muster_problem_at(self->problems, index);
        take_problem(problem.is_error, problem.file, problem.line, problem.column, problem.length, problem.message,
                     problem.detail, problem.advice);
    }
    muster_problems_clear(self->problems);
    muster_answer_free(self->answer);
    muster_conversation_free(self->conversation);
    free((void *)self->inputs);
    json_decref(self->request);
    self->answer = NULL;
    self->conversation = NULL;
    self->inputs = NULL;
    self->request = NULL;
}
