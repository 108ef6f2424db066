#include "interp/odds/decision/solve/solve.h"

#include "interp/odds/decision/solve/outcomes.h"
#include "interp/odds/decision/solve/policy_iteration.h"
#include "interp/odds/decision/solve/rewards.h"
#include "interp/odds/decision/solve/ties.h"
#include "interp/odds/decision/solve/value_iteration.h"
#include "interp/odds/engine.h"
#include "interp/odds/question.h"

/* Bounds are first sought this many times as close as they are wanted, and each further try is closer again. */
enum { CLOSER = 2, CLOSER_AGAIN = 1000, FURTHER = 3 };
static const double finest_precision = 1e-18;

typedef bool exact_step(process *game, best_answer *out);

/* Unless only exact odds will do, the step has half of the budget that is left, and it is no failure to run out. */
static bool try_exactly(process *game, exact_step *step, best_answer *out) {
    odds_engine *engine = game->engine;
    const odds_options *options = &engine->options;
    if (options->exact || options->within > 0) {
        return options->exact && step(game, out);
    }
    size_t bytes = engine->bytes;
    engine_allow(engine, engine->work + (usual_work(engine) - engine->work) / 2);
    bool done = step(game, out);
    engine_allow(engine, usual_work(engine));
    if (engine->state == RUN_OVER_BUDGET) {
        engine_recover(engine);
        game->exact = NULL;
        engine->byte_limit += engine->bytes > bytes ? engine->bytes - bytes : 0;
    }
    return done;
}

static bool choose_exactly(process *game, best_answer *out) {
    mpq_t *mean = process_fractions(game, 1);
    if (!mean || !guess_strategy(game) || !exact_values(game) || !break_ties(game)) {
        return false;
    }
    mpq_set(*mean, game->exact[NODE_START]);
    outcome_paying(game, *mean);
    out->odds.mean = (odds_figure){FIGURE_EXACT, *mean};
    return true;
}

static bool follow_exactly(process *game, best_answer *out) {
    mpq_t *chances = exact_outcomes(game);
    return chances && odds_from_chances(game, chances, &out->odds);
}

static void lower_to(uint64_t *mass, uint64_t most) {
    *mass = *mass < most ? *mass : most;
}

/* The strategy is only nearly the best, so a flag's chances are lowered until they bound those of the best too. */
static double widen_to_best(const process *game, uint64_t *masses) {
    uint64_t left = UINT64_C(1) << MASS_BITS;
    uint64_t not_yes = left - (uint64_t)ceil(ldexp(game->bounds[NODE_START].high, MASS_BITS));
    if (game->type.tag == TYPE_FLAG) {
        lower_to(&masses[NODE_NEVER], not_yes);
    }
    for (size_t i = 0; i < game->endings.count; i++) {
        const ending *end = &game->endings.items[i];
        if (game->type.tag == TYPE_FLAG) {
            lower_to(&masses[end->position], end->value ? (uint64_t)ldexp(game->bounds[NODE_START].low, MASS_BITS)
                                                        : not_yes - masses[NODE_NEVER]);
        }
        left -= masses[end->position];
    }
    return fmax(ldexp((double)(left - masses[NODE_NEVER]), -MASS_BITS),
                game->bounds[NODE_START].high - game->bounds[NODE_START].low);
}

/* With `masses`, also finds where the strategy ends. */
static bool choose_within_bounds(process *game, uint64_t *masses) {
    double tolerance = game->engine->asked->tolerance;
    double precision = tolerance / CLOSER;
    const interval *value = &game->bounds[NODE_START];
    while (bound_values(game, precision) && break_ties(game) && (!masses || bound_outcomes(game, precision, masses)) &&
           (masses ? widen_to_best(game, masses) : (value->high - value->low) / scale_of(*value)) > tolerance) {
        precision /= CLOSER_AGAIN;
        engine_fail(game->engine, precision < finest_precision ? RUN_OVER_BUDGET : RUN_DONE);
    }
    return process_ok(game);
}

static double mean_paying(process *game, double pays, double outwards) {
    mpq_t *mean = process_fractions(game, 1);
    if (!mean) {
        return outwards;
    }
    mpq_set_d(*mean, pays);
    outcome_paying(game, *mean);
    return nextafter(mpq_get_d(*mean), outwards);
}

static void bound_mean(process *game, best_answer *out) {
    interval value = game->bounds[NODE_START];
    out->has_mean_bounds = true;
    out->mean_low = mean_paying(game, game->reversed ? value.high : value.low, -INFINITY);
    out->mean_high = mean_paying(game, game->reversed ? value.low : value.high, INFINITY);
}

/* Gives NULL on failure, and otherwise sets *missing to the chance that is not accounted for. */
static uint64_t *follow_within_bounds(process *game, double *missing) {
    uint64_t *masses = process_array(game, node_count(game), sizeof *masses);
    if (!masses || !bound_outcomes(game, game->engine->asked->tolerance / CLOSER, masses)) {
        return NULL;
    }
    uint64_t left = (UINT64_C(1) << MASS_BITS) - masses[NODE_NEVER];
    for (size_t i = 0; i < game->endings.count; i++) {
        left -= masses[game->endings.items[i].position];
    }
    *missing = ldexp((double)left, -MASS_BITS);
    return masses;
}

/* The odds of a strategy that has been settled. False, with no failure, if too much of the chain is unknown. */
static bool follow(process *game, bool is_exact, best_answer *out) {
    double missing = 0;
    uint64_t *masses = game->incomplete ? follow_within_bounds(game, &missing) : NULL;
    if (missing > game->engine->asked->tolerance || !process_ok(game)) {
        return false;
    }
    if (is_exact && try_exactly(game, follow_exactly, out)) {
        return true;
    }
    masses = masses ? masses : follow_within_bounds(game, &missing);
    return masses && engine_fail(game->engine, missing > game->engine->asked->tolerance ? RUN_OVER_BUDGET : RUN_DONE) &&
           odds_from_masses(game, masses, &out->odds);
}

/* A total that has no limit is followed further and further, until little enough is left. */
static bool follow_with_rewards(process *game, bool is_exact, best_answer *out) {
    size_t most = rewards_can_repeat(game) ? FURTHER * node_count(game) : SIZE_MAX;
    for (bool done = false; !done && process_ok(game); most *= FURTHER) {
        process chain;
        process_begin(&chain, game->engine, game->type);
        done = rewards_unfold(game, most, &chain) && follow(&chain, is_exact, out);
        process_free(&chain);
    }
    return process_ok(game);
}

bool solve_game(process *game, best_answer *out) {
    bool is_exact = !game->incomplete && try_exactly(game, choose_exactly, out);
    odds_figure mean = out->odds.mean;
    bool done = false;
    if (game->rewards.count) {
        done = (is_exact || choose_within_bounds(game, NULL)) && follow_with_rewards(game, is_exact, out);
    } else if (is_exact) {
        done = follow(game, true, out);
    } else {
        uint64_t *masses = process_array(game, node_count(game), sizeof *masses);
        done = masses && choose_within_bounds(game, masses) && odds_from_masses(game, masses, &out->odds);
    }
    if (done && game->type.tag != TYPE_FLAG && !mpz_sgn(out->odds.never_ends)) {
        if (is_exact) {
            out->odds.mean = mean;
        } else if (out->odds.bounded || game->rewards.count) {
            bound_mean(game, out);
        }
    }
    return done && process_ok(game);
}
