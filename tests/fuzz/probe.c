#include "tests/fuzz/probe.h"

#include "interp/api/bundled.h"
#include "lang/base/limits.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { MOST_BUNDLED = 64, DELETE = 0x7F, FIRST_AFTER_CONTROLS = 0xA0 };

/* An endless loop is refused in a moment, so whatever is still slow is a finding. */
const uint32_t MOST_STEPS = 40000;

void broken(const char *promise, const char *evidence) {
    fprintf(stderr, "BROKEN: %s\n%.3000s\n", promise, evidence);
    abort();
}

static bool add_to_buffer(void *text, const char *bytes, size_t length) {
    buffer_add(text, bytes, length);
    return true;
}

muster_output output_into(buffer *text, muster_form form) {
    return (muster_output){.write = add_to_buffer, .user = text, .form = form};
}

void inspect_output(buffer *text, muster_form form) {
    const char *all = buffer_text(text);
    for (size_t at = 0; at < text->length;) {
        utf8proc_int32_t c;
        utf8proc_ssize_t length =
            utf8proc_iterate((const utf8proc_uint8_t *)all + at, (utf8proc_ssize_t)(text->length - at), &c);
        if (length <= 0) {
            broken("output is UTF-8", all);
        }
        bool is_control = c < ' ' || (c >= DELETE && c < FIRST_AFTER_CONTROLS);
        if (is_control && c != '\n' && c != '\t' && (c != '\r' || form != MUSTER_CSV)) {
            broken("output has no control characters", all);
        }
        at += (size_t)length;
    }
    if (form == MUSTER_JSON && text->length) {
        json_t *value = json_loadb(all, text->length, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
        if (!value) {
            broken("JSON is well formed", all);
        }
        json_decref(value);
    }
    buffer_free(text);
}

bool inspect_status(muster_status status, muster_problems *found) {
    const char *error = NULL;
    for (size_t i = 0; i < muster_problem_count(found); i++) {
        muster_problem said = muster_problem_at(found, i);
        error = said.is_error ? said.message : error;
    }
    if (status == MUSTER_NO_MEMORY || status == MUSTER_WRITE_FAILED) {
        broken("memory and output do not fail by themselves", "");
    }
    if (status != MUSTER_CANCELLED && (status == MUSTER_OK) == (error != NULL)) {
        broken("there is an error exactly when a call fails", error ? error : "");
    }
    for (muster_form form = MUSTER_TEXT; form <= MUSTER_CSV && muster_problem_count(found); form++) {
        buffer text = {0};
        muster_output output = output_into(&text, form);
        muster_problems_write(found, &output);
        inspect_output(&text, form);
    }
    muster_problems_clear(found);
    return status == MUSTER_OK;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const muster_record *)a)->name, ((const muster_record *)b)->name);
}

void write_state(muster_game *played, buffer *out) {
    muster_saved saved;
    muster_game_save(played, &saved);
    arena memory = {0};
    muster_record *records = arena_copy(&memory, saved.records, saved.record_count * sizeof *records);
    qsort(records, saved.record_count, sizeof *records, by_name);
    for (size_t i = 0; i < saved.record_count; i++) {
        bool is_rules = !strncmp(records[i].name, "rules", strlen("rules"));
        if (strcmp(records[i].name, "settings") != 0) {
            buffer_format(out, "[%s]\n%.*s\n", records[i].name, is_rules ? 0 : INT32_MAX, records[i].text);
        }
    }
    arena_free(&memory);
}

static void expect_state(muster_game *played, buffer *wanted, const char *promise) {
    buffer state = {0};
    write_state(played, &state);
    if (strcmp(buffer_text(&state), buffer_text(wanted)) != 0) {
        fprintf(stderr, "It was:\n%.3000s\n", buffer_text(wanted));
        broken(promise, buffer_text(&state));
    }
    buffer_free(&state);
}

bool inspect_command(muster_game *played, const char *command, muster_problems *found) {
    buffer before = {0};
    buffer text = {0};
    muster_form form = strlen(command) % 2 && !strstr(command, "--") ? MUSTER_JSON : MUSTER_TEXT;
    muster_output output = output_into(&text, form);
    write_state(played, &before);
    bool done = inspect_status(muster_game_play(played, command, &output, found), found);
    inspect_output(&text, *buffer_text(&text) == '{' && form == MUSTER_JSON ? MUSTER_JSON : MUSTER_CSV);
    if (!done) {
        expect_state(played, &before, "a command that fails changes nothing");
    }
    buffer_free(&before);
    return done;
}

void inspect_history(muster_game *played, buffer *first_state, muster_problems *found) {
    buffer last_state = {0};
    muster_saved saved;
    muster_game *opened;
    inspect_command(played, "redo all", found);
    write_state(played, &last_state);
    muster_game_save(played, &saved);
    if (muster_game_open(&saved, found, &opened) != MUSTER_OK) {
        broken("a saved game opens", muster_problem_at(found, 0).message);
    }
    expect_state(opened, &last_state, "a game opens as it was saved");
    inspect_command(opened, "status", found);
    muster_game_free(opened);
    inspect_command(played, "undo all", found);
    expect_state(played, first_state, "undo restores the start");
    inspect_command(played, "redo all", found);
    expect_state(played, &last_state, "redo restores the end");
    buffer_free(&last_state);
}

char *take_line(const uint8_t **data, size_t *size) {
    if (!*size) {
        return NULL;
    }
    const uint8_t *end = memchr(*data, '\n', *size);
    size_t length = end ? (size_t)(end - *data) : *size;
    char *line = strndup((const char *)*data, length);
    *data += length + (end != NULL);
    *size -= length + (end != NULL);
    return line;
}

const muster_ruleset *bundled_ruleset(const char *name) {
    static muster_ruleset *compiled[MOST_BUNDLED];
    for (size_t i = 0; name && i < MOST_BUNDLED && bundled_files[i].name; i++) {
        if (!strcmp(bundled_files[i].name, name)) {
            muster_problems *found = muster_problems_new();
            if (!compiled[i]) {
                muster_compile(&(muster_source){.name = name}, found, &compiled[i]);
            }
            muster_problems_free(found);
            return compiled[i];
        }
    }
    return NULL;
}

bool keep_going(void *reports, double done) {
    enum { MOST_REPORTS = 8 };
    (void)done;
    return ++*(int *)reports < MOST_REPORTS;
}

void inspect_answer(muster_answer *answer) {
    for (muster_form form = MUSTER_TEXT; answer && form <= MUSTER_SVG; form++) {
        buffer text = {0};
        muster_output output = output_into(&text, form);
        muster_answer_write(answer, &output);
        inspect_output(&text, form);
    }
    muster_answer_free(answer);
}
