#include "interp/odds/given.h"

#include "interp/odds/markov/call.h"

/* Bayes' rule: each outcome's weight is multiplied by the chance that the condition holds for it, and they are then
 * scaled to add up to 1 again. A d6 given that it is over 4 is a 5 or a 6, with 1/2 each. */
const distribution *distribution_given(odds_engine *engine, const distribution *spread, int32_t given,
                                       const word *arguments) {
    size_t count = (size_t)engine->code->functions.items[given].parameter_count;
    scratch *call = borrow(engine, count);
    scratch *total = borrow(engine, 0);
    tally *kept = tally_take(engine);
    if (!call || !total || !kept) {
        return NULL;
    }
    for (size_t i = 0; i + 1 < count; i++) {
        call->words.items[i] = arguments[i];
    }
    weight *failed = &call->share;
    mpz_set_ui(failed->count, 0);

    for (size_t i = 0; i < spread->rows && engine_ok(engine); i++) {
        call->words.items[count - 1] = spread->cells[i];
        weight share = {.count = {*spread->weights[i]}, .denominator = spread->denominator};
        const distribution *holds = result_spread(engine, call_function(engine, given, call->words.items));
        for (size_t j = 0; holds && j < holds->rows; j++) {
            if (holds->cells[j]) {
                tally_add_product(engine, kept, &spread->cells[i], 1, &share, holds->weights[j], holds->denominator);
            } else {
                weight_add_product(engine, failed, &share, holds->weights[j], holds->denominator);
            }
        }
    }
    if (spread->endless) {
        weight_add(engine, failed, spread->endless->count, spread->endless->denominator);
    }
    int32_t denominator = denominator_common(engine, tally_level(engine, kept), failed->denominator);
    if (!engine_ok(engine)) {
        return NULL;
    }
    /* What was cut off may or may not meet the condition, so it stays in the whole, and is left over. */
    weight_raise(engine, failed, denominator);
    for (size_t i = 0; i < tally_count(kept); i++) {
        weight_raise(engine, &kept->weights.items[i], denominator);
    }
    tally_mass(kept, total->share.count);
    if (engine->cut != CUT_NONE) {
        mpz_sub(total->share.count, denominator_value(engine, denominator), failed->count);
    }
    if (mpz_sgn(total->share.count) == 0) {
        engine->place = (span){0};
        engine_error(engine, "the condition that is given can never hold, so there are no odds to give");
        return NULL;
    }
    tally_set_denominator(kept, denominator_of(engine, total->share.count));
    give_back(engine, call);
    return distribution_from(engine, kept, 1);
}
