#include "interp/odds/dice/joint.h"

#include "interp/odds/tails/tail.h"
#include "interp/odds/weights/series.h"
#include "interp/odds/weights/sum.h"
#include "interp/odds/weights/total.h"

#include <math.h>

/* A row is packed as the digits of one number, in a mixed radix that leaves room for the whole sum. The sum of many
 * rows is then the power of one polynomial: with up to 9 pins in all, 1 hit and 2 pins is x^12. */
typedef struct {
    size_t width;
    word low[MOST_VALUE_PARTS], base[MOST_VALUE_PARTS]; /* Of each column of the sum. */
} radix;

static void find_ends(const distribution *each, size_t column, word *low, word *high) {
    *low = INT64_MAX;
    *high = INT64_MIN;
    for (size_t i = 0; i < each->rows; i++) {
        word cell = each->cells[i * each->width + column];
        *low = cell < *low ? cell : *low;
        *high = cell > *high ? cell : *high;
    }
}

/* False if the polynomial would be mostly gaps. */
static bool find_radix(const odds_engine *engine, const pool *dice, radix *out) {
    double length = 1;
    double sums = 1;
    for (size_t column = 0; column < out->width; column++) {
        double low = 0;
        double base = 1;
        for (size_t i = 0; i < dice->count; i++) {
            word ends[2];
            find_ends(faces_of(engine, dice->parts[i]), column, &ends[0], &ends[1]);
            if (!faces_of(engine, dice->parts[i])->whole ||
                fmax(-(double)ends[0], (double)ends[1]) * (double)dice->parts[i].count > INT32_MAX) {
                return false;
            }
            low += (double)ends[0] * (double)dice->parts[i].count;
            base += ((double)ends[1] - (double)ends[0]) * (double)dice->parts[i].count;
        }
        length *= base;
        out->low[column] = (word)low;
        out->base[column] = (word)fmin(base, INT32_MAX);
    }
    for (size_t i = 0; i < dice->count; i++) {
        for (size_t row = 1; row < faces_of(engine, dice->parts[i])->rows && sums < length; row++) {
            sums *= 1 + (double)dice->parts[i].count / (double)row;
        }
    }
    return length < INT32_MAX && length < GAPS_FOR_EACH_ROW * sums;
}

/* The polynomial is divided by x^shift, so that its first term is not 0. */
static bool pack(odds_engine *engine, const distribution *each, const radix *digits, series *out, word *shift) {
    scratch *space = spend(engine, 4 * each->rows * digits->width) ? borrow(engine, each->rows) : NULL;
    if (!space) {
        return false;
    }
    distribution packed = {.rows = each->rows, .width = 1, .cells = space->words.items};
    for (size_t column = 0; column < digits->width; column++) {
        word ends[2];
        find_ends(each, column, &ends[0], &ends[1]);
        for (size_t i = 0; i < each->rows; i++) {
            packed.cells[i] =
                (column ? packed.cells[i] * digits->base[column] : 0) + each->cells[i * each->width + column] - ends[0];
        }
    }
    word last = 0;
    find_ends(&packed, 0, shift, &last);
    bool made = series_resize(engine, out, (size_t)(last - *shift) + 1);
    for (size_t i = 0; made && i < each->rows; i++) {
        mpz_set(coefficient(out, (size_t)(packed.cells[i] - *shift)), each->weights[i]);
    }
    give_back(engine, space);
    return made;
}

static const distribution *unpack(odds_engine *engine, const series *sum, word shift, const radix *digits,
                                  int32_t denominator) {
    size_t rows = 0;
    for (size_t i = 0; i < sum->length; i++) {
        rows += mpz_sgn(coefficient(sum, i)) != 0;
    }
    distribution *made = distribution_start(engine, rows, digits->width, denominator);
    for (size_t i = 0, row = 0; made && i < sum->length; i++) {
        word number = (word)i + shift;
        for (size_t column = digits->width; mpz_sgn(coefficient(sum, i)) && column-- > 0;) {
            made->cells[row * digits->width + column] = digits->low[column] + number % digits->base[column];
            number /= digits->base[column];
        }
        if (mpz_sgn(coefficient(sum, i)) && !distribution_set_weight(engine, made, row++, coefficient(sum, i))) {
            return NULL;
        }
    }
    return made ? distribution_finish(engine, made) : NULL;
}

static const distribution *by_polynomials(odds_engine *engine, const pool *dice, const radix *digits) {
    series sum = {0};
    word shift = 0;
    int32_t denominator = DENOMINATOR_ONE;
    for (size_t i = 0; i < dice->count && engine_ok(engine); i++) {
        series die = {0};
        series power = {0};
        series product = {0};
        word first = 0;
        if (pack(engine, faces_of(engine, dice->parts[i]), digits, &die, &first) &&
            series_power(engine, i ? &power : &product, &die, dice->parts[i].count,
                         (die.length - 1) * (size_t)dice->parts[i].count + 1) &&
            i) {
            series_multiply(engine, &product, &sum, &power);
        }
        shift += first * dice->parts[i].count;
        denominator = denominator_product(
            engine, denominator,
            denominator_power(engine, faces_of(engine, dice->parts[i])->denominator, dice->parts[i].count));
        series_free(&die);
        series_free(&power);
        series_free(&sum);
        sum = product;
    }
    const distribution *made = engine_ok(engine) ? unpack(engine, &sum, shift, digits, denominator) : NULL;
    series_free(&sum);
    return made;
}

static tally *add_one_more(odds_engine *engine, tally *sums, const distribution *each) {
    tally *next = tally_take(engine);
    scratch *row = borrow(engine, each->width);
    for (size_t i = 0; next && row && i < tally_count(sums) && engine_ok(engine); i++) {
        tally_carry_endless(engine, next, &sums->weights.items[i], each);
        for (size_t j = 0; j < each->rows; j++) {
            bool known = true;
            for (size_t column = 0; column < each->width; column++) {
                result sum =
                    tail_apply(engine, OP_ADD, tally_row(sums, i)[column], each->cells[j * each->width + column]);
                row->words.items[column] = sum.value;
                known = known && !sum.spread;
            }
            if (known) {
                tally_add_product(engine, next, row->words.items, each->width, &sums->weights.items[i],
                                  each->weights[j], each->denominator);
            }
        }
    }
    tally_move_endless(engine, next, sums);
    give_back(engine, row);
    tally_return(engine, sums);
    return engine_ok(engine) ? next : NULL;
}

const distribution *sum_of_rows(odds_engine *engine, const pool *dice, size_t width) {
    if (width == 1) {
        const distribution *total = distribution_certain(engine, 0);
        for (size_t i = 0; i < dice->count; i++) {
            total =
                sum_of_two(engine, total, sum_of_many(engine, faces_of(engine, dice->parts[i]), dice->parts[i].count));
        }
        return total;
    }
    radix digits = {.width = width};
    if (dice->count && width && find_radix(engine, dice, &digits)) {
        return by_polynomials(engine, dice, &digits);
    }
    const word zeros[MOST_VALUE_PARTS] = {0};
    tally *sums = tally_take(engine);
    if (!sums || !tally_add_weight(engine, sums, zeros, width, weight_one())) {
        return NULL;
    }
    for (size_t i = 0; i < dice->count; i++) {
        for (word draws = 0; sums && draws < dice->parts[i].count; draws++) {
            sums = add_one_more(engine, sums, faces_of(engine, dice->parts[i]));
        }
    }
    return distribution_from(engine, sums, width);
}
