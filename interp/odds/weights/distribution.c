#include "interp/odds/weights/distribution.h"

#include "lang/base/fraction.h"

#include <string.h>

enum { SHARED_CELLS = 64 };

static distribution *numbered(odds_engine *engine, distribution *made) {
    made->id = (word)engine->distributions.count;
    return allocated(engine, LIST_PUSH(&engine->distributions, made)) ? made : NULL;
}

distribution *distribution_start(odds_engine *engine, size_t rows, size_t width, int32_t denominator) {
    double bytes = (double)rows * (double)(width * sizeof(word) + sizeof(mpz_t) + sizeof(word));
    if (!afford(engine, 10 + 3 * (double)rows, bytes)) {
        return NULL;
    }
    distribution *made = engine_array(engine, 1, sizeof *made);
    word *cells = engine_array(engine, rows * width, sizeof *cells);
    mpz_t *weights = engine_array(engine, rows, sizeof *weights);
    if (!made || !cells || !weights) {
        return NULL;
    }
    *made =
        (distribution){.rows = rows, .width = width, .cells = cells, .weights = weights, .denominator = denominator};
    return made;
}

bool distribution_set_weight(odds_engine *engine, distribution *made, size_t row, const mpz_t count) {
    return allocated(engine, big_freeze(&engine->memory, made->weights[row], count)) &&
           spend(engine, 1 + big_size(count) / 2);
}

void distribution_mass(const distribution *spread, mpz_t out) {
    mpz_set_ui(out, 0);
    for (size_t i = 0; i < spread->rows; i++) {
        mpz_add(out, out, spread->weights[i]);
    }
}

/* Gives the equal distribution that came first. */
static const distribution *shared(odds_engine *engine, distribution *made) {
    size_t cells = made->rows * made->width;
    word key[3 + 2 * SHARED_CELLS] = {KEY_SMALL, made->denominator, (word)made->width};
    memcpy(key + 3, made->cells, cells * sizeof(word));
    for (size_t i = 0; i < made->rows; i++) {
        if (!big_to_word(made->weights[i], &key[3 + cells + i])) {
            return numbered(engine, made);
        }
    }
    size_t length = 3 + cells + made->rows;
    const distribution *known = memo_find(&engine->pure_memo, key, length);
    return known ? known : memo_keep(engine, &engine->pure_memo, key, length, numbered(engine, made));
}

const distribution *distribution_finish(odds_engine *engine, distribution *made) {
    scratch *mass = borrow(engine, 0);
    if (!mass) {
        return NULL;
    }
    distribution_mass(made, mass->share.count);
    made->whole = mpz_cmp(mass->share.count, denominator_value(engine, made->denominator)) == 0;
    give_back(engine, mass);
    bool small = !made->endless && made->rows <= SHARED_CELLS && made->rows * made->width <= SHARED_CELLS;
    return small ? shared(engine, made) : numbered(engine, made);
}

/* Small weights are worth putting in lowest terms, since all that is built on them stays smaller. */
static int32_t reduce_if_small(odds_engine *engine, tally *rows, int32_t denominator, mpz_t divisor) {
    mpz_set(divisor, denominator_value(engine, denominator));
    if (!big_is_short(divisor) && tally_count(rows) > 1) {
        return denominator;
    }
    for (size_t i = 0; i < tally_count(rows) && mpz_cmp_ui(divisor, 1) != 0; i++) {
        engine->work += 4 + big_size(divisor);
        mpz_gcd(divisor, divisor, rows->weights.items[i].count);
    }
    if (mpz_cmp_ui(divisor, 1) == 0) {
        return denominator;
    }
    for (size_t i = 0; i < tally_count(rows); i++) {
        mpz_divexact(rows->weights.items[i].count, rows->weights.items[i].count, divisor);
    }
    mpz_divexact(divisor, denominator_value(engine, denominator), divisor);
    return denominator_of(engine, divisor);
}

/* An answer gives the chance of never ending over the same denominator as the rest, so that must be fine enough. */
static int32_t level_with_endless(odds_engine *engine, tally *rows, int32_t denominator) {
    weight_reduce_if_small(engine, &rows->endless);
    tally_set_denominator(rows, denominator);
    denominator = denominator_common(engine, denominator, rows->endless.denominator);
    for (size_t i = 0; i < tally_count(rows); i++) {
        weight_raise(engine, &rows->weights.items[i], denominator);
    }
    return denominator;
}

int by_first_word(const void *a, const void *b) {
    word left = *(const word *)a;
    word right = *(const word *)b;
    return ORDER_OF(left, right);
}

int by_two_words(const void *a, const void *b) {
    int order = by_first_word(a, b);
    return order ? order : by_first_word((const word *)a + 1, (const word *)b + 1);
}

const distribution *distribution_from(odds_engine *engine, tally *rows, size_t width) {
    if (!rows || !engine_ok(engine)) {
        return NULL;
    }
    size_t count = tally_count(rows);
    int32_t denominator = tally_level(engine, rows);
    scratch *space = borrow(engine, 2 * count);
    if (!space) {
        return NULL;
    }
    denominator = reduce_if_small(engine, rows, denominator, space->share.count);
    denominator = rows->has_endless ? level_with_endless(engine, rows, denominator) : denominator;
    word *order = space->words.items; /* Pairs of a value and its row. */
    for (size_t i = 0; i < count; i++) {
        order[2 * i] = width ? tally_row(rows, i)[0] : 0;
        order[2 * i + 1] = (word)i;
    }
    if (width == 1 && spend(engine, 8 * count)) {
        qsort(order, count, 2 * sizeof *order, by_first_word);
    }
    distribution *made = distribution_start(engine, count, width, denominator);
    for (size_t i = 0; made && i < count && engine_ok(engine); i++) {
        size_t row = (size_t)order[2 * i + 1];
        memcpy(made->cells + i * width, tally_row(rows, row), width * sizeof(word));
        distribution_set_weight(engine, made, i, rows->weights.items[row].count);
    }
    weight *endless = made && rows->has_endless ? engine_array(engine, 1, sizeof *endless) : NULL;
    if (endless && allocated(engine, big_freeze(&engine->memory, endless->count, rows->endless.count))) {
        endless->denominator = rows->endless.denominator;
        made->endless = endless;
    }
    give_back(engine, space);
    tally_return(engine, rows);
    return made ? distribution_finish(engine, made) : NULL;
}

const distribution *distribution_certain(odds_engine *engine, word value) {
    const word key[] = {KEY_SMALL, DENOMINATOR_ONE, 1, value, 1};
    const distribution *known = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    distribution *made = spend(engine, 4) && !known ? distribution_start(engine, 1, 1, DENOMINATOR_ONE) : NULL;
    if (!made) {
        return engine_ok(engine) ? known : NULL;
    }
    made->cells[0] = value;
    *made->weights[0] = *weight_one()->count;
    return distribution_finish(engine, made);
}

const distribution *distribution_cut(odds_engine *engine, cut_kind kind) {
    engine_cut(engine, kind);
    const word key[] = {KEY_SMALL, DENOMINATOR_ONE, 1};
    const distribution *known = memo_find(&engine->pure_memo, key, COUNT_OF(key));
    distribution *made = known ? NULL : distribution_start(engine, 0, 1, DENOMINATOR_ONE);
    return made ? distribution_finish(engine, made) : known;
}

static mpz_t *reversed_weights(odds_engine *engine, const distribution *spread) {
    const word key[] = {KEY_REVERSED, spread->id};
    mpz_t *weights = (mpz_t *)memo_find(&engine->pure_memo, key, COUNT_OF(key));
    if (weights) {
        return weights;
    }
    weights = engine_array(engine, spread->rows, sizeof *weights);
    for (size_t i = 0; weights && i < spread->rows; i++) {
        *weights[i] = *spread->weights[spread->rows - 1 - i];
    }
    return weights && memo_keep(engine, &engine->pure_memo, key, COUNT_OF(key), weights) ? weights : NULL;
}

/* Fills `made` from `count` rows in order, adding up each run of equal values. */
static bool merge_runs(odds_engine *engine, distribution *made, const word *values, mpz_t *weights, size_t count) {
    scratch *sum = borrow(engine, 0);
    for (size_t row = 0, i = 0; sum && row < made->rows; row++) {
        size_t first = i;
        made->cells[row] = values[first];
        *made->weights[row] = *weights[first];
        while (++i < count && values[i] == values[first]) {
            mpz_add(sum->share.count, i == first + 1 ? weights[first] : sum->share.count, weights[i]);
            engine->work += 1 + big_size(weights[i]) / 8;
        }
        if (i > first + 1) {
            distribution_set_weight(engine, made, row, sum->share.count);
        }
    }
    give_back(engine, sum);
    return engine_ok(engine);
}

const distribution *distribution_relabel(odds_engine *engine, const distribution *spread, word *values) {
    size_t count = spread->rows;
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 1; i < count; i++) {
        rises += values[i] > values[i - 1];
        falls += values[i] < values[i - 1];
    }
    if (!rises == !falls) {
        return rises ? NULL : distribution_certain(engine, values[0]);
    }
    if (memcmp(values, spread->cells, count * sizeof *values) == 0) {
        return spread;
    }

    for (size_t i = 0; falls && i < count / 2; i++) {
        word value = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = value;
    }
    mpz_t *weights = falls ? reversed_weights(engine, spread) : spread->weights;
    size_t rows = 1 + rises + falls;
    distribution *made = weights && spend(engine, 10 + count / 4) ? engine_array(engine, 1, sizeof *made) : NULL;
    if (!made) {
        return NULL;
    }
    *made = (distribution){.rows = rows, .width = 1, .denominator = spread->denominator, .whole = true};
    made->cells = engine_array(engine, rows, sizeof *values);
    made->weights = rows == count ? weights : engine_array(engine, rows, sizeof *weights);
    if (!engine_ok(engine) || (rows < count && !merge_runs(engine, made, values, weights, count))) {
        return NULL;
    }
    if (rows == count) {
        memcpy(made->cells, values, count * sizeof *values);
    }

    return rows <= SHARED_CELLS ? shared(engine, made) : numbered(engine, made);
}

bool tally_add_result(odds_engine *engine, tally *rows, result given, const mpz_t count, int32_t denominator) {
    const distribution *spread = given.spread;
    if (!spread) {
        return tally_add(engine, rows, &given.value, 1, count, denominator);
    }
    weight share = {.count = {*count}, .denominator = denominator};
    for (size_t i = 0; i < spread->rows && engine_ok(engine); i++) {
        tally_add_product(engine, rows, spread->cells + i * spread->width, spread->width, &share, spread->weights[i],
                          spread->denominator);
    }
    tally_carry_endless(engine, rows, &share, spread);
    return engine_ok(engine);
}

const distribution *distribution_project(odds_engine *engine, const distribution *spread, const word *columns,
                                         size_t width) {
    if (width == spread->width) {
        return spread;
    }
    scratch *row = borrow(engine, width);
    tally *rows = tally_take(engine);
    if (!row || !rows) {
        return NULL;
    }
    for (size_t i = 0; i < spread->rows && engine_ok(engine); i++) {
        for (size_t j = 0; j < width; j++) {
            row->words.items[j] = spread->cells[i * spread->width + (size_t)columns[j]];
        }
        tally_add(engine, rows, row->words.items, width, spread->weights[i], spread->denominator);
    }
    tally_carry_endless(engine, rows, NULL, spread);
    give_back(engine, row);
    return distribution_from(engine, rows, width);
}
