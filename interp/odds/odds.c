#include "interp/odds/odds.h"

#include "interp/odds/conclusion.h"
#include "interp/odds/flow/evaluate.h"
#include "interp/odds/flow/flow.h"
#include "interp/odds/given.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/scenario/scenario.h"
#include "lang/bytecode/reads.h"

#include <string.h>

enum {
    USUAL_WORK = 200000000 / WORK_DIVISOR,
    FIRST_REACH = 32,
    LAST_REACH = 8192,
    SLIGHT_BITS = 20, /* A left-over chance is slight below 2 to the minus this. */

    /* A chance() counts towards the machine's steps, so that an endless loop around one stops as soon as any other. */
    STEPS_TO_ASK = 10,
    WORK_IN_A_STEP = 8,
    MOST_STEPS_CHARGED = MOST_STEPS / 16,
};

/* The machine is lent to the engine for a question, and handed back as it was. */
typedef struct {
    bool quiet, logging;
    size_t log_count;
} loan;

static uint64_t usual_work(const odds_engine *engine) {
    double work = USUAL_WORK * (engine->options.budget > 0 ? engine->options.budget : 1);
    return work < (double)INT64_MAX ? (uint64_t)work + 1 : INT64_MAX;
}

double odds_spent(const odds_engine *engine) {
    return (double)engine->work / (double)usual_work(engine);
}

static loan begin(odds_engine *engine, uint64_t work) {
    machine *vm = engine->vm;
    loan lent = {vm->quiet, vm->state.logging, vm->state.log.count};
    vm->quiet = vm->state.logging = true;
    if (engine->reach != FIRST_REACH) {
        engine->reach = FIRST_REACH;
        engine_forget(engine);
    }
    engine->place = engine->endless = engine->largest_roll = (span){0};
    engine_begin(engine, work);
    return lent;
}

static run_status end(odds_engine *engine, loan lent) {
    machine *vm = engine->vm;
    world_roll_back(&vm->state, lent.log_count);
    vm->quiet = lent.quiet;
    vm->state.logging = lent.logging;
    return engine->state;
}

static void report_budget(odds_engine *engine, span place) {
    if (engine->state == RUN_OVER_BUDGET) {
        problem_error(engine->vm->found, engine->largest_roll.file ? engine->largest_roll : place,
                      "the exact odds would take more work than the budget allows");
        if (engine->largest_roll.file) {
            problem_detail(engine->vm->found, "It is this roll that has too many ways to fall.");
        }
    }
}

/* Starts again, to follow totals without a bound twice as far. The work so far still counts. */
static bool look_further(odds_engine *engine, loan lent) {
    if (!engine_ok(engine) || engine->reach >= LAST_REACH) {
        return false;
    }
    uint64_t work = engine->work;
    world_roll_back(&engine->vm->state, lent.log_count);
    engine->reach *= 2;
    engine_forget(engine);
    engine_begin(engine, engine->work_limit);
    return spend(engine, work);
}

static const distribution *outcomes_of(odds_engine *engine, int32_t function_index, const word *arguments) {
    bool plays = engine->code->functions.items[function_index].effects & EFFECT_WRITES;
    return (plays ? scenario_odds : call_for_values)(engine, function_index, arguments);
}

static run_status answer_hook(void *user, const function *body, int32_t at, const word *arguments, word *out) {
    odds_engine *engine = user;
    loan lent = begin(engine, usual_work(engine));
    result found;
    do {
        const instruction *asked = &body->code[at];
        engine->place = body->places[at];
        found = evaluate_odds(engine, asked, body->places[at], outcomes_of(engine, asked->b, arguments));
    } while (found.spread && engine->cut == CUT_TOO_SOON && look_further(engine, lent));
    if (found.spread) {
        engine->place = body->places[at];
        engine_error(engine, "this has no exact answer, because it depends on a total that has no limit");
    }
    report_budget(engine, body->places[at]);
    *out = found.value;
    uint64_t steps = engine->work / WORK_IN_A_STEP;
    engine->vm->steps += STEPS_TO_ASK + (steps < MOST_STEPS_CHARGED ? steps : MOST_STEPS_CHARGED);
    return end(engine, lent);
}

odds_engine *odds_engine_new(machine *vm, const odds_options *options) {
    odds_engine *engine = calloc(1, sizeof *engine);
    conclusion *last = conclusion_new();
    if (!engine || !last) {
        free(engine);
        conclusion_free(last);
        return NULL;
    }
    engine->vm = vm;
    engine->code = vm->code;
    engine->conclusion = last;
    if (options) {
        engine->options = *options;
    }
    vm->odds = answer_hook;
    vm->odds_user = engine;
    return engine;
}

void odds_engine_free(odds_engine *engine) {
    if (engine) {
        if (engine->vm->odds_user == engine) {
            engine->vm->odds = NULL;
        }
        engine_release(engine);
        conclusion_free(engine->conclusion);
        free(engine);
    }
}

static bool attempt(odds_engine *engine, int32_t function_index, const word *arguments, int32_t given,
                    odds_answer *out) {
    const distribution *spread = outcomes_of(engine, function_index, arguments);
    if (spread && spread->rows && given != NO_FUNCTION) {
        spread = distribution_given(engine, spread, given, arguments);
    }
    const model_rule *rule = engine->code->functions.items[function_index].rule;
    return spread && engine_ok(engine) &&
           answer_from(engine, spread, rule ? type_as_outcome(rule->result) : (model_type){0}, out);
}

static bool leaves_too_much(const odds_engine *engine, const odds_answer *answer) {
    return mpz_sgn(answer->left_over) &&
           (engine->cut == CUT_TOO_SOON ||
            mpz_sizeinbase(answer->left_over, 2) + SLIGHT_BITS > mpz_sizeinbase(answer->denominator, 2));
}

static void report_endless(odds_engine *engine, const function *body) {
    engine->place = engine->endless.file || !body->rule ? engine->endless : body->rule->where;
    engine_error(engine, "this never ends, whatever the dice show");
    problem_advice(engine->vm->found, "give the loop, or the rule that calls itself, a case in which it stops.");
}

static status solve(odds_engine *engine, int32_t function_index, const word *arguments, int32_t given,
                    odds_answer *out) {
    loan lent = begin(engine, usual_work(engine));
    int sufficient = 0; /* A reach that gave an answer, though not the best. */
    while (attempt(engine, function_index, arguments, given, out) && leaves_too_much(engine, out)) {
        sufficient = out->count && engine->cut == CUT_TOO_SOON ? engine->reach : sufficient;
        if (!look_further(engine, lent)) {
            break;
        }
    }
    if (engine->state == RUN_OVER_BUDGET && sufficient) {
        engine_recover(engine);
        engine->reach = sufficient / 2;
        engine->work = 0;
        if (look_further(engine, lent)) {
            attempt(engine, function_index, arguments, given, out);
        }
    }
    if (engine_ok(engine) && out->count == 0) {
        report_endless(engine, &engine->code->functions.items[function_index]);
    }
    report_budget(engine, (span){0});
    return run_as_status(end(engine, lent));
}

/* What is remembered of a rule's changes holds only while the same fields are stored. */
static void set_spare(odds_engine *engine, spare_slots spare) {
    if (spare.unit != engine->vm->spare.unit) {
        engine->vm->spare = spare;
        engine->generation = engine->vm->generation - 1;
    }
}

/* A tally that only another scenario reads would multiply this one's states, and in a loop make them endless. */
status odds_of(odds_engine *engine, int32_t function_index, const word *arguments, int32_t given, odds_answer *out) {
    arena memory = {0};
    spare_slots spare = {0};
    bool plays = engine->code->functions.items[function_index].effects & EFFECT_WRITES;
    status ended = STATUS_NO_MEMORY;
    if (!plays || program_spare_slots(engine->code, function_index, given, &memory, &spare)) {
        set_spare(engine, spare);
        ended = solve(engine, function_index, arguments, given, out);
        set_spare(engine, (spare_slots){0});
    }
    arena_free(&memory);
    return ended;
}

/* Lays each state out with all its registers. */
static const distribution *in_full(odds_engine *engine, plan *map, tally *ends) {
    size_t width = 2 + (size_t)map->body->register_count;
    scratch *row = borrow(engine, width);
    tally *rows = tally_take(engine);
    for (size_t i = 0; row && rows && i < tally_count(ends); i++) {
        const word *state = tally_row(ends, i);
        word *words = memset(row->words.items, 0, width * sizeof(word));
        words[0] = state[STATE_WHERE];
        if (state[STATE_WHERE] == WHERE_TAIL_CALL || state[STATE_OVERLAY]) {
            return NULL;
        }
        if (state[STATE_WHERE] == WHERE_RETURNED) {
            words[1] = state[STATE_REGISTERS];
        } else {
            state_unpack(engine, map, state, words + 1);
        }
        for (size_t j = 1; j < width; j++) {
            if (!is_known(words[j])) {
                return NULL;
            }
        }
        tally_add(engine, rows, words, width, ends->weights.items[i].count, ends->weights.items[i].denominator);
    }
    return row && rows && engine_ok(engine) ? distribution_from(engine, rows, width) : NULL;
}

bool odds_of_stretch(odds_engine *engine, int32_t function_index, int32_t from, int32_t to, const word *registers,
                     uint64_t work, odds_stretch *out) {
    problems unheard = {0};
    problems *found = engine->vm->found;
    engine->vm->found = &unheard;
    loan lent = begin(engine, work);
    cursor start = {plan_of(engine, function_index), from, (word *)registers};
    tally *ends = tally_take(engine);
    const distribution *spread = NULL;
    if (start.map && ends && flow_run(engine, &start, from, to, ends)) {
        spread = in_full(engine, start.map, ends);
    }
    run_status ended = end(engine, lent);
    bool exact = ended == RUN_DONE && spread && spread->whole;
    out->no_memory = ended == RUN_NO_MEMORY;
    if (exact) {
        *out = (odds_stretch){spread->rows, spread->width, spread->cells, (const mpz_t *)spread->weights,
                              .denominator = denominator_value(engine, spread->denominator)};
    }
    if (engine_ok(engine)) {
        engine_recover(engine);
    }
    engine->vm->found = found;
    problems_free(&unheard);
    return exact;
}
