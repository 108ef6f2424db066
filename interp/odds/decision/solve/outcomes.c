#include "interp/odds/decision/solve/outcomes.h"

#include "interp/odds/conclusion.h"
#include "interp/odds/decision/solve/value_iteration.h"
#include "interp/odds/engine.h"
#include "interp/odds/weights/distribution.h"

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
    if (game->type.tag == TYPE_FLAG || game->rewards.count) {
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

static bool give_odds(process *game, tally *rows, cut_kind cut, odds_answer *out) {
    game->engine->cut = cut;
    const distribution *spread = distribution_from(game->engine, rows, 1);
    return spread && answer_from(game->engine, spread, out);
}

bool odds_from_masses(process *game, const uint64_t *masses, odds_answer *out) {
    odds_engine *engine = game->engine;
    int32_t denominator = denominator_of_bits(engine, MASS_BITS);
    scratch *mass = borrow(engine, 0);
    tally *rows = tally_take(engine);
    if (!mass || !rows) {
        return false;
    }
    for (size_t i = 0; i < game->endings.count; i++) {
        const ending *end = &game->endings.items[i];
        big_set_word(mass->share.count, (word)masses[end->position]);
        if (masses[end->position]) {
            tally_add(engine, rows, &end->value, 1, mass->share.count, denominator);
        }
    }
    big_set_word(mass->share.count, (word)masses[NODE_NEVER]);
    tally_add_endless(engine, rows, NULL, mass->share.count, denominator);
    give_back(engine, mass);
    return give_odds(game, rows, CUT_ROUNDED, out);
}

bool odds_from_chances(process *game, mpq_t *chances, odds_answer *out) {
    odds_engine *engine = game->engine;
    tally *rows = tally_take(engine);
    for (size_t i = 0; rows && i < game->endings.count; i++) {
        mpq_srcptr chance = chances[game->endings.items[i].position];
        if (mpq_sgn(chance)) {
            tally_add(engine, rows, &game->endings.items[i].value, 1, mpq_numref(chance),
                      denominator_of(engine, mpq_denref(chance)));
        }
    }
    if (rows) {
        tally_add_endless(engine, rows, NULL, mpq_numref(chances[NODE_NEVER]),
                          denominator_of(engine, mpq_denref(chances[NODE_NEVER])));
    }
    return give_odds(game, rows, game->incomplete ? CUT_ALWAYS : CUT_NONE, out);
}
