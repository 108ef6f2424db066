/* Reading a ruleset and all the files that it uses. */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"
#include "lang/analysis/wording.h"
#include "lang/syntax/parse.h"

#include <string.h>

static const char extension[] = ".rules";

typedef struct {
    const char *path, *text; /* The text is NULL if it was not found. */
    size_t length;
    const char *failure;
    bool bundled;
    file_work *loaded; /* If it has been read already. */
} located;

static file_work *file_at(const analysis *an, size_t order) {
    return (file_work *)an->rules->files.items[order];
}

bool file_builds_on(const analysis *an, const source_file *later, const source_file *earlier) {
    return file_at(an, (size_t)later->order)->uses[earlier->order];
}

bool wants_warning(const analysis *an, span where) {
    if (!an->request->warnings || an->request->earlier || !where.file) {
        return false;
    }
    size_t order = (size_t)where.file->order;
    return order < an->rules->files.count && !file_at(an, order)->file.bundled;
}

static bool has_extension(const char *name) {
    size_t length = strlen(name);
    size_t wanted = sizeof extension - 1;
    for (size_t i = 0; length >= wanted && i < wanted; i++) {
        if ((name[length - wanted + i] | (i ? ' ' : 0)) != extension[i]) {
            return false;
        }
    }
    return length >= wanted;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Without `./` and `folder/../`, so that a file reached in two ways is read once. */
static const char *tidy_path(analysis *an, const char *path) {
    buffer tidy = {0};
    size_t fixed = 0; /* The part that `..` cannot take back. */
    while (*path && !tidy.failed) {
        size_t length = strcspn(path, "/");
        length += path[length] == '/';
        bool goes_up = length == 3 && !strncmp(path, "../", 3);
        if (goes_up && tidy.length > fixed) {
            do {
                tidy.length--;
            } while (tidy.length > fixed && tidy.bytes[tidy.length - 1] != '/');
        } else if (length != 2 || strncmp(path, "./", 2) != 0) {
            buffer_add(&tidy, path, length);
            fixed = goes_up || *path == '/' ? tidy.length : fixed;
        }
        path += length;
    }
    return buffer_keep(&tidy, an->memory);
}

static file_work *already_loaded(analysis *an, const char *path, bool bundled) {
    const char *wanted = tidy_path(an, path);
    for (size_t i = 0; i < an->rules->files.count; i++) {
        file_work *file = file_at(an, i);
        if (file->file.bundled == bundled &&
            !strcmp(i ? file->file.source.name : tidy_path(an, file->file.source.name), wanted)) {
            return file;
        }
    }
    return NULL;
}

static located from_earlier(const model_file *file) {
    return (located){file->source.name, file->source.text, file->source.length, .bundled = file->bundled};
}

static located find_on_disk(analysis *an, const char *path) {
    const analysis_request *request = an->request;
    located place = {.path = path, .loaded = already_loaded(an, path, false)};
    for (size_t i = 0; an->earlier && !place.loaded && i < an->earlier->files.count; i++) {
        const model_file *file = an->earlier->files.items[i];
        if (!file->bundled && !strcmp(file->source.name, path)) {
            return from_earlier(file);
        }
    }
    if (!place.loaded && !an->earlier && request->load) {
        muster_file file = request->load(request->user, path);
        place = (located){path, file.text, file.length, file.text ? NULL : file.failure, false, NULL};
    }
    return place;
}

static located find_bundled(analysis *an, const char *name) {
    const char *wanted = message_text(an, "%s%s", typed_form(an, name), has_extension(name) ? "" : extension);
    const model *earlier = an->earlier;
    located place = {0};
    for (size_t i = 0; earlier && i < earlier->files.count; i++) {
        const model_file *file = earlier->files.items[i];
        if (file->bundled && !strcmp(file->source.name + folder_length(file->source.name), wanted)) {
            place = from_earlier(file);
        }
    }
    for (const bundled_file *file = earlier ? NULL : an->request->bundled; file && file->name; file++) {
        if (!strcmp(file->path + folder_length(file->path), wanted)) {
            place = (located){file->path, file->text, file->length, .bundled = true};
        }
    }
    place.loaded = place.text ? already_loaded(an, place.path, true) : NULL;
    return place;
}

static bool was_found(located place) {
    return place.text || place.loaded || place.failure;
}

/* A file never finds itself, so a player's own ww2.rules can begin with `use ww2`. */
static located find_used(analysis *an, const file_work *user, const char *name) {
    const char *beside = user->file.source.name;
    const char *spellings[] = {name, typed_form(an, name)};
    size_t count = user->file.bundled ? 0 : strcmp(spellings[0], spellings[1]) ? 2 : 1;
    located itself = {0};
    for (size_t i = 0; i < count; i++) {
        int folder = name[0] == '/' ? 0 : (int)folder_length(beside);
        const char *path =
            message_text(an, "%.*s%s%s", folder, beside, spellings[i], has_extension(name) ? "" : extension);
        located place = find_on_disk(an, tidy_path(an, path));
        if (place.loaded == user) {
            itself = place;
        } else if (was_found(place)) {
            return place;
        }
    }
    located place = find_bundled(an, name);
    return was_found(place) ? place : itself;
}

static void report_missing(analysis *an, span where, const char *name, located place) {
    if (place.failure) {
        problem_error(an->found, where, "%s cannot be read: %s", place.path, place.failure);
        return;
    }
    problem_error(an->found, where, "there is no file or bundled ruleset called \"%s\"", name);
    if (where.file) {
        problem_detail(an->found, "Muster looked for %s%s beside this file, and then among its own rulesets.", name,
                       has_extension(name) ? "" : extension);
    }
    problem_advice(an->found, "\"muster list\" shows the bundled rulesets.");
    suggestion guess = {.typed = name};
    for (const bundled_file *file = an->request->bundled; file && file->name; file++) {
        suggest_offer(&guess, file->name);
    }
    advise_guess(an, &guess);
}

static file_work *read_file(analysis *an, located place, int depth);

static void follow_use(analysis *an, file_work *user, ast_name name, int depth) {
    located place = find_used(an, user, name.text);
    if (!place.text && !place.loaded) {
        report_missing(an, name.where, name.text, place);
    } else if (place.loaded && place.loaded->loading) {
        problem_error(an->found, name.where, "\"%s\" leads back to this file, so the files use one another in a circle",
                      name.text);
        problem_advice(an->found, "remove this line, or move what they share into a file that both use.");
    } else if (!place.loaded && depth >= MOST_USE_DEPTH) {
        problem_error(an->found, name.where, "files use one another more than %d deep", MOST_USE_DEPTH);
    } else if (!place.loaded && an->rules->files.count >= MOST_FILES) {
        problem_error(an->found, name.where, "a ruleset can be made of at most %d files", MOST_FILES);
    } else {
        const file_work *used = place.loaded ? place.loaded : read_file(an, place, depth + 1);
        for (size_t i = 0; used && i < an->rules->files.count; i++) {
            user->uses[i] |= used->uses[i];
        }
    }
}

static file_work *read_file(analysis *an, located place, int depth) {
    int order = (int)an->rules->files.count;
    file_work *file = ARENA_NEW(an->memory, file_work);
    if (!file || !ARENA_PUSH(an->memory, &an->rules->files, &file->file)) {
        return NULL;
    }
    ast_file *ast = NULL;
    parse_setting setting = {&an->trees, &an->rules->names, an->found,
                             place.bundled && (order > 0 || an->rules->without_examples), an->memory};
    an->memory->failed |= parse_file(setting, place.path, place.text, place.length, order, &ast) == STATUS_NO_MEMORY;
    file->file =
        (model_file){.source = ast ? *ast->source : (source_file){.name = place.path}, .bundled = place.bundled};
    file->ast = ast;
    file->uses[order] = true;
    file->loading = true;
    for (size_t i = 0; ast && i < ast->declarations.count && !an->memory->failed; i++) {
        const ast_declaration *declaration = ast->declarations.items[i];
        if (declaration->kind == DECLARE_USE) {
            follow_use(an, file, declaration->name, depth);
        } else if (declaration->kind == DECLARE_RULESET && !file->file.title) {
            file->file.title = declaration->label.text;
        } else if (declaration->kind == DECLARE_SOURCE) {
            const char *so_far = file->file.credit;
            file->file.credit =
                so_far ? message_text(an, "%s; %s", so_far, declaration->label.text) : declaration->label.text;
        }
    }
    file->loading = false;
    PUSH(an, &an->files, file);
    return file;
}

/* A bundled name comes before a file of that very name, which is more likely to be a folder or a saved game. */
static located find_own(analysis *an, const char *name) {
    if (has_extension(name)) {
        located place = find_on_disk(an, name);
        return was_found(place) ? place : find_bundled(an, name);
    }
    located place = find_bundled(an, name);
    if (!was_found(place)) {
        place = find_on_disk(an, message_text(an, "%s%s", name, extension));
    }
    return was_found(place) ? place : find_on_disk(an, name);
}

void load_files(analysis *an) {
    const analysis_request *request = an->request;
    an->rules->without_examples =
        request->earlier ? request->earlier->without_examples && !request->restore_examples : request->skip_examples;
    if (an->earlier) {
        if (an->earlier->files.count) {
            read_file(an, from_earlier(an->earlier->files.items[0]), 0);
        }
    } else if (request->text) {
        read_file(an, (located){.path = request->name ? request->name : "rules", request->text, request->length}, 0);
    } else if (request->name) {
        located place = find_own(an, request->name);
        if (place.text) {
            read_file(an, place, 0);
        } else {
            report_missing(an, (span){0}, request->name, place);
        }
    }
}
