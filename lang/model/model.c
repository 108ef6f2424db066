/* Questions about a finished model. */
#include "lang/model/model.h"

#include "lang/base/unicode.h"

#include <string.h>

void model_free(model *rules) {
    if (rules) {
        intern_free(&rules->names);
        store_free(&rules->values);
        arena_free(&rules->memory);
        free(rules);
    }
}

/* A short, plain name needs no memory, so looking for one cannot fail. */
static int32_t id_typed(const model *rules, const char *name) {
    char plain[128];
    size_t length = 0;
    for (; length < sizeof plain && name[length] && !(name[length] & 0x80); length++) {
        plain[length] = unicode_fold_typed_ascii(name[length]);
    }
    if (!name[length]) {
        return intern_find(&rules->names, plain, length);
    }
    buffer folded = SHORT_BUFFER;
    unicode_fold_typed(&folded, name, strlen(name));
    int32_t id = folded.failed ? NOT_INTERNED : intern_find(&rules->names, buffer_text(&folded), folded.length);
    buffer_free(&folded);
    return id;
}

static const name_meanings *meanings_typed(const model *rules, const char *name) {
    static const name_meanings none;
    int32_t id = id_typed(rules, name);
    return id >= 0 && (size_t)id < rules->meanings.count && rules->meanings.items[id] ? rules->meanings.items[id]
                                                                                      : &none;
}

const model_family *model_find_family(const model *rules, const char *name) {
    return meanings_typed(rules, name)->family;
}

const model_kind *model_find_kind(const model *rules, const char *name) {
    return meanings_typed(rules, name)->kind;
}

const model_scale *model_find_scale(const model *rules, const char *name) {
    return meanings_typed(rules, name)->scale;
}

static model_field *version_among(const field_list *fields, const model_kind *kind) {
    for (size_t i = fields->count; i-- > 0;) {
        model_field *field = fields->items[i];
        bool of_every_kind = field->role == FIELD_NAME;
        if (kind ? of_every_kind || (field->owner && kind_takes_on(kind, field->owner))
                 : !field->owner && !of_every_kind) {
            return field;
        }
    }
    return NULL;
}

model_field *field_among(const name_meanings *meanings, const model_kind *kind) {
    return version_among(&meanings->fields, kind);
}

const model_field_group *group_among(const name_meanings *meanings, const model_kind *kind) {
    const model_field *first = version_among(&meanings->groups, kind);
    return first ? first->group : NULL;
}

const model_field *model_find_field(const model *rules, const model_kind *kind, const char *name) {
    return field_among(meanings_typed(rules, name), kind);
}

const model_rule *family_version(const model_family *family, const model_kind *kind) {
    return kind && family->versions && family->versions[kind->index] ? family->versions[kind->index] : family->general;
}

static bool same_subject(const model_rule *subject, const model_rule *rule) {
    return subject->family == rule->family && !subject->owner == !rule->owner;
}

bool hook_applies(const model_rule *hook, const model_rule *rule, const model_kind *kind) {
    if (!same_subject(hook->subject, rule)) {
        return false;
    }
    if (!hook->owner) {
        return !kind || rule->tag != RULE_EVENT;
    }
    return kind && kind_takes_on(kind, hook->owner);
}

/* One for a single check comes first, then one for a more particular kind. */
static bool result_outranks(const model_rule *result, const model_rule *other) {
    if (!result->subject != !other->subject) {
        return result->subject != NULL;
    }
    return result->owner && (!other->owner || kind_takes_on(result->owner, other->owner));
}

const model_rule *model_result_for(const model *rules, const model_rule *check, const model_kind *kind, word value) {
    const model_rule *best = NULL;
    model_type outcome = type_as_outcome(check->result);
    for (size_t i = 0; i < rules->results.count; i++) {
        const model_rule *result = rules->results.items[i];
        if (result->value == value && type_same(result->value_type, outcome) &&
            (!result->owner || (kind && kind_takes_on(kind, result->owner))) &&
            (!result->subject || same_subject(result->subject, check)) && (!best || result_outranks(result, best))) {
            best = result;
        }
    }
    return best;
}

bool model_file_is_module(const model *rules, const source_file *file) {
    for (size_t i = 1; i < rules->files.count; i++) {
        if (file->text == rules->files.items[i]->source.text) {
            return rules->files.items[i]->bundled && !strncmp(file->name, "stdlib/", strlen("stdlib/"));
        }
    }
    return false;
}

const char *model_title(const model *rules) {
    const model_file *own = rules->files.count ? rules->files.items[0] : NULL;
    return !own ? "Dice" : own->title ? own->title : own->source.name;
}

#define RULE_ROW(name, sorts, keyword, words) {(sorts), (keyword), (words)},
static const struct {
    unsigned sorts;
    const char *keyword, *words;
} rule_table[] = {RULES(RULE_ROW)};

bool rule_is(rule_tag tag, unsigned sorts) {
    return (rule_table[tag].sorts & sorts) != 0;
}

const char *rule_keyword(const model_rule *rule) {
    return rule_table[rule->tag].keyword;
}

const char *rule_words(const model_rule *rule) {
    return rule_table[rule->tag].words;
}

bool rule_gives_answer(const model_rule *rule) {
    return rule_is(rule->tag, SORT_ANSWERS) && rule->result.tag != TYPE_NOTHING;
}

bool field_is_the_games(const model_field *field) {
    return !field->owner && field->role != FIELD_NAME;
}

bool field_is_stored(const model_field *field) {
    return field->role != FIELD_DERIVED && field->role != FIELD_SUBORDINATES;
}
