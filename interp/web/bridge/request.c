/* Reading the parts of a request, and where its output goes. */
#include "interp/web/bridge/bridge.h"

#include <stdlib.h>
#include <string.h>

enum { DECIMAL = 10 };

const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && *text ? text : NULL;
}

bool flag_in(const json_t *object, const char *key) {
    const json_t *flag = json_object_get(object, key);
    return json_is_true(flag);
}

double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

uint64_t whole_in(const json_t *object, const char *key) {
    const char *digits = text_in(object, key);
    return digits ? strtoull(digits, NULL, DECIMAL) : 0;
}

muster_source file_from(const json_t *file) {
    muster_source found = {.name = text_in(file, "name")};
    found.text = json_object_get(file, "bytes") ? give_bytes((int)number_in(file, "bytes"), &found.length) : NULL;
    return found;
}

bool read_inputs_of(page *self, const json_t *object, size_t *count) {
    const json_t *inputs = json_object_get(object, "inputs");
    *count = json_array_size(inputs);
    self->inputs = calloc(*count + 1, sizeof *self->inputs);
    for (size_t i = 0; self->inputs && i < *count; i++) {
        self->inputs[i] = json_string_value(json_array_get(inputs, i));
    }
    return self->inputs;
}

bool read_conversation_of(page *self, const json_t *object) {
    const json_t *talk = json_object_get(object, "conversation");
    const json_t *answers = json_object_get(talk, "answers");
    if (!talk) {
        return true;
    }
    self->conversation = muster_conversation_new(MUSTER_ASK_CHOICES | MUSTER_ASK_FACTS |
                                                 (flag_in(talk, "ownDice") ? MUSTER_ASK_THROWS : 0));
    bool read = self->conversation;
    for (size_t i = 0; read && i < json_array_size(answers); i++) {
        read =
            muster_conversation_answer(self->conversation, json_string_value(json_array_get(answers, i))) == MUSTER_OK;
    }
    return read;
}

static const char *const FORM_NAMES[] = {
    [MUSTER_TEXT] = "text", [MUSTER_JSON] = "json", [MUSTER_CSV] = "csv",
    [MUSTER_SVG] = "svg",   [MUSTER_HTML] = "html", [MUSTER_MARKDOWN] = "markdown"};

static bool write_output(void *form_name, const char *bytes, size_t length) {
    return take_output(form_name, bytes, length);
}

muster_output output_in(muster_form form) {
    return (muster_output){.write = write_output, .user = (void *)FORM_NAMES[form], .form = form};
}

muster_form form_called(const char *name) {
    for (size_t i = 0; name && i < sizeof FORM_NAMES / sizeof *FORM_NAMES; i++) {
        if (!strcmp(name, FORM_NAMES[i])) {
            return (muster_form)i;
        }
    }
    return MUSTER_JSON;
}

muster_file load_file(void *user, const char *path) {
    (void)user;
    muster_file file = {0};
    file.text = give_file(path, &file.length);
    return file;
}

muster_status write_any_prompt(page *self, muster_status ended) {
    muster_output output = output_in(MUSTER_JSON);
    muster_status written = ended == MUSTER_ASKING ? muster_conversation_write(self->conversation, &output) : MUSTER_OK;
    return written == MUSTER_OK ? ended : written;
}
