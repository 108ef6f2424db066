#include "interp/odds/weights/tally.h"

enum {
    SPARE_BITS = 30, /* Beyond the reach, for the errors of many roundings to add up. */

    ROW_OVERHEAD = 112, /* Bytes of index, weight and allocator for each row, allowing for lists that double. */

    KEPT_WHEN_SPARE = 1 << 20,
    CACHED_ROWS = 1 << 15, /* Beyond this many, each look-up waits on main memory. */
};

tally *tally_take(odds_engine *engine) {
    tally *rows = engine->spare_tallies;
    if (rows) {
        engine->spare_tallies = rows->next;
        rows->next = NULL;
        return rows;
    }
    rows = calloc(1, sizeof *rows);
    if (!rows || !LIST_PUSH(&engine->tallies, rows)) {
        free(rows);
        engine_fail(engine, RUN_NO_MEMORY);
        return NULL;
    }
    return rows;
}

static void clear_endless(tally *rows) {
    if (rows->has_endless) {
        mpz_clear(rows->endless.count);
        rows->has_endless = false;
    }
}

void tally_free(odds_engine *engine, tally *rows) {
    clear_endless(rows);
    for (size_t i = 0; i < rows->weights.count; i++) {
        mpz_clear(rows->weights.items[i].count);
    }
    LIST_FREE(&rows->weights);
    intern_free(&rows->rows);
    engine->bytes -= rows->bytes;
    rows->bytes = 0;
}

void tally_return(odds_engine *engine, tally *rows) {
    if (!rows) {
        return;
    }
    if (rows->bytes > KEPT_WHEN_SPARE) {
        tally_free(engine, rows);
    }
    clear_endless(rows);
    intern_clear(&rows->rows);
    engine->bytes -= rows->bytes;
    rows->bytes = 0;
    rows->next = engine->spare_tallies;
    engine->spare_tallies = rows;
}

void tallies_reclaim(odds_engine *engine) {
    engine->spare_tallies = NULL;
    for (size_t i = 0; i < engine->tallies.count; i++) {
        tally_return(engine, engine->tallies.items[i]);
    }
}

void tallies_free(odds_engine *engine) {
    for (size_t i = 0; i < engine->tallies.count; i++) {
        tally_free(engine, engine->tallies.items[i]);
        free(engine->tallies.items[i]);
    }
    LIST_FREE(&engine->tallies);
}

int32_t tally_find(odds_engine *engine, tally *rows, const word *row, size_t width) {
    size_t count = tally_count(rows);
    if (!spend(engine, (count > CACHED_ROWS ? 24 : 4) + width / 2) ||
        !allocated(engine, LIST_RESERVE(&rows->weights, count + 1))) {
        return NOT_INTERNED;
    }
    bool added = false;
    int32_t number = intern(&rows->rows, row, width * sizeof *row, &added);
    if (!allocated(engine, number != NOT_INTERNED) || !added) {
        return number;
    }
    weight *share = &rows->weights.items[number];
    if (count == rows->weights.count) {
        mpz_init(share->count);
        rows->weights.count++;
        engine->work += 8;
    } else {
        mpz_set_ui(share->count, 0);
    }
    share->denominator = DENOMINATOR_ONE;
    charge(engine, &rows->bytes, ROW_OVERHEAD + 3 * width * sizeof *row / 2);
    return number;
}

bool tally_add(odds_engine *engine, tally *rows, const word *row, size_t width, const mpz_t count,
               int32_t denominator) {
    int32_t number = tally_find(engine, rows, row, width);
    if (number == NOT_INTERNED) {
        return false;
    }
    weight *sum = &rows->weights.items[number];
    size_t size = big_size(sum->count);
    weight_add(engine, sum, count, denominator);
    charge(engine, &rows->bytes, (big_size(sum->count) - size) * sizeof(word));
    return engine_ok(engine);
}

bool tally_add_product(odds_engine *engine, tally *rows, const word *row, size_t width, const weight *share,
                       const mpz_t count, int32_t denominator) {
    int32_t number = tally_find(engine, rows, row, width);
    if (number == NOT_INTERNED) {
        return false;
    }
    weight *sum = &rows->weights.items[number];
    size_t size = big_size(sum->count);
    weight_add_product(engine, sum, share, count, denominator);
    charge(engine, &rows->bytes, (big_size(sum->count) - size) * sizeof(word));
    return engine_ok(engine);
}

void tally_add_endless(odds_engine *engine, tally *rows, const weight *share, const mpz_t count, int32_t denominator) {
    if (!mpz_sgn(count)) {
        return;
    }
    if (!rows->has_endless) {
        mpz_init(rows->endless.count);
        rows->has_endless = true;
    }
    weight_add_product(engine, &rows->endless, share ? share : weight_one(), count, denominator);
}

void tally_move_endless(odds_engine *engine, tally *into, const tally *from) {
    if (into && from->has_endless) {
        tally_add_endless(engine, into, NULL, from->endless.count, from->endless.denominator);
    }
}

int32_t tally_level(odds_engine *engine, tally *rows) {
    size_t count = tally_count(rows);
    weight *weights = rows->weights.items;
    int32_t denominator = count ? weights[0].denominator : DENOMINATOR_ONE;
    bool is_level = true;
    for (size_t i = 1; i < count; i++) {
        if (weights[i].denominator != denominator) {
            denominator = denominator_common(engine, denominator, weights[i].denominator);
            is_level = false;
        }
    }
    for (size_t i = 0; !is_level && i < count && engine_ok(engine); i++) {
        size_t size = big_size(weights[i].count);
        weight_raise(engine, &weights[i], denominator);
        charge(engine, &rows->bytes, (big_size(weights[i].count) - size) * sizeof(word));
    }
    return denominator;
}

void tally_mass(const tally *rows, mpz_t out) {
    mpz_set_ui(out, 0);
    for (size_t i = 0; i < tally_count(rows); i++) {
        mpz_add(out, out, rows->weights.items[i].count);
    }
}

int32_t tally_normalise(odds_engine *engine, tally *rows, mpz_t mass) {
    int32_t denominator = tally_level(engine, rows);
    tally_mass(rows, mass);
    tally_set_denominator(rows, denominator_of(engine, mass));
    return denominator;
}

void tally_missing(odds_engine *engine, tally *rows, weight *out) {
    out->denominator = tally_level(engine, rows);
    tally_mass(rows, out->count);
    mpz_sub(out->count, denominator_value(engine, out->denominator), out->count);
}

bool tally_is_whole(odds_engine *engine, tally *rows) {
    scratch *rest = borrow(engine, 0);
    if (!rest) {
        return false;
    }
    tally_missing(engine, rows, &rest->share);
    give_back(engine, rest);
    return mpz_sgn(rest->share.count) == 0;
}

size_t rounding_bits(const odds_engine *engine) {
    return (size_t)engine->reach + SPARE_BITS;
}

void tally_round(odds_engine *engine, tally *rows) {
    size_t count = tally_count(rows);
    size_t bits = rounding_bits(engine);
    if (count == 0 ||
        big_size(denominator_value(engine, rows->weights.items[count - 1].denominator)) <=
            bits / 64 + threshold(engine, SHORT_WEIGHT) ||
        !may_round(engine)) {
        return;
    }
    int32_t denominator = denominator_of_bits(engine, bits);
    tally kept = {.at = rows->at, .next = rows->next};
    for (size_t i = 0; i < count && engine_ok(engine); i++) {
        weight *share = &rows->weights.items[i];
        mpz_mul_2exp(share->count, share->count, bits);
        mpz_tdiv_q(share->count, share->count, denominator_value(engine, share->denominator));
        if (spend(engine, 6 + big_size(denominator_value(engine, share->denominator)) / 2) && mpz_sgn(share->count)) {
            tally_add(engine, &kept, tally_row(rows, i), tally_width(rows, i), share->count, denominator);
        }
    }
    tally_move_endless(engine, &kept, rows);
    tally_free(engine, rows);
    *rows = kept;
    engine_cut(engine, CUT_ROUNDED);
}

void tally_set_denominator(tally *rows, int32_t denominator) {
    for (size_t i = 0; i < tally_count(rows); i++) {
        rows->weights.items[i].denominator = denominator;
    }
}
