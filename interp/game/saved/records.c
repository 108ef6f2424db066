/* Writes the game and its units as records: a line for each value, by name. load.c reads them. */
#include "interp/game/saved/records.h"

#include "interp/game/position.h"
#include "interp/vm/faces.h"

#include <inttypes.h>
#include <string.h>

record_name record_of(word unit) {
    return unit ? name_record("unit", (uint64_t)unit) : (record_name){"game"};
}

void write_record(const position *now, word unit, buffer *out) {
    if (is_removed(now, unit)) {
        buffer_put(out, REMOVED_RECORD);
        return;
    }
    if (unit) {
        buffer_format(out, KIND_KEY "%s\n", kind_of(now, unit)->name);
    } else {
        buffer_format(out, UNIT_COUNT_KEY "%" PRId64 "\n" DICE_KEY "%" PRIu64 "\n" UNDER_WAY_KEY "%d\n",
                      unit_count(now), now->vm->dice.generator, now->under_way);
    }
    const saved_form *form = form_of(now, unit);
    out->failed |= !form;
    for (size_t i = 0; form && i < form->slots.count; i++) {
        const saved_slot *saved = &form->slots.items[i];
        word value = value_in(now, unit, saved->slot);
        if (value || saved->type.tag == TYPE_SCALE) {
            buffer_put(out, saved->key);
            buffer_put(out, "\t");
            value_write_as(&now->vm->values, saved->type, value, AS_SAVED, out);
            buffer_put(out, "\n");
        }
    }
}

static const char *orders_in(const char *record) {
    const char *line = record ? strstr(record, "\n" ORDERS_KEY) : NULL;
    return line ? line + 1 : "";
}

void write_orders(const char *old_record, const unit_orders *latest, buffer *out) {
    if (!latest) {
        buffer_put(out, orders_in(old_record));
    } else if (*latest->said) {
        buffer_format(out, ORDERS_KEY "%" PRId64 "\t%" PRId64 "\t", latest->battle, latest->turn);
        put_tabbed(out, (const char *[]){latest->said, NULL});
    }
}

unit_orders orders_of(arena *memory, const position *now, word unit) {
    const char *line = orders_in(records_get(&now->records, record_of(unit).text));
    const char *texts[4];
    unit_orders orders = {0};
    if (next_tabbed(memory, &line, texts, 4) && whole_number_read(texts[1], &orders.battle) &&
        whole_number_read(texts[2], &orders.turn) && orders.battle == stored_value(now, 0, now->book->rules->battle)) {
        orders.said = texts[3];
    }
    return orders;
}

status position_save(position *now) {
    buffer text = {0};
    bool saved = rulebook_save(now->book, &now->records);
    for (word unit = 0; saved && unit <= unit_count(now); unit++) {
        text.length = 0;
        write_record(now, unit, &text);
        saved = !text.failed && records_put(&now->records, record_of(unit).text, buffer_text(&text));
    }
    buffer_free(&text);
    return allocated(saved);
}
