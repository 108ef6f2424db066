/* `help` as JSON: the kinds, fields, events and checks from which a front end builds its controls. */
#include "interp/report/game/status.h"

#include "interp/game/commands/commands.h"
#include "interp/game/rehearsal.h"
#include "interp/game/typed.h"
#include "interp/report/show/summary.h"

static void write_input(const position *now, const input *what, const word *value, report *out) {
    arena memory = {0};
    input_view view = view_input(&memory, now->vm, what, value);
    json_open_object(out, NULL);
    json_input(out, &view);
    if (what->field) {
        json_flag(out, "asked", what->field->asked);
        json_flag(out, "option", what->field->role == FIELD_OPTION);
        field_reset reset = what->field->reset;
        json_text(out, "lasts", reset == RESET_EACH_TURN ? "turn" : reset == RESET_EACH_BATTLE ? "battle" : NULL);
    }
    json_close(out);
    report_free_arena(out, &memory);
}

/* Those that can be set: with a unit's or the game's values, or for a kind alone with their defaults. */
static void write_fields(const position *now, const model_kind *kind, word unit, report *out) {
    const field_list *fields = kind ? &kind->fields : &now->book->rules->game_fields;
    json_open_rows(out, "fields");
    for (size_t i = 0; i < fields->count; i++) {
        const model_field *field = fields->items[i];
        if (field->role == FIELD_STORED || field->role == FIELD_PARENT || field->role == FIELD_OPTION) {
            input what = input_of_field(field);
            word value = kind && !unit ? field->initial.value : stored_value(now, unit, field);
            write_input(now, &what, kind && !unit && field->initial.rule ? NULL : &value, out);
        }
    }
    json_close(out);
}

/* With its usual inputs; or else with each flag the other way, each number one higher, and each scale one value on. */
static const char *refusal_of(arena *memory, position *now, word unit, const model_rule *event, bool varied) {
    word *arguments = arena_array(memory, event->parameter_count + 1, sizeof *arguments);
    const char *words = NULL;
    rehearsal trial;
    rehearsal_begin(&trial, now->vm);
    bool ready = arguments && setup_arguments(now->vm, event, unit, NULL, 0, arguments + !event->owner) == RUN_DONE;
    for (size_t i = 0; ready && varied && i < event->parameter_count; i++) {
        const model_type *type = &event->locals.items[i].type;
        word *value = &arguments[1 + i];
        *value = type->tag == TYPE_FLAG ? !*value
                 : type->tag == TYPE_SCALE
                     ? (*value + 1) % (word)type->scale->values.count
                     : *value + (type->tag == TYPE_NUMBER && *value < (type->ranged ? type->high : LARGEST_NUMBER));
    }
    if (ready && run_entry(now, now->book->code->entries.rules[event->index].raise, arguments) == STATUS_FAULT &&
        refusal_in(&trial.found)) {
        words = arena_string(memory, refusal_in(&trial.found));
    }
    rehearsal_end(&trial);
    return words;
}

const char *usual_refusal(arena *memory, position *now, word unit, const model_rule *event) {
    const char *words = refusal_of(memory, now, unit, event, false);
    return words && (!event->parameter_count || same_text(words, refusal_of(memory, now, unit, event, true))) ? words
                                                                                                              : NULL;
}

static void write_rule(const position *now, const model_rule *rule, const char *refusal, report *out) {
    json_open_labelled(out, "name", rule->name, rule->label);
    json_text(out, "ref", rule->ref);
    json_meaning(rule->whole, false, out);
    json_text(out, "refused", refusal);
    json_open_array(out, "inputs");
    for (size_t i = 0; i < rule->parameter_count; i++) {
        const model_local *local = &rule->locals.items[i];
        bool is_constant = local->initial.exists && !local->initial.rule;
        arena memory = {0};
        input_view view =
            view_input(&memory, now->vm, &(input){.name = local->name, .label = local->label, .type = local->type},
                       is_constant ? &local->initial.value : NULL);
        json_open_object(out, NULL);
        json_input(out, &view);
        json_flag(out, "required", !local->initial.exists);
        json_close(out);
        report_free_arena(out, &memory);
    }
    json_close(out);
    json_close(out);
}

const model_rule *rule_for_all(const play *move, size_t family, bool event) {
    const model *rules = move->now->book->rules;
    const char *name = rules->families.items[family]->name;
    const model_kind *kind = move->unit ? kind_of(move->now, move->unit) : move->kind;
    const model_rule *rule = rule_called(rules, kind, name, event);
    for (size_t i = 0; rule && i < move->units.count; i++) {
        rule = rule_called(rules, kind_of(move->now, move->units.items[i]), name, event) ? rule : NULL;
    }
    bool fits = rule && !rule->owner == !kind &&
                (event || (rule_is(rule->tag, SORT_TAKEN) && !rule->is_private && is_for_players(rules, rule, kind)));
    return fits ? rule : NULL;
}

/* The events that the rules would refuse come last. */
static void write_rules(const play *move, bool events, report *out) {
    size_t count = move->now->book->rules->families.count;
    arena memory = {0};
    const char **refusals = arena_array(&memory, count + 1, sizeof *refusals);
    json_open_rows(out, events ? "events" : "checks");
    for (int pass = 0; refusals && pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            const model_rule *rule = rule_for_all(move, i, events);
            if (rule && !pass && events && !move->kind && move->units.count <= 1) {
                refusals[i] = usual_refusal(&memory, move->now, move->unit, rule);
            }
            if (rule && !pass == !refusals[i]) {
                write_rule(move->now, rule, refusals[i], out);
            }
        }
    }
    json_close(out);
    report_free_arena(out, &memory);
}

void json_controls(const play *move, report *out) {
    const model *rules = move->now->book->rules;
    const model_kind *kind = move->unit ? kind_of(move->now, move->unit) : move->kind;
    write_rules(move, true, out);
    write_rules(move, false, out);
    write_fields(move->now, kind, move->unit, out);
    json_open_array(out, "kinds");
    for (size_t i = 0; i < rules->kinds.count; i++) {
        const model_kind *each = rules->kinds.items[i];
        if (kind ? each == kind : kind_is_fielded(rules, each)) {
            json_open_labelled(out, "name", each->name, each->label);
            json_close(out);
        }
    }
    json_close(out);
}
