/* A house rule must go on working when a bundled ruleset gains one of its names. So where a name of the user's clashes
 * with a bundled one, the bundled one gives way: it is renamed in the text of every bundled file, `Side` to `ww2_Side`,
 * and the rules are analysed again. Each side keeps its meaning, and a game that saves those texts needs nothing more.
 */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/wording.h"

#include <ctype.h>
#include <string.h>

bool is_bundled(const analysis *an, span where) {
    return where.file && (size_t)where.file->order < an->rules->files.count &&
           an->rules->files.items[where.file->order]->bundled;
}

void note_clash(analysis *an, span a, span b, bool certain) {
    if (a.file && b.file && is_bundled(an, a) != is_bundled(an, b)) {
        PUSH(an, &an->clashes, is_bundled(an, a) ? (name_clash){b, a, certain} : (name_clash){a, b, certain});
    }
}

static bool is_in_name(char byte) {
    return (byte & 0x80) || byte == '_' || isalnum((unsigned char)byte);
}

static bool is_spelt_as(const char *text, size_t length, span name) {
    return length == name.end - name.start && !memcmp(text, name.file->text + name.start, length);
}

/* "ww2", of rulesets/ww2.rules. */
static const char *stem_of(analysis *an, const source_file *file) {
    const char *slash = strrchr(file->name, '/');
    const char *name = slash ? slash + 1 : file->name;
    return message_text(an, "%.*s", (int)strcspn(name, "."), name);
}

/* Spelling tells `Side` from `side`, of which only one may clash. */
static void put_name(analysis *an, const char *name, size_t length, buffer *out) {
    size_t has = length > strlen("has_") && !strncmp(name, "has_", strlen("has_")) ? strlen("has_") : 0;
    for (size_t i = 0; i < an->clashes.count; i++) {
        span theirs = an->clashes.items[i].bundled;
        size_t kept = is_spelt_as(name, length, theirs) ? 0 : has;
        if (is_spelt_as(name + kept, length - kept, theirs)) {
            buffer_format(out, "%.*s%s_%.*s", (int)kept, name, stem_of(an, theirs.file), (int)(length - kept),
                          name + kept);
            return;
        }
    }
    buffer_add(out, name, length);
}

/* How much of what is at hand to copy as it is: a comment, a `use` line, or words in quotes up to the next `{`. */
static size_t verbatim_length(const char *at, bool starts_line, size_t *open_texts) {
    if (*at == '#' || (starts_line && !strncmp(at, "use ", strlen("use ")))) {
        return strcspn(at, "\n");
    }
    if (*at != '"' && !(*at == '}' && *open_texts)) {
        return is_in_name(*at) ? 0 : 1;
    }
    *open_texts -= *at == '}';
    size_t length = 1;
    while (at[length] && !strchr("\"{\n", at[length])) {
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    }
    *open_texts += at[length] == '{';
    return length + (at[length] != '\0');
}

static const char *renamed_text(analysis *an, const char *text) {
    buffer out = {0};
    size_t open_texts = 0;
    for (const char *at = text; *at;) {
        size_t length = verbatim_length(at, at == text || at[-1] == '\n', &open_texts);
        buffer_add(&out, at, length);
        if (!length) {
            while (is_in_name(at[length])) {
                length++;
            }
            put_name(an, at, length, &out);
        }
        at += length;
    }
    return buffer_keep(&out, an->memory);
}

static bool has_error_in_bundled_file(const analysis *an) {
    for (size_t i = 0; i < an->found->found.count; i++) {
        const problem *each = &an->found->found.items[i];
        if (each->level == SEVERITY_ERROR && each->file && (size_t)each->file_order < an->rules->files.count &&
            an->rules->files.items[each->file_order]->bundled) {
            return true;
        }
    }
    return false;
}

/* An amendment that gives a field another type may well mean to. It is taken for a clash only as a last resort. */
static void choose_clashes(analysis *an) {
    size_t certain = 0;
    for (size_t i = 0; i < an->clashes.count; i++) {
        if (an->clashes.items[i].certain) {
            an->clashes.items[certain++] = an->clashes.items[i];
        }
    }
    an->clashes.count = certain || !has_error_in_bundled_file(an) ? certain : an->clashes.count;
}

bool rename_clashes(analysis *an, problems *warnings) {
    choose_clashes(an);
    for (size_t i = 0; i < an->clashes.count; i++) {
        name_clash clash = an->clashes.items[i];
        const char *stem = stem_of(an, clash.bundled.file);
        const char *name = excerpt(an, clash.bundled);
        if (wants_warning(an, clash.own)) {
            problem_warning(warnings, clash.own, "%s has a \"%s\" of its own, which is not this one", stem, name);
            problem_detail(warnings, "Its rules go on using theirs, which is now called %s_%s.", stem, name);
            problem_advice(
                warnings,
                "choose another name to be rid of this warning; or to change theirs, use \"amend\" or \"replace\".");
        }
    }
    for (size_t i = 0; an->clashes.count && i < an->rules->files.count; i++) {
        model_file *file = an->rules->files.items[i];
        if (file->bundled) {
            file->source.text = renamed_text(an, file->source.text);
            file->source.length = strlen(file->source.text);
        }
    }
    return an->clashes.count && !an->memory->failed;
}
