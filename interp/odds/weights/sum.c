#include "interp/odds/weights/sum.h"

#include "interp/odds/tails/tail.h"
#include "interp/odds/weights/total.h"

enum { FEW_COUNTS = 32 };

static bool is_zero(const distribution *spread) {
    return distribution_is_certain(spread) && spread->cells[0] == 0;
}

static word sum_tail(lattice a, lattice b) {
    word first = a.tail == NO_TAIL ? NO_TAIL : a.tail + b.low;
    word second = b.tail == NO_TAIL ? NO_TAIL : b.tail + a.low;
    return first < second ? first : second;
}

const distribution *sum_of_two(odds_engine *engine, const distribution *a, const distribution *b) {
    if (!a || !b || is_zero(a) || is_zero(b)) {
        return a && b ? (is_zero(a) ? b : a) : NULL;
    }
    lattice first;
    lattice second;
    bool dense = a->rows > 1 && b->rows > 1 && lattice_of(a, &first) && lattice_of(b, &second);
    if (dense) {
        first.step = second.step = common_divisor(first.step, second.step);
    }
    if (!dense || !lattice_suits(first, a->rows) || !lattice_suits(second, b->rows)) {
        return combine_each(engine, OP_ADD, a, b);
    }
    series terms[3] = {0};
    const distribution *sum = NULL;
    if (total_to_series(engine, a, first, &terms[0]) && total_to_series(engine, b, second, &terms[1]) &&
        series_multiply(engine, &terms[2], &terms[0], &terms[1])) {
        mpz_ptr mass = coefficient(&terms[0], 0);
        distribution_mass(a, mass);
        distribution_mass(b, coefficient(&terms[1], 0));
        mpz_mul(mass, mass, coefficient(&terms[1], 0));
        lattice along = {first.low + second.low, first.high + second.high, first.step, sum_tail(first, second)};
        sum = total_from_series(engine, &terms[2], along, denominator_product(engine, a->denominator, b->denominator),
                                mass);
    }
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        series_free(&terms[i]);
    }
    return sum;
}

static const distribution *dense_power(odds_engine *engine, const distribution *each, lattice along, word count) {
    series base = {0};
    series power = {0};
    lattice whole;
    const distribution *sum = NULL;
    if (lattice_times(engine, along, count, &whole) && total_to_series(engine, each, along, &base) &&
        series_power(engine, &power, &base, count, lattice_length(whole))) {
        mpz_ptr mass = coefficient(&base, 0);
        if (whole.tail != NO_TAIL) {
            distribution_mass(each, mass);
            mpz_pow_ui(mass, mass, (unsigned long)count);
        }
        sum = total_from_series(engine, &power, whole, denominator_power(engine, each->denominator, count), mass);
    }
    series_free(&base);
    series_free(&power);
    return sum;
}

static const distribution *sparse_power(odds_engine *engine, const distribution *each, word count) {
    const distribution *half = sum_of_many(engine, each, count / 2);
    const distribution *even = sum_of_two(engine, half, half);
    return count % 2 ? sum_of_two(engine, even, each) : even;
}

const distribution *sum_of_many(odds_engine *engine, const distribution *each, word count) {
    if (!each || count <= 1) {
        return each && count == 0 ? distribution_certain(engine, 0) : each;
    }
    const word key[] = {KEY_POWER, each->id, count};
    const distribution *sum = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    if (sum) {
        return sum;
    }
    lattice along;
    bool dense = each->rows > 1 && lattice_of(each, &along) && (along.tail == NO_TAIL || count < INT32_MAX);
    sum = dense ? dense_power(engine, each, along, count) : sparse_power(engine, each, count);
    if (sum && !sum->base && sum->rows > each->rows && !distribution_has_tail(each)) {
        distribution *known = (distribution *)sum;
        known->base = each;
        known->exponent = count;
    }
    return memo_keep(engine, &engine->pure_memo, key, COUNT_OF(key), sum);
}

static const distribution *count_by_count(odds_engine *engine, const distribution *each, const distribution *counts) {
    tally *rows = tally_take(engine);
    for (size_t i = 0; rows && i < counts->rows; i++) {
        result sum = {.spread = sum_of_many(engine, each, counts->cells[i])};
        if (!sum.spread || !tally_add_result(engine, rows, sum, counts->weights[i], counts->denominator)) {
            return NULL;
        }
    }
    return distribution_from(engine, rows, 1);
}

/* Horner's rule: from the largest count down, add one more draw to all so far, and then the next count's weight. */
static bool nest_counts(odds_engine *engine, series *sum, multiplier *by, const distribution *each,
                        const distribution *counts, size_t zero_at) {
    scratch *scale = borrow(engine, 0);
    if (!scale || !series_resize(engine, sum, 1)) {
        return false;
    }
    mpz_set_ui(scale->share.count, 1);
    size_t row = counts->rows;
    word most = counts->cells[row - 1];
    for (word count = most; count >= 0; count--) {
        if (count < most) {
            mpz_mul(scale->share.count, scale->share.count, denominator_value(engine, each->denominator));
            if (!series_scale(engine, sum, by)) {
                return false;
            }
        }
        if (row > 0 && counts->cells[row - 1] == count) {
            mpz_addmul(coefficient(sum, (size_t)(most - count) * zero_at), counts->weights[--row], scale->share.count);
        }
    }
    give_back(engine, scale);
    return true;
}

const distribution *sum_of_some(odds_engine *engine, const distribution *each, const distribution *counts) {
    if (!each || !counts) {
        return NULL;
    }
    if (counts->base && counts->base->cells[0] >= 0) {
        return sum_of_many(engine, sum_of_some(engine, each, counts->base), counts->exponent);
    }
    lattice along;
    word most = counts->rows ? counts->cells[counts->rows - 1] : 0;
    if (counts->rows < FEW_COUNTS || (word)counts->rows < most / 4 || !lattice_of(each, &along) ||
        along.tail != NO_TAIL) {
        return count_by_count(engine, each, counts);
    }
    along.step = common_divisor(along.step, along.low);
    along.low = along.low < 0 ? along.low : 0;
    along.high = along.high > 0 ? along.high : 0;
    if (!lattice_suits(along, each->rows)) {
        return count_by_count(engine, each, counts);
    }
    series base = {0};
    series sum = {0};
    multiplier by = {0};
    lattice whole;
    const distribution *made = NULL;
    if (lattice_times(engine, along, most, &whole) && total_to_series(engine, each, along, &base) &&
        multiplier_set(engine, &by, &base) &&
        nest_counts(engine, &sum, &by, each, counts, (size_t)(-along.low / along.step))) {
        int32_t denominator =
            denominator_product(engine, counts->denominator, denominator_power(engine, each->denominator, most));
        made = total_from_series(engine, &sum, whole, denominator, NULL);
    }
    series_free(&base);
    series_free(&sum);
    multiplier_free(&by);
    return made;
}
