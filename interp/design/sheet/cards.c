/* A record card for each unit of a game: what it is, and a place to mark what happens to it. */
#include "interp/design/sheet/writer.h"
#include "interp/game/army.h"

enum { LONGEST_TRACK = 25, MOST_ON_SCALE_TRACK = 8 };

/* Every value in a row, with the present one marked, for a pencil to cross off. False if there are too many. */
static bool put_track(sheet_writer *w, model_type type, word value) {
    word low = type.scale ? 0 : type.low;
    word high = type.scale ? (word)type.scale->values.count - 1 : type.high;
    if (type.scale ? high >= MOST_ON_SCALE_TRACK
                   : type.tag != TYPE_NUMBER || !type.ranged || high >= low + LONGEST_TRACK) {
        return false;
    }
    for (word each = low; each <= high; each++) {
        sheet_put(w, each == low ? "" : type.scale ? " · " : " ");
        sheet_put(w, each == value ? TERM_OPEN : "");
        sheet_put_value(w, type, each);
        sheet_put(w, each == value ? TERM_CLOSE : "");
    }
    return true;
}

static void end_line(sheet_writer *w, const char *label, cell_role role) {
    const char *value = sheet_take_text(w);
    sheet_part row = {.tag = SHEET_ROW};
    sheet_put_text(w, label);
    sheet_end_cell(w, &row, CELL_TEXT);
    sheet_put(w, value);
    sheet_end_cell(w, &row, role);
    sheet_add(w, row);
}

static void write_field(sheet_writer *w, position *now, word unit, const model_field *field, bool changes) {
    word value;
    status read = field_now(now, unit, field, &value);
    w->out->memory.failed |= read == STATUS_NO_MEMORY;
    bool is_flag = field->type.tag == TYPE_FLAG;
    bool is_none =
        !value && (is_flag || field->type.tag == TYPE_UNIT || (field->type.tag == TYPE_NUMBER && !field->shown));
    if (read != STATUS_DONE || (is_none && !changes)) {
        return;
    }
    cell_role role = changes ? CELL_TRACK : CELL_KEY;
    if (is_flag && changes) {
        sheet_put(w, value ? "☒" : "☐");
    } else if (!changes || !put_track(w, field->type, value)) {
        buffer text = {0};
        if (field->type.tag == TYPE_UNIT) {
            put_field_value(now, field->type, value, &text);
        } else {
            value_write_as(&now->vm->values, field->type, value, AS_LABEL, &text);
        }
        sheet_put_text(w, buffer_text(&text));
        buffer_free_scratch(&text, &w->text);
        role = changes ? CELL_BLANK : role;
    }
    end_line(w, field->label, role);
}

/* A trigger that fires once a battle needs a box to tick. */
static bool needs_box(const model *rules, const model_kind *kind, const slot *fired) {
    for (size_t i = 0; fired->role == SLOT_ONCE && i < rules->triggers.count; i++) {
        const model_trigger *trigger = rules->triggers.items[i];
        if (trigger->label == fired->label && trigger->check == fired->check && !trigger->each_turn && trigger->owner &&
            kind_takes_on(kind, trigger->owner)) {
            return true;
        }
    }
    return false;
}

/* What never changes comes first. Then the fields that are `shown`; or, if there are none, all that the rules change.
 */
static void write_card(sheet_writer *w, position *now, word unit, const bool *changed) {
    const model_kind *kind = kind_of(now, unit);
    word parent = value_in(now, unit, UNIT_PARENT);
    bool shows_some = false;
    sheet_put_text(w, unit_name(now->vm, unit));
    const char *name = sheet_take_text(w);
    sheet_put_text(w, kind->label);
    sheet_put(w, parent ? ", of " : "");
    sheet_put_text(w, parent ? unit_name(now->vm, parent) : "");
    sheet_add(w, (sheet_part){.tag = SHEET_CARD, .lead = name});
    for (size_t i = 0; i < kind->fields.count; i++) {
        shows_some |= kind->fields.items[i]->shown;
    }
    for (int changing = 0; changing <= 1; changing++) {
        for (size_t i = 0; i < kind->fields.count; i++) {
            const model_field *field = kind->fields.items[i];
            bool changes = changed[field->first->index] || field->reset || field->rule;
            bool is_kept = field->role == FIELD_STORED && !field->asked &&
                           (!changes || (!shows_some && changed[field->first->index]));
            if (changes == changing && (field->shown || is_kept)) {
                write_field(w, now, unit, field, changes);
            }
        }
    }
    const world_layout *layout = &now->book->code->layout;
    for (size_t i = 0; i < layout->unit.count; i++) {
        const slot *fired = &layout->unit.items[i];
        if (needs_box(now->book->rules, kind, fired)) {
            sheet_put(w, value_in(now, unit, (int32_t)i) ? "☒" : "☐");
            end_line(w, fired->label, CELL_TRACK);
        }
    }
}

void sheet_write_cards(sheet_writer *w) {
    bool *changed = w->game ? arena_array(&w->out->memory, w->rules->fields.count + 1, sizeof *changed) : NULL;
    for (size_t i = 0; changed && i < w->rule_count; i++) {
        const model_rule *rule = w->rules->rules.items[i];
        if (rule->tag != RULE_EXAMPLE && rule->tag != RULE_SCENARIO) {
            mark_fields_set(&rule->body, changed);
        }
    }
    size_t depth = 0;
    for (word unit = 0; changed && (unit = next_in_army(w->game, unit, &depth));) {
        write_card(w, w->game, unit, changed);
    }
}
