/* Moves a game to other rules. Each stored value is carried over by its name, or the move is refused. */
#include "interp/game/army.h"
#include "interp/game/conversation/input_view.h"
#include "interp/game/roster/recruit.h"

#include <string.h>

enum { MOST_LOSSES_SHOWN = 5 };

typedef struct {
    const position *from;
    position *to;
    bool mid_battle;
    arena memory;
    recruit *recruits; /* The game's, and then each unit's. */
    size_t losses;
    buffer text;
} transfer;

static status lose(transfer *work, word unit, const model_field *field, const char *why) {
    if (work->losses++ < MOST_LOSSES_SHOWN) {
        problem_error(work->to->vm->found, NOWHERE, "under those rules, %s would lose %s=%s",
                      unit ? unit_name(work->from->vm, unit) : "the game", field->name, buffer_text(&work->text));
        problem_detail(work->to->vm->found, "%s", why);
    }
    return STATUS_DONE;
}

static bool at_default(const model_field *field, word value) {
    return !field->initial.rule && value == field->initial.value;
}

/* A value that is as the player would type it is the same value. */
static status convert(transfer *work, const model_field *old, const model_field *field, word *value) {
    if (old->type.tag == TYPE_UNIT && field->type.tag == TYPE_UNIT) {
        const model_kind *kind = work->recruits[*value].kind;
        return !kind || kind_takes_on(kind, field->type.kind) ? STATUS_DONE : STATUS_FAULT;
    }
    bool numbers = tag_is_numeric(old->type.tag) && tag_is_numeric(field->type.tag);
    if (old->type.tag != field->type.tag && !numbers) {
        return STATUS_FAULT;
    }
    if (field->type.tag == TYPE_TEXT) {
        return allocated(store_keep(&work->to->vm->values, buffer_text(&work->text), work->text.length, value) ==
                         VALUE_OK);
    }
    problems unheard = {0};
    value_reader reader = {.values = &work->to->vm->values, .found = &unheard};
    status result = value_parse(&reader, field->name, field->type, buffer_text(&work->text), value);
    problems_free(&unheard);
    return result;
}

static status carry_field(transfer *work, word unit, const model_field *old) {
    recruit *next = &work->recruits[unit];
    const model_field *field = model_find_field(work->to->book->rules, next->kind, old->name);
    word value = stored_value(work->from, unit, old);
    bool is_default = at_default(old, value);
    if (is_default && ((old->reset != RESET_NEVER && !work->mid_battle) || !field || !field_is_stored(field))) {
        return STATUS_DONE;
    }
    work->text.length = 0;
    put_field_value(work->from, old->type, value, &work->text);
    PASS(allocated(!work->text.failed));
    if (!field || !field_is_stored(field)) {
        return lose(work, unit, old, "They do not store that field. Set it back to its default first, if it can go.");
    }
    status result = convert(work, old, field, &value);
    if (result == STATUS_FAULT) {
        return lose(work, unit, old, "They do not allow that value. Set it to one that they do first.");
    }
    PASS(result);
    return allocated(ARENA_PUSH(&work->memory, &next->given, (field_value){field, value}));
}

static status find_kinds(transfer *work) {
    for (word unit = 1; unit <= unit_count(work->from); unit++) {
        const model_kind *old = kind_of(work->from, unit);
        work->recruits[unit].kind = old ? model_find_kind(work->to->book->rules, old->name) : NULL;
        if (old && !work->recruits[unit].kind) {
            problem_error(work->to->vm->found, NOWHERE,
                          "under those rules, %s would be lost: they have no kind of unit called %s",
                          unit_name(work->from->vm, unit), old->name);
            return STATUS_FAULT;
        }
    }
    return STATUS_DONE;
}

static status carry_fields(transfer *work) {
    for (word unit = 0; unit <= unit_count(work->from); unit++) {
        const saved_form *form = form_of(work->from, unit);
        PASS(allocated(form));
        for (size_t i = 0; !is_removed(work->from, unit) && i < form->field_count; i++) {
            PASS(carry_field(work, unit, form->slots.items[i].field));
        }
    }
    if (work->losses > MOST_LOSSES_SHOWN) {
        problem_advice(work->to->vm->found, "rules that keep these values; %zu more would be lost too",
                       work->losses - MOST_LOSSES_SHOWN);
    }
    return work->losses ? STATUS_FAULT : STATUS_DONE;
}

static status set_up_game(transfer *work, const given_input *given, size_t count) {
    const recruit *own = &work->recruits[0];
    LIST(given_input) all = {0};
    for (size_t i = 0; i < own->given.count; i++) {
        given_input next = {input_of_field(own->given.items[i].field), own->given.items[i].value};
        PASS(allocated(next.what.type.tag == TYPE_UNIT || ARENA_PUSH(&work->memory, &all, next)));
    }
    for (size_t i = 0; i < count; i++) {
        PASS(allocated(ARENA_PUSH(&work->memory, &all, given[i])));
    }
    PASS(run_as_status(setup_game(work->to->vm, all.items, all.count)));
    for (size_t i = 0; i < own->given.count; i++) {
        field_value kept = own->given.items[i];
        PASS(kept.field->type.tag == TYPE_UNIT
                 ? put_value(work->to, 0, entries_of(work->to, kept.field)->slot, kept.value)
                 : STATUS_DONE);
    }
    return STATUS_DONE;
}

/* What `when` triggers last saw has been worked out afresh. */
static status carry_triggers(const transfer *work, word unit) {
    const saved_form *old = form_of(work->from, unit);
    const saved_form *form = form_of(work->to, unit);
    PASS(allocated(old && form));
    for (size_t i = old->field_count; !is_removed(work->from, unit) && i < old->slots.count; i++) {
        const saved_slot *saved = &old->slots.items[i];
        int32_t place = saved->is_watch ? NOT_INTERNED : intern_find(&form->keys, saved->key, strlen(saved->key));
        PASS(place == NOT_INTERNED
                 ? STATUS_DONE
                 : put_value(work->to, unit, form->slots.items[place].slot, value_in(work->from, unit, saved->slot)));
    }
    return STATUS_DONE;
}

static status carry_all(transfer *work, const given_input *given, size_t count) {
    word units = unit_count(work->from);
    word looped;
    PASS(allocated((work->recruits = arena_array(&work->memory, (size_t)units + 1, sizeof *work->recruits))));
    PASS(find_kinds(work));
    PASS(carry_fields(work));
    PASS(set_up_game(work, given, count));
    PASS(enlist(work->to, work->recruits + 1, (size_t)units, &looped));
    for (word unit = 0; work->mid_battle && unit <= units; unit++) {
        PASS(carry_triggers(work, unit));
    }
    return STATUS_DONE;
}

status carry_over(const position *from, position *to, const given_input *given, size_t count, bool mid_battle) {
    transfer work = {.from = from, .to = to, .mid_battle = mid_battle};
    status result = carry_all(&work, given, count);
    buffer_free(&work.text);
    arena_free(&work.memory);
    return result;
}
