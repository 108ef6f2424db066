/* Changes each input alone, and ranks the inputs by what that does. */
#include "interp/question/series.h"
#include "interp/question/solver.h"
#include "interp/question/statistics.h"
#include "lang/model/values.h"

#include <math.h>
#include <string.h>

enum { STEPS_IN_A_SHARE = 10 };

/* An input, and the other values to try. */
typedef struct {
    sweep_input tried;
    word usual;
} trial_input;

typedef LIST(trial_input) trial_list;

static bool has_default(const sweep *cases, const input *what) {
    return what->field || cases->rule->locals.items[what->parameter].initial.exists;
}

/* A swept input only lists what to try, so as asked it keeps its default, or else has its first value. */
static void choose_as_asked(sweep *cases) {
    cases->chosen_count = 0;
    for (size_t i = 0; i < cases->inputs.count; i++) {
        const sweep_input *typed = &cases->inputs.items[i];
        if (!typed->swept || !has_default(cases, &typed->what)) {
            cases->chosen[cases->chosen_count++] = (given_input){typed->what, typed->values.items[0]};
        }
    }
}

static const sweep_input *find_typed(const sweep *cases, const input *what) {
    for (size_t i = 0; i < cases->inputs.count; i++) {
        if (!strcmp(cases->inputs.items[i].what.name, what->name)) {
            return &cases->inputs.items[i];
        }
    }
    return NULL;
}

/* In the case that is set up. False for a field that the rules work out, or that is kept nowhere. */
static bool find_usual(const sweep *cases, const input *what, word *out) {
    const machine *vm = cases->vm;
    const sweep_input *typed = find_typed(cases, what);
    if (typed && !typed->swept) {
        *out = typed->values.items[0];
        return true;
    }
    if (!what->field) {
        *out = cases->arguments[(cases->rule->owner != NULL) + what->parameter];
        return true;
    }
    int32_t place = vm->code->entries.fields[what->field->index].slot;
    bool stored = what->field->role == FIELD_STORED || what->field->role == FIELD_OPTION;
    if (!stored || what->holder || place == NO_SLOT || (what->field->owner && !cases->rule->owner)) {
        return false;
    }
    *out =
        vm->state.cells.items[what->field->owner ? world_cell(&vm->state, cases->arguments[0], place) : (size_t)place];
    return true;
}

static bool offer(sweep *cases, trial_input *varied, word value) {
    return value == varied->usual || !type_admits(&cases->vm->values, &varied->tried.what.type, value) ||
           ARENA_PUSH(&cases->memory, &varied->tried.values, value);
}

static bool offer_step(sweep *cases, trial_input *varied, word direction) {
    const model_type *type = &varied->tried.what.type;
    value_store *store = &cases->vm->values;
    word value;
    if (type->tag == TYPE_NUMBER) {
        return !number_add(varied->usual, direction, &value) || offer(cases, varied, value);
    }
    return !fraction_make(store, direction, STEPS_IN_A_SHARE, &value) &&
           !fraction_add(store, varied->usual, value, &value) && offer(cases, varied, value);
}

static bool offer_values(sweep *cases, trial_input *varied) {
    const sweep_input *typed = find_typed(cases, &varied->tried.what);
    model_type type = varied->tried.what.type;
    bool listed = typed && typed->swept;
    if (!listed && tag_is_numeric(type.tag)) {
        return offer_step(cases, varied, -1) && offer_step(cases, varied, 1);
    }
    size_t count = listed                   ? typed->values.count
                   : type.tag == TYPE_SCALE ? type.scale->values.count
                   : type.tag == TYPE_FLAG  ? 2
                                            : 0;
    bool kept = true;
    for (size_t i = 0; kept && i < count; i++) {
        kept = offer(cases, varied, listed ? typed->values.items[i] : (word)i);
    }
    return kept;
}

static bool add_trial(sweep *cases, const input *what, trial_list *out, size_t *count) {
    const sweep_input *typed = find_typed(cases, what);
    trial_input varied = {.tried.what = *what, .usual = WORD_UNKNOWN};
    if (!find_usual(cases, what, &varied.usual) && !typed) {
        return true;
    }
    bool kept = offer_values(cases, &varied);
    *count += varied.tried.values.count;
    return kept && (!varied.tried.values.count || ARENA_PUSH(&cases->memory, out, varied));
}

/* Those that were typed, and all others that can change the answer. */
static status find_trials(sweep *cases, trial_list *out, size_t *count) {
    input_list read = {0};
    status ended = sweep_set_up(cases);
    bool kept = ended != STATUS_DONE || inputs_read(&cases->memory, cases->vm->code, cases->rule, cases->kind, &read);
    for (size_t i = 0; ended == STATUS_DONE && kept && i < cases->inputs.count; i++) {
        kept = add_trial(cases, &cases->inputs.items[i].what, out, count);
    }
    for (size_t i = 0; kept && i < read.count; i++) {
        kept = find_typed(cases, &read.items[i]) || add_trial(cases, &read.items[i], out, count);
    }
    if (ended == STATUS_DONE && kept && !out->count) {
        problem_error(cases->vm->found, (span){0}, "\"%s\" has no inputs to vary", cases->name);
        return STATUS_FAULT;
    }
    return kept ? ended : STATUS_NO_MEMORY;
}

static status add_changes(solver *run, sweep *cases, const trial_input *varied) {
    case_table *table = run->table;
    const input *what = &varied->tried.what;
    const value_store *store = &cases->vm->values;
    varied_input made = {arena_string(&table->memory, what->name), arena_string(&table->memory, what->label),
                         .first = table->cases.count};
    made.usual = varied->usual == WORD_UNKNOWN ? (named_value){"", "", ""}
                                               : name_value(&table->memory, store, what->type, varied->usual);
    status ended = STATUS_DONE;
    for (size_t i = 0; ended == STATUS_DONE && i < varied->tried.values.count; i++) {
        named_value value = name_value(&table->memory, store, what->type, varied->tried.values.items[i]);
        if (!value.name || !solver_name_case(run, arena_format(&cases->memory, "%s=%s", what->name, value.name),
                                             arena_format(&cases->memory, "%s: %s", what->label, value.label))) {
            return STATUS_NO_MEMORY;
        }
        choose_as_asked(cases);
        cases->chosen[cases->chosen_count++] = (given_input){*what, varied->tried.values.items[i]};
        ended = solver_add(run, 0);
        if (table->cases.count > made.first + i && !ARENA_PUSH(&table->memory, &made.tried, value)) {
            return STATUS_NO_MEMORY;
        }
    }
    return !made.tried.count || ARENA_PUSH(&table->memory, &table->varied, made) ? ended : STATUS_NO_MEMORY;
}

static status add_as_asked(solver *run, sweep *cases) {
    case_table *table = run->table;
    size_t fixed = 0;
    for (size_t i = 0; i < table->inputs.count; i++) {
        if (!table->inputs.items[i].swept) {
            table->inputs.items[fixed++] = table->inputs.items[i];
        }
    }
    table->inputs.count = fixed;
    choose_as_asked(cases);
    bool named = solver_add_series(run, BY_CHANGE, "change", "Change") && solver_name_case(run, "as asked", "As asked");
    return named ? solver_add(run, 0) : STATUS_NO_MEMORY;
}

static int largest_effect_first(const void *first, const void *second) {
    const varied_input *a = first;
    const varied_input *b = second;
    return fabs(a->effect - b->effect) > 1e-12 ? (a->effect < b->effect ? 1 : -1) : (a->first > b->first ? 1 : -1);
}

static void rank_inputs(case_table *table) {
    case_measure measure = measure_of(table);
    for (size_t i = 0; i < table->varied.count; i++) {
        varied_input *varied = &table->varied.items[i];
        for (size_t at = 0; at < varied->tried.count; at++) {
            varied->effect = fmax(varied->effect, fabs(shift_from_first(table, measure, varied->first + at).change));
        }
    }
    if (table->varied.count) {
        qsort(table->varied.items, table->varied.count, sizeof *table->varied.items, largest_effect_first);
    }
}

status solve_each_change(sweep *cases, const solving *how, case_table **out) {
    solving own = *how;
    trial_list trials = {0};
    solver run;
    own.keep_going = false;
    status ended = solver_open(&run, &own, cases, NULL);
    run.count = 1;
    choose_as_asked(cases);
    ended = ended == STATUS_DONE ? find_trials(cases, &trials, &run.count) : ended;
    ended = ended == STATUS_DONE ? add_as_asked(&run, cases) : ended;
    own.keep_going = true; /* Nobody asked for these values, so one that the rules refuse is no error. */
    for (size_t i = 0; ended == STATUS_DONE && i < trials.count; i++) {
        ended = add_changes(&run, cases, &trials.items[i]);
    }
    ended = solver_close(&run, ended, out);
    if (*out) {
        rank_inputs(*out);
    }
    return ended;
}
