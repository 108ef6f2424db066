/* Gives a slot to everything that a game must remember. */
#include "lang/compile/fields.h"
#include "lang/compile/locals.h"

#include <string.h>

int32_t add_slot(compiler *c, bool of_game, slot made) {
    world_layout *layout = &c->code->layout;
    if (of_game) {
        APPEND(c, &layout->game, made);
    } else {
        APPEND(c, &layout->unit, made);
    }
    return (int32_t)(of_game ? layout->game.count : layout->unit.count) - 1;
}

static int32_t add_passing(compiler *c, bool wanted, const char *key) {
    return wanted ? add_slot(c, true, (slot){.role = SLOT_PASSING, .key = key}) : NO_SLOT;
}

static void add_built_in(compiler *c) {
    static const char *const game[GAME_BUILT_IN] = {"units", "held"};
    static const char *const unit[UNIT_BUILT_IN] = {"kind", "parent", "first_child", "next_sibling", "height"};
    for (size_t i = 0; i < COUNT_OF(game); i++) {
        add_slot(c, true, (slot){.role = SLOT_BUILT_IN, .key = game[i]});
    }
    for (size_t i = 0; i < COUNT_OF(unit); i++) {
        add_slot(c, false, (slot){.role = SLOT_BUILT_IN, .key = unit[i]});
    }
}

/* The pieces, with nothing between them. There are too many keys to make each with printf. */
static const char *key_from(compiler *c, size_t count, const char *const *pieces) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        length += strlen(pieces[i]);
    }
    char *key = arena_alloc(&c->code->memory, length + 1);
    char *end = key;
    for (size_t i = 0; key && i < count; i++) {
        memcpy(end, pieces[i], strlen(pieces[i]) + 1);
        end += strlen(pieces[i]);
    }
    return key ? key : "";
}

static int32_t add_field_slot(compiler *c, const model_field *field, slot_role role) {
    const char *pieces[] = {role == SLOT_GIVEN   ? "given "
                            : role == SLOT_TIMER ? "timer "
                                                 : "",
                            field->owner ? field->owner->name : "", field->owner ? "." : "", field->name};
    slot made = {.role = role, .key = key_from(c, COUNT_OF(pieces), pieces), .field = field};
    return add_slot(c, field_is_the_games(field), made);
}

static void lay_out_fields(compiler *c) {
    field_entries *entries = c->code->entries.fields;
    const field_list *fields = &c->rules->fields;
    bool any_asked = false;
    for (size_t i = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        any_asked |= field->asked;
        entries[i] = (field_entries){NO_SLOT, NO_SLOT, NO_SLOT, NO_FUNCTION, NO_FUNCTION, NO_FUNCTION};
        if (field->first != field || field->role == FIELD_SUBORDINATES) {
            continue;
        }
        if (field->timed) {
            entries[i].timer = add_field_slot(c, field, SLOT_TIMER);
        }
        if (field->role == FIELD_PARENT) {
            entries[i].slot = UNIT_PARENT;
        } else if (field->role == FIELD_DERIVED) {
            entries[i].given = add_field_slot(c, field, SLOT_GIVEN);
            entries[i].slot = add_field_slot(c, field, SLOT_GIVEN_VALUE);
        } else {
            entries[i].slot = add_field_slot(c, field, SLOT_FIELD);
        }
    }
    for (size_t i = 0; i < fields->count; i++) {
        entries[i] = entries[fields->items[i]->first->index];
    }
    c->passing.watching = add_passing(c, any_asked, "watching");
}

static int32_t add_check_slot(compiler *c, const model_trigger *trigger, slot made, const char *prefix) {
    const char *pieces[] = {prefix, trigger->check->family->name, made.label ? ": " : "", made.label ? made.label : ""};
    made.key = key_from(c, COUNT_OF(pieces), pieces);
    made.check = trigger->check;
    made.marks = trigger->owner ? made.marks : MARK_NONE;
    return add_slot(c, !trigger->owner, made);
}

static due_check *due_check_of(compiler *c, const model_trigger *trigger) {
    due_check **known = &(trigger->owner ? c->unit_dues : c->game_dues)[trigger->check->family->index];
    if (!*known && (*known = ARENA_NEW(&c->scratch, due_check))) {
        int32_t due = add_check_slot(c, trigger, (slot){.role = SLOT_DUE, .marks = MARK_DUE}, "due ");
        **known = (due_check){trigger->check->family, !trigger->owner, due, NO_SLOT, {0}};
        c->failed |= !ARENA_PUSH(&c->scratch, &c->dues, *known);
    }
    return *known;
}

static int32_t reason_slot_of(compiler *c, due_check *check, const model_trigger *trigger) {
    for (size_t i = 0; i < check->reasons.count; i++) {
        if (check->reasons.items[i].reason == trigger->reason) {
            return check->reasons.items[i].slot;
        }
    }
    int32_t added = add_check_slot(c, trigger, (slot){.role = SLOT_REASON, .label = trigger->label}, "reason ");
    c->failed |= !ARENA_PUSH(&c->scratch, &check->reasons, (reason_slot){trigger->reason, added});
    return added;
}

/* Rows that share a kind, a check and a label are told apart by marks after the first word. */
static int32_t add_row_slot(compiler *c, interner *keys, const model_trigger *trigger, slot_role role) {
    const char *prefix = role == SLOT_ONCE ? "once" : "when";
    const char *owner = trigger->owner ? trigger->owner->name : "";
    for (bool added = false; !added && !c->failed && !c->code->memory.failed;) {
        const char *pieces[] = {prefix, " ", owner, " ", trigger->check->family->name, ": ", trigger->label};
        const char *key = key_from(c, COUNT_OF(pieces), pieces);
        c->failed |= intern(keys, key, strlen(key), &added) == NOT_INTERNED;
        if (added) {
            slot made = {.role = role, .key = key, .check = trigger->check, .label = trigger->label};
            return add_slot(c, !trigger->owner, made);
        }
        prefix = arena_format(&c->code->memory, "%s'", prefix);
    }
    return NO_SLOT;
}

/* `on subordinate halt, retire` is one row, and a trigger for each value. */
static bool is_same_row(const model_trigger *a, const model_trigger *b) {
    return a->where.file == b->where.file && a->where.start == b->where.start && a->owner == b->owner;
}

static void lay_out_trigger(compiler *c, interner *keys, const model_trigger *trigger) {
    due_check *check = due_check_of(c, trigger);
    if (!check) {
        c->failed = true;
        return;
    }
    trigger_slots *slots = &c->triggers[trigger->index];
    *slots = (trigger_slots){check, reason_slot_of(c, check, trigger), NO_SLOT, NO_SLOT};
    if (trigger->now && check->urgent == NO_SLOT) {
        check->urgent = add_check_slot(c, trigger, (slot){.role = SLOT_PASSING, .marks = MARK_URGENT}, "urgent ");
        c->has_urgent = true;
    }
    if (trigger->once) {
        bool shared = trigger->index && is_same_row(c->rules->triggers.items[trigger->index - 1], trigger);
        slots->once = shared ? slots[-1].once : add_row_slot(c, keys, trigger, SLOT_ONCE);
    }
    if (trigger->tag == TRIGGER_WHEN) {
        slots->when = add_row_slot(c, keys, trigger, SLOT_WHEN);
        c->has_when = true;
    }
}

static void lay_out_triggers(compiler *c) {
    interner keys = {0};
    bool units_watch = false;
    bool game_watches = false;
    for (size_t i = 0; i < c->rules->triggers.count; i++) {
        const model_trigger *trigger = c->rules->triggers.items[i];
        lay_out_trigger(c, &keys, trigger);
        units_watch |= trigger->tag == TRIGGER_WHEN && trigger->owner;
        game_watches |= trigger->tag == TRIGGER_WHEN && !trigger->owner;
    }
    intern_free(&keys);
    slot dirty = {.role = SLOT_PASSING, .marks = MARK_DIRTY, .key = "dirty"};
    c->passing.dirty = units_watch ? add_slot(c, false, dirty) : NO_SLOT;
    c->passing.everyone_dirty = add_passing(c, units_watch, "everyone_dirty");
    c->passing.game_dirty = add_passing(c, game_watches, "game_dirty");
}

typedef struct {
    bool removes, removes_later, ends_turn_later;
} deferrals;

static void see_deferral(void *user, const model_statement *statement) {
    deferrals *found = user;
    found->removes |= statement->tag == STATEMENT_REMOVE;
    found->removes_later |= statement->tag == STATEMENT_REMOVE && statement->deferred;
    found->ends_turn_later |= statement->tag == STATEMENT_END_TURN && statement->deferred;
}

static void lay_out_deferrals(compiler *c) {
    deferrals found = {0};
    for (size_t i = 0; i < c->rules->rules.count; i++) {
        statements_walk(&c->rules->rules.items[i]->body, see_deferral, &found);
    }
    c->has_removal = found.removes;
    c->passing.acting = add_passing(c, found.removes_later, "acting");
    c->passing.any_leaving = add_passing(c, found.removes_later, "any_leaving");
    c->passing.leaving =
        found.removes_later ? add_slot(c, false, (slot){.role = SLOT_PASSING, .key = "leaving"}) : NO_SLOT;
    c->passing.turn_over = add_passing(c, found.ends_turn_later, "turn_over");
}

void lay_out(compiler *c) {
    add_built_in(c);
    lay_out_fields(c);
    lay_out_triggers(c);
    lay_out_deferrals(c);
    c->passing.turn_is_ending = NO_SLOT;
    c->passing.only_rolling = add_passing(c, true, "only_rolling");
    for (size_t i = 0; i < c->rules->reasons.count; i++) {
        c->passing.because[i] = NO_SLOT;
    }
}
