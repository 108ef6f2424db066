#include "interp/odds/odds.h"

#include "interp/odds/conclusion.h"
#include "interp/odds/flow/overlay.h"
#include "interp/odds/question.h"
#include "lang/bytecode/reads.h"

#include <string.h>

enum {
    USUAL_WORK_PER_STEP = 10, /* Of the steps that a roll may take. */
    SHARE_FOR_MOMENTS = 4,

    /* A chance() counts towards the machine's steps, so that an endless loop around one stops as soon as any other. */
    STEPS_TO_ASK = 10,
    WORK_IN_A_STEP = 8,
    FEWEST_ASKED_IN_A_RUN = 16, /* However costly each of them is. */
};

uint64_t usual_work(const odds_engine *engine) {
    double work = (double)MOST_STEPS * USUAL_WORK_PER_STEP * (engine->options.budget > 0 ? engine->options.budget : 1);
    return work < (double)INT64_MAX ? (uint64_t)work + 1 : INT64_MAX;
}

double odds_spent(const odds_engine *engine) {
    return (double)engine->work / (double)usual_work(engine);
}

static void report_budget(odds_engine *engine, span place) {
    problems *found = engine->vm->found;
    const largest_work *largest = &engine->largest;
    const span causes[] = {largest->join, engine->largest_roll, largest->loop, largest->step, place};
    size_t cause = 0;
    while (cause + 1 < COUNT_OF(causes) && !causes[cause].file) {
        cause++;
    }
    problem_error(found, causes[cause], "the exact odds would take more work than the budget allows");
    if (cause == 0) {
        problem_detail(found, "Here %zu units, of kinds such as %s, come to depend on one another in too many ways.",
                       largest->units, largest->kind->name);
    } else if (cause == 1) {
        problem_detail(found, "It is this roll that has too many ways to fall.");
    } else if (cause == 2) {
        problem_detail(found, "This can go round in too many ways, or for too long.");
    } else if (cause == 3) {
        problem_detail(found, "By this step, the units' fields can stand in too many ways.");
    }
}

static run_status answer_hook(void *user, const function *body, int32_t at, const word *arguments, word *out) {
    odds_engine *engine = user;
    machine_settings saved = question_begin(engine, NULL, AIM_CHANCE, usual_work(engine));
    engine->depth = 1;
    *out = ask_within(engine, body, at, arguments);
    engine->depth = 0;
    if (engine->state == RUN_OVER_BUDGET) {
        report_budget(engine, body->places[at]);
    }
    uint64_t steps = engine->work / WORK_IN_A_STEP;
    uint64_t most = MOST_STEPS / FEWEST_ASKED_IN_A_RUN;
    engine->vm->steps += STEPS_TO_ASK + (steps < most ? steps : most);
    return question_end(engine, saved);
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
    if (engine && engine->vm->odds_user == engine) {
        engine->vm->odds = NULL;
    }
    while (engine) {
        odds_engine *inner = engine->inner;
        engine_release(engine);
        conclusion_free(engine->conclusion);
        free(engine);
        engine = inner;
    }
}

static bool lacks_mean(model_type type, const odds_answer *answer) {
    bool lacks = (type.tag == TYPE_NUMBER || type.tag == TYPE_FRACTION) && answer->rest != REST_NONE;
    for (size_t i = 0; type.shape && i < answer->part_count; i++) {
        lacks = lacks || lacks_mean(type.shape->parts.items[i].type, &answer->parts[i]);
    }
    return lacks && mpz_sgn(answer->never_ends) == 0;
}

/* The answer stands without them, so only a want of memory or a cancellation is a failure here. */
static void add_moments(odds_engine *engine, const question *asked, odds_answer *out) {
    odds_engine *inner = inner_engine(engine);
    if (!inner) {
        return;
    }
    problems discarded = {0};
    problems *found = engine->vm->found;
    engine->vm->found = &discarded;
    odds_answer exact;
    run_status ended = question_answer(inner, asked, AIM_MOMENTS, usual_work(engine) / SHARE_FOR_MOMENTS, &exact);
    engine->vm->found = found;
    engine->work += inner->work;
    problems_free(&discarded);
    if (ended == RUN_DONE) {
        answer_take_figures(engine, out, &exact);
    }
    engine_fail(engine, ended == RUN_NO_MEMORY || ended == RUN_CANCELLED ? ended : RUN_DONE);
}

static void report_endless(odds_engine *engine, const function *body) {
    engine->place = engine->endless.file || !body->rule ? engine->endless : body->rule->where;
    engine_error(engine, "this never ends, whatever the dice show");
    problem_advice(engine->vm->found, "give the loop, or the rule that calls itself, a case in which it stops.");
}

static void solve(odds_engine *engine, question *asked, odds_answer *out) {
    const odds_options *options = &engine->options;
    bool bounds_first = options->within > 0 && !options->exact;
    asked->tolerance = bounds_first ? options->within : USUAL_BOUNDS;
    engine->reserve = usual_work(engine);
    run_status ended = question_answer(engine, asked, bounds_first ? AIM_BOUNDS : AIM_ODDS, usual_work(engine), out);
    bool may_try_bounds = engine->reserve && engine->could_round && !bounds_first && !options->exact;
    engine->reserve = 0;
    if (ended == RUN_OVER_BUDGET && may_try_bounds) {
        uint64_t work = engine->work;
        ended = question_answer(engine, asked, AIM_BOUNDS, usual_work(engine), out);
        engine->work += work;
    }
    if (ended == RUN_OVER_BUDGET) {
        report_budget(engine, (span){0});
    } else if (ended == RUN_DONE && out->count == 0 && out->rest == REST_NONE) {
        report_endless(engine, &engine->code->functions.items[asked->function_index]);
    } else if (ended == RUN_DONE && lacks_mean(asked->type, out)) {
        add_moments(engine, asked, out);
    }
}

/* A tally that only another scenario reads would multiply this one's states, so it is not stored. */
status odds_of(odds_engine *engine, int32_t function_index, const word *arguments, int32_t given, odds_answer *out) {
    const function *body = &engine->code->functions.items[function_index];
    question asked = {function_index, arguments, given,
                      .type = body->rule ? type_as_outcome(body->rule->result) : (model_type){0}};
    arena memory = {0};
    spare_slots spare = {0};
    status ended = STATUS_NO_MEMORY;
    if (!(body->effects & EFFECT_WRITES) || program_spare_slots(engine->code, function_index, given, &memory, &spare)) {
        engine->vm->spare = spare;
        solve(engine, &asked, out);
        engine->vm->spare = (spare_slots){0};
        ended = run_as_status(engine->state);
    }
    arena_free(&memory);
    return ended;
}

static bool is_kind_cell(odds_engine *engine, size_t cell) {
    return slot_of_cell(engine, cell) == &engine->code->layout.unit.items[UNIT_KIND];
}

static model_type type_of_cell(odds_engine *engine, size_t cell) {
    return is_kind_cell(engine, cell) ? (model_type){.tag = TYPE_NUMBER} : slot_of_cell(engine, cell)->field->type;
}

/* An event often changes many cells in few ways, as when a whole army may retire. So one question about all of them is
 * tried first. It serves if it is exact, and no cell holds a tail. */
static bool find_joint_odds(odds_engine *engine, question *asked, odds_answer *out) {
    problems *found = engine->vm->found;
    problems discarded = {0};
    const cell_watch *watch = asked->watch;
    engine->vm->found = &discarded;
    bool serves =
        question_answer(engine, asked, AIM_ODDS, usual_work(engine), out) == RUN_DONE && !mpz_sgn(out->left_over);
    engine->vm->found = found;
    problems_free(&discarded);
    for (size_t row = 0; serves && row < out->count; row++) {
        memcpy(watch->values, intern_key(watch->worlds, (int32_t)out->values[row]), watch->cell_count * sizeof(word));
        for (size_t i = 0; i < watch->cell_count; i++) {
            serves &= is_known(watch->values[i]);
        }
    }
    return serves;
}

static status tell_marginals(odds_engine *engine, const cell_watch *watch, const odds_answer *joint, cell_odds *each,
                             void *user) {
    word *column = engine_array(engine, joint->count, sizeof *column);
    status ended = run_as_status(engine->state);
    engine->work = 0;
    for (size_t i = 0; ended == STATUS_DONE && i < watch->cell_count; i++) {
        odds_answer answer;
        for (size_t row = 0; row < joint->count; row++) {
            const char *values = intern_key(watch->worlds, (int32_t)joint->values[row]);
            memcpy(&column[row], values + i * sizeof *column, sizeof *column);
        }
        if (answer_mapped(engine, column, type_of_cell(engine, watch->cells[i]), &answer)) {
            ended = each(user, watch->cells[i], &answer);
        } else {
            ended = run_as_status(engine->state);
        }
    }
    if (ended == STATUS_OVER_BUDGET) {
        report_budget(engine, (span){0});
    }
    return ended;
}

static status tell_each_cell(odds_engine *engine, question *asked, cell_odds *each, void *user) {
    cell_watch *watch = asked->watch;
    size_t count = watch->cell_count;
    odds_answer answer;
    if (count > 1 && find_joint_odds(engine, asked, &answer)) {
        return tell_marginals(engine, watch, &answer, each, user);
    }
    bool is_stopped = engine->state == RUN_NO_MEMORY || engine->state == RUN_CANCELLED;
    status ended = is_stopped ? run_as_status(engine->state) : STATUS_DONE;
    uint64_t work = 0;
    watch->worlds = NULL;
    for (watch->cell_count = 1; ended == STATUS_DONE && count--; watch->cells++) {
        asked->type = type_of_cell(engine, *watch->cells);
        solve(engine, asked, &answer);
        work += engine->work;
        if (count && engine_ok(engine) && work > usual_work(engine)) {
            engine_fail(engine, RUN_OVER_BUDGET);
            report_budget(engine, (span){0});
        }
        ended = engine_ok(engine) ? each(user, *watch->cells, &answer) : run_as_status(engine->state);
    }
    return ended;
}

status odds_of_changes(odds_engine *engine, int32_t event, const word *arguments, const int32_t *after,
                       size_t after_count, cell_odds *each, void *user) {
    const world *state = &engine->vm->state;
    size_t cells = state->game_size + (size_t)state->cells.items[GAME_UNIT_COUNT] * state->unit_size;
    size_t *wanted = calloc(cells, sizeof *wanted);
    interner worlds = {0};
    cell_watch watch = {after,           after_count,
                        wanted,          .values = calloc(cells, sizeof(word)),
                        .listing = true, .changed = calloc(cells, sizeof(bool))};
    status ended =
        wanted && watch.values && watch.changed && LIST_RESERVE(&watch.before, cells) ? STATUS_DONE : STATUS_NO_MEMORY;
    for (size_t cell = 0; ended == STATUS_DONE && cell < cells; cell++) {
        watch.before.items[watch.before.count++] = cell < state->cells.count ? state->cells.items[cell] : 0;
    }
    question asked = {event, arguments, NO_FUNCTION, .watch = &watch};
    odds_answer answer;
    engine->vm->keeps_all = true;
    if (ended == STATUS_DONE) {
        solve(engine, &asked, &answer);
        ended = run_as_status(engine->state);
    }
    for (size_t cell = 0; ended == STATUS_DONE && cell < cells; cell++) {
        if (watch.changed[cell] && (is_kind_cell(engine, cell) || slot_of_cell(engine, cell)->role == SLOT_FIELD)) {
            wanted[watch.cell_count++] = cell;
        }
    }
    watch.listing = false;
    watch.worlds = &worlds;
    ended = ended == STATUS_DONE ? tell_each_cell(engine, &asked, each, user) : ended;
    engine->vm->keeps_all = false;
    intern_free(&worlds);
    free(wanted);
    free(watch.values);
    free(watch.changed);
    LIST_FREE(&watch.before);
    return ended;
}
