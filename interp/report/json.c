#include "interp/report/json.h"

buffer *json_raw(report *out, const char *key) {
    json_nesting *nesting = &out->json;
    if (nesting->rows & 1) {
        buffer_put(&out->text, nesting->follows ? ",\n" : "\n");
        buffer_repeat(&out->text, ' ', nesting->indent);
    } else if (nesting->follows) {
        buffer_add(&out->text, ", ", 2);
    }
    nesting->follows = true;
    if (key) {
        put_json(&out->text, key);
        buffer_add(&out->text, ": ", 2);
    }
    return &out->text;
}

static void open_nested(report *out, const char *key, bool is_array, bool in_rows) {
    buffer_add(json_raw(out, key), is_array ? "[" : "{", 1);
    json_nesting outer = out->json;
    out->json = (json_nesting){.arrays = outer.arrays << 1 | is_array,
                               .rows = outer.rows << 1 | in_rows,
                               .depth = outer.depth + 1,
                               .indent = outer.indent + (in_rows ? 2 : 0)};
}

void json_open_object(report *out, const char *key) {
    open_nested(out, key, false, false);
}

void json_open_array(report *out, const char *key) {
    open_nested(out, key, true, false);
}

void json_open_rows(report *out, const char *key) {
    open_nested(out, key, true, true);
}

void json_close(report *out) {
    json_nesting inner = out->json;
    buffer_add(&out->text, inner.arrays & 1 ? "]" : "}", 1);
    out->json = (json_nesting){.arrays = inner.arrays >> 1,
                               .rows = inner.rows >> 1,
                               .depth = inner.depth - 1,
                               .indent = inner.indent - (inner.rows & 1 ? 2 : 0),
                               .follows = inner.depth > 1};
    report_flush(out);
}

void json_begin(report *out) {
    json_open_object(out, NULL);
    json_whole(out, "format", 1);
}

void json_end(report *out) {
    while (out->json.depth) {
        json_close(out);
    }
    buffer_add(&out->text, "\n", 1);
}

void json_text(report *out, const char *key, const char *text) {
    put_json(json_raw(out, key), text);
}

void json_whole(report *out, const char *key, long long number) {
    put_whole(json_raw(out, key), number);
}

void json_decimal(report *out, const char *key, double number) {
    put_decimal(json_raw(out, key), number);
}

void json_flag(report *out, const char *key, bool flag) {
    buffer_put(json_raw(out, key), flag ? "true" : "false");
}

void json_seed(report *out, uint64_t seed) {
    buffer_format(json_raw(out, "seed"), "\"%llu\"", (unsigned long long)seed);
}

void json_texts(report *out, const char *key, const char *const *texts, size_t count) {
    json_open_array(out, key);
    for (size_t i = 0; i < count; i++) {
        json_text(out, NULL, texts[i]);
    }
    json_close(out);
}

void json_open_labelled(report *out, const char *key, const char *name, const char *label) {
    json_open_object(out, NULL);
    json_text(out, key, name);
    json_text(out, "label", label);
}
