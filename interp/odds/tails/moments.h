/* Means and variances: of a distribution whose tails have stand-ins, and stand-ins for given moments. A tail with a
 * mean of 20 and a variance of 3 can be stood in for by 23 one time in four, and otherwise 19. See form.h. */
#ifndef MUSTER_ODDS_TAILS_MOMENTS_H
#define MUSTER_ODDS_TAILS_MOMENTS_H

#include "interp/odds/tails/form.h"

enum { MOST_MOMENTS = 6 };

/* Of `count` numbers x(1), x(2)..., with x(0) = 1: sums[i][j], for j <= i, adds up x(i) * x(j) * weight. So sums[0][0]
 * is the whole weight, and sums[i][0] over that is a mean. */
typedef struct {
    size_t count;
    mpq_t sums[1 + MOST_MOMENTS][1 + MOST_MOMENTS];
    word kinds[1 + MOST_MOMENTS]; /* How much each number's sums are good for, as for a form. */
} moments;

void moments_init(moments *of, size_t count);
void moments_clear(moments *of);

/* Starts `out` as the moments of the one column of `spread`, or of its values from `low` to `high` and its tails. */
void moments_of(odds_engine *engine, const distribution *spread, bool fractions, word low, word high, moments *out);

/* Turns the sums into means, in sums[i][0], and covariances. */
void moments_centre(moments *of);

/* Calls `visit` with a few sets of stand-ins, one form for each number, whose weights have these centred moments. */
typedef bool stand_in_visitor(void *user, const linear_form *stand_ins, const weight *share);
bool each_stand_in(odds_engine *engine, moments *of, stand_in_visitor *visit, void *user);

/* Gives `spread` with stand-ins in place of its tails, and of the values that `tail` covers. */
const distribution *with_stand_ins(odds_engine *engine, const distribution *spread, word tail, moments *of);

/* The same distribution of whole numbers, or NULL, with no more stand-ins than it needs. Sums would square them. */
const distribution *tails_gather(odds_engine *engine, const distribution *spread);

#endif
