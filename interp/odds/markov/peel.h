/* Loop peeling. The first passes of a loop may be certain in all but what they add to one total, which the loop never
 * looks at: `while thrown < n { total += d6; thrown += 1 }`. What they add is independent, so it is summed as a power,
 * and the chain starts from where they end. It need not have a state for each total after each pass. */
#ifndef MUSTER_ODDS_MARKOV_PEEL_H
#define MUSTER_ODDS_MARKOV_PEEL_H

#include "interp/odds/markov/chain.h"

/* Takes the starts of a `while` loop, and gives them or later ones. */
tally *peel_loop(odds_engine *engine, const chain_rule *rule, tally *starts);

#endif
