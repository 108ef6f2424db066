/* What a command has done, worked out from the world's log of writes and from the trace. */
#include "interp/game/commands/commands.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_ORDERS = 2000 };

static int compare_units(const void *a, const void *b) {
    return ORDER_OF(*(const word *)a, *(const word *)b);
}

void sort_units(unit_list *units) {
    size_t distinct = units->count > 0;
    if (units->count > 1) {
        qsort(units->items, units->count, sizeof *units->items, compare_units);
    }
    for (size_t i = 1; i < units->count; i++) {
        units->items[distinct] = units->items[i];
        distinct += units->items[i] != units->items[distinct - 1];
    }
    units->count = distinct;
}

typedef struct {
    interner cells;
    LIST(word) values; /* What each held before the command. */
} old_cells;

static status find_touched(play *move, old_cells *old) {
    const world *state = &move->now->vm->state;
    unit_list *touched = &move->touched;
    PASS(allocated(ARENA_PUSH(&move->memory, touched, 0))); /* The dice have moved on, if nothing else has. */
    for (size_t i = 0; i < state->log.count; i++) {
        world_change change = state->log.items[i];
        word unit = unit_of_cell(move->now, change.cell);
        bool added;
        PASS(allocated(intern(&old->cells, &change.cell, sizeof change.cell, &added) != NOT_INTERNED));
        PASS(allocated(!added || LIST_PUSH(&old->values, change.before)));
        bool differs = added && change.before != state->cells.items[change.cell] && unit <= unit_count(move->now);
        PASS(allocated(!differs || ARENA_PUSH(&move->memory, touched, unit)));
    }
    sort_units(touched);
    return STATUS_DONE;
}

static word value_before(const play *move, const old_cells *old, word unit, int32_t slot_index) {
    size_t cell = cell_of(move->now, unit, slot_index);
    int32_t place = intern_find(&old->cells, &cell, sizeof cell);
    return place == NOT_INTERNED || !old->values.items ? value_in(move->now, unit, slot_index)
                                                       : old->values.items[place];
}

static status keep_last_side(play *move, const old_cells *old, word unit) {
    word kind = value_before(move, old, unit, UNIT_KIND);
    const saved_form *form =
        rulebook_form(move->now->book, kind ? move->now->book->rules->kinds.items[kind - 1] : NULL);
    if (!move->last_sides) {
        move->last_sides = arena_array(&move->memory, (size_t)unit_count(move->now) + 1, sizeof *move->last_sides);
    }
    PASS(allocated(form && move->last_sides));
    if (form->side) {
        word side = value_before(move, old, unit, entries_of(move->now, form->side)->slot);
        move->last_sides[unit] = form->side->type.scale->values.items[side].label;
    }
    return STATUS_DONE;
}

static status find_changes_of(play *move, const old_cells *old, word unit) {
    if (is_removed(move->now, unit) || unit > move->units_before) {
        return is_removed(move->now, unit) ? keep_last_side(move, old, unit) : STATUS_DONE;
    }
    const saved_form *form = form_of(move->now, unit);
    PASS(allocated(form));
    for (size_t i = 0; i < form->field_count; i++) {
        const model_field *field = form->slots.items[i].field;
        int32_t slot_index = form->slots.items[i].slot;
        field_change change = {unit, field, value_before(move, old, unit, slot_index),
                               value_in(move->now, unit, slot_index)};
        bool was_reset =
            field->reset != RESET_NEVER && (field->reset == move->resets || move->resets == RESET_EACH_BATTLE);
        bool routine = was_reset || field->role == FIELD_TURN || field->role == FIELD_BATTLE;
        PASS(allocated(change.before == change.after || routine || ARENA_PUSH(&move->memory, &move->changes, change)));
    }
    for (size_t i = form->field_count; i < form->slots.count; i++) {
        const saved_slot *saved = &form->slots.items[i];
        move->called_for_check |=
            saved->check && value_in(move->now, unit, saved->slot) && !value_before(move, old, unit, saved->slot);
    }
    return STATUS_DONE;
}

/* Business between battles, such as replacements, takes no check and changes nothing that a battle's end resets. */
static bool begins_battle(const play *move) {
    bool begins = false;
    for (size_t i = 0; move->rule && i < move->changes.count; i++) {
        begins |= move->changes.items[i].field->reset != RESET_NEVER;
    }
    for (size_t i = 0; i < move->record.entries.count; i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        begins |= entry->tag == TRACE_NOTE && entry->noted->tag == NOTE_REASON;
    }
    return begins;
}

/* ---- Checks that are called off ---- */

static bool was_expected(const play *move, const old_cells *old, const trace_entry *taking) {
    const saved_form *form = form_of(move->now, taking->a);
    bool expected = move->rule && move->rule->family == taking->noted->rule->family;
    for (size_t i = 0; form && !is_removed(move->now, taking->a) && i < form->slots.count; i++) {
        const saved_slot *saved = &form->slots.items[i];
        expected |= saved->check && saved->check->family == taking->noted->rule->family &&
                    value_before(move, old, taking->a, saved->slot);
    }
    return expected;
}

static bool announces_check(const trace_entry *entry) {
    return entry->tag == TRACE_NOTE && (entry->noted->tag == NOTE_TAKING || entry->noted->tag == NOTE_REASON);
}

/* Takes out the heading and reasons of the check that `end` belongs to, unless the player was waiting for it. `end` is
 * the note that it is cancelled, or the call of its `before` block; all three are at one depth. */
static bool drop_announcement(play *move, const old_cells *old, const trace_entry *end, size_t *count) {
    trace_entry *entries = move->record.entries.items;
    size_t taking = *count;
    while (taking && !(entries[taking - 1].depth == end->depth && entries[taking - 1].tag == TRACE_NOTE &&
                       entries[taking - 1].noted->tag == NOTE_TAKING && &entries[taking - 1] < end)) {
        taking--;
    }
    if (!taking-- || was_expected(move, old, &entries[taking])) {
        return false;
    }
    int depth = end->depth;
    size_t kept = taking;
    for (size_t at = taking; at < *count; at++) {
        entries[kept] = entries[at];
        kept += entries[at].depth != depth || !announces_check(&entries[at]);
    }
    *count = kept;
    return true;
}

/* A check that a `before` block cancels is no news. Nor, yet, is one whose `before` block has stopped to ask. */
static void forget_cancelled(play *move, const old_cells *old) {
    trace *record = &move->record;
    size_t kept = 0;
    for (size_t i = 0; i < record->entries.count; i++) {
        const trace_entry *entry = &record->entries.items[i];
        if (entry->tag != TRACE_NOTE || entry->noted->tag != NOTE_CANCELLED ||
            !drop_announcement(move, old, entry, &kept)) {
            record->entries.items[kept++] = *entry;
        }
    }
    record->entries.count = kept;
    for (const trace_entry *call = NULL; (call = open_call(record, call));) {
        if (call->body->rule && call->body->rule->tag == RULE_BEFORE &&
            drop_announcement(move, old, call, &record->entries.count)) {
            return;
        }
    }
}

status find_changes(play *move) {
    old_cells old = {0};
    status result = find_touched(move, &old);
    for (size_t i = 0; result == STATUS_DONE && i < move->touched.count; i++) {
        result = find_changes_of(move, &old, move->touched.items[i]);
    }
    if (result == STATUS_DONE) {
        forget_cancelled(move, &old);
    }
    intern_free(&old.cells);
    LIST_FREE(&old.values);
    position *now = move->now;
    now->under_way = move->resets == RESET_EACH_BATTLE ? false : now->under_way || begins_battle(move);
    return result;
}

/* ---- Units that come and go ---- */

/* The rules may make a unit with no name, or with one that is taken. It is then numbered: "Squad 2". */
static status name_newcomer(play *move, word unit) {
    position *now = move->now;
    const char *given = unit_name(now->vm, unit);
    const char *stem = arena_string(&move->memory, *given ? given : kind_of(now, unit)->label);
    const char *name = stem;
    word holder = *given ? 0 : unit + 1;
    PASS(!stem ? STATUS_NO_MEMORY : *given ? unit_called(now, name, &holder) : STATUS_DONE);
    for (word number = *given ? 2 : 1; holder && holder != unit; number++) {
        name = arena_format(&move->memory, "%s %" PRId64, stem, number);
        PASS(name ? unit_called(now, name, &holder) : STATUS_NO_MEMORY);
    }
    word text;
    PASS(allocated(store_keep(&now->vm->values, name, strlen(name), &text) == VALUE_OK));
    PASS(put_value(now, unit, entries_of(now, now->book->rules->name_field)->slot, text));
    return allocated(index_name(now, unit));
}

status welcome_newcomers(play *move) {
    position *now = move->now;
    for (word unit = move->units_before + 1; unit <= unit_count(now); unit++) {
        if (is_removed(now, unit)) {
            PASS(allocated(ARENA_PUSH(&move->memory, &move->touched, unit)));
            continue;
        }
        PASS(name_newcomer(move, unit));
        word parent = value_in(now, unit, UNIT_PARENT);
        buffer_format(&move->remark, "%s (%s) joins %s.\n", unit_name(now->vm, unit), kind_of(now, unit)->name,
                      parent ? unit_name(now->vm, parent) : "the game");
    }
    return STATUS_DONE;
}

/* ---- Orders: what the rules last told a unit to do ---- */

static status note_order(play *move, word unit, const char *said) {
    if (!move->orders) {
        move->orders = arena_array(&move->memory, (size_t)unit_count(move->now) + 1, sizeof *move->orders);
    }
    PASS(allocated(move->orders && (move->orders[unit] || ARENA_PUSH(&move->memory, &move->touched, unit))));
    const char *earlier = said && move->orders[unit] ? move->orders[unit] : "";
    bool is_long = strlen(earlier) > LONGEST_ORDERS;
    move->orders[unit] =
        is_long ? earlier : arena_format(&move->memory, "%s%s%s", earlier, *earlier ? " " : "", said ? said : "");
    return allocated(move->orders[unit]);
}

/* Outside a result, what is said of a unit is an order only if it comes with a new state, as when the unit surrenders
 * or rallies. A state is a value of a scale. */
static bool *find_new_states(play *move) {
    bool *changed = arena_array(&move->memory, (size_t)unit_count(move->now) + 1, sizeof *changed);
    for (size_t i = 0; changed && i < move->changes.count; i++) {
        changed[move->changes.items[i].unit] |= move->changes.items[i].field->type.tag == TYPE_SCALE;
    }
    return changed;
}

status find_orders(play *move) {
    int result_depth = -1; /* Of the outermost result block that is running. */
    const bool *has_new_state = NULL;
    for (size_t i = 0; i < move->record.entries.count; i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        if (entry->tag == TRACE_CALL && result_depth < 0 && entry->body->rule &&
            entry->body->rule->tag == RULE_RESULT) {
            result_depth = entry->depth;
            PASS(entry->unit ? note_order(move, entry->unit, NULL) : STATUS_DONE);
        } else if (entry->tag == TRACE_RETURN && entry->depth <= result_depth) {
            result_depth = -1;
        } else if (entry->tag == TRACE_SAY && entry->unit && !move->record.full) {
            PASS(allocated(has_new_state || (has_new_state = find_new_states(move))));
            PASS(result_depth >= 0 || has_new_state[entry->unit] ? note_order(move, entry->unit, entry->text)
                                                                 : STATUS_DONE);
        }
    }
    return STATUS_DONE;
}

/* ---- Dice ---- */

status list_dice(play *move) {
    const trace *record = &move->record;
    buffer dice = SHORT_BUFFER;
    size_t face = 0;
    for (size_t i = 0; i < record->entries.count; i++) {
        const trace_entry *entry = &record->entries.items[i];
        if (entry->tag == TRACE_THROW && !entry->face_count && entry->b) {
            buffer_format(&dice, ",=%" PRId64, entry->a);
        }
        for (; entry->tag == TRACE_THROW && face < entry->first_face + entry->face_count; face++) {
            buffer_put(&dice, ",");
            face_write(&move->now->vm->values, entry->face_type, record->faces.items[face], &dice);
        }
    }
    for (; face < record->faces.count; face++) {
        buffer_format(&dice, ",%" PRId64, record->faces.items[face]);
    }
    move->dice = buffer_keep(&dice, &move->memory);
    move->dice += *move->dice == ',';
    return allocated(!move->memory.failed);
}
