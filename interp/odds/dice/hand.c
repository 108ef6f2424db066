#include "interp/odds/dice/hand.h"

#include "interp/odds/markov/tail.h"

enum { HELD, TOTAL, HAND_WIDTH };

static bool count_hands(odds_engine *engine, word cards, word count, mpz_t out) {
    if (!afford(engine, 10 + (double)count * (double)count / 4, 0)) {
        return false;
    }
    mpz_bin_uiui(out, (unsigned long)cards, (unsigned long)count);
    return true;
}

int32_t hands_in_all(odds_engine *engine, const model_die *deck, word count) {
    scratch *hands = borrow(engine, 0);
    if (!hands || !count_hands(engine, deck->sides, count, hands->share.count)) {
        return DENOMINATOR_ONE;
    }
    int32_t denominator = denominator_of(engine, hands->share.count);
    give_back(engine, hands);
    return denominator;
}

/* Each part of a hand takes every number of this face's copies that can still leave it with `count` cards. */
static tally *take_copies(odds_engine *engine, tally *parts, word face, word copies, word count, word later) {
    tally *next = tally_take(engine);
    scratch *ways = borrow(engine, 0);
    for (size_t i = 0; next && ways && i < tally_count(parts) && engine_ok(engine); i++) {
        word part[HAND_WIDTH] = {tally_row(parts, i)[HELD], tally_row(parts, i)[TOTAL]};
        mpz_set(ways->share.count, parts->weights.items[i].count);
        for (word taken = 0; spend(engine, 2 + big_size(ways->share.count)); taken++) {
            if (part[HELD] + later >= count) {
                tally_add(engine, next, part, HAND_WIDTH, ways->share.count, DENOMINATOR_ONE);
            }
            if (taken == copies || part[HELD] == count) {
                break;
            }
            part[HELD]++;
            if (!number_add(part[TOTAL], face, &part[TOTAL])) {
                fail_too_large(engine);
                break;
            }
            mpz_mul_ui(ways->share.count, ways->share.count, (unsigned long)(copies - taken));
            mpz_divexact_ui(ways->share.count, ways->share.count, (unsigned long)taken + 1);
        }
    }
    if (!next || !ways || !engine_ok(engine)) {
        return NULL;
    }
    give_back(engine, ways);
    tally_return(engine, parts);
    return next;
}

const distribution *hand_total(odds_engine *engine, const model_die *deck, word count) {
    int32_t denominator = hands_in_all(engine, deck, count);
    tally *parts = tally_take(engine);
    if (!parts || !tally_add(engine, parts, (word[HAND_WIDTH]){0}, HAND_WIDTH,
                             denominator_value(engine, DENOMINATOR_ONE), DENOMINATOR_ONE)) {
        return NULL;
    }
    word later = deck->sides;
    for (size_t i = 0; parts && i < deck->faces.count; i++) {
        later -= deck->faces.items[i].copies;
        parts = take_copies(engine, parts, deck->faces.items[i].value, deck->faces.items[i].copies, count, later);
    }
    tally *totals = parts ? tally_take(engine) : NULL;
    for (size_t i = 0; totals && i < tally_count(parts); i++) {
        tally_add(engine, totals, &tally_row(parts, i)[TOTAL], 1, parts->weights.items[i].count, denominator);
    }
    if (!totals || !engine_ok(engine)) {
        return NULL;
    }
    tally_return(engine, parts);
    return distribution_from(engine, totals, 1);
}

/* A hand ends at a face if it goes no further than that face, but further than the one before. */
const distribution *hand_end(odds_engine *engine, const model_die *deck, word count, bool highest) {
    int32_t denominator = hands_in_all(engine, deck, count);
    scratch *before = borrow(engine, 0);
    scratch *within = borrow(engine, 0);
    tally *ends = tally_take(engine);
    if (!before || !within || !ends) {
        return NULL;
    }
    mpz_set_ui(before->share.count, 0);
    word cards = 0;
    for (size_t i = 0; i < deck->faces.count && engine_ok(engine); i++) {
        size_t place = highest ? i : deck->faces.count - 1 - i;
        cards += deck->faces.items[place].copies;
        if (cards >= count && count_hands(engine, cards, count, within->share.count)) {
            mpz_sub(before->share.count, within->share.count, before->share.count);
            tally_add(engine, ends, &deck->faces.items[place].value, 1, before->share.count, denominator);
            mpz_swap(before->share.count, within->share.count);
        }
    }
    give_back(engine, before);
    return engine_ok(engine) ? distribution_from(engine, ends, 1) : NULL;
}
