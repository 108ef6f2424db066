#include "interp/question/sweep.h"
#include "lang/bytecode/reads.h"

#include <string.h>

static status read_word(sweep *cases, const input_list *offered, const char *whose, const char *typed, double *count) {
    problems *found = cases->vm->found;
    size_t length = strcspn(typed, "=");
    const input *what = input_find(offered, typed, length, whose, found);
    if (!what) {
        return found->errors ? STATUS_FAULT : STATUS_NO_MEMORY;
    }
    for (size_t i = 0; i < cases->inputs.count; i++) {
        if (cases->inputs.items[i].what.name == what->name) {
            problem_error(found, (span){0}, "\"%s\" is given twice", what->name);
            problem_advice(found, "give it once. To compare values, put commas between them: %s=A,B", what->name);
            return STATUS_FAULT;
        }
    }
    sweep_input read = {.what = *what};
    status ended = read_sweep_values(cases, typed[length] ? typed + length + 1 : NULL, &read, count);
    return ended == STATUS_DONE && !ARENA_PUSH(&cases->memory, &cases->inputs, read) ? STATUS_NO_MEMORY : ended;
}

static bool has_loose_equals_sign(const char *const *words, size_t count, problems *found) {
    for (size_t i = 0; i < count; i++) {
        if (words[i][0] == '=') {
            problem_error(found, (span){0}, "there is a space before the \"=\" of an input");
            problem_advice(found, "write it as one word: %s=%s", i ? words[i - 1] : "name",
                           words[i][1] || i + 1 == count ? words[i] + 1 : words[i + 1]);
            return true;
        }
    }
    return false;
}

/* Two words that were meant as one: "under fire", or "lost 2". */
static bool has_split_input(sweep *cases, const input_list *offered, const char *const *words, size_t count) {
    problems *found = cases->vm->found;
    for (size_t i = 1; i < count; i++) {
        if (strchr(words[i - 1], '=') || input_find(offered, words[i], strcspn(words[i], "="), NULL, NULL)) {
            continue;
        }
        const char *joined = arena_format(&cases->memory, "%s_%s", words[i - 1], words[i]);
        const input *first = input_find(offered, words[i - 1], strlen(words[i - 1]), NULL, NULL);
        if (joined && input_find(offered, joined, strcspn(joined, "="), NULL, NULL)) {
            problem_error(found, (span){0}, "there is a space in the name of an input");
            problem_advice(found, "write it as one word: %s", joined);
            return true;
        }
        if (first && first->type.tag != TYPE_FLAG && !strchr(words[i], '=')) {
            problem_error(found, (span){0}, "an \"=\" is missing between \"%s\" and its value", first->name);
            problem_advice(found, "%s=%s", first->name, words[i]);
            return true;
        }
    }
    return false;
}

bool words_name_inputs(const input_list *offered, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!input_find(offered, words[i], strcspn(words[i], "="), NULL, NULL)) {
            return false;
        }
    }
    return true;
}

bool inputs_for_words(arena *memory, const model *rules, const model_rule *rule, const model_kind *kind,
                      const char *const *words, size_t count, input_list *out) {
    return inputs_add_own(memory, rules, rule, kind, out) &&
           (words_name_inputs(out, words, count) || inputs_add_held(memory, out));
}

static status read_words(sweep *cases, const char *const *words, size_t count) {
    const model *rules = cases->vm->code->rules;
    if (has_loose_equals_sign(words, count, cases->vm->found)) {
        return STATUS_FAULT;
    }
    input_list offered = {0};
    const char *whose = arena_format(&cases->memory, "for \"%s\"", cases->name);
    if (!whose || !inputs_for_words(&cases->memory, rules, cases->rule, cases->kind, words, count, &offered)) {
        return STATUS_NO_MEMORY;
    }
    if (has_split_input(cases, &offered, words, count)) {
        return STATUS_FAULT;
    }
    double combinations = 1;
    bool faulty = false;
    for (size_t i = 0; i < count; i++) {
        double values = 0;
        status ended = read_word(cases, &offered, whose, words[i], &values);
        if (ended == STATUS_NO_MEMORY) {
            return ended;
        }
        faulty |= ended != STATUS_DONE;
        combinations *= values;
    }
    if (!faulty && combinations > MOST_SWEEP_CASES) {
        problem_error(cases->vm->found, (span){0}, "this sweep has %.0f cases, and the most is %d", combinations,
                      MOST_SWEEP_CASES);
        problem_advice(cases->vm->found, "sweep fewer inputs, or take larger steps, as 0..100:10 does");
        return STATUS_FAULT;
    }
    cases->case_count = faulty ? 0 : (size_t)combinations;
    return faulty ? STATUS_FAULT : STATUS_DONE;
}

status sweep_open(sweep *cases, const program *code, const char *const *words, size_t count, problems *found) {
    cases->name = cases->name ? cases->name : cases->rule->name;
    cases->label = cases->label ? cases->label : cases->rule->label;
    cases->case_count = 1;
    cases->vm = machine_new(code, found);
    cases->chosen = arena_array(&cases->memory, count + 1, sizeof *cases->chosen);
    cases->arguments = arena_array(&cases->memory, cases->rule->parameter_count + 2, sizeof *cases->arguments);
    words = join_ranges(&cases->memory, words, count, &count);
    if (!cases->vm || cases->memory.failed) {
        return STATUS_NO_MEMORY;
    }
    cases->vm->quiet = true;
    status ended = count ? read_words(cases, words, count) : STATUS_DONE;
    for (size_t i = 0; i < cases->inputs.count; i++) {
        cases->chosen[i].what = cases->inputs.items[i].what;
    }
    return ended;
}

void sweep_close(sweep *cases) {
    machine_free(cases->vm);
    arena_free(&cases->memory);
    *cases = (sweep){0};
}

int32_t sweep_function(const sweep *cases) {
    return cases->vm->code->entries.rules[cases->rule->index].call;
}

int32_t sweep_given_function(const sweep *cases) {
    return cases->given ? cases->vm->code->entries.rules[cases->given->index].call : NO_FUNCTION;
}

void sweep_choose(sweep *cases, size_t index) {
    cases->chosen_count = cases->inputs.count;
    for (size_t i = cases->inputs.count; i-- > 0;) {
        const sweep_input *swept = &cases->inputs.items[i];
        cases->chosen[i] = (given_input){swept->what, swept->values.items[index % swept->values.count]};
        index /= swept->values.count;
    }
}

status sweep_set_up(sweep *cases) {
    machine *vm = cases->vm;
    if (!cases->start) {
        return run_as_status(
            setup_question(vm, cases->rule, cases->kind, cases->chosen, cases->chosen_count, cases->arguments));
    }
    word unit = 0;
    run_status ended = cases->start(cases->start_user, vm, cases->chosen, cases->chosen_count);
    if (ended == RUN_DONE && cases->kind) {
        ended = setup_unit(vm, cases->kind, cases->chosen, cases->chosen_count, &unit);
    }
    if (ended == RUN_DONE) {
        ended = setup_arguments(vm, cases->rule, unit, cases->chosen, cases->chosen_count, cases->arguments);
    }
    return run_as_status(ended);
}

status sweep_set_case(sweep *cases, size_t index) {
    sweep_choose(cases, index);
    return sweep_set_up(cases);
}

bool latest_points_at(const problems *found, const char *name) {
    const problem *fault = problem_latest(found);
    return fault && fault->source_line && fault->marked == strlen(name) &&
           !memcmp(fault->source_line + fault->before, name, fault->marked);
}

/* The example is a field that the rule reads, if there is one. */
void advise_on_missing_unit(const sweep *cases) {
    problems *found = cases->vm->found;
    const program *code = cases->vm->code;
    arena memory = {0};
    input_list offered = {0};
    bool *read = arena_array(&memory, code->rules->fields.count, sizeof *read);
    found->memory.failed |= !read || !program_fields_read(code, sweep_function(cases), false, read) ||
                            !inputs_of_question(&memory, code->rules, cases->rule, cases->kind, &offered);
    const input *example = NULL;
    for (size_t i = 0; i < offered.count && !(example && read[example->field->first->index]); i++) {
        const input *what = &offered.items[i];
        if (what->holder && what->field->role == FIELD_STORED && latest_points_at(found, what->holder->name) &&
            (!example || read[what->field->first->index])) {
            example = what;
        }
    }
    if (example) {
        problem_advice(found, "give it a unit, by setting any field of that unit: %s=VALUE", example->name);
    }
    arena_free(&memory);
}

static bool add_table_input(case_table *table, const sweep *cases, const sweep_input *swept, size_t stride) {
    case_input made = {.name = arena_string(&table->memory, swept->what.name),
                       .label = arena_string(&table->memory, swept->what.label),
                       .type = swept->what.type.tag,
                       .swept = swept->swept,
                       .stride = stride};
    for (size_t i = 0; i < swept->values.count; i++) {
        named_value value = name_value(&table->memory, &cases->vm->values, swept->what.type, swept->values.items[i]);
        if (!value.name || !ARENA_PUSH(&table->memory, &made.values, value)) {
            return false;
        }
    }
    return ARENA_PUSH(&table->memory, &table->inputs, made);
}

case_table *sweep_new_table(const sweep *cases) {
    case_table *table = cases_new(cases->name, cases->label, type_as_outcome(cases->rule->result));
    if (!table) {
        return NULL;
    }
    table->given = arena_string(&table->memory, cases->given_text);
    bool made = true;
    for (size_t i = 0, stride = cases->case_count; made && i < cases->inputs.count; i++) {
        stride /= cases->inputs.items[i].values.count;
        made = add_table_input(table, cases, &cases->inputs.items[i], stride);
    }
    if (!made || table->memory.failed) {
        cases_free(table);
        return NULL;
    }
    return table;
}
