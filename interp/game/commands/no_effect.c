/* Says why an event has led to nothing: which of its triggers did not fire, and what each lacked. */
#include "interp/game/commands/commands.h"

#include "interp/game/army.h"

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

/* ---- A part that every trigger's condition has, such as `not retiring`, and that does not hold ---- */

static const model_expr *condition_of(const model_trigger *trigger) {
    const model_block *body = trigger->condition ? &trigger->condition->body : NULL;
    return body && body->count == 1 ? body->items[0]->value : NULL;
}

/* A flag of the unit's or the game's, or a check with no parameters, perhaps after `not`. */
static const model_expr *plain_test(const model_expr *expr) {
    expr = expr->tag == EXPR_NOT ? expr->operands[0] : expr;
    bool plain = expr->tag == EXPR_FIELD || (expr->tag == EXPR_CALL && !expr->count && !expr->rule->throws);
    return plain && (!expr->unit || expr->unit->tag == EXPR_SELF) ? expr : NULL;
}

static bool has_part(const model_expr *whole, const model_expr *part) {
    if (whole && whole->tag == EXPR_AND) {
        return has_part(whole->operands[0], part) || has_part(whole->operands[1], part);
    }
    const model_expr *own = whole ? plain_test(whole) : NULL;
    const model_expr *other = plain_test(part);
    return own && whole->tag == part->tag && own->tag == other->tag &&
           (own->tag == EXPR_FIELD ? own->field == other->field : own->rule == other->rule);
}

static bool listens(const play *move, const model_trigger *trigger) {
    const model_kind *kind = kind_of(move->now, move->unit);
    return trigger->tag == TRIGGER_ON_EVENT && trigger->event->family == move->rule->family &&
           (!kind || !trigger->owner || kind_takes_on(kind, trigger->owner));
}

/* Tries each part of `part`, and tells the first that stops every trigger. */
static bool explain_obstacle(play *move, const model_rule *check, const model_expr *part) {
    const model *rules = move->now->book->rules;
    if (part->tag == EXPR_AND) {
        return explain_obstacle(move, check, part->operands[0]) || explain_obstacle(move, check, part->operands[1]);
    }
    const model_expr *test = plain_test(part);
    bool stops_all = test && (move->unit || !test->unit);
    for (size_t i = 0; stops_all && i < rules->triggers.count; i++) {
        stops_all = !listens(move, rules->triggers.items[i]) || has_part(condition_of(rules->triggers.items[i]), part);
    }
    if (!stops_all) {
        return false;
    }
    word unit = test->unit ? move->unit : 0;
    const model_field *field =
        test->tag == EXPR_FIELD ? model_find_field(rules, kind_of(move->now, unit), test->field->name) : NULL;
    const model_rule *rule =
        test->tag == EXPR_CALL ? family_version(test->rule->family, kind_of(move->now, unit)) : NULL;
    word value = 0;
    status known =
        field  ? field_now(move->now, unit, field, &value)
        : rule ? try_function(move->now->vm, move->now->book->code->entries.rules[rule->index].call, unit, &value)
               : STATUS_FAULT;
    move->memory.failed |= known == STATUS_NO_MEMORY;
    if (known != STATUS_DONE || !value == (part->tag == EXPR_NOT)) {
        return false;
    }
    buffer_format(&move->remark, "%s is not called for, because \"%s\" %s.\n", check->label,
                  field ? field->label : rule->label, value ? "holds" : "does not hold");
    return true;
}

/* ---- The whole ---- */

static bool had_effect(const play *move) {
    bool any = move->called_for_check || move->resets != RESET_NEVER || unit_count(move->now) > move->units_before;
    for (size_t i = 0; i < move->record.entries.count; i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        any |= entry->tag == TRACE_SAY || entry->tag == TRACE_REMOVE ||
               (entry->tag == TRACE_NOTE && entry->noted->tag == NOTE_TAKING);
    }
    return any;
}

/* A report that changes a figure has done something, so only an obstacle is worth telling. */
void explain_no_effect(play *move) {
    const model *rules = move->now->book->rules;
    size_t told = 0;
    bool is_idle = true;
    if (had_effect(move)) {
        return;
    }
    for (size_t i = 0; i < move->changes.count; i++) {
        is_idle &= move->changes.items[i].field->type.tag == TYPE_FLAG;
    }
    for (size_t i = 0; move->units.count <= 1 && told < MOST_TRIGGERS_TOLD && i < rules->triggers.count; i++) {
        const model_trigger *trigger = rules->triggers.items[i];
        if (!listens(move, trigger)) {
            continue;
        }
        if (!told && condition_of(trigger) && explain_obstacle(move, trigger->check, condition_of(trigger))) {
            return;
        }
        told += is_idle && explain_trigger(move, trigger);
    }
    buffer_put(&move->remark,
               told || move->changes.count ? "" : "As things stand, that changes nothing and calls for no check.\n");
}
