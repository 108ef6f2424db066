#include "interp/odds/weights/total.h"

#include "interp/odds/tails/tail.h"

bool lattice_suits(lattice along, size_t rows) {
    return (along.high - along.low) / along.step / GAPS_FOR_EACH_ROW < (word)rows;
}

bool lattice_of(const distribution *spread, lattice *out) {
    if (spread->rows == 0 || is_at_most(spread->cells[0])) {
        return false;
    }
    word first = tail_end(spread->cells[0]);
    *out = (lattice){.low = first, .high = first, .tail = NO_TAIL};
    for (size_t i = 0; i < spread->rows; i++) {
        word value = tail_end(spread->cells[i]);
        if (value < -TAIL_REACH / 2 || value > TAIL_REACH / 2 || has_stand_in(spread->cells[i]) ||
            (is_tail(spread->cells[i]) && value == -FARTHEST_END)) {
            return false;
        }
        out->low = value < out->low ? value : out->low;
        out->high = value > out->high ? value : out->high;
        out->step = common_divisor(out->step, value - first);
        if (is_at_least(spread->cells[i]) && value < out->tail) {
            out->tail = value;
        }
    }
    out->step = out->step ? out->step : 1;
    return lattice_suits(*out, spread->rows);
}

bool lattice_times(odds_engine *engine, lattice each, word count, lattice *out) {
    *out = each;
    if (!number_multiply(each.low, count, &out->low) || !number_multiply(each.high, count, &out->high)) {
        return fail_too_large(engine);
    }
    if (each.tail != NO_TAIL) {
        out->tail = out->low - each.low + each.tail;
        out->high = out->tail;
    }
    double length = ((double)out->high - (double)out->low) / (double)out->step;
    if (length >= INT32_MAX || (double)out->high - (double)out->low > (double)LARGEST_NUMBER) {
        return engine_fail(engine, RUN_OVER_BUDGET);
    }
    return afford(engine, length, 64 * length);
}

bool total_to_series(odds_engine *engine, const distribution *spread, lattice along, series *out) {
    if (!series_resize(engine, out, lattice_length(along))) {
        return false;
    }
    for (size_t i = 0; i < spread->rows; i++) {
        mpz_ptr sum = coefficient(out, (size_t)((tail_end(spread->cells[i]) - along.low) / along.step));
        mpz_add(sum, sum, spread->weights[i]);
    }
    return spend(engine, spread->rows * (4 + big_size(spread->weights[0]) / 4));
}

const distribution *total_from_series(odds_engine *engine, const series *terms, lattice along, int32_t denominator,
                                      const mpz_t mass) {
    bool has_tail = along.tail != NO_TAIL;
    size_t length = 0;
    size_t rows = has_tail;
    for (; length < terms->length && along.low + (word)length * along.step < along.tail; length++) {
        rows += mpz_sgn(coefficient(terms, length)) != 0;
    }
    scratch *rest = borrow(engine, 0);
    distribution *made = distribution_start(engine, rows, 1, denominator);
    if (!rest || !made) {
        return NULL;
    }
    made->rows = 0;
    for (size_t i = 0; i < length && engine_ok(engine); i++) {
        if (mpz_sgn(coefficient(terms, i))) {
            made->cells[made->rows] = along.low + (word)i * along.step;
            distribution_set_weight(engine, made, made->rows++, coefficient(terms, i));
        }
    }
    if (has_tail) {
        distribution_mass(made, rest->share.count);
        mpz_sub(rest->share.count, mass, rest->share.count);
        made->cells[made->rows] = tail_at_least(along.tail);
        distribution_set_weight(engine, made, made->rows++, rest->share.count);
    }
    give_back(engine, rest);
    return distribution_finish(engine, made);
}
