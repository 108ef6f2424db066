#include "interp/game/saved/record_store.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

record_name name_record(const char *sort, uint64_t number) {
    record_name name;
    snprintf(name.text, sizeof name.text, "%s %" PRIu64, sort, number);
    return name;
}

bool same_text(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}

const char *records_get(const record_store *records, const char *name) {
    int32_t number = intern_find(&records->names, name, strlen(name));
    return number == NOT_INTERNED ? NULL : records->texts.items[number];
}

char **records_place(record_store *records, const char *name) {
    bool added = false;
    if (!LIST_RESERVE(&records->texts, records->texts.count + 1)) {
        return NULL;
    }
    int32_t number = intern(&records->names, name, strlen(name), &added);
    if (number == NOT_INTERNED) {
        return NULL;
    }
    if (added) {
        records->texts.items[records->texts.count++] = NULL;
    }
    return &records->texts.items[number];
}

void records_replace(record_store *records, const char *name, char *text) {
    records->texts.items[intern_find(&records->names, name, strlen(name))] = text;
}

bool records_put(record_store *records, const char *name, const char *text) {
    char **place = records_place(records, name);
    size_t size = text ? strlen(text) + 1 : 0;
    char *copy = place && text ? malloc(size) : NULL;
    if (!place || (text && !copy)) {
        return false;
    }
    free(*place);
    *place = copy ? memcpy(copy, text, size) : NULL;
    return true;
}

bool records_copy(const record_store *from, record_store *to) {
    for (size_t i = 0; i < from->texts.count; i++) {
        if (from->texts.items[i] && !records_put(to, intern_key(&from->names, (int32_t)i), from->texts.items[i])) {
            return false;
        }
    }
    return true;
}

void records_free(record_store *records) {
    for (size_t i = 0; i < records->texts.count; i++) {
        free(records->texts.items[i]);
    }
    LIST_FREE(&records->texts);
    intern_free(&records->names);
}

bool records_compare(arena *memory, const record_store *from, const record_store *to, record_list *changes) {
    for (size_t i = 0; i < to->texts.count; i++) {
        muster_record change = {intern_key(&to->names, (int32_t)i), to->texts.items[i], NULL};
        change.before = records_get(from, change.name);
        if (change.text && !same_text(change.text, change.before) && !ARENA_PUSH(memory, changes, change)) {
            return false;
        }
    }
    for (size_t i = 0; i < from->texts.count; i++) {
        muster_record change = {intern_key(&from->names, (int32_t)i), NULL, from->texts.items[i]};
        if (change.before && !records_get(to, change.name) && !ARENA_PUSH(memory, changes, change)) {
            return false;
        }
    }
    return true;
}
