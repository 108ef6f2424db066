/* Finds the positions, solves them exactly if that fits the budget and otherwise within bounds, and gives the answer.
 */
#include "interp/odds/conclusion.h"
#include "interp/odds/decision/bounds.h"
#include "interp/odds/decision/components.h"
#include "interp/odds/decision/exact.h"
#include "interp/odds/decision/explore.h"
#include "interp/odds/decision/linear.h"
#include "interp/odds/decision/strategy.h"
#include "interp/odds/decision/ties.h"
#include "interp/odds/question.h"
#include "lang/bytecode/reads.h"

#include <math.h>
#include <string.h>

/* Bounds are first sought this many times as close as they are wanted, and each further try is closer again. */
enum { CLOSER = 2, CLOSER_AGAIN = 1000 };
static const double finest_precision = 1e-18;

typedef struct {
    process *game;
    const function *body;
    model_type type;
    double tolerance;
    mpq_t *spare;
    mpq_t *span; /* The outcome that pays 0, and how much more is that which pays 1. */
    best_answer *out;
} asking;

static void value_of(const asking *asked, word outcome, mpq_t out) {
    if (asked->type.tag == TYPE_FRACTION) {
        fraction_to_big(&asked->game->vm->values, outcome, out);
    } else {
        mpq_set_ui(out, 1, 1);
        big_set_word(mpq_numref(out), outcome);
    }
}

/* A flag pays 0 or 1. Numbers are scaled to that range, so that never ending is as bad for MAX as any outcome. */
static bool set_payments(asking *asked) {
    process *game = asked->game;
    mpq_t *pays = process_fractions(game, game->endings.count);
    mpq_ptr from = asked->span[0];
    mpq_ptr width = asked->span[1];
    mpq_set_ui(width, 1, 1);
    for (size_t i = 0; pays && i < game->endings.count; i++) {
        game->endings.items[i].pays = &pays[i];
        value_of(asked, game->endings.items[i].value, pays[i]);
        if (asked->type.tag != TYPE_FLAG && (!i || mpq_cmp(pays[i], from) < 0)) {
            mpq_set(from, pays[i]);
        }
        if (asked->type.tag != TYPE_FLAG && (!i || mpq_cmp(pays[i], width) > 0)) {
            mpq_set(width, pays[i]);
        }
    }
    if (game->reversed) {
        mpq_swap(from, width);
    }
    mpq_sub(width, width, from);
    for (size_t i = 0; pays && mpq_sgn(width) && i < game->endings.count; i++) {
        mpq_sub(pays[i], pays[i], from);
        mpq_div(pays[i], pays[i], width);
    }
    for (size_t i = 0; pays && !mpq_sgn(width) && i < game->endings.count; i++) {
        mpq_set_ui(pays[i], 1, 1);
    }
    return process_ok(game);
}

typedef struct {
    word value;
    mpq_srcptr chance;
} outcome;

static int lowest_first(const void *a, const void *b) {
    return (((const outcome *)a)->value > ((const outcome *)b)->value) -
           (((const outcome *)a)->value < ((const outcome *)b)->value);
}

static void add_figures(asking *asked, const outcome *outcomes, size_t count) {
    process *game = asked->game;
    mpq_t *sums = process_fractions(game, 3);
    for (size_t i = 0; sums && i < count; i++) {
        value_of(asked, outcomes[i].value, sums[2]);
        add_product(game, sums[0], sums[2], outcomes[i].chance, *asked->spare);
        mpq_mul(sums[2], sums[2], sums[2]);
        add_product(game, sums[1], sums[2], outcomes[i].chance, *asked->spare);
    }
    if (sums) {
        mpq_mul(sums[2], sums[0], sums[0]);
        mpq_sub(sums[1], sums[1], sums[2]);
        asked->out->odds.mean = (odds_figure){FIGURE_EXACT, sums[0]};
        asked->out->odds.variance = (odds_figure){FIGURE_EXACT, sums[1]};
    }
}

static void set_weight(mpz_t share, mpq_srcptr chance, mpz_srcptr denominator) {
    mpz_divexact(share, denominator, mpq_denref(chance));
    mpz_mul(share, share, mpq_numref(chance));
}

/* `chances` has each ending's, and `never` that of not ending. What they leave is left over. */
static bool give_odds(asking *asked, mpq_srcptr *chances, mpq_srcptr never) {
    process *game = asked->game;
    outcome *outcomes = process_array(game, game->endings.count, sizeof *outcomes);
    word *values = process_array(game, game->endings.count, sizeof *values);
    mpz_t *weights = process_array(game, game->endings.count, sizeof *weights);
    mpq_t *kept = process_fractions(game, game->endings.count + 2);
    if (!process_ok(game)) {
        return false;
    }
    size_t count = 0;
    mpz_ptr denominator = mpq_denref(kept[0]);
    mpz_ptr left_over = mpq_numref(kept[0]);
    mpz_ptr never_ends = mpq_numref(kept[1]);
    mpz_set(denominator, mpq_denref(never));
    for (size_t i = 0; i < game->endings.count && process_spend_on(game, kept[0]); i++) {
        outcomes[count] = (outcome){game->endings.items[i].value, chances[i]};
        count += mpq_sgn(chances[i]) != 0;
        mpz_lcm(denominator, denominator, mpq_denref(chances[i]));
    }
    qsort(outcomes, count, sizeof *outcomes, lowest_first);
    set_weight(never_ends, never, denominator);
    mpz_sub(left_over, denominator, never_ends);
    for (size_t i = 0; i < count; i++) {
        set_weight(mpq_numref(kept[2 + i]), outcomes[i].chance, denominator);
        values[i] = outcomes[i].value;
        weights[i][0] = *mpq_numref(kept[2 + i]);
        mpz_sub(left_over, left_over, weights[i]);
    }
    bool bounded = mpz_sgn(left_over) != 0;
    asked->out->odds = (odds_answer){count,
                                     values,
                                     (const mpz_t *)weights,
                                     denominator,
                                     left_over,
                                     never_ends,
                                     bounded ? REST_ANYWHERE : REST_NONE,
                                     .bounded = bounded};
    if (!bounded && !mpz_sgn(never_ends) && asked->type.tag != TYPE_FLAG) {
        add_figures(asked, outcomes, count);
    }
    return process_ok(game);
}

static bool solve_exactly(asking *asked) {
    process *game = asked->game;
    mpq_t *masses = guess_strategy(game) && exact_values(game) && break_ties(game) ? exact_outcomes(game) : NULL;
    mpq_srcptr *chances = masses ? process_array(game, game->endings.count, sizeof(mpq_srcptr)) : NULL;
    game->exact = NULL;
    for (size_t i = 0; chances && i < game->endings.count; i++) {
        chances[i] = masses[game->endings.items[i].position];
    }
    return chances && give_odds(asked, chances, masses[NODE_NEVER]);
}

static void lower_to(uint64_t *mass, uint64_t most) {
    *mass = *mass < most ? *mass : most;
}

/* The strategy is only nearly the best, so a flag's chances are lowered until they bound those of the best too. */
static double widen_to_best(const asking *asked, uint64_t *masses) {
    const process *game = asked->game;
    uint64_t left = UINT64_C(1) << MASS_BITS;
    uint64_t not_yes = left - (uint64_t)ceil(ldexp(game->bounds[NODE_START].high, MASS_BITS));
    if (asked->type.tag == TYPE_FLAG) {
        lower_to(&masses[NODE_NEVER], not_yes);
    }
    for (size_t i = 0; i < game->endings.count; i++) {
        const ending *end = &game->endings.items[i];
        if (asked->type.tag == TYPE_FLAG) {
            lower_to(&masses[end->position], end->value ? (uint64_t)ldexp(game->bounds[NODE_START].low, MASS_BITS)
                                                        : not_yes - masses[NODE_NEVER]);
        }
        left -= masses[end->position];
    }
    return fmax(ldexp((double)(left - masses[NODE_NEVER]), -MASS_BITS),
                game->bounds[NODE_START].high - game->bounds[NODE_START].low);
}

static double mean_paying(const asking *asked, double pays, double outwards) {
    mpq_set_d(*asked->spare, pays);
    mpq_mul(*asked->spare, *asked->spare, asked->span[1]);
    mpq_add(*asked->spare, *asked->spare, asked->span[0]);
    return nextafter(mpq_get_d(*asked->spare), outwards);
}

static bool solve_within_bounds(asking *asked) {
    process *game = asked->game;
    uint64_t *masses = process_array(game, node_count(game), sizeof *masses);
    double precision = asked->tolerance / CLOSER;
    while (masses && bound_values(game, precision) && break_ties(game) && bound_outcomes(game, precision, masses) &&
           widen_to_best(asked, masses) > asked->tolerance) {
        precision /= CLOSER_AGAIN;
        process_fail(game, precision < finest_precision ? RUN_OVER_BUDGET : RUN_DONE);
    }
    size_t count = game->endings.count;
    mpq_t *kept = process_fractions(game, count + 1);
    mpq_srcptr *chances = process_array(game, count, sizeof(mpq_srcptr));
    if (!masses || !kept || !chances) {
        return false;
    }
    for (size_t i = 0; i <= count; i++) {
        big_set_word(mpq_numref(kept[i]), (word)masses[i < count ? game->endings.items[i].position : NODE_NEVER]);
        mpz_mul_2exp(mpq_denref(kept[i]), mpq_denref(kept[i]), MASS_BITS);
        mpq_canonicalize(kept[i]);
        chances[i] = kept[i];
    }
    best_answer *out = asked->out;
    bool given = give_odds(asked, chances, kept[count]);
    out->has_mean_bounds = given && out->odds.bounded && asked->type.tag != TYPE_FLAG && !masses[NODE_NEVER];
    out->mean_low =
        mean_paying(asked, game->reversed ? game->bounds[NODE_START].high : game->bounds[NODE_START].low, -INFINITY);
    out->mean_high =
        mean_paying(asked, game->reversed ? game->bounds[NODE_START].low : game->bounds[NODE_START].high, INFINITY);
    return given;
}

static void allow(process *game, uint64_t work_limit) {
    game->work_limit = work_limit;
    game->next_review = game->work;
}

static bool solve(asking *asked) {
    process *game = asked->game;
    const odds_options *options = &game->engine->options;
    size_t count = node_count(game);
    game->bounds = process_array(game, count, sizeof *game->bounds);
    game->pick = process_array(game, count, sizeof *game->pick);
    game->marked = process_array(game, count, sizeof *game->marked);
    if (!process_ok(game) || !set_payments(asked) || !find_components(game)) {
        return false;
    }
    if (!game->incomplete && (options->exact || options->within == 0)) {
        size_t bytes = game->bytes;
        allow(game, options->exact ? game->allowance : game->work + (game->allowance - game->work) / 2);
        bool solved = solve_exactly(asked);
        allow(game, game->allowance);
        if (solved || options->exact || game->state != RUN_OVER_BUDGET) {
            return solved;
        }
        game->state = RUN_DONE;
        game->byte_limit += game->bytes - bytes;
    }
    return solve_within_bounds(asked);
}

/* Only a flag has limits that hold for what has not been explored. */
static bool is_explored_enough(const asking *asked) {
    process *game = asked->game;
    if (!game->incomplete || (asked->type.tag == TYPE_FLAG && !game->engine->options.exact)) {
        return true;
    }
    problem_error(game->vm->found, asked->body->rule->where,
                  "best play has no exact answer here, because a choice can see a total that has no limit");
    problem_advice(game->vm->found, "cap the total with min(), or ask a question whose answer is yes or no.");
    return process_fail(game, RUN_FAULT);
}

static void report(asking *asked) {
    process *game = asked->game;
    problems *found = game->vm->found;
    if (game->state == RUN_OVER_BUDGET) {
        problem_error(found, asked->body->rule->where, "best play would take more work than the budget allows");
        problem_detail(found,
                       "It must weigh every position that any answers could lead to, and has found %zu. "
                       "A total that can grow without limit makes them endless.",
                       asked->out->positions);
    } else if (process_ok(game) && !asked->out->odds.count && !asked->out->odds.bounded) {
        problem_error(found, asked->body->rule->where, "this never ends, when the choices are made in that way");
        problem_advice(found, "see that the game ends whatever is chosen, such as by a limit on the turns.");
        process_fail(game, RUN_FAULT);
    }
}

static bool has_best(const process *game) {
    for (size_t i = 0; i < game->code->rules->rules.count; i++) {
        if (game->aims[i] == CHOOSE_BEST) {
            return true;
        }
    }
    return false;
}

static bool can_deal(process *game, int32_t function_index) {
    reachable found;
    bool known = process_has(game, program_reach(game->code, function_index, false, &game->memory, &found));
    for (size_t i = 0; known && i < game->code->functions.count; i++) {
        const function *body = &game->code->functions.items[i];
        for (const instruction *op = body->code; found.functions[i] && op < body->code + body->length; op++) {
            if (instruction_effects(op->op) == EFFECT_THROWS && game->code->throws.items[op->d].style == THROW_DRAWN) {
                return true;
            }
        }
    }
    return false;
}

static void answer(asking *asked, int32_t function_index, const word *arguments) {
    process *game = asked->game;
    const odds_options *options = &game->engine->options;
    asked->tolerance = options->within > 0 ? options->within : USUAL_BOUNDS;
    asked->spare = process_fractions(game, 1);
    asked->span = process_fractions(game, 2);
    game->reversed = asked->type.tag != TYPE_FLAG && !has_best(game);
    uint64_t most_work = asked->type.tag == TYPE_FLAG && !options->exact ? game->allowance / 3 * 2 : UINT64_MAX;
    position_cursor here;
    if (position_begin(&here, game) && explore(&here, function_index, arguments, most_work) &&
        is_explored_enough(asked) && solve(asked)) {
        allow(game, game->work + game->allowance); /* An answer is not refused for want of time to write it down. */
        describe_strategy(&here, asked->tolerance, asked->out);
    }
    position_end(&here);
    asked->out->positions = intern_count(&game->positions) - NODE_START;
    asked->out->sees_cards = process_ok(game) && can_deal(game, function_index);
    report(asked);
}

status odds_of_best(odds_engine *engine, int32_t function_index, const word *arguments, const choice_aim *aims,
                    best_answer *out) {
    machine *vm = engine->vm;
    process *game = out->memory = calloc(1, sizeof *game);
    if (!game) {
        return STATUS_NO_MEMORY;
    }
    *game = (process){engine, vm, vm->code, .aims = aims};
    game->allowance = usual_work(engine);
    question_end(engine, question_begin(engine, NULL, AIM_CHANCE, game->allowance));
    game->byte_limit = engine->byte_limit;
    allow(game, game->allowance);
    const function *body = &vm->code->functions.items[function_index];
    asking asked = {game, body, type_as_outcome(body->rule->result), .out = out};

    bool quiet = vm->quiet;
    bool logging = vm->state.logging;
    vm->quiet = vm->state.logging = true;
    if (process_has(game, program_spare_slots(vm->code, function_index, NO_FUNCTION, &game->memory, &vm->spare))) {
        answer(&asked, function_index, arguments);
    }
    vm->spare = (spare_slots){0};
    vm->quiet = quiet;
    vm->state.logging = logging;
    if (process_ok(game)) {
        conclusion_use_denominator(engine, out->odds.denominator);
    }
    return run_as_status(game->state);
}

void best_answer_free(best_answer *answer) {
    process *game = answer->memory;
    for (size_t i = 0; game && i < game->numbers.count; i++) {
        for (size_t j = 0; j < game->numbers.items[i].count; j++) {
            mpq_clear(game->numbers.items[i].items[j]);
        }
    }
    if (game) {
        LIST_FREE(&game->numbers);
        LIST_FREE(&game->nodes);
        LIST_FREE(&game->edges);
        LIST_FREE(&game->endings);
        LIST_FREE(&game->throws);
        LIST_FREE(&game->components);
        intern_free(&game->positions);
        intern_free(&game->worlds);
        intern_free(&game->offers);
        arena_free(&game->memory);
        free(game);
    }
    *answer = (best_answer){0};
}
