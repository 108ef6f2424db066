/* The greatest or least in each column of many draws of rows, by inclusion and exclusion. The chance that every draw
 * lies within some bounds is a power of the chance that one does, and differences between neighbouring bounds give the
 * chance of reaching them: 3d6 runs from 2 to 5 in 4^3 - 3^3 - 3^3 + 2^3 ways. */
#ifndef MUSTER_ODDS_DICE_EXTREMES_H
#define MUSTER_ODDS_DICE_EXTREMES_H

#include "interp/odds/weights/distribution.h"

enum { MOST_EXTREMES = 4 };

/* No cell is a tail. NULL, and no failure, if the columns have too many values between them. */
const distribution *extremes_of_many(odds_engine *engine, const distribution *each, const bool *greatest, word count);

#endif
