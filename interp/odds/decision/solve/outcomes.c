#include "interp/odds/decision/solve/outcomes.h"

#include "interp/odds/decision/solve/value_iteration.h"
#include "interp/odds/engine.h"
#include "interp/odds/graph/linear.h"

static void value_of(const process *game, word outcome, mpq_t out) {
    if (game->type.tag == TYPE_FRACTION) {
        fraction_to_big(&game->vm->values, outcome, out);
    } else {
        mpq_set_ui(out, 1, 1);
        big_set_word(mpq_numref(out), outcome);
    }
}

/* Sets `span` to reach from the lowest outcome to the highest, or the other way if the game is reversed. */
static void find_span(process *game, mpq_t *outcomes) {
    mpq_ptr from = game->span[0];
    mpq_ptr to = game->span[1];
    for (size_t i = 0; i < game->endings.count; i++) {
        if (!i || mpq_cmp(outcomes[i], from) < 0) {
            mpq_set(from, outcomes[i]);
        }
        if (!i || mpq_cmp(outcomes[i], to) > 0) {
            mpq_set(to, outcomes[i]);
        }
    }
    if (game->reversed) {
        mpq_swap(from, to);
    }
    mpq_sub(to, to, from);
}

/* A flag pays 0 or 1. Numbers are scaled to that range, so that never ending is as bad for MAX as any outcome. */
bool set_payments(process *game) {
    mpq_t *pays = process_fractions(game, game->endings.count);
    game->span = process_fractions(game, 2);
    if (!pays || !game->span) {
        return false;
    }
    for (size_t i = 0; i < game->endings.count; i++) {
        game->endings.items[i].pays = &pays[i];
        value_of(game, game->endings.items[i].value, pays[i]);
    }
    if (game->type.tag == TYPE_FLAG || game->gains.count) {
        mpq_set_si(game->span[1], game->reversed ? -1 : 1, 1);
    } else {
        find_span(game, pays);
    }
    for (size_t i = 0; i < game->endings.count; i++) {
        if (mpq_sgn(game->span[1])) {
            mpq_sub(pays[i], pays[i], game->span[0]);
            mpq_div(pays[i], pays[i], game->span[1]);
        } else {
            mpq_set_ui(pays[i], 1, 1);
        }
    }
    return true;
}

void outcome_paying(const process *game, mpq_t value) {
    mpq_mul(value, value, game->span[1]);
    mpq_add(value, value, game->span[0]);
}

typedef struct {
    word value;
    mpq_srcptr chance;
} outcome;

static int lowest_first(const void *a, const void *b) {
    return (((const outcome *)a)->value > ((const outcome *)b)->value) -
           (((const outcome *)a)->value < ((const outcome *)b)->value);
}

static void add_figures(process *game, const outcome *outcomes, size_t count, odds_answer *out) {
    mpq_t *sums = process_fractions(game, 4);
    for (size_t i = 0; sums && i < count; i++) {
        value_of(game, outcomes[i].value, sums[2]);
        add_product(game, sums[0], sums[2], outcomes[i].chance, sums[3]);
        mpq_mul(sums[2], sums[2], sums[2]);
        add_product(game, sums[1], sums[2], outcomes[i].chance, sums[3]);
    }
    if (sums) {
        mpq_mul(sums[2], sums[0], sums[0]);
        mpq_sub(sums[1], sums[1], sums[2]);
        out->mean = (odds_figure){FIGURE_EXACT, sums[0]};
        out->variance = (odds_figure){FIGURE_EXACT, sums[1]};
    }
}

static void set_weight(mpz_t share, mpq_srcptr chance, mpz_srcptr denominator) {
    mpz_divexact(share, denominator, mpq_denref(chance));
    mpz_mul(share, share, mpq_numref(chance));
}

/* The node of each ending, and after them that of not ending. */
static int32_t place_of(const process *game, size_t number) {
    return number < game->endings.count ? game->endings.items[number].position : NODE_NEVER;
}

/* `chances` are in that order. What they leave is left over. */
static bool give_odds(process *game, mpq_t *chances, odds_answer *out) {
    mpq_srcptr never = chances[game->endings.count];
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
    odds_rest rest = mpz_sgn(left_over) ? REST_ANYWHERE : REST_NONE;
    *out = (odds_answer){count, values, (const mpz_t *)weights, denominator, left_over, never_ends, .rest = rest};
    if (rest == REST_NONE && !mpz_sgn(never_ends) && game->type.tag != TYPE_FLAG) {
        add_figures(game, outcomes, count, out);
    }
    return process_ok(game);
}

bool odds_from_masses(process *game, const uint64_t *masses, odds_answer *out) {
    mpq_t *chances = process_fractions(game, game->endings.count + 1);
    for (size_t i = 0; chances && i <= game->endings.count; i++) {
        big_set_word(mpq_numref(chances[i]), (word)masses[place_of(game, i)]);
        mpz_mul_2exp(mpq_denref(chances[i]), mpq_denref(chances[i]), MASS_BITS);
        mpq_canonicalize(chances[i]);
    }
    bool given = chances && give_odds(game, chances, out);
    out->bounded = out->rest != REST_NONE;
    return given;
}

bool odds_from_chances(process *game, mpq_t *chances, odds_answer *out) {
    mpq_t *own = process_fractions(game, game->endings.count + 1);
    for (size_t i = 0; own && i <= game->endings.count; i++) {
        mpq_swap(own[i], chances[place_of(game, i)]);
    }
    return own && give_odds(game, own, out);
}
