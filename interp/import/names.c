/* Cuts imported words down to names that rules can use. */
#include "interp/import/importer.h"
#include "lang/base/unicode.h"
#include "lang/syntax/parse.h"

#include <string.h>
#include <utf8proc.h>

enum { LONGEST_NAME = 40 };

static bool is_free_name(importer *im, const char *name) {
    static const char *const meaningful[] = {"any", "otherwise", "natural", "self", "turn", "battle", "ref", "name"};
    for (size_t i = 0; i < COUNT_OF(meaningful); i++) {
        if (!strcmp(name, meaningful[i])) {
            return false;
        }
    }
    interner names = {0};
    problems ignored = {0};
    ast_expr *parsed;
    parse_setting setting = {.memory = &im->memory, .names = &names, .found = &ignored};
    status result = parse_expression(setting, "a name", name, strlen(name), 0, &parsed);
    im->memory.failed |= result == STATUS_NO_MEMORY;
    intern_free(&names);
    problems_free(&ignored);
    return result == STATUS_DONE && parsed->kind == AST_NAME;
}

/* The letters and digits of `words`, up to any bracket, with _ between words. */
static const char *simplified(importer *im, const char *words) {
    unicode_fold(&im->scratch, words, strlen(words));
    bool spaced = false;
    for (const char *at = import_keep(im); *at && !(im->scratch.length && *at == '(');) {
        const char *start = at;
        utf8proc_int32_t character = ' ';
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &character);
        at += size > 0 ? size : 1;
        utf8proc_category_t category = utf8proc_category(character);
        if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_ND) {
            spaced = im->scratch.length > 0;
        } else if (im->scratch.length < LONGEST_NAME) {
            buffer_put(&im->scratch, spaced ? "_" : "");
            buffer_add(&im->scratch, start, (size_t)(at - start));
            spaced = false;
        }
    }
    return import_keep(im);
}

const char *name_from(importer *im, const char *words, const char *fallback) {
    const char *name = simplified(im, words);
    if (!is_free_name(im, name)) {
        buffer_format(&im->scratch, "%s%s%s", fallback, *name ? "_" : "", name);
        name = import_keep(im);
    }
    return name;
}

const char *unique_name(importer *im, name_space *names, const char *words, const char *fallback) {
    const char *name = name_from(im, words, fallback);
    const char *unique = name;
    for (int32_t first = NOT_INTERNED; !im->memory.failed;) {
        bool added = false;
        int32_t place = intern(&names->taken, unique, strlen(unique), &added);
        im->memory.failed |= place == NOT_INTERNED || (added && !ARENA_PUSH(&im->memory, &names->uses, 1));
        if (added || im->memory.failed) {
            break;
        }
        first = first == NOT_INTERNED ? place : first;
        buffer_format(&im->scratch, "%s_%zu", name, ++names->uses.items[first]);
        unique = import_keep(im);
    }
    return unique;
}
