/* A key is a word for a number, and the like. Whatever may lie in a store is SPELT_OUT and then its text, as a game
 * would save it. Parts are their keys, one after another. */
#include "interp/sim/histogram.h"

#include "lang/base/parts.h"

#include <string.h>

static bool add_keyed(histogram *counted, const void *key, size_t length, uint64_t count) {
    bool added = false;
    int32_t number = intern(&counted->keys, key, length, &added);
    if (number == NOT_INTERNED || (added && !LIST_PUSH(&counted->counts, 0))) {
        return false;
    }
    counted->counts.items[number] += count;
    return true;
}

#define SPELT_OUT WORD_UNKNOWN

static void write_key(const value_store *values, const model_type *type, word value, buffer *key) {
    if (type->tag == TYPE_PARTS) {
        word parts[MOST_VALUE_PARTS] = {0};
        parts_open(values, value, parts);
        for (size_t i = 0; i < type->shape->parts.count; i++) {
            write_key(values, &type->shape->parts.items[i].type, parts[i], key);
        }
        return;
    }
    bool stored = type->tag == TYPE_TEXT || type->tag == TYPE_PILE || (type->tag == TYPE_FRACTION && value & 1);
    word head = stored ? SPELT_OUT : value;
    buffer_add(key, (const char *)&head, sizeof head);
    if (stored) {
        value_write_as(values, *type, value, AS_SAVED, key);
        buffer_add(key, "", 1);
    }
}

/* Moves *key on past what it reads. */
static bool read_key(value_store *values, const model_type *type, const char **key, word *out) {
    if (type->tag == TYPE_PARTS) {
        word parts[MOST_VALUE_PARTS];
        for (size_t i = 0; i < type->shape->parts.count; i++) {
            if (!read_key(values, &type->shape->parts.items[i].type, key, &parts[i])) {
                return false;
            }
        }
        return parts_make(values, parts, type->shape->parts.count, out) == VALUE_OK;
    }
    memcpy(out, *key, sizeof *out);
    const char *text = *key += sizeof *out;
    *key += *out == SPELT_OUT ? strlen(text) + 1 : 0;
    return *out != SPELT_OUT || value_load(values, *type, text, strlen(text), out) == STATUS_DONE;
}

bool histogram_add_by_key(histogram *counted, const value_store *values, word outcome) {
    counted->key.length = 0;
    write_key(values, &counted->type, outcome, &counted->key);
    return !counted->key.failed && add_keyed(counted, counted->key.bytes, counted->key.length, 1);
}

bool histogram_merge(histogram *into, const histogram *from) {
    for (size_t i = 0; i < SMALL_OUTCOMES; i++) {
        into->small[i] += from->small[i];
    }
    for (int32_t i = 0; (size_t)i < from->counts.count; i++) {
        if (!add_keyed(into, intern_key(&from->keys, i), intern_length(&from->keys, i), from->counts.items[i])) {
            return false;
        }
    }
    return true;
}

static bool give(sim_counts *out, word value, uint64_t count) {
    return !count || (LIST_PUSH(&out->values, value) && LIST_PUSH(&out->counts, count));
}

bool histogram_give(const histogram *counted, value_store *values, sim_counts *out) {
    bool given = true;
    for (word i = 0; given && i < SMALL_OUTCOMES; i++) {
        given = give(out, i, counted->small[i]);
    }
    for (int32_t i = 0; given && (size_t)i < counted->counts.count; i++) {
        const char *key = intern_key(&counted->keys, i);
        word value = 0;
        given = read_key(values, &counted->type, &key, &value) && give(out, value, counted->counts.items[i]);
    }
    return given;
}

void histogram_free(histogram *counted) {
    intern_free(&counted->keys);
    LIST_FREE(&counted->counts);
    buffer_free(&counted->key);
}
