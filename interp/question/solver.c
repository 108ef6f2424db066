#include "interp/question/solver.h"

#include "interp/question/strategy.h"
#include "interp/sim/sim.h"
#include "lang/model/values.h"

#include <inttypes.h>

enum { CASES_BETWEEN_REPORTS = 256, BUDGETS_IN_A_SWEEP = 10, MOST_ANSWER_BYTES = 400 << 20 };

static bool report_progress(const solver *run, double through_case) {
    const odds_options *asked = &run->how->odds;
    double done = ((double)run->table->cases.count + through_case) / (double)run->count;
    return !asked->progress || asked->progress(asked->user, done);
}

static bool on_trials(void *run, double done) {
    return report_progress(run, done);
}

static bool on_work(void *user, double spent) {
    const solver *run = user;
    return report_progress(run, run->count > 1 ? 0 : spent);
}

status solver_open(solver *run, const solving *how, sweep *cases, sweep *other) {
    *run = (solver){.how = how, .sides = {cases, other}, .table = sweep_new_table(cases), .count = cases->case_count};
    odds_options options = how->odds;
    options.progress = how->trials ? NULL : on_work;
    options.user = run;
    bool made = run->table;
    for (size_t side = 0; made && side < MOST_SIDES && run->sides[side]; side++) {
        run->engines[side] = odds_engine_new(run->sides[side]->vm, &options);
        made = run->engines[side];
    }
    if (!made) {
        return STATUS_NO_MEMORY;
    }
    run->table->simulated = how->trials;
    run->table->seed = how->seed;
    status ended = read_aims(cases, how, &run->aims[0]);
    return ended == STATUS_DONE && other ? read_aims(other, how, &run->aims[1]) : ended;
}

/* Whole numbers that are set beside fractions become fractions, in *converted, which the caller frees. */
static bool match_type(const solver *run, sweep *cases, const word **values, size_t count, word **converted) {
    if (type_as_outcome(cases->rule->result).tag == run->table->type.tag) {
        return true;
    }
    *converted = calloc(count + 1, sizeof **converted);
    bool made = *converted;
    for (size_t i = 0; made && i < count; i++) {
        made = fraction_make(&cases->vm->values, (*values)[i], 1, *converted + i) == VALUE_OK;
    }
    *values = *converted;
    return made;
}

static status work_out(solver *run, size_t side, word **converted) {
    sweep *cases = run->sides[side];
    odds_engine *engine = run->engines[side];
    const choice_aim *aims = run->aims[side];
    best_answer answer = {0};
    odds_answer *odds = &answer.odds;
    status ended = aims ? odds_of_best(engine, sweep_function(cases), cases->arguments, aims, &answer)
                        : odds_of(engine, sweep_function(cases), cases->arguments, sweep_given_function(cases), odds);
    run->spent += odds_spent(engine);
    bool kept = ended != STATUS_DONE || (match_type(run, cases, &odds->values, odds->count, converted) &&
                                         cases_add_exact(run->table, engine, &cases->vm->values, odds) &&
                                         (!aims || cases_add_strategy(run->table, &answer)));
    best_answer_free(&answer);
    return kept ? ended : STATUS_NO_MEMORY;
}

static status play_out(solver *run, sweep *cases, word **converted) {
    const solving *how = run->how;
    sim_request request = {.function_index = sweep_function(cases),
                           .arguments = cases->arguments,
                           .given = sweep_given_function(cases),
                           .trials = how->trials,
                           .seed = how->seed,
                           .threads = how->threads,
                           .plain = how->plain,
                           .budget = how->odds.budget,
                           .progress = on_trials,
                           .user = run};
    if (how->trials > MUSTER_MOST_TRIALS) {
        problem_error(cases->vm->found, (span){0}, "%" PRIu64 " trials are too many: the most is %" PRIu64, how->trials,
                      MUSTER_MOST_TRIALS);
        return STATUS_FAULT;
    }
    sim_counts counted = {0};
    status ended = simulate(cases->vm, &request, &counted);
    const word *values = counted.values.items;
    size_t count = counted.values.count;
    run->table->stopped_early = counted.stopped;
    if (ended == STATUS_DONE && !count && !counted.stopped) {
        problem_error(cases->vm->found, (span){0}, "the condition \"%s\" held in none of the %" PRIu64 " trials",
                      cases->given_text, how->trials);
        problem_advice(cases->vm->found, "more trials, or a condition that is less rare.");
        ended = STATUS_FAULT;
    }
    if (ended == STATUS_DONE && count &&
        !(match_type(run, cases, &values, count, converted) &&
          cases_add_counts(run->table, &cases->vm->values, values, counted.counts.items, count))) {
        ended = STATUS_NO_MEMORY;
    }
    sim_counts_free(&counted);
    return ended;
}

/* Adds to the latest problem the values that tell this case from the others. */
static void blame_case(const solver *run, const sweep *cases) {
    problems *found = cases->vm->found;
    const case_table *table = run->table;
    buffer values = {0};
    for (size_t i = 0; i < table->inputs.count; i++) {
        const case_input *axis = &table->inputs.items[i];
        if (axis->swept) {
            bool named = axis != series_input(table) || table->series == BY_TURN;
            buffer_format(&values, " %s%s%s", named ? axis->name : "", named ? "=" : "",
                          input_in_case(axis, table->cases.count).name);
        }
    }
    const char *listed = buffer_keep(&values, &found->memory);
    if (*listed) {
        problem_more_detail(found, "This is in the case%s.", listed);
    }
}

static const char *first_error(const problems *found) {
    size_t at = 0;
    while (found->found.items[at].level != SEVERITY_ERROR) {
        at++;
    }
    return found->found.items[at].message;
}

static status before_case(solver *run, const sweep *cases) {
    size_t index = run->table->cases.count;
    double times = run->how->odds.budget > 1 ? run->how->odds.budget : 1;
    if (run->spent > BUDGETS_IN_A_SWEEP || (double)cases_bytes(run->table) > MOST_ANSWER_BYTES * times) {
        problem_error(cases->vm->found, (span){0}, "this sweep is over its budget after %zu of its %zu cases", index,
                      run->count);
        return STATUS_OVER_BUDGET;
    }
    bool due = run->how->trials ? index > 0 : run->count > 1 && index % CASES_BETWEEN_REPORTS == 0;
    bool stop = due && !run->table->stopped_early && !report_progress(run, 0);
    run->table->stopped_early |= stop;
    return stop && !run->how->trials ? STATUS_CANCELLED : STATUS_DONE;
}

status solver_add(solver *run, size_t side) {
    sweep *cases = run->sides[side];
    status ended = before_case(run, cases);
    if (ended != STATUS_DONE || run->table->stopped_early) {
        return ended;
    }
    problems *heard = cases->vm->found;
    problems own = {0};
    word *converted = NULL;
    cases->vm->found = &own;
    ended = sweep_set_up(cases);
    if (ended == STATUS_DONE) {
        ended = run->how->trials ? play_out(run, cases, &converted) : work_out(run, side, &converted);
    }
    free(converted);
    if (ended == STATUS_FAULT) {
        advise_on_missing_unit(cases);
    }
    if (ended == STATUS_FAULT || ended == STATUS_OVER_BUDGET) {
        blame_case(run, cases);
    }
    cases->vm->found = heard;
    if (ended == STATUS_FAULT && run->how->keep_going && own.errors && !own.memory.failed) {
        ended = cases_add_failure(run->table, first_error(&own)) ? STATUS_DONE : STATUS_NO_MEMORY;
        if (run->failures++ || run->table->series == BY_CHANGE) {
            problems_free(&own);
        }
    }
    problems_move(heard, &own);
    return ended;
}

bool solver_add_series(solver *run, case_series series, const char *name, const char *label) {
    case_table *table = run->table;
    case_input axis = {.name = name, .label = label, .swept = true, .stride = 1};
    axis.type = series == BY_TURN ? TYPE_NUMBER : TYPE_TEXT;
    table->series = series;
    return ARENA_PUSH(&table->memory, &table->inputs, axis);
}

bool solver_name_case(solver *run, const char *name, const char *label) {
    case_table *table = run->table;
    named_value named = {.name = arena_string(&table->memory, name), .label = arena_string(&table->memory, label)};
    named.figure = named.name;
    return named.name && named.label &&
           ARENA_PUSH(&table->memory, &table->inputs.items[table->inputs.count - 1].values, named);
}

status solver_close(solver *run, status ended, case_table **out) {
    for (size_t side = 0; side < MOST_SIDES; side++) {
        odds_engine_free(run->engines[side]);
    }
    if (ended == STATUS_DONE && run->failures == run->table->cases.count) {
        ended = run->failures ? STATUS_FAULT : STATUS_CANCELLED;
    }
    ended = ended == STATUS_DONE && !cases_finish(run->table) ? STATUS_NO_MEMORY : ended;
    *out = ended == STATUS_DONE ? run->table : NULL;
    cases_free(*out ? NULL : run->table);
    return ended;
}

status sweep_solve(sweep *cases, const solving *how, case_table **out) {
    solver run;
    status ended = solver_open(&run, how, cases, NULL);
    for (size_t i = 0; ended == STATUS_DONE && i < run.count; i++) {
        sweep_choose(cases, i);
        ended = solver_add(&run, 0);
    }
    return solver_close(&run, ended, out);
}
