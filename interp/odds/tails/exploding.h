/* A die that is thrown again, and added, while it shows its highest face: a geometric distribution, cut short by a
 * tail. Followed for two throws, d6! is 1 to 5 with 6/36 each, 7 to 11 with 1/36 each, and "at least 13" with 1/36. */
#ifndef MUSTER_ODDS_TAILS_EXPLODING_H
#define MUSTER_ODDS_TAILS_EXPLODING_H

#include "interp/odds/weights/distribution.h"

/* It is followed as far as the engine's reach, and ends in a tail. */
const distribution *exploding_die(odds_engine *engine, word sides);

#endif
