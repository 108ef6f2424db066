/* Looking up what a name stands for. */
#include "lang/analysis/names.h"
#include "lang/analysis/wording.h"
#include "lang/base/unicode.h"

#include <string.h>

name_meanings *meanings_of(analysis *an, int32_t id) {
    model *rules = an->rules;
    if (id >= 0 && ARENA_RESERVE(an->memory, &rules->meanings, intern_count(&rules->names))) {
        while (rules->meanings.count <= (size_t)id) {
            rules->meanings.items[rules->meanings.count++] = NULL;
        }
        name_meanings **meanings = &rules->meanings.items[id];
        if (*meanings || (*meanings = (name_meanings *)ARENA_NEW(an->memory, name_work))) {
            return *meanings;
        }
    }
    an->no_name = (name_work){0};
    return &an->no_name.meanings;
}

int32_t intern_folded(analysis *an, interner *set, const char *text, bool *added) {
    buffer folded = SHORT_BUFFER;
    unicode_fold(&folded, text, strlen(text));
    int32_t number = folded.failed ? NOT_INTERNED : intern(set, buffer_text(&folded), folded.length, added);
    buffer_free(&folded);
    an->memory->failed |= number == NOT_INTERNED;
    return number;
}

ast_name make_name(analysis *an, const char *text) {
    return (ast_name){.text = text, .id = intern_folded(an, &an->rules->names, text, NULL)};
}

size_t parameter_named(const model_rule *rule, int32_t id) {
    size_t at = 0;
    while (at < rule->parameter_count && work_of(rule)->parameter_names[at] != id) {
        at++;
    }
    return at;
}

void offer_scale_values(const analysis *an, suggestion *guess) {
    for (size_t i = 0; i < an->rules->scales.count; i++) {
        const model_scale *scale = an->rules->scales.items[i];
        for (size_t value = 0; value < scale->values.count; value++) {
            suggest_offer(guess, scale->values.items[value].name);
        }
    }
}

ast_name dotted_name(analysis *an, const char *whole, const char *part, span where) {
    ast_name name = make_name(an, message_text(an, "%s.%s", whole, part));
    name.where = where;
    return name;
}

const char *typed_form(analysis *an, const char *text) {
    buffer folded = {0};
    unicode_fold_typed(&folded, text, strlen(text));
    return buffer_keep(&folded, an->memory);
}

bool is_typed_as(analysis *an, const char *a, const char *b) {
    return !strcmp(typed_form(an, a), typed_form(an, b));
}

bool name_is(const analysis *an, ast_name name, const char *folded) {
    return name.text && name.id >= 0 && !strcmp(intern_key(&an->rules->names, name.id), folded);
}

const char *label_for(analysis *an, ast_name name, ast_label label) {
    if (label.text) {
        return label.text;
    }
    char *made = arena_string(an->memory, name.text);
    if (!made) {
        return name.text;
    }
    for (char *at = made; (at = strchr(at, '_'));) {
        *at = ' ';
    }
    if (made[0] >= 'a' && made[0] <= 'z') {
        made[0] = (char)(made[0] - 'a' + 'A');
    }
    return made;
}

bool scale_position(analysis *an, const model_scale *scale, int32_t id, word *out) {
    const name_meanings *meanings = meanings_of(an, id);
    for (size_t i = 0; i < meanings->values.count; i++) {
        if (meanings->values.items[i].scale == scale) {
            *out = meanings->values.items[i].position;
            return true;
        }
    }
    return false;
}

model_kind *kind_named(analysis *an, ast_name name) {
    model_kind *kind = meanings_of(an, name.id)->kind;
    if (kind) {
        return kind;
    }
    problem_error(an->found, name.where, "there is no kind of unit called \"%s\"", name.text);
    problem_advice(an->found, "declare it with: unit %s { }", name.text);
    suggestion guess = {.typed = name.text};
    for (size_t i = 0; i < an->rules->kinds.count && !an->found->skipping; i++) {
        suggest_offer(&guess, an->rules->kinds.items[i]->name);
    }
    advise_guess(an, &guess);
    return NULL;
}
