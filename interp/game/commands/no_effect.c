/* Says why an event has led to nothing: which of its triggers did not fire, and what each lacked. */
#include "interp/game/commands/commands.h"

#include <string.h>

enum { MOST_TRIGGERS_TOLD = 4 };

/* Whether the unit's slot of this role is set for the trigger. */
static bool remembers(const play *move, const model_trigger *trigger, slot_role role) {
    const world_layout *layout = &move->now->book->code->layout;
    const slot *slots = move->unit ? layout->unit.items : layout->game.items;
    size_t count = !move->unit != !trigger->owner ? 0 : move->unit ? layout->unit.count : layout->game.count;
    for (size_t i = 0; i < count; i++) {
        if (slots[i].role == role && slots[i].check && slots[i].check->family == trigger->check->family &&
            same_text(slots[i].label, trigger->label) && value_in(move->now, move->unit, (int32_t)i)) {
            return true;
        }
    }
    return false;
}

static void put_source(span where, buffer *out) {
    for (const char *at = where.file->text + where.start; at < where.file->text + where.end;) {
        size_t spaces = strspn(at, " \t\r\n");
        buffer_add(out, spaces ? " " : at, 1);
        at += spaces ? spaces : 1;
    }
}

static bool explain_trigger(play *move, const model_trigger *trigger) {
    bool is_due = remembers(move, trigger, SLOT_REASON);
    bool is_spent = trigger->once && remembers(move, trigger, SLOT_ONCE);
    if (!is_due && !is_spent && !(trigger->condition && trigger->condition->whole.file)) {
        return false;
    }
    buffer_format(&move->remark, "%s is %s for \"%s\"", trigger->check->label, is_due ? "already due" : "not called",
                  trigger->label);
    if (!is_due && is_spent) {
        buffer_format(&move->remark, ", which counts only once in a %s", trigger->each_turn ? "turn" : "battle");
    } else if (!is_due) {
        buffer_put(&move->remark, ", which needs: ");
        put_source(trigger->condition->whole, &move->remark);
    }
    buffer_put(&move->remark, is_due || is_spent ? ".\n" : "\n");
    return true;
}

static bool had_effect(const play *move) {
    bool any = move->called_for_check || move->resets != RESET_NEVER || unit_count(move->now) > move->units_before;
    for (size_t i = 0; i < move->record.entries.count; i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        any |= entry->tag == TRACE_SAY || entry->tag == TRACE_REMOVE ||
               (entry->tag == TRACE_NOTE && entry->noted->tag == NOTE_TAKING);
    }
    for (size_t i = 0; i < move->changes.count; i++) {
        any |= move->changes.items[i].field->type.tag != TYPE_FLAG;
    }
    return any;
}

void explain_no_effect(play *move) {
    const model *rules = move->now->book->rules;
    const model_kind *kind = kind_of(move->now, move->unit);
    size_t told = 0;
    if (had_effect(move)) {
        return;
    }
    for (size_t i = 0; move->units.count <= 1 && told < MOST_TRIGGERS_TOLD && i < rules->triggers.count; i++) {
        const model_trigger *trigger = rules->triggers.items[i];
        if (trigger->tag == TRIGGER_ON_EVENT && trigger->event->family == move->rule->family &&
            (!kind || !trigger->owner || kind_takes_on(kind, trigger->owner))) {
            told += explain_trigger(move, trigger);
        }
    }
    buffer_put(&move->remark,
               told || move->changes.count ? "" : "As things stand, that changes nothing and calls for no check.\n");
}
