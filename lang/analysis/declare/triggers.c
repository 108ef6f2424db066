/* The reasons to take a check. */
#include "lang/analysis/declare/files.h"
#include "lang/analysis/declare/rules.h"
#include "lang/analysis/declare/signatures.h"
#include "lang/analysis/names.h"
#include "lang/analysis/passes.h"
#include "lang/base/unicode.h"

#include <string.h>

int32_t reason_number(analysis *an, const char *label, bool may_add) {
    buffer folded = {0};
    bool added = false;
    unicode_fold(&folded, label, strlen(label));
    int32_t number = may_add ? intern(&an->reasons, buffer_text(&folded), folded.length, &added)
                             : intern_find(&an->reasons, buffer_text(&folded), folded.length);
    an->memory->failed |= folded.failed || (may_add && number < 0);
    buffer_free(&folded);
    if (added) {
        PUSH(an, &an->rules->reasons, label);
    }
    return number;
}

static model_rule *declare_condition(analysis *an, const model_trigger *trigger, const ast_expr *condition) {
    rule_work *work = new_rule(an, RULE_CONDITION, trigger->owner, trigger->label, condition->where);
    if (!work) {
        return NULL;
    }
    work->formula = condition;
    work->wanted = plain_type(TYPE_FLAG);
    if (trigger->event) {
        copy_parameters(an, work, trigger->event);
    }
    return &work->rule;
}

static void add_trigger(analysis *an, model_trigger trigger, const ast_row *row) {
    if (an->rules->triggers.count == MOST_TRIGGERS) {
        problem_error(an->found, trigger.where, "a ruleset can have at most %d triggers", MOST_TRIGGERS);
        return;
    }
    trigger.index = an->rules->triggers.count;
    trigger.watched = row->watched ? declare_condition(an, &trigger, row->watched) : NULL;
    trigger.condition = row->condition ? declare_condition(an, &trigger, row->condition) : NULL;
    model_trigger *kept = arena_copy(an->memory, &trigger, sizeof trigger);
    if (kept) {
        PUSH(an, &an->rules->triggers, kept);
    }
}

static void watch_subordinates(analysis *an, model_trigger trigger, const ast_row *row) {
    const model_field *subordinates = trigger.owner ? trigger.owner->subordinates : NULL;
    if (!subordinates) {
        problem_error(an->found, row->where, "%s has no subordinates",
                      trigger.owner ? trigger.owner->name : "the game");
        problem_advice(an->found, "give the unit a field such as \"subordinates: Platoon\".");
        return;
    }
    for (size_t i = 0; i < row->names.count; i++) {
        ast_name name = row->names.items[i];
        const name_meanings *meanings = meanings_of(an, name.id);
        trigger.value_type = literal_outcome(an, name, &trigger.value);
        if (trigger.value_type.tag != TYPE_UNKNOWN) {
            add_trigger(an, trigger, row);
        } else if (!meanings->values.count) {
            report_no_such_value(an, name);
        }
        for (size_t which = 0; which < meanings->values.count; which++) {
            if (is_meant_value(an, meanings, which, subordinates->type.kind)) {
                trigger.value_type = (model_type){.tag = TYPE_SCALE, .scale = meanings->values.items[which].scale};
                trigger.value = meanings->values.items[which].position;
                add_trigger(an, trigger, row);
            }
        }
    }
}

static void declare_row(analysis *an, model_trigger trigger, const ast_row *row) {
    trigger.label = row->label.text;
    trigger.ref = row->ref.text ? row->ref.text : trigger.ref;
    trigger.where = row->where;
    trigger.once = row->once;
    trigger.each_turn = row->each_turn;
    trigger.now = row->now;
    trigger.reason = (size_t)reason_number(an, trigger.label, true);
    if (!trigger.check) {
        return;
    }
    if (row->kind == ROW_ON_SUBORDINATE) {
        trigger.tag = TRIGGER_ON_SUBORDINATE;
        watch_subordinates(an, trigger, row);
    } else if (row->kind == ROW_WHEN) {
        trigger.tag = TRIGGER_WHEN;
        add_trigger(an, trigger, row);
    } else {
        trigger.tag = TRIGGER_ON_EVENT;
        trigger.event = subject_named(an, row->name, trigger.owner, WANT_EVENT);
        if (trigger.event) {
            add_trigger(an, trigger, row);
        }
    }
}

static void check_defaults(analysis *an, const model_rule *check, span where) {
    for (size_t i = 0; i < check->parameter_count; i++) {
        const model_local *parameter = &check->locals.items[i];
        if (!parameter->initial.exists) {
            problem_error(an->found, where, "a trigger cannot tell \"%s\" what its \"%s\" is", check->name,
                          parameter->name);
            problem_advice(an->found, "give \"%s\" a default, or make it a field of the unit.", parameter->name);
            return;
        }
    }
}

static void declare_block(analysis *an, const declared *declaration) {
    model_trigger trigger = {.ref = declaration->ast->ref.text};
    if (find_owner(an, declaration->ast, &trigger.owner)) {
        trigger.check = subject_named(an, declaration->name, trigger.owner, WANT_CHECK);
    }
    if (trigger.check) {
        check_defaults(an, trigger.check, declaration->name.where);
    }
    listed_rows rows = amended_rows(an, declaration);
    for (size_t i = 0; i < rows.count; i++) {
        const ast_row *row = rows.items[i].row;
        trigger.amended =
            rows.items[i].amended || declaration->replaced || row->where.file != declaration->name.where.file;
        declare_row(an, trigger, row);
    }
}

void declare_triggers(analysis *an) {
    for (size_t i = 0; i < an->declarations.count && !an->memory->failed; i++) {
        if (an->declarations.items[i]->ast->kind == DECLARE_TRIGGERS) {
            declare_block(an, an->declarations.items[i]);
        }
    }
}
