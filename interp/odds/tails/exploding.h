/* A die that is thrown again, and added, while it shows its highest face. */
#ifndef MUSTER_ODDS_TAILS_EXPLODING_H
#define MUSTER_ODDS_TAILS_EXPLODING_H

#include "interp/odds/weights/distribution.h"

/* It is followed as far as the engine's reach, and ends in a tail. */
const distribution *exploding_die(odds_engine *engine, word sides);

#endif
