#include "interp/question/sweep.h"

#include <string.h>

enum { CASES_BETWEEN_REPORTS = 256, BUDGETS_IN_A_SWEEP = 10, MOST_ANSWER_BYTES = 400 << 20 };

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

static status read_words(sweep *cases, const char *const *words, size_t count) {
    const model *rules = cases->vm->code->rules;
    if (has_loose_equals_sign(words, count, cases->vm->found)) {
        return STATUS_FAULT;
    }
    input_list offered = {0};
    const char *whose = arena_format(&cases->memory, "for \"%s\"", cases->name);
    if (!whose || !inputs_of_question(&cases->memory, rules, cases->rule, cases->kind, &offered)) {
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

status sweep_set_case(sweep *cases, size_t index) {
    for (size_t i = cases->inputs.count; i-- > 0;) {
        const sweep_input *swept = &cases->inputs.items[i];
        cases->chosen[i].value = swept->values.items[index % swept->values.count];
        index /= swept->values.count;
    }
    return run_as_status(
        setup_question(cases->vm, cases->rule, cases->kind, cases->chosen, cases->inputs.count, cases->arguments));
}

void sweep_blame_case(const sweep *cases) {
    problems *found = cases->vm->found;
    buffer values = {0};
    for (size_t i = 0; i < cases->inputs.count; i++) {
        if (cases->inputs.items[i].swept) {
            buffer_format(&values, " %s=", cases->chosen[i].what.name);
            value_write(&cases->vm->values, cases->chosen[i].what.type, cases->chosen[i].value, &values);
        }
    }
    if (values.length && found->found.count) {
        const char *detail = found->found.items[found->found.count - 1].detail;
        problem_detail(found, "%s%sThis is in the case%s.", detail ? detail : "", detail ? " " : "",
                       buffer_text(&values));
    }
    found->memory.failed |= values.failed;
    buffer_free(&values);
}

static const char *kept_text(case_table *table, const char *text) {
    return text ? arena_text(&table->memory, text, strlen(text)) : NULL;
}

static bool add_table_input(case_table *table, const sweep *cases, const sweep_input *swept, size_t stride) {
    case_input made = {.name = kept_text(table, swept->what.name),
                       .label = kept_text(table, swept->what.label),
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
    case_table *table = calloc(1, sizeof *table);
    if (!table) {
        return NULL;
    }
    table->name = kept_text(table, cases->name);
    table->label = kept_text(table, cases->label);
    table->given = kept_text(table, cases->given_text);
    table->type = type_as_outcome(cases->rule->result);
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

typedef struct {
    odds_options asked;
    size_t index, count;
    double spent; /* On earlier cases, in budgets. */
} sweep_progress;

static bool pass_on_progress(void *user, double spent) {
    const sweep_progress *progress = user;
    double done = progress->count > 1 ? (double)progress->index / (double)progress->count : spent;
    return !progress->asked.progress || progress->asked.progress(progress->asked.user, done);
}

static status before_case(const sweep *cases, sweep_progress *progress, const case_table *table) {
    double times = progress->asked.budget > 1 ? progress->asked.budget : 1;
    if (progress->spent > BUDGETS_IN_A_SWEEP || (double)cases_bytes(table) > MOST_ANSWER_BYTES * times) {
        problem_error(cases->vm->found, (span){0}, "this sweep is over its budget after %zu of its %zu cases",
                      progress->index, progress->count);
        return STATUS_OVER_BUDGET;
    }
    bool due = progress->count > 1 && progress->index % CASES_BETWEEN_REPORTS == 0;
    return !due || pass_on_progress(progress, 0) ? STATUS_DONE : STATUS_CANCELLED;
}

static status add_case(sweep *cases, odds_engine *engine, size_t index, case_table *table) {
    odds_answer answer;
    status ended = sweep_set_case(cases, index);
    if (ended == STATUS_DONE) {
        ended = odds_of(engine, sweep_function(cases), cases->arguments, sweep_given_function(cases), &answer);
    }
    if (ended == STATUS_DONE) {
        return cases_add_exact(table, engine, &cases->vm->values, &answer) ? STATUS_DONE : STATUS_NO_MEMORY;
    }
    if (ended == STATUS_FAULT || ended == STATUS_OVER_BUDGET) {
        sweep_blame_case(cases);
    }
    return ended;
}

status sweep_odds(sweep *cases, odds_options options, case_table **out) {
    sweep_progress progress = {.asked = options, .count = cases->case_count};
    odds_engine *engine = odds_engine_new(
        cases->vm, &(odds_options){.budget = options.budget, .progress = pass_on_progress, .user = &progress});
    case_table *table = sweep_new_table(cases);
    status ended = engine && table ? STATUS_DONE : STATUS_NO_MEMORY;
    for (; ended == STATUS_DONE && progress.index < progress.count; progress.index++) {
        ended = before_case(cases, &progress, table);
        ended = ended == STATUS_DONE ? add_case(cases, engine, progress.index, table) : ended;
        progress.spent += odds_spent(engine);
    }
    odds_engine_free(engine);
    ended = ended == STATUS_DONE && !cases_finish(table) ? STATUS_NO_MEMORY : ended;
    *out = ended == STATUS_DONE ? table : NULL;
    cases_free(*out ? NULL : table);
    return ended;
}
