#include "interp/game/roster/recruit.h"

static status create(position *now, const recruit *next, word unit) {
    if (!next->kind) {
        PASS(put_value(now, 0, GAME_UNIT_COUNT, unit));
        PASS(put_value(now, unit, UNIT_KIND, 1)); /* Only a write makes room for its cells. */
        return put_value(now, unit, UNIT_KIND, 0);
    }
    PASS(run_entry(now, now->book->code->entries.create[next->kind->index], NULL));
    for (size_t i = 0; i < next->given.count; i++) {
        PASS(put_value(now, unit, entries_of(now, next->given.items[i].field)->slot, next->given.items[i].value));
    }
    return allocated(index_name(now, unit));
}

static bool is_given(const recruit *next, const model_field *field) {
    for (size_t i = 0; i < next->given.count; i++) {
        if (next->given.items[i].field->first == field->first) {
            return true;
        }
    }
    return false;
}

static status work_out_defaults(position *now, const recruit *recruits, word unit) {
    const recruit *next = &recruits[unit - 1];
    for (size_t i = 0; next->kind && i < next->kind->setup.count; i++) {
        const model_field *field = next->kind->setup.items[i];
        int32_t reset = entries_of(now, field)->reset;
        PASS(reset == NO_FUNCTION || is_given(next, field) ? STATUS_DONE : run_entry(now, reset, &unit));
    }
    return STATUS_DONE;
}

/* A default may read a unit's parent or its subordinates, so they are worked out down the army and then up it. */
static status finish(position *now, const recruit *recruits, const unit_list *rising) {
    for (size_t i = rising->count; i > 0; i--) {
        PASS(work_out_defaults(now, recruits, rising->items[i - 1]));
    }
    for (size_t i = 0; i < rising->count; i++) {
        PASS(work_out_defaults(now, recruits, rising->items[i]));
    }
    PASS(run_entry(now, now->book->code->entries.mark_all_dirty, NULL));
    return run_entry(now, now->book->code->entries.settle, NULL);
}

status enlist(position *now, const recruit *recruits, size_t count, word *looped) {
    *looped = 0;
    for (size_t i = 0; i < count; i++) {
        PASS(create(now, &recruits[i], (word)i + 1));
    }
    unit_list rising = {0};
    status result = link_army(now, &rising, looped);
    if (result == STATUS_DONE && !*looped) {
        result = finish(now, recruits, &rising);
    }
    LIST_FREE(&rising);
    return result;
}
