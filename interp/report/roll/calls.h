/* A trace, seen as calls within calls. */
#ifndef MUSTER_REPORT_ROLL_CALLS_H
#define MUSTER_REPORT_ROLL_CALLS_H

#include "interp/vm/trace.h"

#define NO_ENTRY SIZE_MAX

typedef struct {
    size_t caller; /* The CALL that it lies within, or NO_ENTRY. */
    size_t next;   /* The entry after it; for a CALL, after all that is within it and its RETURN. */
    bool returned;
    size_t throws_before, modifiers_before, news_before; /* News is what is said, and each check that is taken. */
    size_t choices_before;
    size_t source; /* Of a term that was thrown for earlier and kept in a variable: that throw or call. */
    bool is_source;
} call_links;

typedef struct {
    const trace_entry *entries;
    size_t count;
    call_links *links; /* One more than the entries. The caller frees them. */
} call_tree;

bool link_calls(const trace_entry *entries, size_t count, call_tree *out); /* False when memory runs out. */

static inline const model_rule *rule_at(const call_tree *tree, size_t at) {
    return tree->entries[at].body ? tree->entries[at].body->rule : NULL;
}

static inline bool is_note(const trace_entry *entry, note_tag tag) {
    return entry->tag == TRACE_NOTE && entry->noted->tag == tag;
}

/* Whether it can return what a call to that family gives, as it is. A sum that only equals its last term does not. */
bool returns_call(const void *family, const model_statement *statement);

/* What a call gave, or a throw came to. False if the trace does not say. */
bool value_at(const call_tree *tree, size_t at, word *out);

#endif
