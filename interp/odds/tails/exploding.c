#include "interp/odds/tails/exploding.h"

#include "interp/odds/tails/moments.h"
#include "interp/odds/tails/tail.h"
#include "lang/base/fraction.h"

#include <math.h>

static void set_ratio(mpq_t out, word above, word below) {
    big_set_word(mpq_numref(out), above);
    big_set_word(mpq_denref(out), below);
    mpq_canonicalize(out);
}

/* The tail is `so_far` and one more such die. That shows its highest face a geometric number of times, and then any
 * other. */
static const distribution *with_moments(odds_engine *engine, const distribution *die, word sides, word so_far) {
    moments of;
    moments_of(engine, die, false, 1, 0, &of);
    mpq_t highest;
    mpq_t term;
    mpq_init(highest);
    mpq_init(term);
    mpq_ptr mean = of.sums[1][0];
    mpq_ptr variance = of.sums[1][1];
    of.kinds[1] = FORM_MOMENTS;
    set_ratio(highest, sides, sides - 1);
    set_ratio(term, 2 * so_far + sides, 2);
    mpq_add(mean, highest, term);
    set_ratio(term, sides, 1);
    mpq_mul(variance, highest, highest);
    mpq_mul(variance, variance, term);
    set_ratio(term, sides * (sides - 2), 12);
    mpq_add(variance, variance, term);
    mpq_clear(highest);
    mpq_clear(term);
    return with_stand_ins(engine, die, die->cells[die->rows - 1], &of);
}

const distribution *exploding_die(odds_engine *engine, word sides) {
    word throws = (word)ceil(engine->reach / log2((double)sides));
    double rows = (double)throws * (double)(sides - 1) + 1;
    scratch *space = afford(engine, rows, rows * 32) ? borrow(engine, 0) : NULL;
    if (!space) {
        return NULL;
    }
    mpz_ptr share = space->share.count;
    big_set_word(share, sides);
    int32_t denominator = denominator_power(engine, denominator_of(engine, share), throws);
    distribution *die = distribution_start(engine, (size_t)rows, 1, denominator);
    if (!die) {
        return NULL;
    }
    size_t row = die->rows - 1;
    mpz_set_ui(share, 1);
    die->cells[row] = tail_at_least(throws * sides + 1);
    distribution_set_weight(engine, die, row, share);
    for (word tops = throws - 1; tops >= 0; tops--) {
        size_t first = row - 1;
        distribution_set_weight(engine, die, first, share);
        for (word face = sides - 1; face >= 1; face--) {
            die->cells[--row] = tops * sides + face;
            die->weights[row][0] = *die->weights[first];
        }
        mpz_mul_ui(share, share, (unsigned long)sides);
    }
    give_back(engine, space);
    engine->has_tails = true;
    const distribution *made = distribution_finish(engine, die);
    return made && engine->aim == AIM_MOMENTS ? with_moments(engine, made, sides, throws * sides) : made;
}
