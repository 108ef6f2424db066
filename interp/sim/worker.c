#include "interp/sim/worker.h"

#include "interp/vm/generator.h"

enum { SPARE_VALUE_WORDS = 1 << 17 };

static bool copy_values(machine *vm, const machine *start) {
    const interner *kept = &start->values.kept;
    for (int32_t i = 0; (size_t)i < intern_count(kept); i++) {
        if (intern(&vm->values.kept, intern_key(kept, i), intern_length(kept, i), NULL) == NOT_INTERNED) {
            return false;
        }
    }
    return true;
}

machine *machine_copy(const machine *start, problems *found) {
    machine *vm = machine_new(start->code, found);
    if (!vm || !world_copy(&vm->state, &start->state) || !copy_values(vm, start)) {
        machine_free(vm);
        return NULL;
    }
    vm->quiet = true;
    return vm;
}

static bool worker_begin(worker *one, const lowered_program *lowered) {
    const sim_request *request = one->request;
    const function *functions = lowered->code->functions.items;
    unsigned effects = functions[request->function_index].effects;
    effects |= request->given == NO_FUNCTION ? 0 : functions[request->given].effects;
    one->changes_world = effects & EFFECT_WRITES;
    one->argument_count = (size_t)functions[request->function_index].parameter_count;
    one->most_value_words = 4 * one->start->values.kept.words.count + SPARE_VALUE_WORDS;
    one->counted.type = outcome_type(lowered->code, request);
    one->arguments = calloc(one->argument_count + 1, sizeof(word));
    one->vm = machine_copy(one->start, &one->found);
    if (!one->arguments || !one->vm || !runner_begin(&one->run, lowered, one->vm)) {
        return false;
    }
    for (size_t i = 0; i < one->argument_count; i++) {
        one->arguments[i] = request->arguments[i];
    }
    one->engine = effects & EFFECT_ODDS ? odds_engine_new(one->vm, &(odds_options){.budget = request->budget}) : NULL;
    return one->engine || !(effects & EFFECT_ODDS);
}

worker *worker_new(const sim_request *request, const machine *start, const lowered_program *lowered) {
    worker *one = calloc(1, sizeof *one);
    if (!one) {
        return NULL;
    }
    one->request = request;
    one->start = start;
    if (!worker_begin(one, lowered)) {
        worker_free(one);
        return NULL;
    }
    return one;
}

void worker_free(worker *one) {
    if (one) {
        histogram_free(&one->counted);
        runner_free(&one->run);
        odds_engine_free(one->engine);
        machine_free(one->vm);
        problems_free(&one->found);
        free(one->arguments);
        free(one);
    }
}

/* Each block of trials has a stream of random numbers of its own, which depends only on the seed and its number. */
void worker_seed(worker *one, uint64_t stream) {
    uint64_t state = one->request->seed;
    state = generator_next(&state) + 2 * stream * GENERATOR_STRIDE;
    one->run.random = generator_next(&state);
    one->vm->dice.generator = generator_next(&state);
}

run_status too_many_outcomes(problems *found) {
    problem_error(found, (span){0}, "this has too many different outcomes to count: the most is %d",
                  MOST_SIMULATED_OUTCOMES);
    problem_advice(found, "ask for less detail, such as whether the total reaches some number.");
    return RUN_FAULT;
}

static bool begin_trial(worker *one) {
    machine *vm = one->vm;
    if (vm->values.kept.words.count > one->most_value_words) {
        machine_clear_values(vm);
        if (!copy_values(vm, one->start)) {
            return false;
        }
    }
    return !one->changes_world || world_copy(&vm->state, &one->start->state);
}

static run_status run_trial(worker *one) {
    word *outcome = &one->arguments[one->argument_count];
    word holds = 1;
    run_status result = begin_trial(one) ? runner_call(&one->run, 0, one->arguments, outcome) : RUN_NO_MEMORY;
    if (result == RUN_DONE && one->run.lowered->given != NO_FUNCTION) {
        result = runner_call(&one->run, one->run.lowered->given, one->arguments, &holds);
    }
    if (result == RUN_DONE && holds && !histogram_add(&one->counted, &one->vm->values, *outcome)) {
        return RUN_NO_MEMORY;
    }
    return result;
}

run_status worker_run(worker *one, uint64_t *wanted, uint64_t steps) {
    uint64_t until = one->run.steps + steps;
    uint64_t done = 0;
    run_status result = RUN_DONE;
    for (; done < *wanted && one->run.steps < until && result == RUN_DONE; done++) {
        result = run_trial(one);
    }
    *wanted -= done;
    one->trials += done;
    return result == RUN_DONE && histogram_is_full(&one->counted) ? too_many_outcomes(&one->found) : result;
}
