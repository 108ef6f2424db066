#include "interp/odds/dice/mixture.h"

/* How many of its dice have the faces kinds[0], if the others all have kinds[1]; otherwise -1. It learns the kinds. */
static word count_first_kind(odds_engine *engine, word roll, word size, word *kinds) {
    pool dice;
    if (!pool_open(engine, roll, &dice)) {
        return -1;
    }
    word first = 0;
    bool fits = !dice.keep && !dice.counts && pool_size(&dice) == size;
    for (size_t i = 0; fits && i < dice.count; i++) {
        pool_part part = dice.parts[i];
        size_t kind = kinds[0] >= 0 && kinds[0] != part.faces;
        fits = !part.drawn && !part.batch && (kinds[kind] < 0 || kinds[kind] == part.faces);
        kinds[kind] = part.faces;
        first += kind ? 0 : part.count;
    }
    give_back(engine, dice.space);
    return fits ? first : -1;
}

/* With weights w, it is binomial if w[k + 1] (k + 1) / (w[k] (n - k)) is the same for every k. */
static bool is_binomial(odds_engine *engine, const distribution *rolls, const word *row_of, mpz_t left, mpz_t right) {
    unsigned long size = (unsigned long)rolls->rows - 1;
    bool fits = true;
    for (unsigned long k = 1; fits && k < size; k++) {
        mpz_mul(left, rolls->weights[row_of[k + 1]], rolls->weights[row_of[0]]);
        mpz_mul_ui(left, left, k + 1);
        mpz_mul_ui(left, left, size);
        mpz_mul(right, rolls->weights[row_of[k]], rolls->weights[row_of[1]]);
        mpz_mul_ui(right, right, size - k);
        fits = mpz_cmp(left, right) == 0 &&
               spend(engine, (uint64_t)product_cost((double)big_size(left), (double)big_size(left)));
    }
    return fits;
}

const distribution *as_mixture(odds_engine *engine, const distribution *rolls) {
    if (!rolls || rolls->width != 1 || rolls->rows < 3 || !rolls->whole || !is_pool(rolls->cells[0])) {
        return rolls;
    }
    word size = (word)rolls->rows - 1;
    word kinds[] = {-1, -1};
    scratch *rows = borrow(engine, rolls->rows);
    scratch *other = borrow(engine, 0);
    bool fits = rows && other;
    for (size_t i = 0; fits && i < rolls->rows; i++) {
        word count = count_first_kind(engine, rolls->cells[i], size, kinds);
        fits = count >= 0;
        rows->words.items[fits ? count : 0] = (word)i;
    }
    tally *faces = fits && is_binomial(engine, rolls, rows->words.items, rows->share.count, other->share.count)
                       ? tally_take(engine)
                       : NULL;
    if (faces) {
        mpz_ptr shares[] = {rows->share.count, other->share.count};
        mpz_set(shares[0], rolls->weights[rows->words.items[1]]);
        mpz_mul_ui(shares[1], rolls->weights[rows->words.items[0]], (unsigned long)size);
        mpz_t whole;
        mpz_init(whole);
        mpz_gcd(whole, shares[0], shares[1]);
        mpz_divexact(shares[0], shares[0], whole);
        mpz_divexact(shares[1], shares[1], whole);
        mpz_add(whole, shares[0], shares[1]);
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            tally_add_result(engine, faces, (result){.spread = engine->distributions.items[kinds[i]]}, shares[i],
                             denominator_of(engine, whole));
        }
        mpz_clear(whole);
        const distribution *die = distribution_from(engine, faces, 1);
        rolls = die ? distribution_certain(engine, pool_of_part(engine, (pool_part){.faces = die->id, .count = size}))
                    : NULL;
    }
    give_back(engine, rows);
    return rolls;
}
