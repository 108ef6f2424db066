#include "interp/import/formats/documents.h"

#include "lang/base/unicode.h"

#include <string.h>
#include <yaml.h>

enum { MOST_YAML_DEPTH = 64 };

static bool is_json(const char *text) {
    text += strspn(text, " \t\n");
    while (!strncmp(text, "//", 2)) {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\n");
    }
    if (*text == '[') {
        text += 1 + strspn(text + 1, " \t\n");
    }
    return *text == '{';
}

/* YAML is known by a line that is only `results:`, or `results: [`, with at most a list's dash before it. */
bool is_foundry(const source_file *file) {
    for (const char *at = file->text; (at = strstr(at, "results:")); at++) {
        const char *line = at;
        while (line > file->text && (line[-1] == ' ' || line[-1] == '-')) {
            line--;
        }
        const char *rest = at + strlen("results:");
        if ((line == file->text || line[-1] == '\n') && strchr("\n[", rest[strspn(rest, " ")])) {
            return true;
        }
    }
    return is_json(file->text);
}

static void refuse_document(importer *im, size_t end, const char *language, const char *trouble) {
    end = end < 1 ? 1 : end > im->file->length ? im->file->length : end;
    const char *start = im->file->text + end - 1;
    while (start > im->file->text && unicode_continues(*start)) {
        start--;
    }
    span where = import_span(im, start, im->file->text + end);
    if (import_begin_chart(im, where)) {
        problem_error(im->found, where, "this %s is damaged or cut short: %s", language, trouble);
        problem_advice(im->found, "in Foundry, right-click the table and choose Export Data.");
    }
}

/* ---- JSON ---- */

/* Where Jansson's own words name its flags, these are plainer. */
static const char *json_trouble(const json_error_t *error) {
    switch (json_error_code(error)) {
    case json_error_premature_end_of_input:
        return "it stops before its end";
    case json_error_stack_overflow:
        return "its brackets are nested too deeply";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "it has the character \\u0000";
    default:
        return error->text;
    }
}

static uint64_t json_bytes_needed(const source_file *file) {
    enum { FOR_A_BYTE = 6, FOR_A_MEMBER = 192, FOR_A_CONTAINER = 384 };
    uint64_t needed = (uint64_t)file->length * FOR_A_BYTE;
    for (const char *at = file->text; (at = strpbrk(at, "{[,:")); at++) {
        needed += *at == '{' || *at == '[' ? FOR_A_CONTAINER : FOR_A_MEMBER;
    }
    return needed;
}

/* Tables that were made by pasting have tabs in their words, which JSON forbids. A space means the same anywhere. */
static void read_json(importer *im, json_t *documents) {
    char *text = (char *)im->file->text;
    for (char *tab = text; (tab = strchr(tab, '\t'));) {
        *tab = ' ';
    }
    for (size_t at = 0; text[at + strspn(text + at, " \n")] && !im->memory.failed;) {
        json_error_t error;
        json_t *next =
            json_loadb(text + at, im->file->length - at, JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, &error);
        at += error.position > 0 ? (size_t)error.position : 0;
        if (!next) {
            im->memory.failed |= !*error.text || json_error_code(&error) == json_error_out_of_memory;
            refuse_document(im, at, "JSON", json_trouble(&error));
            return;
        }
        im->memory.failed |= json_array_append_new(documents, next) != 0;
    }
}

/* ---- YAML, as the same values ---- */

typedef struct {
    json_t *open[MOST_YAML_DEPTH]; /* The first is the list of documents. */
    size_t depth;
    json_t *key;     /* Of the member that comes next, if that has been read. */
    json_t *anchors; /* Values by the names that aliases call them. */
} yaml_tree;

static json_t *scalar_value(const yaml_event_t *event) {
    const char *text = (const char *)event->data.scalar.value;
    bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (plain && is_among(text, " true false ")) {
        return json_boolean(*text == 't');
    }
    return plain && (!*text || is_among(text, " null ~ ")) ? json_null() : json_string_nocheck(text);
}

/* A few aliases of aliases can stand for more than memory holds, so only words and ranges are followed. */
static json_t *alias_value(const yaml_tree *tree, const yaml_event_t *event) {
    json_t *value = json_object_get(tree->anchors, (const char *)event->data.alias.anchor);
    bool is_range = json_array_size(value) == 2 && json_is_string(json_array_get(value, 0)) &&
                    json_is_string(json_array_get(value, 1));
    return json_is_string(value) ? json_incref(value) : is_range ? json_copy(value) : json_null();
}

/* Takes `value`. False when memory runs out. */
static bool add_value(yaml_tree *tree, json_t *value, const yaml_char_t *anchor) {
    json_t *parent = tree->open[tree->depth - 1];
    if (!value || (anchor && json_object_set_nocheck(tree->anchors, (const char *)anchor, value))) {
        json_decref(value);
        return false;
    }
    if (json_is_array(parent)) {
        return !json_array_append_new(parent, value);
    }
    if (!tree->key) {
        tree->key = value;
        return true;
    }
    bool added =
        !json_object_set_new_nocheck(parent, json_is_string(tree->key) ? json_string_value(tree->key) : "", value);
    json_decref(tree->key);
    tree->key = NULL;
    return added;
}

/* Gives why the event cannot be taken, or NULL. */
static const char *take_event(importer *im, yaml_tree *tree, const yaml_event_t *event) {
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    if (is_list || event->type == YAML_MAPPING_START_EVENT) {
        if (tree->depth == MOST_YAML_DEPTH || (json_is_object(tree->open[tree->depth - 1]) && !tree->key)) {
            return "it is nested too deeply, or has a list for a name";
        }
        json_t *made = is_list ? json_array() : json_object();
        im->memory.failed |= !add_value(tree, made, is_list ? event->data.sequence_start.anchor : NULL);
        tree->open[tree->depth++] = made;
    } else if (event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT) {
        tree->depth--;
    } else if (event->type == YAML_SCALAR_EVENT) {
        im->memory.failed |= !add_value(tree, scalar_value(event), event->data.scalar.anchor);
    } else if (event->type == YAML_ALIAS_EVENT) {
        im->memory.failed |= !add_value(tree, alias_value(tree, event), NULL);
    }
    return NULL;
}

/* libyaml counts characters, not bytes. */
static size_t byte_after(const source_file *file, size_t characters) {
    size_t at = 0;
    for (size_t passed = 0; at < file->length && (passed <= characters || unicode_continues(file->text[at])); at++) {
        passed += !unicode_continues(file->text[at]);
    }
    return at;
}

static void read_yaml(importer *im, json_t *documents) {
    yaml_tree tree = {.open = {documents}, .depth = 1, .anchors = json_object()};
    yaml_parser_t parser;
    bool ready = yaml_parser_initialize(&parser);
    im->memory.failed |= !ready || !tree.anchors;
    if (ready) {
        yaml_parser_set_input_string(&parser, (const unsigned char *)im->file->text, im->file->length);
    }
    for (bool more = true; more && !im->memory.failed;) {
        yaml_event_t event;
        bool parsed = yaml_parser_parse(&parser, &event);
        im->memory.failed |= parser.error == YAML_MEMORY_ERROR;
        const char *trouble = parsed ? take_event(im, &tree, &event) : parser.problem;
        more = parsed && !trouble && event.type != YAML_STREAM_END_EVENT;
        if (trouble) {
            size_t index = parsed ? event.start_mark.index : parser.problem_mark.index;
            refuse_document(im,
                            parser.error == YAML_READER_ERROR ? parser.problem_offset + 1 : byte_after(im->file, index),
                            "YAML", trouble);
            (void)(tree.depth > 1 && json_array_remove(documents, json_array_size(documents) - 1));
        }
        yaml_event_delete(&event);
    }
    if (ready) {
        yaml_parser_delete(&parser);
    }
    json_decref(tree.key);
    json_decref(tree.anchors);
}

json_t *read_documents(importer *im) {
    json_t *documents = import_has_room(im, json_bytes_needed(im->file)) ? json_array() : NULL;
    im->memory.failed |= !documents;
    if (documents) {
        (is_json(im->file->text) ? read_json : read_yaml)(im, documents);
    }
    return documents;
}
