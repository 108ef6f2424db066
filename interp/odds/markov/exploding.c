#include "interp/odds/markov/exploding.h"

#include "interp/odds/markov/tail.h"
#include "lang/base/fraction.h"

#include <math.h>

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
    return distribution_finish(engine, die);
}
