#include "interp/odds/question.h"

#include "interp/odds/conclusion.h"
#include "interp/odds/given.h"
#include "interp/odds/markov/call.h"
#include "interp/odds/scenario/scenario.h"

#include <math.h>

enum {
    FIRST_REACH = 32,
    LAST_REACH = 8192,
    FIRST_PASSES = 16,
    FIRST_FOR_MOMENTS = 4, /* Of both. Stand-ins are exact however soon they take over. */
    LAST_PASSES = 1 << 20,
    SHARE_FOR_POLISH = 8, /* Once an answer will do, a better one is sought only within this part of the budget. */
};

machine_settings question_begin(odds_engine *engine, const question *asked, odds_aim aim, uint64_t work) {
    machine *vm = engine->vm;
    machine_settings saved = {vm->quiet, vm->state.logging, vm->state.log.count};
    int reach = aim == AIM_MOMENTS  ? FIRST_FOR_MOMENTS
                : aim == AIM_CHANCE ? FIRST_REACH
                                    : (int)fmax(FIRST_REACH, 6 - log2(asked->tolerance));
    size_t passes = aim == AIM_MOMENTS ? FIRST_FOR_MOMENTS : FIRST_PASSES;
    vm->quiet = vm->state.logging = true;
    if (engine->has_tails && (engine->aim != aim || engine->reach != reach || engine->passes != passes)) {
        engine_forget(engine);
    }
    engine->asked = asked;
    engine->aim = aim;
    engine->reach = reach;
    engine->passes = passes;
    engine->could_round = false;
    engine->place = engine->outer ? engine->outer->place : (span){0};
    engine->endless = engine->largest_roll = (span){0};
    engine->largest = (largest_work){0};
    intern_clear(&engine->hints);
    engine_begin(engine, work);
    return saved;
}

run_status question_end(odds_engine *engine, machine_settings saved) {
    machine *vm = engine->vm;
    world_roll_back(&vm->state, saved.log_count);
    vm->quiet = saved.quiet;
    vm->state.logging = saved.logging;
    engine->asked = NULL;
    return engine->state;
}

/* The work so far still counts. */
static bool start_again(odds_engine *engine, machine_settings saved) {
    uint64_t work = engine->work;
    world_roll_back(&engine->vm->state, saved.log_count);
    engine_recover(engine);
    engine_forget(engine);
    engine_begin(engine, engine->work_limit);
    return spend(engine, work);
}

static bool attempt(odds_engine *engine, machine_settings saved, odds_answer *out) {
    const question *asked = engine->asked;
    bool plays = !asked->within_flow && (engine->code->functions.items[asked->function_index].effects & EFFECT_WRITES);
    const distribution *spread = NULL;
    do {
        engine->depth = engine->outer ? engine->outer->depth : 0;
        spread = plays || asked->watch ? scenario_odds(engine)
                                       : call_for_values(engine, asked->function_index, asked->arguments);
        if (spread && spread->rows && asked->given != NO_FUNCTION) {
            spread = distribution_given(engine, spread, asked->given, asked->arguments);
        }
    } while (engine->again && start_again(engine, saved));
    return spread && engine_ok(engine) && answer_from(engine, spread, out);
}

/* A loop's chance of going on falls about geometrically, so what is left says how many passes it needs. */
static bool look_further(odds_engine *engine, double left) {
    if (!engine->counts_passes) {
        engine->reach *= 2;
        return engine->reach <= (engine->has_tails ? LAST_REACH : 4 * FIRST_REACH);
    }
    double tolerance = engine->asked->tolerance;
    double needed = left > tolerance && tolerance > 0 ? log(tolerance / 2) / fmin(log(left), -1e-9) : 2;
    size_t more = (size_t)((double)engine->passes * fmin(3, fmax(0.25, needed - 1)));
    engine->passes += more;
    engine->reach += engine->reach < FIRST_REACH ? engine->reach : (int)(more / FIRST_PASSES);
    return engine->passes <= LAST_PASSES;
}

/* Reducing and printing are part of the work. */
static bool afford_to_show(odds_engine *engine, const odds_answer *answer) {
    double size = (double)big_size(answer->denominator);
    double rows = (double)answer->count;
    engine->could_round = engine->could_round || !big_is_short(answer->denominator);
    return afford(engine, rows * (10 + 4 * product_cost(size, size)), rows * (64 + 16 * size));
}

run_status question_answer(odds_engine *engine, const question *asked, odds_aim aim, uint64_t work, odds_answer *out) {
    machine_settings saved = question_begin(engine, asked, aim, work);
    bool shown = aim == AIM_ODDS || aim == AIM_BOUNDS;
    int good_reach = 0; /* These first gave an answer that will do, though a path was cut off that need not be. */
    size_t good_passes = 0;
    while (attempt(engine, saved, out)) {
        double left = answer_left_over(out);
        bool good = !shown || (left <= asked->tolerance && afford_to_show(engine, out));
        if (good && (engine->cut != CUT_TOO_SOON || (shown && (left == 0 || engine->work > work / SHARE_FOR_POLISH)))) {
            break;
        }
        if (good && shown && !good_reach) {
            good_reach = engine->reach;
            good_passes = engine->passes;
            engine->work_limit = work / SHARE_FOR_POLISH;
            engine->reserve = 0;
        }
        if (!engine_ok(engine) || !look_further(engine, left)) {
            engine_fail(engine, good && !shown ? RUN_DONE : RUN_OVER_BUDGET);
            break;
        }
        start_again(engine, saved);
    }
    if (engine->state == RUN_OVER_BUDGET && good_reach) {
        engine->reach = good_reach;
        engine->passes = good_passes;
        engine->work = 0;
        engine->work_limit = work;
        start_again(engine, saved);
        attempt(engine, saved, out);
    }
    return question_end(engine, saved);
}
