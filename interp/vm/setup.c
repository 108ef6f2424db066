#include "interp/vm/setup.h"

#include "interp/vm/workings.h"

static const field_entries *entries_of(const machine *vm, const model_field *field) {
    return &vm->code->entries.fields[field->index];
}

static run_status call_if_any(machine *vm, int32_t function_index, word unit, word *out) {
    return function_index == NO_FUNCTION ? RUN_DONE : machine_call(vm, function_index, &unit, out);
}

/* The inputs that were given, of which those with this `holder` are wanted. */
typedef struct {
    const given_input *items;
    size_t count;
    const input *holder;
} given_inputs;

static bool is_same_input(const input *a, const input *b) {
    return a && b ? a->field == b->field && a->parameter == b->parameter : a == b;
}

/* The field that input number `at` sets in `unit`, or in the game with 0; or NULL. */
static const model_field *field_given(given_inputs given, size_t at, word unit) {
    const input *what = &given.items[at].what;
    bool sets = what->field && is_same_input(what->holder, given.holder) && field_is_the_games(what->field) == !unit;
    return sets ? what->field : NULL;
}

static bool is_given(const model_field *field, given_inputs given, word unit) {
    for (size_t i = 0; i < given.count; i++) {
        const input *holder = given.holder ? NULL : given.items[i].what.holder;
        const model_field *set = holder ? holder->field : field_given(given, i, unit);
        if (set && set->first == field->first) {
            return true;
        }
    }
    return false;
}

static run_status set_field(machine *vm, const model_field *field, word unit, word value) {
    return machine_call(vm, entries_of(vm, field)->set, (word[]){unit, value}, NULL);
}

static run_status set_given(machine *vm, word unit, given_inputs given) {
    for (size_t i = 0; i < given.count; i++) {
        const model_field *field = field_given(given, i, unit);
        TRY(field ? set_field(vm, field, unit, given.items[i].value) : RUN_DONE);
    }
    return RUN_DONE;
}

static run_status add_unit(machine *vm, const model_kind *kind, given_inputs given, word *out);

/* Gives `foe.skill` and the like to the unit in *held, or if there is none to a new one. */
static run_status set_held(machine *vm, given_inputs given, const input *holder, word *held) {
    given.holder = holder;
    return *held ? set_given(vm, *held, given) : add_unit(vm, holder->type.kind, given, held);
}

/* Sets the fields of `unit`, or of the game with 0, that are given, and then works out the defaults of the others. */
static run_status fill(machine *vm, word unit, const field_list *setup, given_inputs given) {
    TRY(set_given(vm, unit, given));
    for (size_t i = 0; !given.holder && i < given.count; i++) {
        const input *holder = given.items[i].what.holder;
        if (holder && holder->field && field_is_the_games(holder->field) == !unit) {
            int32_t at = entries_of(vm, holder->field)->slot;
            word held = vm->state.cells.items[unit ? world_cell(&vm->state, unit, at) : (size_t)at];
            TRY(set_held(vm, given, holder, &held));
            TRY(set_field(vm, holder->field, unit, held));
        }
    }
    for (size_t i = 0; i < setup->count; i++) {
        const model_field *field = setup->items[i];
        if (field->initial.rule && !is_given(field, given, unit)) {
            TRY(call_if_any(vm, entries_of(vm, field)->reset, unit, NULL));
        }
    }
    return RUN_DONE;
}

static run_status begin_game(machine *vm, const given_input *given, size_t count) {
    TRY(enough_memory(world_clear(&vm->state)));
    TRY(call_if_any(vm, vm->code->entries.start, 0, NULL));
    return fill(vm, 0, &vm->code->rules->game_setup, (given_inputs){given, count, NULL});
}

static run_status add_unit(machine *vm, const model_kind *kind, given_inputs given, word *out) {
    TRY(machine_call(vm, vm->code->entries.create[kind->index], NULL, out));
    return fill(vm, *out, &kind->setup, given);
}

static run_status settle(machine *vm) {
    return call_if_any(vm, vm->code->entries.settle, 0, NULL);
}

run_status setup_game(machine *vm, const given_input *given, size_t count) {
    TRY(begin_game(vm, given, count));
    return settle(vm);
}

run_status setup_unit(machine *vm, const model_kind *kind, const given_input *given, size_t count, word *out) {
    TRY(add_unit(vm, kind, (given_inputs){given, count, NULL}, out));
    return settle(vm);
}

static run_status lacks_value(machine *vm, const model_rule *rule, const model_local *parameter) {
    buffer text = {0};
    rule_describe(vm->code, rule, &text);
    buffer_format(&text, " needs a value for \"%s\"", parameter->name);
    problem_error(vm->found, (span){0}, "%s", buffer_text(&text));
    text.length = 0;
    value_example(&vm->values, parameter->type, &text);
    problem_advice(vm->found, "add it to the command, such as %s=%s", parameter->name, buffer_text(&text));
    bool failed = text.failed;
    buffer_free(&text);
    return failed ? RUN_NO_MEMORY : RUN_FAULT;
}

static run_status default_argument(machine *vm, const model_rule *rule, const model_local *parameter, word unit,
                                   word *out) {
    if (!parameter->initial.exists) {
        return lacks_value(vm, rule, parameter);
    }
    *out = parameter->initial.value;
    if (!parameter->initial.rule) {
        return RUN_DONE;
    }
    TRY(machine_call(vm, vm->code->entries.rules[parameter->initial.rule->index].call, &unit, out));
    return status_as_run(value_check_range(&vm->values, parameter->name, parameter->type, *out, vm->found));
}

run_status setup_arguments(machine *vm, const model_rule *rule, word unit, const given_input *given, size_t count,
                           word *arguments) {
    if (rule->owner) {
        *arguments++ = unit;
    }
    for (size_t parameter = 0; parameter < rule->parameter_count; parameter++) {
        size_t at = count;
        while (at && (given[at - 1].what.field || given[at - 1].what.parameter != parameter)) {
            at--;
        }
        if (at) {
            arguments[parameter] = given[at - 1].value;
        } else {
            TRY(default_argument(vm, rule, &rule->locals.items[parameter], unit, &arguments[parameter]));
        }
    }
    for (size_t i = 0; i < count; i++) {
        const input *holder = given[i].what.holder;
        if (holder && !holder->field) {
            TRY(set_held(vm, (given_inputs){given, count, NULL}, holder, &arguments[holder->parameter]));
        }
    }
    return RUN_DONE;
}

run_status setup_question(machine *vm, const model_rule *rule, const model_kind *kind, const given_input *given,
                          size_t count, word *arguments) {
    word unit = 0;
    TRY(begin_game(vm, given, count));
    if (kind) {
        TRY(add_unit(vm, kind, (given_inputs){given, count, NULL}, &unit));
    }
    /* Triggers matter only where the game can change, which for a quiet question is in a scenario. */
    if (!vm->quiet || rule->changes) {
        TRY(settle(vm));
    }
    return setup_arguments(vm, rule, unit, given, count, arguments);
}

static word slot_value(const machine *vm, word unit, int32_t unit_slot) {
    return vm->state.cells.items[world_cell(&vm->state, unit, unit_slot)];
}

const model_kind *unit_kind(const machine *vm, word unit) {
    word kind = slot_value(vm, unit, UNIT_KIND);
    return kind > 0 ? vm->code->rules->kinds.items[kind - 1] : NULL;
}

const char *unit_name(const machine *vm, word unit) {
    int32_t name_slot = entries_of(vm, vm->code->rules->name_field)->slot;
    word name = name_slot == NO_SLOT ? 0 : slot_value(vm, unit, name_slot);
    return store_bytes(&vm->values, name == WORD_UNKNOWN ? 0 : name, NULL);
}

void unit_write_name(const machine *vm, word unit, buffer *out) {
    const char *name = unit_name(vm, unit);
    const model_kind *kind = unit_kind(vm, unit);
    buffer_put(out, *name || !kind ? name : kind->label);
    if (!*name && vm->state.cells.items[GAME_UNIT_COUNT] > 1) {
        buffer_format(out, " %lld", (long long)unit);
    }
}

run_status unit_set_parent(machine *vm, word unit, word parent) {
    return army_set_parent(vm, (span){0}, unit, parent);
}

run_status unit_remove(machine *vm, word unit) {
    return army_remove(vm, unit);
}

run_status example_run(machine *vm, const model_rule *example) {
    TRY(enough_memory(world_clear(&vm->state)));
    vm->dice.generator = 0;
    run_status result = machine_call(vm, vm->code->entries.rules[example->index].call, NULL, NULL);
    dice_forget(&vm->dice);
    choices_forget(&vm->choices);
    return result;
}
