#include "interp/vm/workings.h"

#include <string.h>

void trace_free(trace *record) {
    LIST_FREE(&record->entries);
    LIST_FREE(&record->faces);
    arena_free(&record->texts);
    record->full = false;
}

static bool always_kept(const trace_entry *entry) {
    return entry->tag == TRACE_SAY || entry->tag == TRACE_REMOVE || entry->tag == TRACE_CHOICE ||
           (entry->tag == TRACE_NOTE && entry->noted->tag >= NOTE_TAKING);
}

run_status trace_add(machine *vm, trace_entry entry) {
    if (!is_tracing(vm)) {
        return RUN_DONE;
    }
    trace *record = vm->record;
    record->full = record->entries.count >= MOST_TRACE_ENTRIES;
    if (record->full && !always_kept(&entry)) {
        return RUN_DONE;
    }
    vm->steps += record->full ? STEPS_PER_SAY : 0;
    entry.depth = (int)vm->workings->open_calls.count;
    entry.unit = current_unit(vm);
    if (entry.text) {
        entry.text = arena_text(&record->texts, entry.text, strlen(entry.text));
        TRY(enough_memory(entry.text));
    }
    return enough_memory(LIST_PUSH(&record->entries, entry));
}

run_status trace_call(machine *vm, const function *body, span where) {
    if (!is_tracing(vm)) {
        return RUN_DONE;
    }
    TRY(trace_add(vm, (trace_entry){.tag = TRACE_CALL, .body = body, .where = where}));
    return enough_memory(vm->record->full || LIST_PUSH(&vm->workings->open_calls, vm->record->entries.count - 1));
}

run_status trace_returns(machine *vm, size_t open_before, word value) {
    struct machine_workings *work = vm->workings;
    while (work->open_calls.count > open_before) {
        trace_entry entry = vm->record->entries.items[work->open_calls.items[--work->open_calls.count]];
        entry.tag = TRACE_RETURN;
        entry.a = value;
        TRY(enough_memory(LIST_PUSH(&vm->record->entries, entry)));
    }
    return RUN_DONE;
}
